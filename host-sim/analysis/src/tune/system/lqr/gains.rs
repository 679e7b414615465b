//! The gains for one choice of weights.

use super::extended::{Extended, Kind};
use super::problem::Problem;
use crate::linear::{Matrix, from_rows, least_squares, to_rows};
use pendulo_design::{Cost, Discrete};
use pendulo_sim::Error;

/// The design takes each motion to shrink by this much in a step, so that one which nothing can
/// hold does not make the cost infinite.
const DISCOUNT: f64 = 4e-6;

/// What the search chooses. All are in SI units.
#[derive(Clone)]
pub(super) struct Choice {
    /// Of each state, and then of each input.
    pub(super) weights: Vec<f64>,
    /// How far the inputs can move each state in the regulator's time.
    pub(super) sizes: Vec<f64>,
    /// The observer's time, and how far they can move each state in that.
    pub(super) observer: (f64, Vec<f64>),
    /// Multiplies the variance of each reading.
    pub(super) doubts: Vec<f64>,
    /// Multiplies that of each disturbance.
    pub(super) drift: f64,
    /// How quickly the aim may move, if it does.
    pub(super) slew: Option<f64>,
}

pub(super) struct Gains {
    /// The K of u = −K x. A row for each input.
    pub(super) feedback: Matrix,
    /// What is added to each input for a unit of error to remove, if it can be removed.
    pub(super) aim: Option<Matrix>,
    /// A column for each reading: what a surprise adds to the estimate, and what the first reading makes it.
    pub(super) observer: Matrix,
    pub(super) start: Matrix,
    /// A usual size for each state of the model.
    pub(super) sizes: Vec<f64>,
}

impl Problem {
    /// Half the span of each input.
    pub(super) fn efforts(&self) -> Vec<f64> {
        self.limits
            .iter()
            .map(|[low, high]| (high - low) / 2.0)
            .collect()
    }

    /// For 2, 4, 8… periods up to a `duration`: that time, and the furthest that the inputs could move
    /// each state in it. It is from the controllability Gramian, and is 1 for a state that they cannot move.
    pub(super) fn reaches(
        &self,
        period: f64,
        duration: f64,
    ) -> Result<Vec<(f64, Vec<f64>)>, Error> {
        let [mut a, b] = self.plant.held_for(period)?;
        let b = b * diagonal(&self.efforts());
        let (mut gramian, mut steps, mut all) = (&b * b.transpose(), 1.0, Vec::new());
        let growth = self.plant.poles()?[0].re.max(0.0);
        while all.len() < 2 || (2.0 * steps * period <= duration && growth * steps * period < 3.0) {
            gramian += &a * &gramian * a.transpose();
            (a, steps) = (&a * &a, 2.0 * steps);
            let sizes = gramian
                .diagonal()
                .map(|it| if it > 0.0 { (steps * it).sqrt() } else { 1.0 });
            all.push((steps * period, sizes.as_slice().to_vec()));
        }
        Ok(all)
    }

    /// A usual size for each state of the `model`, from those of the plant's in this `time`.
    fn sizes(&self, model: &Extended, time: f64, states: &[f64]) -> Vec<f64> {
        let sizes = model.kinds.iter().map(|&kind| match kind {
            Kind::State(i) => states[i],
            Kind::Command(i, _) | Kind::Load(i) => self.efforts()[i],
            Kind::Reading(i, _) | Kind::Offset(i) => self.reading_size(i, states),
            Kind::Push(i) => states[i] / time,
        });
        sizes.collect()
    }

    fn reading_size(&self, reading: usize, states: &[f64]) -> f64 {
        let terms = self.plant.c.row(reading).into_iter().zip(states);
        terms.map(|(slope, size)| (slope * size).abs()).sum()
    }

