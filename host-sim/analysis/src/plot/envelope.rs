//! A run of any length in a fixed amount of memory, with no peak lost.

use super::profiles::Profiles;
use super::scale::Point;
use pendulo_sim::Run;

/// More than a plot has pixels across.
const SLICES: u64 = 1000;
/// More than a plot has room for. Any later column is one slice, which holds its extremes.
const MOST_LINES: usize = 200;

/// The lowest and highest point of each column in each slice of the run.
pub struct Envelope {
    steps_per_slice: u64,
    columns: Vec<Vec<[Point; 2]>>,
    pub profiles: Profiles,
}

impl Envelope {
    pub fn new(run: &Run) -> Self {
        Self {
            steps_per_slice: run.total_steps().div_ceil(SLICES),
            columns: vec![Vec::new(); run.columns().len()],
            profiles: Profiles::default(),
        }
    }

    pub fn record(&mut self, run: &Run) {
        self.profiles.record(run);
        let (slice, time) = ((run.steps() / self.steps_per_slice) as usize, run.time());
        for (index, (slices, &value)) in self.columns.iter_mut().zip(run.row()).enumerate() {
            match slices.get_mut(if index < MOST_LINES { slice } else { 0 }) {
                Some([low, _]) if value < low.1 => *low = (time, value),
                Some([_, high]) if value > high.1 => *high = (time, value),
                Some(_) => {}
                None => slices.push([(time, value); 2]),
            }
        }
    }

    pub(super) fn has_line(&self, column: usize) -> bool {
        column < MOST_LINES
    }

    /// A line through a column's extremes, in order of time.
    pub fn line(&self, column: usize) -> Vec<Point> {
        let mut line = self.columns[column].concat();
        line.sort_by(|a, b| a.0.total_cmp(&b.0));
        line.dedup();
        line
    }

    /// The lowest and highest value in any of `columns`.
    pub fn extremes(&self, columns: &[usize]) -> (f64, f64) {
        let slices = columns.iter().flat_map(|&column| &self.columns[column]);
        slices.fold((f64::MAX, f64::MIN), |(lowest, highest), [low, high]| {
            (lowest.min(low.1), highest.max(high.1))
        })
    }
}
