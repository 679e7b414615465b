//! The language of equation files.
//!
//! A [`Description`] holds the text. A [`System`] is what that says, with its parameters as symbols. An
//! [`Instance`] has their values, and records its plant and its controller as graphs for the compiler.
//!
//! It serves the `pendulo` crate, and may change in any release.

#![deny(clippy::print_stdout, clippy::print_stderr)]

mod algebra;
mod domain;
mod function;
mod instance;
mod linear;
mod lower;
mod reads;
mod solve;
mod source;
mod syntax;
mod system;

pub use algebra::{Id, Slopes, Tape};
pub use instance::{Coordinate, Instance};
pub use linear::DifferenceEquations;
pub use lower::{Compiled, MOST_CELLS, MOST_INPUTS, MOST_READINGS, Recorded, Survey};
pub use source::{Label, Source, Span};
pub use syntax::{latex, with_dots};
pub use system::{Description, MOST_OUTPUTS, MOST_STATES, Name, Role, Sensor, Shape, System};
