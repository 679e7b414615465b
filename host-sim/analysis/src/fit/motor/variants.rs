//! Finds which form of the motor's model a log follows.

use super::response::{DEAD_ZONE, DELAY, GAIN, LOAD, LOG_TIME, Load, POSITION, Response, SPEED};
use super::seed::{self, Start};
use crate::fit::follow::{Fit, Rows, Seed};
use crate::fit::model::{Model, Samples};
use crate::statistics::{scattered, widest_range};

/// The forms are compared on about this many rows.
const ROWS: usize = 2000;
/// Of the top drive. A lighter load is taken to be none.
const LEAST_LOAD: f64 = 0.01;
/// In deviance: how much better a form must fit to be worth its parameter. Chance gives over 12 once
/// in 2,000 logs. A load's steering also hides drift, so it must do far better.
const PARAMETER_COST: f64 = 12.0;
const LOAD_COST: f64 = 40.0;

/// A log, with its times from the first row.
pub(super) struct Log {
    pub(super) samples: Samples,
    pub(super) levels: Vec<(f64, f64)>,
    pub(super) top_drive: f64,
    /// Whether the values may be a speed, a position, and the true angle of a pendulum.
    pub(super) may_be_speed: bool,
    pub(super) may_be_position: bool,
    pub(super) is_angle: bool,
}

struct Variant<'a> {
    model: Response<'a>,
    seed: Seed,
    cost: f64,
}

impl Log {
    /// The likeliest form, roughly fitted.
    pub(super) fn likeliest(&self) -> Option<(Response<'_>, Seed)> {
        let kinds = [
            (self.may_be_speed, true, false),
            (self.may_be_position, false, false),
            (self.is_angle, false, true),
        ];
        let variants =
            kinds
                .into_iter()
                .filter(|kind| kind.0)
                .filter_map(|(_, is_speed, is_loaded)| {
                    let start = seed::find(&self.samples, &self.levels, is_speed, is_loaded)?;
                    let may_be = !is_loaded || self.is_load(&start.parameters);
                    may_be.then(|| self.variants(&start, is_speed, is_loaded))
                });
        let variants = Vec::from_iter(variants.flatten());
        let span = variants
            .iter()
            .map(|it| it.model.longest_span())
            .fold(f64::MAX, f64::min);
        let count = self.samples.row_after(span);
        let few = (self.samples).pick(
            &Vec::from_iter(scattered(count, (count / ROWS).max(1))),
            0.0,
        );
        let least_noise = 1e-5 * widest_range(&few.values);

        let fitted = variants.into_iter().filter_map(
            |Variant {
                 model,
                 mut seed,
                 cost,
             }| {
                let rows = 0..few.len();
                let mut fit = Fit::new(
                    &model,
                    &few,
                    Seed {
                        rows,
                        ..seed.clone()
                    },
                    Rows::Following,
                );
                fit.polish()?;
                let (used, states) = (fit.used_rows(), fit.states(0..few.len())?);
                let residuals =
                    Vec::from_iter(used.iter().map(|&row| few.values[0][row] - states[row][0]));
                seed.parameters = fit.parameters;
                let is_sound = model.pendulum.is_none() || self.is_load(&seed.parameters);
                is_sound.then(|| (deviance(&residuals, least_noise) + cost, model, seed))
            },
        );
        let best = fitted
            .filter(|it| it.0.is_finite())
            .min_by(|a, b| a.0.total_cmp(&b.0));
        best.map(|(_, model, seed)| (model, seed))
    }

    fn is_load(&self, p: &[f64]) -> bool {
        p[LOAD] * p[GAIN].signum() > LEAST_LOAD * self.top_drive
    }

    /// Whether the drive is only off or at one strength, so that a dead zone could pass for less gain.
    fn has_one_strength(&self) -> bool {
        let mut shares = self
            .levels
            .iter()
            .map(|level| level.1.abs() / self.top_drive);
        shares.all(|share| !(0.02..0.95).contains(&share))
    }

    fn variants(&self, start: &Start, is_speed: bool, is_loaded: bool) -> Vec<Variant<'_>> {
        let (p, top, span) = (start.parameters, self.top_drive, self.samples.span());
        let (lag, step) = (p[LOG_TIME].exp(), span / self.samples.len() as f64);
        let rate = (p[GAIN] * p[LOAD] / lag).sqrt();
        let pendulum = is_loaded.then(|| Load {
            step: 0.03 / rate.max(start.top_speed),
            guide: &self.samples,
            pull: 1.5 * rate,
        });
        let (gain, time) = (p[GAIN].abs(), lag.clamp(step, span));
        let scales = [
            start.top_speed * time,
            start.top_speed,
            gain,
            1.0,
            top,
            time,
            top,
        ];
        // Whether it is friction's, if there is a dead zone, and its cost.
        let dead_zones = match self.has_one_strength() {
            true => [(None, 0.0), (Some(true), PARAMETER_COST)],
            false => [(Some(true), 0.0), (Some(false), 2.0)],
        };
        let mut variants = Vec::new();
        for (dead_zone, cost) in dead_zones {
            for is_from_rest in [true, false] {
                let mut parameters = p.to_vec();
                let is_free = [
                    (POSITION, !is_speed),
                    (SPEED, !is_from_rest),
                    (DEAD_ZONE, dead_zone.is_some()),
                    (DELAY, is_from_rest || self.levels.len() > 1),
                    (LOAD, is_loaded),
                ];
                let mut free = vec![GAIN, LOG_TIME];
                for (at, is_free) in is_free {
                    if is_free {
                        free.push(at)
                    } else {
                        parameters[at] = 0.0
                    }
                }
                parameters[GAIN] *= (top - p[DEAD_ZONE]) / (top - parameters[DEAD_ZONE]);
                let is_friction = dead_zone.unwrap_or(true);
                let rows = 0..self.samples.len();
                variants.push(Variant {
                    model: Response {
                        levels: &self.levels,
                        is_speed,
                        is_friction,
                        is_from_rest,
                        pendulum,
                        scales,
                    },
                    seed: Seed {
                        parameters,
                        free,
                        rows,
                        reach: span,
                    },
                    cost: cost
                        + f64::from(!is_from_rest) * PARAMETER_COST
                        + f64::from(is_loaded) * LOAD_COST,
                });
            }
        }
        variants
    }
}

/// −2 × the log-likelihood of first-order noise, but for a constant.
fn deviance(residuals: &[f64], least_noise: f64) -> f64 {
    let pairs = residuals.array_windows();
    let squares: f64 = residuals.iter().map(|it| it * it).sum();
    let correlation =
        pairs.clone().map(|[a, b]| a * b).sum::<f64>() / squares.max(f64::MIN_POSITIVE);
    let news: f64 = pairs.map(|[a, b]| (b - correlation * a).powi(2)).sum();
    let first = residuals
        .first()
        .map_or(0.0, |it| it * it * (1.0 - correlation * correlation));
    let count = residuals.len() as f64;
    count * ((first + news) / count + least_noise * least_noise).ln()
}
