//! What the fitter needs of a model, and of the data.

use crate::statistics::running_median;
use std::ops::Range;

/// A position and its velocity, and then a second pair for a model with two coordinates.
pub(super) type State = [f64; 4];

/// One of the core's models, as a function of its parameters. These begin with the state at the
/// start: a position and a velocity for each coordinate.
pub(super) trait Model {
    /// The state at each of `times`, which are in s from the start and never fall. `None` if the
    /// core refuses the parameters.
    fn trace(&self, parameters: &[f64], times: &[f64]) -> Option<Vec<State>>;

    /// As [`Self::trace`], but the state itself, where a sensor reads something else of it.
    fn motion(&self, parameters: &[f64], times: &[f64]) -> Option<Vec<State>> {
        self.trace(parameters, times)
    }

    /// What [`Self::trace`] gives for a `state` of the [`Self::motion`].
    fn reading(&self, _parameters: &[f64], state: State) -> State {
        state
    }

    /// How many of the parameters are the state, given how many columns are fitted.
    fn state_length(&self, columns: usize) -> usize {
        2 * columns
    }

    /// For each parameter, a change that alters `span` s of the motion by about its own size.
    fn scales(&self, span: f64) -> Vec<f64>;

    /// Which parameters cannot be negative.
    fn losses(&self) -> &'static [usize];

    /// In s: a time over which the velocity changes little.
    fn short_time(&self) -> f64;

    /// Other starts, if a search from `parameters` may have found only a local minimum. `states`
    /// are their motion over `span` s.
    fn rivals(&self, _parameters: &[f64], _states: &[State], _span: f64) -> Vec<Vec<f64>> {
        Vec::new()
    }

    /// The most that one fit may span, in s, so that its work is bounded.
    fn longest_span(&self) -> f64 {
        f64::INFINITY
    }
}

/// Rows in order of time, in SI units where they have any.
pub(super) struct Samples {
    pub(super) times: Vec<f64>,
    /// A list for each coordinate.
    pub(super) values: Vec<Vec<f64>>,
}

impl Samples {
    pub(super) fn len(&self) -> usize {
        self.times.len()
    }

    pub(super) fn span(&self) -> f64 {
        self.times[self.len() - 1] - self.times[0]
    }

    /// The first row after `time`.
    pub(super) fn row_after(&self, time: f64) -> usize {
        self.times.partition_point(|&other| other <= time)
    }

    /// These rows, with their times counted from `start`.
    pub(super) fn pick(&self, rows: &[usize], start: f64) -> Self {
        let pick = |values: &Vec<f64>| rows.iter().map(|&row| values[row]).collect();
        Self {
            times: rows.iter().map(|&row| self.times[row] - start).collect(),
            values: self.values.iter().map(pick).collect(),
        }
    }

    /// These rows of each coordinate, without their spikes.
    pub(super) fn smoothed(&self, rows: Range<usize>) -> Vec<Vec<f64>> {
        let smooth = |values: &Vec<f64>| running_median(&values[rows.clone()], 5);
        self.values.iter().map(smooth).collect()
    }

    /// How far a row is from `state`, along the coordinate in which it is furthest.
    pub(super) fn distance(&self, row: usize, state: &State) -> f64 {
        let gaps = self.values.iter().zip(state.iter().step_by(2));
        let gaps = gaps.map(|(values, position)| (values[row] - position).abs());
        gaps.max_by(f64::total_cmp)
            .filter(|gap| gap.is_finite())
            .unwrap_or(f64::MAX)
    }
}

/// The value and the slope of the cubic through two points, each a value and a slope, that are
/// `width` apart.
pub(super) fn hermite(from: [f64; 2], to: [f64; 2], width: f64, share: f64) -> [f64; 2] {
    let mean = (to[0] - from[0]) / width;
    let square = 3.0 * mean - 2.0 * from[1] - to[1];
    let cube = from[1] + to[1] - 2.0 * mean;
    [
        from[0] + width * share * (from[1] + share * (square + share * cube)),
        from[1] + share * (2.0 * square + 3.0 * share * cube),
    ]
}

/// Moves the start of `parameters`, whose state has `length` numbers, back by `time` s.
///
/// The core only steps forwards, so this corrects a guess until its step ends at the known state.
pub(super) fn rewind(
    model: &dyn Model,
    parameters: &mut [f64],
    length: usize,
    time: f64,
) -> Option<()> {
    const MOST_STEPS: f64 = 1000.0;
    const CORRECTIONS: usize = 6;
    let steps = (time / model.short_time()).ceil();
    if steps > MOST_STEPS {
        return None;
    }
    let step = time / steps;
    for _ in 0..steps as usize {
        let known = parameters[..length].to_vec();
        for _ in 0..CORRECTIONS {
            let reached = *model.motion(parameters, &[step])?.first()?;
            for at in (0..length).step_by(2) {
                let velocity_error = known[at + 1] - reached[at + 1];
                parameters[at] += known[at] - reached[at] - step * velocity_error;
                parameters[at + 1] += velocity_error;
            }
        }
    }
    Some(())
}
