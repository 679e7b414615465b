//! Finds the best fit from rough guesses.
//!
//! It steers the simulation hard at first, which leaves few local minima, and then less and less. Only a
//! system whose errors grow is still steered at the end.

use super::fit::Fit;
use super::model::Model;
use crate::fit::review::POOR;

/// While it searches, about this many rows are fitted, if the motion is slow enough.
const SEARCH_ROWS: usize = 2000;
/// If errors grow more than this, a plain simulation may have no chance.
const UNSTABLE: f64 = 1e3;
/// And if more than this, it has none unless it is already near.
const HOPELESS: f64 = 1e6;
/// Evaluations of the rates, after which no other guess is tried.
const MOST_WORK: u64 = 30_000_000;
/// Of the deviance: a smaller difference could be chance.
const CLEAR: f64 = 10.0;

#[derive(Clone)]
pub(super) struct Found<'a> {
    pub(super) fit: Fit<'a>,
    /// If it is steered: the pattern in its errors when that is gentle.
    pub(super) straying: f64,
}

impl Model {
    /// The file's value for each unknown.
    pub(super) fn guesses(&self) -> Vec<f64> {
        Vec::from_iter(self.unknowns.iter().map(|&name| self.instance.values[name]))
    }

    /// In s: the pace of the quickest column.
    fn pace(&self) -> f64 {
        let paces = self
            .measured
            .iter()
            .map(|it| it.pace)
            .filter(|&pace| pace > 0.0);
        paces.fold(self.span(), f64::min)
    }

    /// A fit that has not moved yet. A free start that the log shows is taken from there.
    fn seed(&self, free: &[usize]) -> Fit<'_> {
        let mut parameters = self.guesses();
        for (&at, column) in free
            .iter()
            .flat_map(|at| self.measured.iter().map(move |it| (at, it)))
        {
            let first = column.is_spike.iter().position(|is| !is).unwrap_or(0);
            let is_early = self.times[column.rows[first]] - self.origin < column.pace / 2.0;
            let name = self.unknowns[at];
            if is_early
                && self.states.contains(&name)
                && self.truth(column.name) == self.truth(name)
            {
                parameters[at] -= column.difference(parameters[at], column.values[first]);
            }
        }
        let stride = (self.times.len() / SEARCH_ROWS).min((self.pace() / self.gap / 8.0) as usize);
        let stride = stride.max(self.times.len() / (50 * SEARCH_ROWS));
        Fit::new(self, self.readings(stride), parameters, free)
    }
}

/// Changing only the `free` unknowns. `None` if the system has no value from any start.
pub(super) fn search<'a>(model: &'a Model, free: &[usize]) -> Option<Found<'a>> {
    let (seed, mut random) = (model.seed(free), fastrand::Rng::with_seed(0));
    let is_steered = model.is_dense() && !model.states.is_empty();
    let alike = CLEAR + 0.02 * seed.readings.len() as f64;
    let (mut best, mut seen) = (None::<Found>, Vec::<f64>::new());
    let work = model.work.get();
    for attempt in 0.. {
        let is_poor = best.as_ref().is_none_or(|it| it.misfit() > 0.05);
        let attempts = match &best {
            Some(best) if best.is_sound() || model.work.get() - work > MOST_WORK => 0,
            _ if !is_steered => 30,
            _ if is_poor => 10,
            _ => 3,
        };
        if attempt >= attempts {
            break;
        }
        let mut fit = seed.clone();
        for &at in free.iter().filter(|&&at| at < model.asked && attempt > 1) {
            let (value, spread) = (&mut fit.parameters[at], 2.0 * random.f64() - 1.0);
            let sign = if random.u8(..4) == 0 { -1.0 } else { 1.0 };
            *value = match *value == 0.0 {
                true => sign * libm::pow(100.0, spread),
                false => *value * libm::pow(10.0, spread),
            };
            fit.scales[at] = value.abs();
        }
        // Steering can mislead, so the guesses also get a try without it.
        let found = if is_steered && attempt != 1 {
            let gap = model.span() * model.measured.len() as f64 / fit.readings.len() as f64;
            fit.steering = (4.0 / model.pace()).min(0.7 / gap);
            if fit.improve(alike, false).is_none() {
                continue;
            }
            let is_known = |other: &f64| {
                fit.deviance > other - alike && (!is_poor || fit.deviance < other + alike)
            };
            if seen.iter().any(is_known) {
                continue;
            }
            seen.push(fit.deviance);
            release(fit, alike)
        } else if best.as_ref().is_some_and(|it| it.fit.steering > 0.0) {
            continue;
        } else {
            fit.polish().map(|()| Found { fit, straying: 0.0 })
        };
        // Of equal fits, that from the user's guesses is kept.
        let is_better = |it: &Found| {
            best.as_ref()
                .is_none_or(|best| it.fit.deviance < best.fit.deviance - 1.0)
        };
        best = found.filter(is_better).or(best);
    }
    best
}

/// Steers less and less.
fn release(mut fit: Fit, alike: f64) -> Option<Found> {
    /// Of the data's pace. A filter this slow cannot hide what a system lacks.
    const GENTLE: f64 = 0.05;
    let (model, mut best, mut straying) = (fit.model, fit.clone(), None);
    let growth = |fit: &Fit| {
        fit.gains
            .as_ref()
            .filter(|_| !model.is_closed)
            .map_or(1.0, |it| it.growth)
    };
    loop {
        let is_last = fit.steering * model.span() < 6.0;
        if is_last || fit.steering * model.pace() < GENTLE {
            straying.get_or_insert(fit.worst(Fit::pattern));
            if is_last || (growth(&best) > HOPELESS && fit.deviance > best.deviance + alike) {
                break;
            }
        }
        let mut gentler = fit.clone();
        gentler.steering /= 6.0;
        if gentler.improve(alike, false).is_none() {
            break;
        }
        fit = gentler;
        if fit.deviance < best.deviance + CLEAR {
            best = fit.clone();
        }
    }
    (fit.steering, fit.gains) = (0.0, None);
    let has_chance = growth(&best) < HOPELESS || fit.is_near();
    let plain = has_chance.then(|| fit.polish()).flatten();
    let plain = plain.map(|()| Found { fit, straying: 0.0 });
    if growth(&best) < UNSTABLE
        || plain.as_ref().is_some_and(Found::is_sound)
        || best.polish().is_none()
    {
        return plain;
    }
    let plain = plain.filter(|it| it.fit.deviance < best.deviance + CLEAR);
    plain.or(Some(Found {
        fit: best,
        straying: straying.unwrap_or(1.0),
    }))
}

impl Found<'_> {
    fn misfit(&self) -> f64 {
        self.fit.worst(Fit::unexplained).max(self.straying)
    }

    /// Whether its errors are only noise, so that no other start could do much better.
    fn is_sound(&self) -> bool {
        let is_white = self.fit.worst(Fit::pattern).max(self.straying) < 1e-3;
        self.misfit()
            < if self.fit.model.is_dense() && is_white {
                POOR
            } else {
                1e-5
            }
    }
}
