//! Works out LQR and observer gains from a core model, or from the matrices A, B, C and D.
//!
//! Linearise the model as a [`Continuous`] plant, sample it as a [`Discrete`] one, and ask that for
//! gains. This crate is `pendulo::design`, and a build script can use it with none of the rest:
//!
//! ```
//! use pendulo_design::{Continuous, Cost};
//! use pendulo_core::control::StateFeedback;
//! use pendulo_core::model::Pendulum;
//!
//! let pendulum = Pendulum::point_mass(0.1, 0.25).with_torque();
//! let upright = Continuous::of(pendulum, [std::f64::consts::PI])?;
//! let gains = upright.sampled(0.01)?.lqr(&Cost::new(&[1.0, 0.0], 10.0))?;
//! let balance = StateFeedback::<2>::new(gains, 0.5);
//! assert!(balance.gains()[0] > pendulum.gravity_torque());
//! # Ok::<(), pendulo_design::Error>(())
//! ```

#![deny(clippy::print_stdout, clippy::print_stderr)]

mod continuous;
mod discrete;
mod kalman;
mod lqr;
mod matrix;
mod refusal;
mod regulator;
mod riccati;
mod state_space;

pub use continuous::Continuous;
pub use discrete::Discrete;
pub use kalman::Noise;
pub use lqr::Cost;
pub use pendulo_message::Error;
