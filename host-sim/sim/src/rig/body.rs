//! A core model that stands for the real world.

use super::substep;
use crate::{Error, Settings};
use pendulo_core::integrate::{Method, State, Status};
use pendulo_core::model::{Model, PreparedModel, Ranges};
use std::hash::{Hash, Hasher};

/// A model in `f64`, which takes substeps by the chosen method.
pub struct Body<M, const AXES: usize = 1, const INPUTS: usize = 1, const SLOTS: usize = 16> {
    prepared: PreparedModel<M, f64, AXES, INPUTS, SLOTS>,
    method: Method,
    state: State<f64, AXES>,
}

impl<M, const AXES: usize, const INPUTS: usize, const SLOTS: usize> Body<M, AXES, INPUTS, SLOTS>
where
    M: Model<AXES, INPUTS, SLOTS>,
{
    /// At this position and velocity, in SI units.
    pub fn new(
        model: M,
        position: [f64; AXES],
        velocity: [f64; AXES],
        settings: &Settings,
    ) -> Result<Self, Error> {
        // Another number type is no cure for what the plant refuses.
        let mut settings = settings.clone();
        settings.set("numeric", "f64")?;
        let refusal = |error| settings.refusal(error, "");
        let prepared = model.prepare(substep(&settings)?, Ranges::new());
        let prepared = prepared.map_err(refusal)?;
        Ok(Self {
            method: settings.method(|tolerance| prepared.adaptive(tolerance))?,
            state: prepared.state(position, velocity).map_err(refusal)?,
            prepared,
        })
    }

    /// Advances by one [`substep`], with the inputs held.
    pub fn step(&mut self, inputs: [f64; INPUTS]) -> Status {
        self.prepared.step(self.method, &mut self.state, inputs)
    }

    /// As [`Self::step`], by the equation of `other`.
    #[doc(hidden)]
    pub fn step_as(&mut self, other: &Self, inputs: [f64; INPUTS]) -> Status {
        other.prepared.step(other.method, &mut self.state, inputs)
    }

    /// Gives it a blow.
    pub fn add_velocity(&mut self, change: [f64; AXES]) {
        self.state.add_velocity(change);
    }

    /// Angles include their whole turns.
    pub fn position(&self) -> [f64; AXES] {
        self.prepared.position(&self.state)
    }

    /// In SI units.
    pub fn velocity(&self) -> [f64; AXES] {
        self.state.velocity()
    }

    /// Feeds `hasher` the raw state.
    pub fn hash_state(&self, mut hasher: &mut dyn Hasher) {
        self.state.hash(&mut hasher);
    }
}
