//! Gains for a sampled plant.

use crate::matrix::{Matrix, dies_away, exponential, identity, product, riccati, sandwich, solve};
use crate::refusal::{refused, require};
use pendulo_core::Error as Refusal;
use pendulo_core::control::{Observer, Regulator, StateFeedback};
use pendulo_message::Error;
use std::array::from_fn;

/// What LQR keeps small: the sum over all samples of each weight times the square of its value.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Cost {
    states: Vec<f64>,
    command: f64,
    relative_to: Option<usize>,
    decay_rate: f64,
}

impl Cost {
    /// With weights for the first `states`, none for the rest, and one for the `command`.
    pub fn new(states: &[f64], command: f64) -> Self {
        Self {
            states: states.to_vec(),
            command,
            relative_to: None,
            decay_rate: 0.0,
        }
    }

    /// Weighs the command less this `state`. For a position servo's position, that is its speed.
    pub fn relative_to(mut self, state: usize) -> Self {
        self.relative_to = Some(state);
        self
    }

    /// Makes every motion die away faster than exp(−`rate` × time), with `rate` in 1/s.
    pub fn with_decay_rate(mut self, rate: f64) -> Self {
        self.decay_rate = rate;
        self
    }
}

/// What an observer expects to be wrong. Its gain is that of the steady Kalman filter.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Noise<const SENSORS: usize> {
    states: Vec<f64>,
    sensors: [f64; SENSORS],
    offset: Option<f64>,
}

impl<const SENSORS: usize> Noise<SENSORS> {
    /// With the variance that each of the first `states` gains in a second, and the variance of each
    /// reading. Sensor `i` reads state `i`.
    pub fn new(states: &[f64], sensors: [f64; SENSORS]) -> Self {
        Self {
            states: states.to_vec(),
            sensors,
            offset: None,
        }
    }

    /// Estimates the first sensor's offset too, which gains this `variance` in a second.
    ///
    /// The offset is added as the last state, and the first becomes the reading, offset included.
    pub fn with_offset(mut self, variance: f64) -> Self {
        self.offset = Some(variance);
        self
    }
}

/// The plant next x = transition × x + drive × command.
#[derive(Clone, Debug, PartialEq)]
pub struct Discrete {
    pub(super) transition: Matrix,
    pub(super) drive: Matrix,
    /// In s.
    period: f64,
}

impl Discrete {
    /// `step` is the transition, with the drive on its right.
    pub(super) fn new(step: &Matrix, period: f64) -> Self {
        Self {
            transition: step.columns(0, step.nrows()).into_owned(),
            drive: step.columns(step.nrows(), 1).into_owned(),
            period,
        }
    }

    /// The gains of the [`StateFeedback`] with the least `cost`. Prepare it for this plant's period.
    pub fn lqr<const STATES: usize>(&self, cost: &Cost) -> Result<[f64; STATES], Error> {
        self.require_states(STATES)?;
        let gains = self.feedback(cost)?;
        Ok(from_fn(|i| gains[i]))
    }

    /// LQR on an observer's estimate, which brings the state `tracked` to the target.
    ///
    /// `limit` is the command's, and `limits` are the [`Observer`]'s. Preparing it for another
    /// period than this plant's is refused.
    pub fn regulator<const STATES: usize, const SENSORS: usize>(
        &self,
        cost: &Cost,
        noise: &Noise<SENSORS>,
        tracked: usize,
        limit: f64,
        limits: [f64; STATES],
    ) -> Result<Regulator<STATES, SENSORS>, Error> {
        let mut gains = self.feedback(cost)?;
        let target_gain = self.target_gain(&gains, tracked)?;
        let mut plant = self.clone();
        let mut wander = self.diagonal("a state's noise", &noise.states)?;
        if let Some(variance) = noise.offset {
            Refusal::check_positive("the offset's noise", variance).map_err(refused)?;
            let offset = self.states();
            let grown = |matrix: Matrix, corner| {
                let mut matrix = matrix.resize(offset + 1, offset + 1, 0.0);
                matrix[(offset, offset)] = corner;
                matrix
            };
            let (mut add, mut remove) = (identity(offset + 1), identity(offset + 1));
            (add[(0, offset)], remove[(0, offset)]) = (1.0, -1.0);
            plant.transition = product(&product(&add, &grown(plant.transition, 1.0)), &remove);
            plant.drive = plant.drive.insert_row(offset, 0.0);
            gains = product(&gains.insert_column(offset, 0.0), &remove);
            wander = sandwich(&add, &grown(wander, variance));
        }
        plant.require_states(STATES)?;
        let gain = plant.observer_gain(&(wander * self.period), &noise.sensors)?;

        let observer = Observer::new(
            from_fn(|i| from_fn(|j| plant.transition[(i, j)])),
            from_fn(|i| plant.drive[i]),
            from_fn(|i| from_fn(|j| gain[(i, j)])),
            limits,
        )
        .designed_for(self.period);
        let feedback = StateFeedback::new(from_fn(|i| gains[i]), limit);
        Ok(Regulator::new(observer, feedback, target_gain))
    }

