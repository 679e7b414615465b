//! A world with several actuators and targets, of which a [`Rig`] is the simplest.

use super::Rig;
use crate::simulation::Figure;
use pendulo_core::integrate::Status;
use std::hash::Hasher;

/// As [`Rig`], with up to four actuators. It keeps its own targets, which start as its keys say.
///
/// There is one of the `commands` for each actuator, in the order of the controller's outputs.
pub trait MimoRig {
    /// How many it has. A controller with another number of outputs is refused.
    fn actuators(&self) -> usize;

    /// Samples the sensors, once in a control period, and appends the controller's inputs.
    fn sense(&mut self, inputs: &mut Vec<f64>);

    /// Advances by one [`substep`](super::substep), with the controller's `commands` held.
    fn advance(&mut self, commands: &[f64]) -> Status;

    /// Takes one of the scenario's events, other than a `kick`: such as a new target.
    fn set(&mut self, key: &str, value: f64);

    /// Takes the event `kick`, or a blow in `pendulo view`, which adds to a velocity.
    fn kick(&mut self, velocity: f64);

    /// How far the quantity that the figures describe is from where it should be.
    fn error(&self) -> f64;

    /// As [`Rig::is_in_place`].
    fn is_in_place(&self, _band: f64) -> bool {
        true
    }

    /// As [`Rig::has_fallen`].
    fn has_fallen(&self) -> bool {
        false
    }

    /// Whether an actuator is giving all that it has, short of the controller's own limit.
    fn at_limit(&self, _commands: &[f64]) -> bool {
        false
    }

    /// Fills `row` with the scenario's columns.
    fn read(&self, commands: &[f64], row: &mut [f64]);

    /// Feeds `hasher` the plant's raw state.
    fn hash(&self, hasher: &mut dyn Hasher);

    /// Figures to add to those that every rig has.
    fn figures(&self) -> Vec<Figure> {
        Vec::new()
    }
}

/// A [`Rig`] and its target.
pub(super) struct Single {
    pub(super) rig: Box<dyn Rig>,
    pub(super) target: f64,
    /// How many the controller takes. A `Rig` may give more.
    pub(super) inputs: usize,
}

impl MimoRig for Single {
    fn actuators(&self) -> usize {
        1
    }

    fn sense(&mut self, inputs: &mut Vec<f64>) {
        self.rig.sense(self.target, inputs);
        inputs.truncate(self.inputs);
    }

    fn advance(&mut self, commands: &[f64]) -> Status {
        self.rig.advance(commands[0])
    }

    fn set(&mut self, key: &str, value: f64) {
        match key {
            "target" => self.target = value,
            _ => self.rig.kick(value),
        }
    }

    fn kick(&mut self, velocity: f64) {
        self.rig.kick(velocity);
    }

    fn error(&self) -> f64 {
        self.rig.error(self.target)
    }

    fn is_in_place(&self, band: f64) -> bool {
        self.rig.is_in_place(self.target, band)
    }

    fn has_fallen(&self) -> bool {
        self.rig.has_fallen()
    }

    fn at_limit(&self, commands: &[f64]) -> bool {
        self.rig.at_limit(commands[0])
    }

    fn read(&self, commands: &[f64], row: &mut [f64]) {
        self.rig.read(self.target, commands[0], row);
    }

    fn hash(&self, hasher: &mut dyn Hasher) {
        self.rig.hash(hasher);
    }

    fn figures(&self) -> Vec<Figure> {
        self.rig.figures(self.target)
    }
}
