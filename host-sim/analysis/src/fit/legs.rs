//! Cuts a motion into legs: the stretches from one turning point to the next.

use super::model::Samples;
use crate::statistics::{extremes, running_median};

/// Of the whole range: the least reversal that counts as a turning point.
const LEAST_REVERSAL: f64 = 0.15;

/// A coordinate with its glitches and some of its noise taken out.
pub(super) struct Outline<'a> {
    pub(super) times: &'a [f64],
    pub(super) values: Vec<f64>,
    pub(super) range: f64,
    pub(super) legs: Vec<Leg>,
}

/// Rows.
#[derive(Clone, Copy)]
pub(super) struct Leg {
    pub(super) from: usize,
    pub(super) to: usize,
}

impl<'a> Outline<'a> {
    /// Through a median of `width` rows. There must be at least one row.
    pub(super) fn new(times: &'a [f64], values: &[f64], width: usize) -> Self {
        let values = running_median(values, width);
        let (low, high) = extremes(values.iter().copied());
        let (least, mut legs) = (LEAST_REVERSAL * (high - low), Vec::new());
        let leg = |from, to| Leg { from, to };
        // Since the last turning point. Until there is one, either may be the first.
        let (mut lowest, mut highest, mut is_rising) = (0, 0, None);
        for (row, &value) in values.iter().enumerate() {
            if value < values[lowest] && is_rising != Some(true) {
                lowest = row;
            } else if value > values[highest] && is_rising != Some(false) {
                highest = row;
            }
            if is_rising != Some(true) && value - values[lowest] > least {
                legs.extend(is_rising.map(|_| leg(highest, lowest)));
                (highest, is_rising) = (row, Some(true));
            } else if is_rising != Some(false) && values[highest] - value > least {
                legs.extend(is_rising.map(|_| leg(lowest, highest)));
                (lowest, is_rising) = (row, Some(false));
            }
        }
        legs.extend(is_rising.map(|_| leg(lowest.min(highest), lowest.max(highest))));
        Self {
            times,
            values,
            range: high - low,
            legs,
        }
    }

    /// Of a coordinate that has one or a few legs.
    pub(super) fn of(samples: &'a Samples, axis: usize) -> Self {
        let width = Self::width_for(samples.len());
        Self::new(&samples.times, &samples.values[axis], width)
    }

    /// A width of median that suits one or a few legs in `rows` rows.
    pub(super) fn width_for(rows: usize) -> usize {
        match rows {
            ..12 => 1,
            12..100 => 3,
            _ => 5,
        }
    }

    pub(super) fn rise(&self, leg: Leg) -> f64 {
        self.values[leg.to] - self.values[leg.from]
    }

    fn progress(&self, leg: Leg, row: usize) -> f64 {
        (self.values[row] - self.values[leg.from]) / self.rise(leg)
    }

    /// The first row by which `leg` has gone over this share of its way. It is sought from the
    /// middle, since noise may cross a small share long before the leg sets off.
    pub(super) fn row_at(&self, leg: Leg, share: f64) -> usize {
        let first_past = |share| {
            (leg.from + 1..leg.to)
                .find(|&row| self.progress(leg, row) > share)
                .unwrap_or(leg.to)
        };
        let before =
            (leg.from..first_past(share.max(0.5))).rfind(|&row| self.progress(leg, row) <= share);
        before.unwrap_or(leg.from) + 1
    }

    /// The same, as a time between two rows.
    pub(super) fn time_at(&self, leg: Leg, share: f64) -> f64 {
        let row = self.row_at(leg, share);
        let (before, after) = (self.progress(leg, row - 1), self.progress(leg, row));
        let part = ((share - before) / (after - before)).clamp(0.0, 1.0);
        self.times[row - 1] + part * (self.times[row] - self.times[row - 1])
    }

    /// The place of the first leg that is both large and quick, as a lift by hand is not.
    pub(super) fn release(&self, is_allowed: impl Fn(Leg) -> bool) -> Option<usize> {
        let size = |leg| self.rise(leg).abs();
        let speed = |leg| size(leg) / (self.time_at(leg, 0.8) - self.time_at(leg, 0.2));
        let allowed = || self.legs.iter().copied().filter(|&leg| is_allowed(leg));
        let largest = allowed().map(size).fold(0.0, f64::max);
        let is_large = |leg| is_allowed(leg) && size(leg) >= 0.7 * largest;
        let large = allowed().filter(|&leg| is_large(leg));
        let quickest = large.map(speed).fold(0.0, f64::max);
        (self.legs.iter()).position(|&leg| is_large(leg) && speed(leg) >= 0.7 * quickest)
    }
}