    pub(super) fn gains(&self, model: &Extended, choice: &Choice) -> Result<Gains, Error> {
        let (states, inputs) = self.plant.b.shape();
        let (time, near) = &choice.observer;
        // Each is solved in units of the sizes, so that rounding favours no state.
        let scaled = |sizes: &[f64], kept: &[usize]| {
            let a = Matrix::from_fn(kept.len(), kept.len(), |i, j| {
                model.a[(kept[i], kept[j])] * sizes[kept[j]] / sizes[kept[i]]
            });
            let b = Matrix::from_fn(kept.len(), inputs, |i, j| {
                model.b[(kept[i], j)] / sizes[kept[i]]
            });
            Discrete::new(
                &to_rows(&(a * (1.0 - DISCOUNT))),
                &to_rows(&b),
                model.period,
            )
        };
        let all = Vec::from_iter(0..model.kinds.len());
        let fed = Vec::from_iter(
            all.iter()
                .copied()
                .filter(|&i| matches!(model.kinds[i], Kind::State(_) | Kind::Command(..))),
        );
        let sizes = self.sizes(model, *time, &choice.sizes);
        let weights = Vec::from_iter((0..states).map(|i| choice.weights[i] * sizes[i] * sizes[i]));
        let found =
            scaled(&sizes, &fed)?.lqr_gain(&Cost::mimo(&weights, &choice.weights[states..]))?;
        let mut feedback = Matrix::zeros(inputs, all.len());
        for (place, &state) in fed.iter().enumerate() {
            (0..inputs)
                .for_each(|input| feedback[(input, state)] = found[input][place] / sizes[state]);
        }

        // A disturbance is met by the inputs, and by the state, at which the plant rests with no error.
        let command = |(state, input): (Matrix, Matrix)| {
            let rest = Matrix::from_fn(all.len(), 1, |i, _| match model.kinds[i] {
                Kind::State(i) => state[i],
                Kind::Command(i, _) => input[i],
                _ => 0.0,
            });
            input + &feedback * rest
        };
        let nothing = || Matrix::zeros(states, 1);
        let aim = self.rest(choice, nothing(), Some(1.0)).map(command);
        let cancelling = Vec::from_iter(model.kinds.iter().map(|&kind| {
            let (push, error) = match kind {
                Kind::Load(i) => (
                    self.plant.b.columns(i, 1).into_owned(),
                    self.plant.d[(self.plant.d.nrows() - 1, i)],
                ),
                Kind::Push(state) => (
                    Matrix::from_fn(states, 1, |i, _| f64::from(i == state)),
                    0.0,
                ),
                _ => return None,
            };
            self.rest(choice, push.clone(), Some(error))
                .or_else(|| self.rest(choice, push, None))
                .map(command)
        }));
        for (state, command) in cancelling.into_iter().enumerate() {
            command.inspect(|it| feedback.columns_mut(state, 1).copy_from(&-it));
        }

        let near_sizes = self.sizes(model, *time, near);
        let wander = Vec::from_iter(model.kinds.iter().map(|kind| match kind {
            Kind::State(_) => 1.0 / time,
            _ if kind.is_disturbance() => choice.drift / time,
            _ => 0.0,
        }));
        let reading = |i: usize| self.reading_size(i, near);
        let readings = 0..self.readings.len();
        let c = Matrix::from_fn(readings.len(), all.len(), |i, j| {
            model.c[(i, j)] * near_sizes[j] / reading(i)
        });
        let variance = |i: usize| {
            choice.doubts[i] * time / model.period + model.variances[i] / reading(i).powi(2)
        };
        let sensed = scaled(&near_sizes, &all)?
            .with_sensors(&to_rows(&c), &to_rows(&Matrix::zeros(c.nrows(), inputs)))?;
        let observer = from_rows(
            &sensed.kalman_gain(&wander, &Vec::from_iter(readings.map(variance)))?,
            c.nrows(),
        );
        Ok(Gains {
            observer: observer.map_with_location(|i, j, it| it * near_sizes[i] / reading(j)),
            start: self.start(model, choice),
            feedback,
            aim,
            sizes,
        })
    }

