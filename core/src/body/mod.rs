//! Bodies that have a size: how their mass is spread, and how they turn.
//!
//! ```
//! use pendulo_core::body::{MassProperties, RigidBody};
//! use pendulo_core::integrate::Rk4;
//! use pendulo_core::Scaled;
//!
//! // A book, spun about its middle axis, flips over.
//! let inertia = MassProperties::cuboid(0.5, [0.24, 0.16, 0.03])?.inertia();
//! let mut book = RigidBody::<Scaled>::new(inertia, 0.001, inertia.fitting_units(12.0, 0.0))?;
//! book.set_spin([0.1, 10.0, 0.0])?;
//! for _ in 0..1500 {
//!     book.coast(Rk4);
//! }
//! assert!(book.spin()[1] < -9.0);
//! // It keeps its energy, ½ Σ I ω², where a box has I = m (a² + b²) / 12.
//! let moment = |a: f64, b: f64| 0.5 * (a * a + b * b) / 12.0;
//! let energy = 0.5 * (moment(0.16, 0.03) * 0.1 * 0.1 + moment(0.24, 0.03) * 10.0 * 10.0);
//! assert!((book.energy() / energy - 1.0).abs() < 1e-4);
//! # Ok::<(), pendulo_core::Error>(())
//! ```
//!
//! | For | Use |
//! |---|---|
//! | The mass, centre and inertia of shapes, points and bitmaps | [`MassProperties`], [`Inertia`] |
//! | Turning about a fixed axle | [`Flywheel`] |
//! | Turning freely in three dimensions | [`RigidBody`], [`Quaternion`] |
//!
//! A body's centre of mass moves as a [particle](crate::particle) does, whatever its turning.

mod flywheel;
mod inertia;
mod mass;
mod quaternion;
mod rigid;
mod turning;

pub use flywheel::Flywheel;
pub use inertia::Inertia;
pub use mass::MassProperties;
pub use quaternion::Quaternion;
pub use rigid::RigidBody;
