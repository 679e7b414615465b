//! Records a model or a controller as a [`Graph`] of its operations. That gives a program for the
//! core's interpreter, tighter ranges for `Fixed`, and a proved bound on the rounding.
//!
//! This crate is `pendulo::compiler`, and a build script can use it with none of the rest:
//!
//! ```
//! use pendulo_compiler::Graph;
//! use pendulo_core::integrate::Verlet;
//! use pendulo_core::model::{Pendulum, Ranges, Viscous};
//! use pendulo_core::number::Fixed;
//! use pendulo_core::program::ModelProgram;
//!
//! let pendulum = Pendulum::point_mass(0.1, 0.25).with_friction(Viscous(0.1));
//! let graph = Graph::of_model(&pendulum, 0.001, Ranges::new().with_velocity([15.0]))?;
//! assert!(graph.rounding()?.outputs[0].error < 1e-3);
//! let words = graph.program::<Fixed>()?;
//!
//! // On the chip, with room for two axes, one input and 32 operations:
//! let mut swing = ModelProgram::<Fixed, 2, 1, 32>::from_words(&words)?;
//! let mut state = swing.state([2.0, 0.0], [0.0; 2])?;
//! for _ in 0..1000 {
//!     swing.step(Verlet, &mut state, [Fixed::default()]);
//! }
//! assert!((swing.position(&state)[0] - 0.16015).abs() < 1e-4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![deny(clippy::print_stdout, clippy::print_stderr)]

mod analysis;
mod assemble;
mod describe;
mod enclose;
mod equation;
mod graph;
mod guard;
mod heap;
#[doc(hidden)]
pub mod internal;
mod node;
mod part;
mod plan;
mod record;
mod replay;
mod report;
mod rounding;
mod subdivide;

pub use graph::Graph;
pub use pendulo_message::Error;
pub use report::{Quantity, Report};
