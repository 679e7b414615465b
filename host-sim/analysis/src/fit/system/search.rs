//! Finds the best fit from rough guesses.
//!
//! It steers the simulation hard at first, which leaves few local minima, and then less and less. Only a
//! system whose errors grow is still steered at the end.

use super::fit::Fit;
use super::model::Model;
use super::motion::usual_gap;
use crate::fit::review::{POOR, POOR_IF_SMOOTH};

/// While it searches, about this many rows are fitted, if the motion is slow enough.
const SEARCH_ROWS: usize = 2000;
/// If errors grow more than this, a plain simulation says too little of all but one combination of the parameters.
const UNSTABLE: f64 = 1e3;
/// Evaluations of the rates, after which no random guess is tried.
const MOST_WORK: u64 = 30_000_000;
/// Of the deviance: a smaller difference could be chance.
const CLEAR: f64 = 10.0;

/// How a search begins.
#[derive(Clone, Copy, PartialEq)]
enum Opening {
    Steered,
    /// For a system that lacks something, which gentler steering would not keep near the log.
    Hard,
    /// On more and more of the log. Steering cannot correct the phase of a drive that is written in `t`.
    Growing,
    /// Steering can mislead too.
    Plain,
}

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
///
/// It tries each opening on the user's guesses, and then random guesses near those, until one fit is sound.
pub(super) fn search<'a>(model: &'a Model, free: &[usize]) -> Option<Found<'a>> {
    use Opening::*;
    const MOST_GUESSES: usize = 40;
    let (seed, mut random) = (model.seed(free), fastrand::Rng::with_seed(0));
    let (first, later): (&[_], &[_]) = match model.is_dense() {
        false => (&[Plain], &[Plain]),
        true if model.system().names[0].is_used => (&[Growing, Steered, Hard, Plain], &[Growing]),
        true => (&[Steered, Hard, Growing, Plain], &[Steered, Hard, Growing]),
    };
    let openings = first.iter().chain(later.iter().cycle().take(MOST_GUESSES));
    let (alike, work) = (CLEAR + 0.02 * seed.readings.len() as f64, model.work.get());
    let (mut best, mut seen) = (None::<Found>, Vec::<f64>::new());
    for (attempt, &opening) in openings.enumerate() {
        let is_poor = best
            .as_ref()
            .is_none_or(|it| it.misfit() > POOR_IF_SMOOTH || !model.is_dense());
        let is_spent = model.work.get() - work > MOST_WORK && !(is_poor && attempt < 3);
        if is_spent
            || best.as_ref().is_some_and(Found::is_sound)
            || (!is_poor && attempt > first.len())
        {
            break;
        }
        let mut fit = seed.clone();
        for &at in free
            .iter()
            .filter(|&&at| at < model.asked && attempt >= first.len())
        {
            let (value, spread) = (&mut fit.parameters[at], 2.0 * random.f64() - 1.0);
            let sign = if random.u8(..4) == 0 { -1.0 } else { 1.0 };
            *value = match *value == 0.0 {
                true => sign * libm::pow(100.0, spread),
                false => *value * libm::pow(10.0, spread),
            };
            fit.scales[at] = value.abs();
        }
        let found = if opening == Plain {
            let has_hope = !model.is_dense() || best.is_none() || fit.misses() < 3.0;
            has_hope
                .then(|| fit.polish())
                .flatten()
                .map(|()| Found { fit, straying: 0.0 })
        } else {
            let is_known =
                |own: f64, other: f64| own > other - alike && (!is_poor || own < other + alike);
            let fit = open(fit, opening, alike);
            let fit = fit.filter(|fit| !seen.iter().any(|&other| is_known(fit.deviance, other)));
            seen.extend(fit.as_ref().map(|fit| fit.deviance));
            fit.and_then(|fit| release(fit, alike))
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

/// The first fit, which is steered. Deviances that differ by less than `alike` are the same to it.
fn open(mut fit: Fit, opening: Opening, alike: f64) -> Option<Fit> {
    let model = fit.model;
    let hardness = if opening == Opening::Hard { 36.0 } else { 1.0 };
    fit.steering = hardness * (4.0 / model.pace()).min(0.7 / usual_gap(&fit.readings));
    let mut reach =
        (6.0 * model.pace()).max(3.0 * fit.free.len() as f64 * usual_gap(&fit.readings));
    while opening == Opening::Growing && reach < model.span() {
        let mut part = fit.clone();
        part.readings.retain(|it| it.time - model.origin <= reach);
        if part.used().count() > 2 * fit.free.len() && part.improve(CLEAR, false).is_some() {
            (fit.parameters, fit.scales) = (part.parameters, part.scales);
        }
        reach *= 3.0;
    }
    fit.improve(alike, false).map(|()| fit)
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
            if is_last || (growth(&best) > UNSTABLE && fit.deviance > best.deviance + alike) {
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
    let (mut fit, straying) = match growth(&best) > UNSTABLE {
        true => (best, straying.unwrap_or(1.0)),
        false => (
            Fit {
                steering: 0.0,
                ..fit
            },
            0.0,
        ),
    };
    fit.polish().map(|()| Found { fit, straying })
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
