//! The world that a controller acts on.

use crate::simulation::Figure;
use pendulo_core::integrate::Status;
use std::f64::consts::TAU;
use std::hash::Hasher;

/// All that is outside the controller: the plant, its sensors and its actuator. Values are SI.
///
/// With several actuators or targets, implement [`MimoRig`](super::MimoRig) instead.
pub trait Rig {
    /// Samples the sensors, once in a control period, and appends the controller's inputs.
    fn sense(&mut self, target: f64, inputs: &mut Vec<f64>);

    /// Advances by one [`substep`](super::substep), with the controller's `command` held.
    fn advance(&mut self, command: f64) -> Status;

    /// As [`Self::advance`], with a motor's wires open, so that its back-EMF drives no current.
    #[doc(hidden)]
    fn coast(&mut self) -> Status {
        self.advance(0.0)
    }

    /// Adds to the pendulum's velocity.
    fn kick(&mut self, velocity: f64);

    /// How far the quantity that the figures describe is from where it should be.
    fn error(&self, target: f64) -> f64;

    /// Whether all else that settling needs is within `band` of where it should be.
    fn is_in_place(&self, _target: f64, _band: f64) -> bool {
        true
    }

    /// Whether a pendulum that should be balanced has fallen, now or earlier.
    fn has_fallen(&self) -> bool {
        false
    }

    /// Whether the actuator is giving all that it has.
    fn at_limit(&self, command: f64) -> bool;

    /// Fills `row` with the scenario's columns.
    fn read(&self, target: f64, command: f64, row: &mut [f64]);

    /// Feeds `hasher` the plant's raw state.
    fn hash(&self, hasher: &mut dyn Hasher);

    /// Figures to add to those that every rig has.
    fn figures(&self, _target: f64) -> Vec<Figure> {
        Vec::new()
    }
}

/// The share of its limit from which a command counts as at it.
pub(super) const NEAR_LIMIT: f64 = 0.999;

/// Whether a `command` is at ±`limit`, even if its number type has rounded that down.
pub fn at_limit(command: f64, limit: f64) -> bool {
    command.abs() >= NEAR_LIMIT * limit
}

/// An angle in rad, brought within ±π.
pub fn wrapped(angle: f64) -> f64 {
    angle - TAU * (angle / TAU).round()
}
