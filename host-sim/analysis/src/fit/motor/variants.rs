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
/// Only to settle ties: for the shorter delay, and for friction.
const TIE_COST: f64 = 2.0;
/// Odds of 50 to 1.
const CLOSE: f64 = 7.8;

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

#[derive(Clone)]
struct Variant<'a> {
    model: Response<'a>,
    seed: Seed,
    cost: f64,
}

impl Log {
    /// The likeliest form, roughly fitted, and the parameters of those that are about as likely.
    pub(super) fn likeliest(&self) -> Option<(Response<'_>, Seed, Vec<Vec<f64>>)> {
        let starts = |is_wanted: bool, is_speed, is_loaded| match is_wanted {
            true => seed::find(&self.samples, &self.levels, is_speed, is_loaded),
            false => Vec::new(),
        };
        let speeds = starts(self.may_be_speed, true, false);
        let mut positions = starts(self.may_be_position, false, false);
        // A trace under a load is slow, so it needs some evidence first.
        let unloaded = positions
            .iter()
            .map(|it| it.deviance)
            .fold(f64::MAX, f64::min);
        let mut loads = starts(self.is_angle, false, true);
        loads.retain(|it| self.is_load(&it.parameters) && it.deviance < unloaded - LOAD_COST);
        if !loads.is_empty() {
            for starts in [&mut loads, &mut positions] {
                starts.sort_by(|a, b| a.deviance.total_cmp(&b.deviance));
                starts.truncate(1);
            }
        }
        let variants = [
            self.variants(&speeds, true, false),
            self.variants(&positions, false, false),
            self.variants(&loads, false, true),
        ]
        .concat();
        let span = variants
            .iter()
            .map(|it| it.model.longest_span())
            .fold(f64::MAX, f64::min);
        let count = self.samples.row_after(span);
        let few = (self.samples).pick(
            &Vec::from_iter(scattered(count, (count / ROWS).max(1))),
            0.0,
        );
        let mut ranked = self.ranked(variants, &few);
        let (_, best) = ranked.first()?.clone();

        // On stairs, a dead zone that swallows one more of them looks like a delay.
        let with_dead_zone = |share: f64| {
            let mut other = best.clone();
            let p = &mut other.seed.parameters;
            (p[DEAD_ZONE], p[DELAY]) = (share * self.top_drive, 0.0);
            other
        };
        if best.seed.free.contains(&DEAD_ZONE) && best.model.pendulum.is_none() {
            let others = [0.05, 0.15, 0.25, 0.35, 0.5].map(with_dead_zone);
            ranked.extend(self.ranked(others.into(), &few));
            ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        let (least, best) = ranked.remove(0);
        let close = ranked.into_iter().take_while(|it| it.0 < least + CLOSE);
        Some((
            best.model,
            best.seed,
            close.map(|it| it.1.seed.parameters).collect(),
        ))
    }

    /// Each fitted to these `few` rows, with its cost, the least first.
    fn ranked<'a>(&self, variants: Vec<Variant<'a>>, few: &Samples) -> Vec<(f64, Variant<'a>)> {
        let least_noise = 1e-5 * widest_range(&few.values);
        let fitted = variants.into_iter().filter_map(|mut it| {
            let mut fit = Fit::new(&it.model, few, it.seed.clone(), Rows::Following);
            fit.window = 0..few.len();
            fit.polish()?;
            let (p, states) = (&fit.parameters, fit.states(0..few.len())?);
            let residual = |row: usize| few.values[0][row] - states[row][0];
            let residuals = Vec::from_iter(fit.used_rows().into_iter().map(residual));
            let lateness = (p[DELAY].abs() / it.model.scales[DELAY]).ln_1p();
            let cost = deviance(&residuals, least_noise) + it.cost + TIE_COST * lateness;
            // A step from before the log's start is no delay.
            let is_early = self.levels.len() == 1 && p[DELAY] < -few.span() / few.len() as f64;
            let is_sound =
                cost.is_finite() && !is_early && (it.model.pendulum.is_none() || self.is_load(p));
            it.seed.parameters = fit.parameters;
            is_sound.then_some((cost, it))
        });
        let mut fitted = Vec::from_iter(fitted);
        fitted.sort_by(|a, b| a.0.total_cmp(&b.0));
        fitted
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

    fn variants(&self, starts: &[Start], is_speed: bool, is_loaded: bool) -> Vec<Variant<'_>> {
        let forms = |start| self.forms(start, is_speed, is_loaded);
        starts.iter().flat_map(forms).collect()
    }

    fn forms(&self, start: &Start, is_speed: bool, is_loaded: bool) -> Vec<Variant<'_>> {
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
            false => [(Some(true), 0.0), (Some(false), TIE_COST)],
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
