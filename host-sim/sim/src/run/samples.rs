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
    let most = if run.simulation.is_gait() {
        1
    } else {
        MOST_COLUMNS
    };
    run.columns().len().min(states.unwrap_or(most))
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
    columns: Vec<Scale>,
    /// So much of a difference does not count.
    slack: f64,
}

struct Scale {
    column: usize,
    /// The size of its motion.
    usual: f64,
    span: f64,
    /// If the other run moves by more than this, it is judged by that motion, however large its offset.
    noise: f64,
}

impl Scales {
    /// Energy has no natural zero, and its own watch. Of columns that `are_states` of a user's own
    /// system, nothing else is known.
    pub(super) fn of(samples: &Samples, columns: &[Column], are_states: bool, slack: f64) -> Self {
        let extents = Vec::from_iter((0..columns.len()).map(|index| samples.extent(index)));
        let scale = |(index, column): (usize, &Column)| {
            let alike = (columns.iter().zip(&extents)).filter(|(it, _)| it.unit() == column.unit());
            let largest = alike.map(|(_, extent)| extent.1).fold(0.0, f64::max);
            // One that hardly moves, such as a circle's radius, is judged by those of its unit.
            let (span, size) = extents[index];
            let least = largest * if index == 0 { 0.005 } else { 0.1 };
            let scale = span.min(size).max(least);
            let usual = match column.unit() {
                Unit::ANGLE => scale.min(TAU),
                Unit::ENERGY if !are_states => 0.0,
                _ => scale,
            };
            let noise = if are_states {
                (1e-7 * size).max(1e-10 * largest)
            } else {
                f64::INFINITY
            };
            Scale {
                column: index,
                usual,
                span,
                noise,
            }
        };
        let scales = columns.iter().enumerate().map(scale);
        let columns = scales
            .filter(|scale| scale.usual > 0.0 || are_states)
            .collect();
        Self { columns, slack }
    }

    /// The worst difference between two runs at a row, as a share of its column's scale.
    ///
    /// It must last for two rows, since a jump that comes one step later is no error.
    pub(super) fn gap(&self, ours: &Samples, theirs: &Samples, row: usize) -> Gap {
        let gap = |&Scale {
                       column,
                       usual,
                       span,
                       noise,
                   }: &Scale| {
            let moved = (theirs.rows[row][column] - theirs.rows[0][column]).abs();
            let scale = match moved > noise {
                true if usual > 0.0 => usual.min(span.max(moved)),
                true => moved,
                false => usual,
            };
            let at = |row: usize| (ours.rows[row][column] - theirs.rows[row][column]).abs();
            let before = if row > 1 { row - 1 } else { row };
            let share = (at(row).min(at(before)) - self.slack) / scale;
            let share = if scale > 0.0 { share } else { 0.0 };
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
