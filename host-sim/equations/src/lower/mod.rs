//! Records an instance's plant or controller, in the operations that a model in Rust would use.

mod controller;
mod guards;
mod part;
mod plant;
mod recorded;
mod signals;
mod survey;
mod usage;

pub use controller::{MOST_CELLS, MOST_READINGS};
pub use plant::MOST_INPUTS;
pub use recorded::{Compiled, Recorded};
pub use survey::Survey;
