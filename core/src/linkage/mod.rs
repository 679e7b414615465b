//! Rigid bodies in a plane, with joints, servos, angle limits and contact, and a [`Biped`] that walks.
//!
//! Up is +y, and angles are anticlockwise. A joint is made where its bodies stand, so it holds from
//! the start. One that repeats what others already hold is ignored for as long as it does.
//!
//! ```
//! use pendulo_core::Units;
//! use pendulo_core::integrate::Verlet;
//! use pendulo_core::linkage::{Body, Linkage, Servo};
//!
//! // A servo lifts a rod of 1 kg and 0.5 m until it is level.
//! let mut arm = Linkage::<f32, 3>::new(9.81, 0.001, Units::SI)?;
//! let rod = arm.add(Body::rod(1.0, 0.5, [0.0, 0.0], 0.0))?;
//! let shoulder = arm.add_pin(None, rod, [0.0, 0.0])?;
//! let level = core::f64::consts::FRAC_PI_2;
//! arm.set_servo(shoulder, Servo::new(level, 20.0, 2.0).with_torque(9.81 * 0.25))?;
//! for _ in 0..2000 {
//!     let _ = arm.step(Verlet);
//! }
//! assert!((arm.get(rod)?.angle - level).abs() < 1e-3);
//! // It holds m g l / 2.
//! assert!((arm.torque(shoulder)? - 1.0 * 9.81 * 0.5 / 2.0).abs() < 0.01);
//! # Ok::<(), pendulo_core::Error>(())
//! ```
//!
//! That step is exact. A [quick step](Linkage::quick_step) costs far less, and makes [`Shape`]s collide.
//!
//! ```
//! use pendulo_core::Units;
//! use pendulo_core::linkage::{Body, Ground, Linkage, Shape};
//!
//! // Room for one body, no stops, a shape and a piece of ground, and one point of contact.
//! let mut hill = Linkage::<f32, 3, 0, 2, 2>::new(9.81, 0.004, Units::SI)?;
//! hill.add_ground(Ground::at(0.0).with_friction(0.5), &[[-4.0, 3.0], [4.0, -3.0]])?;
//! let disc = Shape::disc(0.5);
//! let wheel = hill.add(Body::solid(2.0, disc, [0.3, 0.4]))?;
//! hill.add_shape(wheel, disc)?;
//! for _ in 0..250 {
//!     let _ = hill.quick_step(8);
//! }
//! // It rolls down at ⅔ g sin θ.
//! assert!((-hill.get(wheel)?.spin * 0.5 - 2.0 / 3.0 * 9.81 * 0.6).abs() < 1e-3);
//! # Ok::<(), pendulo_core::Error>(())
//! ```

mod assembly;
mod biped;
mod body;
mod colliders;
mod dynamics;
mod equalities;
mod ground;
mod hull;
mod impulses;
mod joint;
mod pair;
mod pose;
mod quick;
mod quick_rows;
mod row;
mod servo;
mod shape;
mod step;
mod stop;
mod surface;

pub use assembly::Linkage;
pub use biped::Biped;
pub use body::Body;
pub use servo::Servo;
pub use shape::Shape;
pub use stop::Ground;
