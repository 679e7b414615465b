//! Starting values for a motor. With a time constant and a delay, its speed is linear in the rest.

use crate::fit::model::Samples;
use crate::statistics::{quantile, root_mean_square, running_median, scattered};
use nalgebra::{Matrix4, Vector4};

const POINTS: usize = 1000;

pub(super) struct Start {
    /// In the order of a [`super::response::Response`]'s.
    pub(super) parameters: [f64; 7],
    pub(super) top_speed: f64,
    /// Of the speeds, as if their noise were white.
    pub(super) deviance: f64,
}

/// Times are from the first row. A load is sought only if `is_loaded`.
pub(super) fn find(
    samples: &Samples,
    levels: &[(f64, f64)],
    is_speed: bool,
    is_loaded: bool,
) -> Vec<Start> {
    let (times, span) = (&samples.times, samples.span());
    let values = running_median(&samples.values[0], 3);
    let speeds = if is_speed {
        values.clone()
    } else {
        slopes(times, &values)
    };
    let top_speed = quantile(&mut Vec::from_iter(speeds.iter().map(|it| it.abs())), 0.99);
    let signal = |level: &dyn Fn(usize) -> f64| {
        let mut levels = Vec::from_iter((0..times.len()).map(|row| (times[row], level(row))));
        levels.dedup_by_key(|level| level.1);
        levels
    };
    let headings = signal(&|row| (speeds[row] / (0.05 * top_speed)).clamp(-1.0, 1.0).trunc());
    let weights = signal(&|row| if is_loaded { values[row].sin() } else { 0.0 });
    let rows = Vec::from_iter(scattered(times.len(), (times.len() / POINTS).max(1)));
    let at = Vec::from_iter(rows.iter().map(|&row| times[row]));

    let step = span / times.len() as f64;
    let ladder = |from: f64, to: f64| {
        (0..60)
            .map(move |rung| from * 1.5f64.powi(rung))
            .take_while(move |&it| it < to)
    };
    let delays = Vec::from_iter([0.0].into_iter().chain(ladder(step, 0.9 * span)));
    let mut best = vec![(f64::MAX, 0.0, Vector4::zeros()); delays.len()];
    for lag in ladder(step / 2.0, 2.0 * span) {
        let [drive, heading, weight] = [levels, &headings, &weights].map(|it| Lagged::new(it, lag));
        let others = at
            .iter()
            .map(|&time| [-heading.at(time), -weight.at(time), (-time / lag).exp()]);
        let others = Vec::from_iter(others);
        for (best, delay) in best.iter_mut().zip(&delays) {
            let terms = at
                .iter()
                .zip(&others)
                .map(|(time, &[a, b, c])| Vector4::new(drive.at(time - delay), a, b, c));
            let table = Vec::from_iter(terms.zip(rows.iter().map(|&row| speeds[row])));
            if let Some((misfit, found)) = regress(&table).filter(|(misfit, _)| *misfit < best.0) {
                *best = (misfit, lag, found);
            }
        }
    }
    // A drive that repeats fits about as well a period later, so each of these is tried.
    let misfit = |place: usize| best.get(place).map_or(f64::MAX, |it| it.0);
    let first_dip = (0..best.len()).find(|&place| misfit(place) <= misfit(place + 1));
    let lowest = (0..best.len()).min_by(|&a, &b| misfit(a).total_cmp(&misfit(b)));
    let mut places = Vec::from_iter([Some(0), first_dip, lowest].into_iter().flatten());
    places.dedup();

    let top = levels.iter().map(|level| level.1.abs()).fold(0.0, f64::max);
    let start = |((misfit, lag, found), delay): ((f64, f64, Vector4<f64>), f64)| {
        let [gain, friction, load, _] = found.into();
        // Under one level, friction is only a gain of the other sign.
        let net = gain - friction * gain.signum() / top;
        let dead_zone = (friction / gain.abs()).clamp(0.0, 0.4 * top);
        let gain = net * top / (top - dead_zone);
        let parameters = [
            values[0],
            speeds[0],
            gain,
            lag.ln(),
            dead_zone,
            delay,
            load / gain,
        ];
        let is_sound = parameters.iter().all(|it| it.is_finite()) && top_speed > 0.0;
        let deviance = rows.len() as f64 * misfit.ln();
        is_sound.then_some(Start {
            parameters,
            top_speed,
            deviance,
        })
    };
    // Noisy slopes can mislead all of those, as when stairs pass for a ramp.
    let steady = Lagged::new(levels, span / 50.0);
    let table = rows
        .iter()
        .map(|&row| (Vector4::x() * steady.at(times[row]), speeds[row]));
    let plain = regress(&Vec::from_iter(table)).map(|(misfit, found)| (misfit, steady.lag, found));
    let chosen = places.into_iter().map(|place| (best[place], delays[place]));
    chosen
        .chain(plain.map(|it| (it, 0.0)))
        .filter_map(start)
        .collect()
}

/// Each over as few rows as rise clear of the noise.
fn slopes(times: &[f64], values: &[f64]) -> Vec<f64> {
    let bends = Vec::from_iter(values.array_windows().map(|[a, b, c]| a + c - 2.0 * b));
    let (noise, last) = (root_mean_square(&bends), values.len() - 1);
    let is_clear = |&half: &usize| {
        let rises = values
            .iter()
            .zip(&values[2 * half..])
            .map(|(from, to)| to - from);
        200 * half > last || root_mean_square(&Vec::from_iter(rises)) > 10.0 * noise
    };
    let half = (0..20).map(|power| 1 << power).find(is_clear).unwrap_or(1);
    let slope = |row: usize| {
        let (from, to) = (row.saturating_sub(half), (row + half).min(last));
        Some((values[to] - values[from]) / (times[to] - times[from])).filter(|it| it.is_finite())
    };
    (0..=last).map(|row| slope(row).unwrap_or(0.0)).collect()
}

/// The sum of squares, and the weights. A slight ridge settles terms that are alike or absent.
fn regress(table: &[(Vector4<f64>, f64)]) -> Option<(f64, Vector4<f64>)> {
    let (mut products, mut moments) = (Matrix4::zeros(), Vector4::zeros());
    for (terms, value) in table {
        products += terms * terms.transpose();
        moments += terms * *value;
    }
    products.set_diagonal(
        &products
            .diagonal()
            .map(|it| if it > 0.0 { it * (1.0 + 1e-6) } else { 1.0 }),
    );
    let weights = products.cholesky()?.solve(&moments);
    let misses = table
        .iter()
        .map(|(terms, value)| (terms.dot(&weights) - value).powi(2));
    Some((misses.sum(), weights))
}

/// Levels through a first-order lag, from zero.
struct Lagged<'a> {
    levels: &'a [(f64, f64)],
    /// As each level begins.
    outputs: Vec<f64>,
    lag: f64,
}

impl<'a> Lagged<'a> {
    fn new(levels: &'a [(f64, f64)], lag: f64) -> Self {
        let mut lagged = Self {
            levels,
            outputs: vec![0.0],
            lag,
        };
        for (before, level) in levels[1..].iter().enumerate() {
            lagged.outputs.push(lagged.under(before, level.0));
        }
        lagged
    }

    fn under(&self, place: usize, time: f64) -> f64 {
        let (from, level) = self.levels[place];
        level + (self.outputs[place] - level) * ((from - time) / self.lag).exp()
    }

    fn at(&self, time: f64) -> f64 {
        let place = self
            .levels
            .partition_point(|level| level.0 <= time)
            .checked_sub(1);
        place.map_or(0.0, |place| self.under(place, time))
    }
}
