//! What a fit says of the world, for a scenario to take.

use super::flight::Law;

/// A scenario's keys, and their values in SI units.
pub(super) type Keys = Vec<(&'static str, f64)>;

pub enum Physics {
    Pendulum(Swing),
    Spring {
        /// Undamped, in rad/s.
        rate: f64,
        /// For each kg.
        damping: f64,
    },
    /// With the law of any drag, and its terminal speed.
    Flight(Keys, Option<(Law, f64)>),
    Bounce(Keys),
}

pub struct Swing {
    /// Of small swings, in rad/s.
    pub(super) rate: f64,
    /// Viscous, dry and quadratic.
    pub(super) frictions: [f64; 3],
    /// The viscous friction that would do the work of all three.
    pub(super) as_viscous: f64,
}
