//! A model near a point of rest, and its sampling.

use crate::Discrete;
use crate::matrix::{Matrix, exponential, product};
use crate::refusal::{refused, require};
use pendulo_core::Error as Refusal;
use pendulo_core::integrate::Euler;
use pendulo_core::model::{Model, PreparedModel, Ranges};
use pendulo_message::Error;

/// The plant x′ = A x + B u, where x is measured from a point of rest.
#[derive(Clone, Debug, PartialEq)]
pub struct Continuous {
    /// A, with B on its right.
    slopes: Matrix,
}

impl Continuous {
    /// `model` near rest at `position`, with no input. The states are its positions, then its
    /// velocities. The slopes are exact, whatever the model's scale.
    ///
    /// A model with no slope there is refused: one with dry friction, or one that rests on the corner
    /// of an `abs` or a `clamp`. Leave that part out of it.
    pub fn of<const AXES: usize, const INPUTS: usize, const SLOTS: usize>(
        model: impl Model<AXES, INPUTS, SLOTS>,
        position: [f64; AXES],
    ) -> Result<Self, Error> {
        Self::exactly(&prepared(model)?, position)
    }

    /// As [`Self::of`], but by five-point differences, which suit only a model that is smooth over
    /// 0.002 in SI units. They are for the built-in rigs, whose gains must keep their last bits for
    /// recordings to replay.
    #[doc(hidden)]
    pub fn by_differences<const AXES: usize, const INPUTS: usize, const SLOTS: usize>(
        model: impl Model<AXES, INPUTS, SLOTS>,
        position: [f64; AXES],
    ) -> Result<Self, Error> {
        const NUDGE: f64 = 1.0 / 1024.0;
        let model = prepared(model)?;
        let mut plant = Self::exactly(&model, position)?;
        // Euler's method adds the acceleration to the velocity, in a step of 1 s.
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
        for variable in 0..plant.slopes.ncols() {
            let across = |by: f64| {
                Ok::<_, Error>(acceleration(variable, by)? - acceleration(variable, -by)?)
            };
            let slope = (across(NUDGE)? * 8.0 - across(2.0 * NUDGE)?) / (12.0 * NUDGE);
            (plant.slopes.view_mut((AXES, variable), (AXES, 1))).copy_from(&slope);
        }
        Ok(plant)
    }

    fn exactly<const AXES: usize, const INPUTS: usize, const SLOTS: usize>(
        model: &PreparedModel<impl Model<AXES, INPUTS, SLOTS>, f64, AXES, INPUTS, SLOTS>,
        position: [f64; AXES],
    ) -> Result<Self, Error> {
        let rest = model.state(position, [0.0; AXES]).map_err(refused)?;
        let pull = model.tangent(&rest, |_| 0.0).map(|[value, _]| value);
        let overflows = pull.iter().any(|value| value.is_infinite());
        require(!overflows, "the model's accelerations overflow")?;

        let mut slopes = Matrix::zeros(2 * AXES, 2 * AXES + INPUTS);
        (slopes.view_mut((0, AXES), (AXES, AXES))).fill_with_identity();
        for variable in 0..slopes.ncols() {
            let [up, down] = [1.0, -1.0]
                .map(|side| model.tangent(&rest, |moved| side * f64::from(moved == variable)));
            for (axis, ([above, rise], [below, fall])) in up.into_iter().zip(down).enumerate() {
                // Corners may cancel, as those of max(x, 0) + min(x, 0) do, to within rounding.
                let agree = |a: f64, b: f64| (a - b).abs() <= 1e-12 * a.abs().min(b.abs());
                if !(agree(above, below) && agree(rise, -fall)) {
                    return Err(no_slope(variable, AXES));
                }
                slopes[(AXES + axis, variable)] = rise;
            }
        }
        let at_rest = (pull.iter()).all(|value| value.abs() <= 1e-9 * slopes.amax());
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

fn prepared<M, const AXES: usize, const INPUTS: usize, const SLOTS: usize>(
    model: M,
) -> Result<PreparedModel<M, f64, AXES, INPUTS, SLOTS>, Error>
where
    M: Model<AXES, INPUTS, SLOTS>,
{
    let smooth = model
        .dry_friction()
        .is_none_or(|sizes| sizes == [0.0; AXES]);
    require(smooth, "a model with dry friction cannot be linearised")?;
    require(AXES > 0, "a model with no axis cannot be linearised")?;
    model.prepare(1.0, Ranges::new()).map_err(refused)
}

fn no_slope(variable: usize, axes: usize) -> Error {
    let (kind, index) = match variable / axes {
        0 => ("position", variable),
        1 => ("velocity", variable - axes),
        _ => ("input", variable - 2 * axes),
    };
    Error::Input(format!(
        "the model has no slope along {kind} {index} there: it rests on a corner, a jump or a root of zero"
    ))
}
