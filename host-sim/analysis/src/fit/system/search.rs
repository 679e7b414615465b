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
/// Of random guesses, and of the evaluations of the rates that they may take.
const MOST_GUESSES: usize = 40;
const MOST_WORK: u64 = 20_000_000;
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

    /// In s: when a column first moves by its spread.
    fn onset(&self) -> f64 {
        let onsets = self.measured.iter().flat_map(|it| {
            let has_moved =
                |&at: &usize| !it.is_spike[at] && (it.values[at] - it.values[0]).abs() > it.spread;
            (0..it.rows.len())
                .find(has_moved)
                .map(|at| self.times[it.rows[at]])
        });
        onsets.reduce(f64::min).unwrap_or(self.origin)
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
    let (seed, mut best) = (model.seed(free), None);
    let plainly = |mut fit: Fit<'a>| fit.polish().map(|()| Found { fit, straying: 0.0 });
    if !model.is_dense() {
        for fit in guesses(&seed) {
            if offer(&mut best, plainly(fit)) {
                break;
            }
        }
        return best;
    }
    // Releasing a false opening is slow, and no use.
    let mut opened = open(seed.clone(), 1.0);
    let is_false = (opened.as_ref()).is_none_or(|it| it.worst(Fit::pattern) > POOR_IF_SMOOTH);
    if is_false {
        let scouted = scout(&seed, MOST_GUESSES, 0).and_then(|fit| open(fit, 1.0));
        let both = opened.into_iter().chain(scouted);
        opened = both.min_by(|a, b| a.deviance.total_cmp(&b.deviance));
    }
    if offer(&mut best, opened.and_then(release)) {
        return best;
    }
    let is_poor =
        |best: &Option<Found>| best.as_ref().is_none_or(|it| it.misfit() > POOR_IF_SMOOTH);
    if !is_false {
        let count = if is_poor(&best) { MOST_GUESSES } else { 3 };
        let scouted = scout(&seed, count, count / 2);
        if offer(&mut best, scouted.and_then(|fit| release(open(fit, 1.0)?))) {
            return best;
        }
    }
    // Steering can mislead. And where the guesses do not even stay near the log, it may have been too gentle.
    if is_poor(&best) {
        let mut fit = seed;
        let is_astray = fit.misses() > 3.0;
        if is_astray {
            offer(&mut best, open(fit.clone(), 36.0).and_then(release));
        }
        if !is_astray || best.is_none() {
            offer(&mut best, plainly(fit));
        }
    }
    best
}

/// Keeps the better, or else the earlier. Returns whether that is sound.
fn offer<'a>(best: &mut Option<Found<'a>>, other: Option<Found<'a>>) -> bool {
    let is_better = |it: &Found| {
        best.as_ref()
            .is_none_or(|best| it.fit.deviance < best.fit.deviance - 1.0)
    };
    *best = other.filter(is_better).or(best.take());
    best.as_ref().is_some_and(Found::is_sound)
}

/// The `seed`, and then random guesses near it, until they have taken too much work.
fn guesses<'a>(seed: &Fit<'a>) -> impl Iterator<Item = Fit<'a>> {
    let (model, mut random) = (seed.model, fastrand::Rng::with_seed(0));
    let others = (0..MOST_GUESSES).map(move |_| {
        let mut fit = seed.clone();
        for &at in seed.free.iter().filter(|&&at| at < model.asked) {
            let (value, spread) = (&mut fit.parameters[at], 2.0 * random.f64() - 1.0);
            let sign = if random.u8(..4) == 0 { -1.0 } else { 1.0 };
            *value = match *value == 0.0 {
                true => sign * libm::pow(100.0, spread),
                false => *value * libm::pow(10.0, spread),
            };
            fit.scales[at] = value.abs();
        }
        fit
    });
    let last = model.work.get() + MOST_WORK;
    [seed.clone()]
        .into_iter()
        .chain(others.take_while(move |_| model.work.get() < last))
}

/// A better seed, if one of `count` guesses leads to a closer fit of the log's first part. It stops at
/// errors that are only noise, once it has tried the `fewest`.
fn scout<'a>(seed: &Fit<'a>, count: usize, fewest: usize) -> Option<Fit<'a>> {
    let mut part = early(seed, 20.0);
    // Steering forgets the other starts, and a hidden one could stand in for what a poor guess lacks.
    part.free.retain(|&at| at < seed.model.asked);
    part.steers_hidden = true;
    let (mut best, mut least) = (None, f64::MAX);
    for (attempt, fit) in guesses(&part).take(count).enumerate() {
        let Some(fit) = open(fit, 1.0).filter(|it| it.deviance < least) else {
            continue;
        };
        let is_white = fit.worst(Fit::pattern) == 0.0;
        least = fit.deviance - CLEAR;
        best = (attempt > 0 || count == MOST_GUESSES).then(|| Fit {
            parameters: fit.parameters,
            scales: fit.scales,
            ..seed.clone()
        });
        if is_white && attempt >= fewest {
            break;
        }
    }
    best
}

/// The same, on only the rows up to so many `paces` into the motion.
fn early<'a>(fit: &Fit<'a>, paces: f64) -> Fit<'a> {
    let (model, mut part) = (fit.model, fit.clone());
    let least = fit.free.len() as f64 * usual_gap(&fit.readings);
    let end = model.onset() + paces * model.pace().max(least);
    part.readings.retain(|it| it.time <= end);
    part
}

/// Of the deviance: a steered fit need not gain less than this.
fn slight(fit: &Fit) -> f64 {
    CLEAR + 0.02 * fit.readings.len() as f64
}

/// The first fit, which is steered at this `hardness` times the usual.
fn open(mut fit: Fit, hardness: f64) -> Option<Fit> {
    fit.steering = hardness * (4.0 / fit.model.pace()).min(0.7 / usual_gap(&fit.readings));
    // A rough guess often heads for a stiff limit, such as no mass, where each pass is slow.
    let (accuracy, work) = (fit.accuracy, fit.model.work.get());
    fit.misses();
    let steps = (fit.model.work.get() - work) as f64 / 6.0 / fit.readings.len() as f64;
    let least = usual_gap(&fit.readings) / (2.0 * steps * fit.noises.len() as f64).max(2.0);
    fit.accuracy.least_step = accuracy.least_step.max(least);
    // Steering cannot correct the phase of a drive that is written in `t`, so the window grows.
    if fit.model.system().names[0].is_used {
        for paces in (1..20).map(|round| 3f64.powi(round)) {
            let mut part = early(&fit, paces);
            if part.readings.len() == fit.readings.len() {
                break;
            } else if part.improve(CLEAR, false).is_some() {
                (fit.parameters, fit.scales) = (part.parameters, part.scales);
            }
        }
    }
    fit.improve(slight(&fit), false)?;
    Some(Fit { accuracy, ..fit })
}

/// Steers less and less.
fn release(mut fit: Fit) -> Option<Found> {
    /// Of the data's pace. A filter this slow cannot hide what a system lacks.
    const GENTLE: f64 = 0.05;
    let (model, mut best, mut straying) = (fit.model, fit.clone(), None);
    let alike = slight(&fit);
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
    pub(super) fn misfit(&self) -> f64 {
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
