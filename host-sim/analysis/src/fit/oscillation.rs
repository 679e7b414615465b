//! Starting values for anything that swings.

use super::legs::Outline;
use super::model::Samples;
use crate::statistics::{regression, scattered};
use pendulo_core::model::Spring;
use std::f64::consts::TAU;
use std::ops::Range;

/// A damped sine that is near the first of `rows`.
pub(super) struct Oscillation {
    /// Surely free motion.
    pub(super) rows: Range<usize>,
    /// How many s of them it is good for.
    pub(super) reach: f64,
    pub(super) position: f64,
    pub(super) velocity: f64,
    pub(super) centre: f64,
    /// Undamped, in s.
    pub(super) period: f64,
    /// The deceleration for a unit of velocity, in 1/s.
    pub(super) damping: f64,
    /// Half of the first swing.
    pub(super) amplitude: f64,
}

/// Of unit mass.
pub(super) fn spring(period: f64, damping: f64) -> Spring {
    Spring::new(1.0, (TAU / period).powi(2), damping)
}

impl Oscillation {
    pub(super) fn find(samples: &Samples) -> Option<Self> {
        let (times, values) = (&samples.times, &samples.values[0]);
        // A narrow median suits a coarse log, and a wide one a noisy log.
        let outlines: Vec<_> = [1, 3, 9, 27]
            .into_iter()
            .filter(|&width| width == 1 || 4 * width <= times.len())
            .map(|width| Outline::new(times, values, width))
            .collect();
        let runs = outlines
            .iter()
            .filter_map(|outline| Some((outline, regular_run(outline)?)));
        match runs.max_by(|a, b| a.1.0.total_cmp(&b.1.0)) {
            Some((outline, (_, run))) => {
                // The first leg may be a lift, and the second may begin in the hand.
                let legs = &outline.legs[run.start + (run.len() - 3).min(2)..run.end];
                let period = outline.time_at(legs[2], 0.5) - outline.time_at(legs[0], 0.5);
                let rows =
                    outline.row_at(legs[0], 0.1)..outline.row_at(legs[legs.len() - 1], 0.5) + 1;
                let periods = (-8..=8).map(|step| period * 1.03f64.powi(step)).collect();
                let swing = outline.rise(legs[0]);
                Self::scan(samples, outline, rows, 1.5 * period, periods, swing)
            }
            None => {
                let outline = Outline::of(samples, 0);
                let leg = outline.legs[outline.release(|_| true)?];
                let (start, last) = (outline.row_at(leg, 0.1), outline.values[times.len() - 1]);
                let is_away = |value: &f64| (value - last).abs() > 0.1 * outline.range;
                let settled = outline.values.iter().rposition(is_away)?.max(leg.from + 1);
                let end = (2 * settled)
                    .saturating_sub(start)
                    .max(start + 12)
                    .min(times.len());
                let rows = start.min(end.saturating_sub(12))..end;
                let span = times[end - 1] - times[rows.start];
                let quarters = 1..(rows.len() * 4 / 3).clamp(2, 200);
                let periods = quarters
                    .map(|quarters| 4.0 * span / quarters as f64)
                    .collect();
                Self::scan(samples, &outline, rows, span, periods, outline.rise(leg))
            }
        }
    }

    /// The best of these periods. For each, the centre and the state follow by linear regression.
    fn scan(
        samples: &Samples,
        outline: &Outline,
        rows: Range<usize>,
        reach: f64,
        periods: Vec<f64>,
        swing: f64,
    ) -> Option<Self> {
        const RATIOS: [f64; 7] = [0.002, 0.02, 0.06, 0.15, 0.3, 0.7, 1.5];
        const POINTS: usize = 150;
        let start = samples.times[rows.start];
        let end = samples.row_after(start + reach).max(rows.start + 6);
        let count = end.min(samples.len()) - rows.start;
        let points: Vec<_> = scattered(count, (count / POINTS).max(1))
            .map(|place| rows.start + place)
            .map(|row| (samples.times[row] - start, outline.values[row]))
            .collect();
        let trials = periods
            .iter()
            .flat_map(|&period| RATIOS.map(|ratio| (period, 2.0 * ratio * TAU / period)));
        let fits = trials.filter_map(|(period, damping)| {
            let spring = spring(period, damping);
            let row = |&(time, value): &(f64, f64)| {
                let (displaced, pushed) =
                    (spring.exact(1.0, 0.0, time), spring.exact(0.0, 1.0, time));
                ([1.0, displaced.0, pushed.0], value)
            };
            let table: Vec<_> = points.iter().map(row).collect();
            let [centre, offset, velocity] = regression(table.iter().copied())?;
            let errors = table
                .iter()
                .map(|([_, a, b], value)| centre + offset * a + velocity * b - value);
            let found = Self {
                rows: rows.clone(),
                reach,
                position: centre + offset,
                velocity,
                centre,
                period,
                damping,
                amplitude: swing.abs() / 2.0,
            };
            Some((errors.map(|error| error * error).sum::<f64>(), found))
        });
        fits.min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, found)| found)
    }
}

/// The run of four or more legs, alike in duration and shrinking evenly, that travels furthest.
fn regular_run(outline: &Outline) -> Option<(f64, Range<usize>)> {
    let measure = |&leg| (outline.time_at(leg, 0.5), outline.rise(leg).abs());
    let (middles, sizes): (Vec<_>, Vec<_>) = outline.legs.iter().map(measure).unzip();
    let is_regular = |at: usize| {
        let pace = (middles[at] - middles[at - 1]) / (middles[at - 1] - middles[at - 2]);
        let (shrink, last_shrink) = (sizes[at] / sizes[at - 1], sizes[at - 1] / sizes[at - 2]);
        (0.7..1.4).contains(&pace) && (0.7 * last_shrink.min(1.0)..1.3).contains(&shrink)
    };
    let breaks = (2..sizes.len())
        .filter(|&at| !is_regular(at))
        .chain([sizes.len()]);
    let runs = breaks.scan(0, |start, end| {
        Some(std::mem::replace(start, end.saturating_sub(1))..end)
    });
    // Noise makes many short runs of legs that last a row or two.
    let travel = |run: &Range<usize>| {
        let rows = outline.legs[run.end - 1].to - outline.legs[run.start].from;
        sizes[run.clone()].iter().sum::<f64>() * (rows as f64 / run.len() as f64).min(10.0)
    };
    let runs = runs
        .filter(|run| run.len() >= 4)
        .map(|run| (travel(&run), run));
    runs.max_by(|a, b| a.0.total_cmp(&b.0))
}