    /// The least state and inputs that rest against a `push` on the rates, and remove any `error`.
    fn rest(&self, choice: &Choice, push: Matrix, error: Option<f64>) -> Option<(Matrix, Matrix)> {
        const RELUCTANCE: f64 = 1e-4;
        let (plant, (states, inputs)) = (&self.plant, self.plant.b.shape());
        let row = error.map(|_| Some(self.readings.len()).filter(|&it| it < plant.c.nrows()));
        let rows = Vec::from_iter(row.map_or(Some(None), |row| row.map(Some))?);
        let (mut left, mut sizes) = self.steady_equations(choice, &rows);
        // With no error to remove, the states that are held move last.
        let held = self.held();
        for i in (0..states).filter(|&i| rows.is_empty() && held.contains(&self.states[i])) {
            sizes[i] *= RELUCTANCE;
            left.column_mut(i).scale_mut(RELUCTANCE);
        }
        let right = -push.resize_vertically(left.nrows(), error.unwrap_or(0.0));
        let found = least_squares(left.clone(), right.clone())?;
        let allowed = left.abs().column_sum() * found.amax() * 1e-8;
        ((left * &found - right).iter().zip(&allowed))
            .all(|(miss, allowed)| miss.abs() <= *allowed)
            .then_some(())?;
        let found =
            diagonal(&sizes) * found.map(|it| it * f64::from(it.abs() > 1e-10 * found.amax()));
        Some((
            found.rows(0, states).into_owned(),
            found.rows(states, inputs).into_owned(),
        ))
    }

    /// A and B, over these `outputs` of C and D. The states and inputs are in units of the sizes that it gives.
    fn steady_equations(&self, choice: &Choice, outputs: &[usize]) -> (Matrix, Vec<f64>) {
        let (plant, states, sizes) = (
            &self.plant,
            self.states.len(),
            [choice.sizes.clone(), self.efforts()].concat(),
        );
        let both = Matrix::from_fn(states + outputs.len(), sizes.len(), |i, j| {
            let ([left, right], i) = if i < states {
                ([&plant.a, &plant.b], i)
            } else {
                ([&plant.c, &plant.d], outputs[i - states])
            };
            sizes[j]
                * if j < states {
                    left[(i, j)]
                } else {
                    right[(i, j - states)]
                }
        });
        (both, sizes)
    }

    /// The first estimate explains the first readings, and is otherwise as near to rest as it can be.
    fn start(&self, model: &Extended, choice: &Choice) -> Matrix {
        /// The weight of a reading, beside that of a rate.
        const TRUST: f64 = 1e3;
        let (states, readings) = (self.states.len(), self.readings.len());
        let (mut left, sizes) = self.steady_equations(choice, &Vec::from_iter(0..readings));
        let mut right = Matrix::zeros(states + readings, readings);
        right.rows_mut(states, readings).fill_with_identity();
        for i in 0..left.nrows() {
            let weight =
                if i < states { 1.0 } else { TRUST } / left.row(i).amax().max(f64::MIN_POSITIVE);
            left.row_mut(i).scale_mut(weight);
            right.row_mut(i).scale_mut(weight);
        }
        let normal = left.tr_mul(&left) + Matrix::identity(sizes.len(), sizes.len()) * 1e-4;
        let found = normal
            .cholesky()
            .map_or(Matrix::zeros(sizes.len(), readings), |it| {
                it.solve(&left.tr_mul(&right))
            });
        let found = found.map_with_location(|i, j, it| {
            it * f64::from(it.abs() > 1e-3 * found.column(j).amax()) * sizes[i]
        });
        Matrix::from_fn(model.kinds.len(), readings, |i, j| match model.kinds[i] {
            Kind::State(i) => found[(i, j)],
            Kind::Reading(i, _) => f64::from(i == j),
            _ => 0.0,
        })
    }
}

fn diagonal(entries: &[f64]) -> Matrix {
    Matrix::from_partial_diagonal(entries.len(), entries.len(), entries)
}
