//! The core's interpreter, with its number type and its capacities hidden.
//!
//! Both programs read and write SI values in one list, by the index of each name.

mod controller;
mod parts;
mod plant;

pub(super) use controller::controller;
pub(super) use parts::Program;
pub(super) use plant::plant;
