//! What a fit says of the world, for a scenario to take.

use super::flight::Law;

/// In SI units.
pub(super) enum Physics {
    Pendulum(Swing),
    Spring {
        /// Undamped, in rad/s.
        rate: f64,
        /// For each kg.
        damping: f64,
        /// The position and the velocity, if the data are lengths.
        start: Option<[f64; 2]>,
    },
    Fall {
        height: f64,
        gravity: f64,
        /// With the terminal speed.
        drag: Option<(Law, f64)>,
    },
    Bounce {
        height: f64,
        gravity: f64,
        restitution: f64,
    },
    Throw {
        speed: f64,
        angle: f64,
        height: f64,
        gravity: f64,
        drag: Option<(Law, f64)>,
    },
}

pub(super) struct Swing {
    /// Of small swings, in rad/s.
    pub(super) rate: f64,
    /// Viscous, dry and quadratic.
    pub(super) frictions: [f64; 3],
    /// The viscous friction that would do the work of all three.
    pub(super) as_viscous: f64,
    pub(super) start: [f64; 2],
}
