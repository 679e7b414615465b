//! The scenarios of bodies that touch, on the core's quick solver.

pub(super) mod biped;
mod pit;
pub(super) mod stack;
mod walk;

/// The quick solver has no other.
const METHOD: &str = "semi-implicit-euler";
