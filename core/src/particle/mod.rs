//! Particles in two or three dimensions: forces, gravitation, springs, contact and collisions.
//!
//! They run in any [`Real`](crate::number::Real) with any integrator. Parameters are SI, and are stored
//! in the [`Units`](crate::Units) that you give: SI for floating point, or fitted ones for fixed point.
//!
//! ```
//! use pendulo_core::integrate::Verlet;
//! use pendulo_core::particle::{Drag, Gravity, Particle, Particles};
//! use pendulo_core::{Scaled, Units};
//!
//! let units = Units::fitting(100.0, 30.0, 10.0);
//! // Two dimensions, and two axes in all: room for one particle.
//! let mut pebble = Particles::<Scaled, 2, 2>::new(0.001, units)?;
//! pebble.add(Particle::at([0.0, 80.0]))?;
//! let forces = (Gravity::down(9.81, units)?, Drag::quadratic_to(30.0, 9.81, units)?);
//! for _ in 0..3000 {
//!     pebble.step(Verlet, &forces);
//! }
//! let exact = -30.0 * f64::tanh(9.81 * 3.0 / 30.0);
//! assert!((pebble.get(0)?.velocity[1] - exact).abs() < 1e-3);
//! # Ok::<(), pendulo_core::Error>(())
//! ```
//!
//! | For | Use |
//! |---|---|
//! | Particles that pass through each other | [`Particles`] |
//! | Balls that hit walls and each other | [`Balls`], [`Wall`], [`Room`] |
//! | Forces | [`Gravity`], [`Drag`], [`Magnus`], [`Buoyancy`], [`Planet`], [`Gravitation`], [`Springs`], [`SoftWall`], [`Field`], and your own [`Force`] |
//! | The angle at which a throw hits a target | [`Aim`] |
//! | A cloth or a rope | [`Cloth`] |
//! | Creep and relaxation | [`Viscoelastic`] |
//! | Centre of mass, momentum and kinetic energy | [`Totals`] |

mod aim;
mod air;
mod balls;
mod cloth;
mod contact;
mod fluid;
mod force;
mod gravitation;
mod impact;
mod lagrange;
mod particles;
mod path;
mod room;
mod soft_wall;
mod springs;
mod totals;
mod viscoelastic;
mod wall;

pub use aim::{Aim, Trajectory};
pub use air::air_density;
pub use balls::{Balls, Impact};
pub use cloth::Cloth;
pub use fluid::{Buoyancy, Drag, Magnus};
pub use force::{Field, Force, Gravity, Only, Swarm};
pub use gravitation::{GRAVITATIONAL_CONSTANT, Gravitation, Planet};
pub use lagrange::lagrange_points;
pub use particles::{Particle, Particles};
pub use room::Room;
pub use soft_wall::SoftWall;
pub use springs::Springs;
pub use totals::Totals;
pub use viscoelastic::Viscoelastic;
pub use wall::Wall;
