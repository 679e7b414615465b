//! A model near a point of rest, and its sampling.

use crate::Discrete;
use crate::matrix::{Matrix, exponential, is_finite, product};
use crate::refusal::{refused, require};
use pendulo_core::Error as Refusal;
use pendulo_core::integrate::Euler;
use pendulo_core::model::{Model, Ranges};
use pendulo_message::Error;

/// The plant x′ = A x + B u, where x is measured from a point of rest.
#[derive(Clone, Debug, PartialEq)]
pub struct Continuous {
    /// A, with B on its right.
    slopes: Matrix,
}

impl Continuous {
    /// `model` near rest at `position`, with no input. The states are its positions, then its
    /// velocities. Leave dry friction out of it, since that has no slope.
    pub fn of<const AXES: usize, const INPUTS: usize, const SLOTS: usize>(
        model: impl Model<AXES, INPUTS, SLOTS>,
        position: [f64; AXES],
    ) -> Result<Self, Error> {
        /// In SI units. It balances the stencil's error against rounding, at about 1e-12.
        const NUDGE: f64 = 1.0 / 1024.0;
        let smooth = model.dry_friction().is_none();
        require(smooth, "a model with dry friction cannot be linearised")?;
        require(AXES > 0, "a model with no axis cannot be linearised")?;
        // Euler's method adds the acceleration to the velocity, in a step of 1 s.
        let model = model.prepare::<f64>(1.0, Ranges::new()).map_err(refused)?;
        let acceleration = |nudged: usize, by: f64| {
            let change = |variable| if variable == nudged { by } else { 0.0 };
            let position = std::array::from_fn(|i| position[i] + change(i));
            let velocity = std::array::from_fn(|i| change(AXES + i));
            let inputs = std::array::from_fn(|i| change(2 * AXES + i));
            let mut state = model.state(position, velocity).map_err(refused)?;
            model.step(Euler, &mut state, inputs);
            let after = model.velocity(&state);
            Ok::<_, Error>(Matrix::from_fn(AXES, 1, |i, _| after[i] - velocity[i]))
        };

        let mut slopes = Matrix::zeros(2 * AXES, 2 * AXES + INPUTS);
        (slopes.view_mut((0, AXES), (AXES, AXES))).fill_with_identity();
        for variable in 0..slopes.ncols() {
            let across = |by: f64| {
                Ok::<_, Error>(acceleration(variable, by)? - acceleration(variable, -by)?)
            };
            let slope = (across(NUDGE)? * 8.0 - across(2.0 * NUDGE)?) / (12.0 * NUDGE);
            (slopes.view_mut((AXES, variable), (AXES, 1))).copy_from(&slope);
        }
        require(is_finite(&slopes), "the model's accelerations overflow")?;
        let at_rest = acceleration(0, 0.0)?.amax() <= 1e-9 * slopes.amax();
        require(at_rest, "the model cannot rest at that position")?;
        Ok(Self { slopes })
    }

    /// For a plant whose last input is the acceleration of something that a position servo moves,
    /// with a lag of `bandwidth` rad/s. The one input becomes the servo's command.
    ///
    /// The servo's position is added to the states. Its speed jumps with its command, so each
    /// velocity becomes that which the plant would have if the servo stopped dead.
    pub fn behind_servo(&self, bandwidth: f64) -> Result<Self, Error> {
        Refusal::check_positive("bandwidth", bandwidth).map_err(refused)?;
        let (states, variables) = self.slopes.shape();
        require(variables > states, "the plant has no input for a servo")?;
        let a = self.slopes.columns(0, states).into_owned();
        let b = self.slopes.columns(variables - 1, 1).into_owned();
        let by_lead = (product(&a, &b) * bandwidth).insert_row(states, bandwidth);
        let mut slopes = a.resize(states + 1, states + 2, 0.0);
        slopes.columns_mut(states, 1).copy_from(&-&by_lead);
        slopes.columns_mut(states + 1, 1).copy_from(&by_lead);
        Ok(Self { slopes })
    }

    /// The plant seen every `period` s, with its one input held in between.
    pub fn sampled(&self, period: f64) -> Result<Discrete, Error> {
        Refusal::check_positive("the control period", period).map_err(refused)?;
        Ok(Discrete::new(&self.held_for(period)?, period))
    }

    /// As [`Self::sampled`], for a command that acts `delay` s after the readings that it came from.
    ///
    /// This adds two states, whatever the delay, so that a controller's type does not depend on it.
    /// Up to two periods they are the last two commands, and the result is exact. Beyond that they
    /// are those of a second-order Padé approximant, and stay within three times the command.
    pub fn delayed(&self, period: f64, delay: f64) -> Result<Discrete, Error> {
        Refusal::check_not_negative("the delay", delay).map_err(refused)?;
        let prompt = self.sampled(period)?;
        if delay > 2.0 * period {
            return self.with_pade(delay).sampled(period);
        }
        let states = self.slopes.nrows();
        let [last, before_last, present] = [states, states + 1, states + 2];
        // In each period, the older command acts for `late` s, and then the newer one.
        let (newer, older, late) = match delay < period {
            true => (present, last, delay),
            false => (last, before_last, delay - period),
        };
        let by_newer = self
            .held_for(period - late)?
            .columns(states, 1)
            .into_owned();
        let by_older = &prompt.drive - &by_newer;
        let mut step = prompt.transition.resize(states + 2, states + 3, 0.0);
        (step.view_mut((0, newer), (states, 1))).copy_from(&by_newer);
        (step.view_mut((0, older), (states, 1))).copy_from(&by_older);
        (step[(last, present)], step[(before_last, last)]) = (1.0, 1.0);
        Ok(Discrete::new(&step, period))
    }

    /// The state after `time` s for each state at the start, then for a held input.
    fn held_for(&self, time: f64) -> Result<Matrix, Error> {
        let (states, variables) = self.slopes.shape();
        require(variables == states + 1, "the plant must have one input")?;
        let step = exponential(&(&self.slopes * time).insert_row(states, 0.0));
        let cause = "the plant moves too fast for the control period";
        Ok(step.ok_or(Error::Input(cause.into()))?.remove_row(states))
    }

    /// The plant gets u − z₂, where τ z₁′ = z₂ and τ z₂′ = 12 (u − z₁) − 6 z₂.
    fn with_pade(&self, delay: f64) -> Self {
        let states = self.slopes.nrows();
        let b = self.slopes.columns(states, 1);
        let a = self.slopes.columns(0, states).into_owned();
        let mut slopes = a.resize(states + 2, states + 3, 0.0);
        (slopes.view_mut((0, states + 1), (states, 1))).copy_from(&-b);
        (slopes.view_mut((0, states + 2), (states, 1))).copy_from(&b);
        let pade = Matrix::from_row_slice(2, 3, &[0.0, 1.0, 0.0, -12.0, -6.0, 12.0]) / delay;
        slopes.view_mut((states, states), (2, 3)).copy_from(&pade);
        Self { slopes }
    }
}
