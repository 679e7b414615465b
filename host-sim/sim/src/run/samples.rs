//! A run's rows in a bounded amount of memory, and how far another run's are from them.

use super::Run;
use crate::settings::Unit;
use crate::simulation::Column;
use std::f64::consts::TAU;

const MOST_ROWS: u64 = 4000;
/// Any more are the points of a profile.
const MOST_COLUMNS: usize = 12;

/// How many of a run's first columns tell whether it is right.
pub(super) fn compared(run: &Run) -> usize {
    let states = run.simulation.states().filter(|&count| count > 0);
    run.columns().len().min(states.unwrap_or(MOST_COLUMNS))
}

/// Rows at even intervals, from time zero.
pub(super) struct Samples {
    /// In steps.
    pub(super) stride: u64,
    pub(super) rows: Vec<Box<[f64]>>,
}

impl Samples {
    /// For a whole run of `steps`, at a stride that is a multiple of `least_stride`.
    pub(super) fn over(steps: u64, least_stride: u64) -> Self {
        Self::every(steps.div_ceil(MOST_ROWS).next_multiple_of(least_stride))
    }

    pub(super) fn every(stride: u64) -> Self {
        let rows = Vec::new();
        Self { stride, rows }
    }

    /// Keeps the run's present row if it is the next one due, and says whether it was.
    pub(super) fn record(&mut self, run: &Run) -> bool {
        let is_due = run.steps() == self.stride * self.rows.len() as u64;
        if is_due {
            self.rows.push(run.row()[..compared(run)].into());
        }
        is_due
    }

    /// The span of a column, and its largest size.
    fn extent(&self, column: usize) -> (f64, f64) {
        let values = self.rows.iter().map(|row| row[column]);
        let lowest = values.clone().fold(f64::INFINITY, f64::min);
        let highest = values.fold(f64::NEG_INFINITY, f64::max);
        (highest - lowest, highest.max(-lowest))
    }
}

/// How two runs are compared.
pub(super) struct Scales {
    /// Each column's index, and the size of its motion.
    columns: Vec<(usize, f64)>,
    /// So much of a difference does not count.
    slack: f64,
}

impl Scales {
    /// Energy has no natural zero, and its own watch.
    pub(super) fn of(samples: &Samples, columns: &[Column], slack: f64) -> Self {
        let extents = Vec::from_iter((0..columns.len()).map(|index| samples.extent(index)));
        let scale = |(index, column): (usize, &Column)| {
            let alike = (columns.iter().zip(&extents)).filter(|(it, _)| it.unit() == column.unit());
            let largest = alike.map(|(_, extent)| extent.1).fold(0.0, f64::max);
            // One that hardly moves, such as a circle's radius, is judged by those of its unit.
            let (span, size) = extents[index];
            let least = match column.unit() {
                // These may have nothing in common.
                Unit::NONE => (0.005 * size).max(1e-9 * largest),
                _ => largest * if index == 0 { 0.005 } else { 0.1 },
            };
            let scale = span.min(size).max(least);
            match column.unit() {
                Unit::ANGLE => (index, scale.min(TAU)),
                Unit::ENERGY => (index, 0.0),
                _ => (index, scale),
            }
        };
        let scales = columns.iter().enumerate().map(scale);
        let columns = scales.filter(|&(_, scale)| scale > 0.0).collect();
        Self { columns, slack }
    }

    /// The worst difference between two runs at a row, as a share of its column's scale.
    ///
    /// It must last for two rows, since a jump that comes one step later is no error.
    pub(super) fn gap(&self, ours: &Samples, theirs: &Samples, row: usize) -> Gap {
        let gap = |&(column, scale): &(usize, f64)| {
            let at = |row: usize| (ours.rows[row][column] - theirs.rows[row][column]).abs();
            let before = if row > 1 { row - 1 } else { row };
            let share = (at(row).min(at(before)) - self.slack) / scale;
            Gap { share, column }
        };
        self.columns.iter().map(gap).fold(Gap::default(), Gap::max)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Gap {
    pub(super) share: f64,
    pub(super) column: usize,
}

impl Gap {
    pub(super) fn max(self, other: Self) -> Self {
        if other.share > self.share {
            other
        } else {
            self
        }
    }
}
