//! The scenarios of bodies that turn.

pub(super) mod flywheel;
pub(super) mod tumble;

use pendulo_sim::Unit;

const INERTIA: Unit = Unit::new("kg·m²");