    fn states(&self) -> usize {
        self.transition.nrows()
    }

    fn require_states(&self, asked: usize) -> Result<(), Error> {
        let cause = format!("the plant has {} states, not {asked}", self.states());
        require(asked == self.states(), &cause)
    }

    /// A square matrix with `entries`, then zeros, on its diagonal.
    fn diagonal(&self, name: &'static str, entries: &[f64]) -> Result<Matrix, Error> {
        self.require_states(entries.len().max(self.states()))?;
        let mut matrix = Matrix::zeros(self.states(), self.states());
        for (i, &entry) in entries.iter().enumerate() {
            Refusal::check_not_negative(name, entry).map_err(refused)?;
            matrix[(i, i)] = entry;
        }
        Ok(matrix)
    }

    /// A row that picks out `state`.
    fn pick(&self, state: usize) -> Result<Matrix, Error> {
        require(state < self.states(), &format!("there is no state {state}"))?;
        Ok(identity(self.states()).rows(state, 1).into_owned())
    }

    fn feedback(&self, cost: &Cost) -> Result<Matrix, Error> {
        let weights = self.diagonal("a state's weight", &cost.states)?;
        Refusal::check_positive("the command's weight", cost.command).map_err(refused)?;
        Refusal::check_not_negative("the decay rate", cost.decay_rate).map_err(refused)?;
        let base = match cost.relative_to {
            Some(state) => self.pick(state)?,
            None => Matrix::zeros(1, self.states()),
        };
        let scalar = |value| Matrix::from_element(1, 1, value);
        // Gains that hold a plant which grows at the rate make the real one decay at it.
        let gains = exponential(&scalar(cost.decay_rate * self.period)).and_then(|growth| {
            let a = (&self.transition + product(&self.drive, &base)) * growth[0];
            let (b, r) = (&self.drive * growth[0], scalar(cost.command));
            Some(product(&optimal_gain(&a, &b, &weights, &r)?, &a) - base)
        });
        let cause = "no feedback can hold this plant steady at this control period and decay rate";
        gains.ok_or(Error::Input(cause.into()))
    }

    /// The gain on the target that makes the state `tracked` come to rest at it.
    fn target_gain(&self, gains: &Matrix, tracked: usize) -> Result<f64, Error> {
        let pick = self.pick(tracked)?;
        let restoring = identity(self.states()) - &self.transition + product(&self.drive, gains);
        let gain = solve(restoring, &self.drive)
            .map(|rest| (product(&pick, &rest)[0], rest.amax()))
            .filter(|(moved, most)| moved.abs() > 1e-9 * most)
            .map(|(moved, _)| 1.0 / moved);
        gain.ok_or(Error::Input(format!(
            "state {tracked} cannot rest at a target"
        )))
    }

    /// The dual of LQR. `wander` is the covariance that the state gains in a period.
    fn observer_gain(&self, wander: &Matrix, sensors: &[f64]) -> Result<Matrix, Error> {
        let count = sensors.len();
        let fits = (1..=self.states()).contains(&count);
        require(fits, "there must be a sensor, and a state for each")?;
        (sensors.iter())
            .try_for_each(|&variance| Refusal::check_positive("a sensor's noise", variance))
            .map_err(refused)?;
        let errors = Matrix::from_partial_diagonal(count, count, sensors);
        let reads = Matrix::identity(self.states(), count);
        let gain = optimal_gain(&self.transition.transpose(), &reads, wander, &errors);
        let cause = "no observer can follow this plant from its sensors at this control period";
        Ok(gain.ok_or(Error::Input(cause.into()))?.transpose())
    }
}

/// (R + Bᵀ X B)⁻¹ Bᵀ X, for the X of the Riccati equation, if the loop is then stable.
fn optimal_gain(a: &Matrix, b: &Matrix, q: &Matrix, r: &Matrix) -> Option<Matrix> {
    let weighted = product(&b.transpose(), &riccati(a, b, q, r)?);
    let gain = solve(product(&weighted, b) + r, &weighted)?;
    dies_away(a - product(b, &product(&gain, a))).then_some(gain)
}
