//! Controllers: the [`Controller`] trait, [`Pid`], [`SwingUp`] and a motion [`Profile`].
//!
//! A controller is written in the same [signals](crate::signal) as a model. Negating all its inputs
//! negates its outputs exactly, if its equation does so. Here is a PI controller that cannot wind up
//! beyond its output limit:
//!
//! ```
//! use pendulo_core::control::{Controller, Memory, Sample};
//! use pendulo_core::number::{Fixed, Range};
//! use pendulo_core::signal::{Arithmetic, Sum};
//!
//! struct Pi {
//!     kp: f64,
//!     ki: f64,
//! }
//!
//! // Two inputs, one output, one value remembered.
//! impl Controller<2, 1, 1> for Pi {
//!     fn limits(&self) -> [f64; 1] {
//!         [12.0]
//!     }
//!
//!     #[inline]
//!     fn outputs<A: Arithmetic>(&self, now: &mut Sample<A, 2, 1>) -> [Sum<A>; 1] {
//!         let error = now.input(0).minus(now.input(1));
//!         let gained = self.ki * now.step_length() * error;
//!         [self.kp * error + now.remember(12.0, |integral| integral + gained)]
//!     }
//! }
//!
//! let speed = Range::within(100.0);
//! let pi = Pi { kp: 0.5, ki: 2.0 }.prepare::<Fixed>(0.01, [speed; 2])?;
//! let inputs = [speed.encode("target", 30.0)?, speed.encode("speed", 20.0)?];
//! let [volts] = pi.update(&mut Memory::new(), inputs);
//! // kp × 10 + ki × 10 × 0.01 s
//! assert!((pi.output_ranges()[0].decode(volts) - 5.2).abs() < 1e-5);
//! # Ok::<(), pendulo_core::Error>(())
//! ```

mod blocks;
mod filters;
pub(crate) mod memory;
mod mimo_feedback;
mod mimo_observer;
mod mimo_regulator;
mod nested_pid;
mod observer;
mod pid;
pub(crate) mod prepared;
mod profile;
mod regulator;
mod sample;
mod state_feedback;
mod swing_up;
mod terms;
pub(crate) mod update;

pub use memory::Memory;
pub use mimo_feedback::MimoFeedback;
pub use mimo_observer::MimoObserver;
pub use mimo_regulator::MimoRegulator;
pub use observer::Observer;
pub use pid::Pid;
pub use prepared::{Controller, PreparedController};
pub use profile::{Profile, Progress, Waypoint};
pub use regulator::Regulator;
pub use sample::Sample;
pub use state_feedback::StateFeedback;
pub use swing_up::SwingUp;
pub use terms::Terms;
