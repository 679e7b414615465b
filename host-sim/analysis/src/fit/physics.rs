//! What a fit says of the world, for a scenario to take.

use super::flight::Law;
use crate::data::Drive;
use std::rc::Rc;

/// A scenario's keys, and their values in SI units.
pub(super) type Keys = Vec<(&'static str, f64)>;

pub enum Physics {
    Pendulum(Swing),
    Spring {
        /// Undamped, in rad/s.
        rate: f64,
        /// For each kg. It does the work of any dry friction too.
        damping: f64,
        is_dry: bool,
    },
    Motor(Motor),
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

/// In SI units, and in the drive's own.
pub struct Motor {
    pub(super) gain: f64,
    pub(super) time_constant: f64,
    pub(super) dead_zone: f64,
    /// Whether the dead zone is that of dry friction, and not the driver's.
    pub(super) is_friction: bool,
    pub(super) delay: Option<f64>,
    /// The drive that holds its pendulum level, or zero.
    pub(super) load: f64,
    /// Whether its speed is known in rad/s.
    pub(super) is_angular: bool,
    pub(super) drive: Rc<Drive>,
    pub(super) top_drive: f64,
}
