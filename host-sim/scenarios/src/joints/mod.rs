//! The scenarios made of jointed bodies.

pub(super) mod arm;
pub(super) mod chain;
pub(super) mod double_pendulum;
mod links;
mod rods;

use pendulo_sim::{Figure, Unit};

/// A kick is this many times the reach, in a second.
const KICK_RATE: f64 = 1.0;

/// How well the joints were closed: the widest gap in m, and the mean and most iterations in a step.
fn joint_figures([gap, mean, most]: [f64; 3]) -> [Figure; 3] {
    [
        Figure::new("worst_joint_error", gap, Unit::LENGTH),
        Figure::new("mean_iterations", mean, Unit::NONE),
        Figure::new("most_iterations", most, Unit::NONE),
    ]
}
