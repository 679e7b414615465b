//! How a scenario tells `pendulo tune` to find its gains.

use crate::{Error, Settings};

/// The response that is wanted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Goal {
    /// In s, as the figure `settling_time` measures it.
    pub settling_time: f64,
    /// 1 is critical damping.
    pub damping_ratio: f64,
}

/// Gains in SI units, with snake_case names.
pub type NamedGains = Vec<(String, f64)>;

/// A scenario's part in tuning. Its runs must give the figures of a rig, and its law must have a
/// [`Source`](crate::rig::Source).
#[derive(Clone, Copy, Debug)]
pub struct Tuner {
    /// Fills in a goal that is half stated, and is where a search sets out from.
    pub goal: Goal,
    /// The keys that `design` sets, to be reported.
    pub gains: &'static [&'static str],
    /// The keys that a search on the real loop may scale.
    pub free: &'static [&'static str],
    /// The keys that make the actuator stronger, when scaled together.
    pub actuator: &'static [&'static str],
    /// The kick that a search has the rig recover from, as the angle in rad to which it would swing
    /// a hanging pendulum.
    pub kick: Option<f64>,
    /// Gains that follow from those keys, such as LQR's from its weights, to be reported too.
    pub derived: fn(&Settings) -> Result<NamedGains, Error>,
    /// Sets the gains, from a linear model of the plant as the controller assumes it.
    ///
    /// If the true plant then misses the goal, it is called again with other settling times.
    pub design: fn(&mut Settings, Goal) -> Result<(), Error>,
}
