//! What a search makes small: the mean error of the real loop, as it is and with its plant a little
//! off, times a price for thin margins, for a chattering output and for not settling.

use super::outcome::{Aim, Outcome};
use crate::linear::{Loop, Margins, Point};
use crate::tune::margins::true_value;
use pendulo_sim::{Error, Settings};

/// The disk margin that is sound: a gain margin of 2.2, or a phase margin of 41°.
const SOUND: f64 = 0.75;
/// Under this one, a gain margin of 1.5 or a phase margin of 23°, it is thin.
pub(super) const THIN: f64 = 0.4;
/// Each of the plant's parameters is tried this share off.
const MISMATCH: f64 = 0.1;
/// The [chatter](Outcome::chatter) that doubles the cost.
const CHATTER: f64 = 0.03;
/// A stressed run counts as no more than this many times the plain one.
const WORST_STRESS: f64 = 5.0;
/// The least cost of a run that fails, and of a loop that is unstable.
const FAILED: f64 = 1e100;
const UNSTABLE: f64 = 1e200;

/// Some keys, and a value for each.
pub(super) type Changes = Vec<(&'static str, f64)>;

#[derive(Clone)]
pub(super) struct Judge {
    pub(super) aim: Aim,
    pub(super) starts: Vec<Changes>,
    /// The `--about` of each point at which the margins count.
    pub(super) points: Vec<Vec<String>>,
    /// The keys of the plant that may be off.
    pub(super) uncertain: Vec<&'static str>,
}

pub(super) struct Score {
    pub(super) cost: f64,
    /// The worst of any point, if the loop has a stable linear model.
    pub(super) margins: Option<Margins>,
    /// From each start. There are none if it is unstable, or a run fails.
    pub(super) outcomes: Vec<Outcome>,
}

impl Score {
    pub(super) fn mean(&self, of: impl Fn(&Outcome) -> f64) -> f64 {
        let sum: Option<f64> = self.outcomes.iter().map(of).reduce(|a, b| a + b);
        sum.map_or(f64::INFINITY, |sum| sum / self.outcomes.len() as f64)
    }

    pub(super) fn error(&self) -> f64 {
        self.mean(|it| it.error)
    }

    pub(super) fn settling_time(&self) -> f64 {
        self.mean(|it| it.trial.settling_time())
    }

    /// From most starts.
    pub(super) fn is_held(&self) -> bool {
        self.mean(|it| f64::from(!it.is_held)) < 0.5
    }
}

pub(super) fn changed(settings: &Settings, changes: &[(&str, f64)]) -> Result<Settings, Error> {
    let mut settings = settings.clone();
    (changes.iter()).try_for_each(|&(key, value)| settings.set_number(key, value))?;
    Ok(settings)
}

impl Judge {
    pub(super) fn new(settings: &Settings, starts: Vec<Changes>) -> Self {
        let events = settings.events();
        let mut uncertain = settings.plant_keys();
        uncertain.retain(|key| {
            let name = key.strip_prefix("plant_").unwrap_or(key);
            true_value(settings, key).is_some_and(|it| it != 0.0)
                && events.iter().all(|it| it.key != name)
        });
        Self {
            aim: Aim::error(),
            starts,
            points: vec![Vec::new()],
            uncertain,
        }
    }

    /// The loop at each point where the plant can rest.
    fn loops(&self, settings: &Settings) -> Vec<Loop> {
        let points = self
            .points
            .iter()
            .flat_map(|about| Point::find(settings, about, &[], true));
        let points = points.filter(|point| point.unrest.is_none());
        points
            .flat_map(|point| Loop::at(&point, settings).ok()?)
            .collect()
    }

    pub(super) fn is_stable(&self, settings: &Settings) -> bool {
        self.loops(settings)
            .iter()
            .all(|it| !it.is_smooth || it.is_stable())
    }

    pub(super) fn score(&self, settings: &Settings) -> Score {
        let failed = |cost| Score {
            cost,
            margins: None,
            outcomes: Vec::new(),
        };
        let (loops, mut all) = (self.loops(settings), Vec::new());
        for sampled in &loops {
            match sampled.is_stable() {
                true => all.extend(sampled.margins()),
                // How quickly it grows shows the way to stable gains.
                false if sampled.is_smooth => {
                    let growth = sampled.poles().and_then(|it| Some(it.first()?.re));
                    return failed(UNSTABLE * (1.0 + growth.unwrap_or(0.0).abs()));
                }
                false => {}
            }
        }
        let margins = all.get(Margins::weakest(&all)).copied();
        let mut stresses = self.mismatches(settings);
        if margins.is_none() || loops.iter().any(|it| !it.is_smooth) {
            stresses.push(vec![(
                "extra_delay",
                settings.number("extra_delay") + settings.number("dt"),
            )]);
        }

        let run = |changes: &[&Changes]| {
            let changes = Vec::from_iter(changes.iter().copied().flatten().copied());
            self.aim
                .run(&changed(settings, &changes).map_err(|error| (0.0, error))?)
        };
        let outcomes = match self.starts.iter().map(|start| run(&[start])).collect() {
            Ok(outcomes) => outcomes,
            Err((done, _)) => return failed(FAILED * (2.0 - done)),
        };
        let mut score = Score {
            cost: 0.0,
            margins,
            outcomes,
        };
        let ratios = (stresses.iter()).zip(self.starts.iter().zip(&score.outcomes).cycle());
        let ratios = ratios.map(|(stress, (start, plain))| {
            // A plant that is no better than its model should not seem so.
            let ratio = run(&[start, stress]).map_or(f64::INFINITY, |it| it.error / plain.error);
            ratio.max(1.0).min(WORST_STRESS)
        });
        let stressed = (1.0 + ratios.sum::<f64>()) / (1 + stresses.len()) as f64;
        let thinness = margins.map_or(1.0, |it| (SOUND / it.disk).max(1.0));
        let trouble = |it: &Outcome| {
            let is_lost = [
                it.trial.settling_time().is_infinite(),
                !it.is_held,
                it.trial.saturated,
            ];
            (it.chatter / CHATTER).powi(2) + is_lost.map(f64::from).iter().sum::<f64>()
        };
        score.cost =
            (score.error() * stressed * thinness.powi(3) * (1.0 + score.mean(trouble))).min(FAILED);
        score
    }

    /// All the parameters high, all low, and alternately high and low, each way round.
    fn mismatches(&self, settings: &Settings) -> Vec<Changes> {
        let count = 2 * self.uncertain.len().min(2);
        let plant = |pattern: usize| {
            let keys = self.uncertain.iter().enumerate();
            let changes = keys.flat_map(|(place, &key)| {
                let side = if (pattern + place * (pattern / 2)).is_multiple_of(2) {
                    1.0
                } else {
                    -1.0
                };
                Some((key, true_value(settings, key)? * (1.0 + side * MISMATCH)))
            });
            changes.collect()
        };
        (0..count).map(plant).collect()
    }
}
