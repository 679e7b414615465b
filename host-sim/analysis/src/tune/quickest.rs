//! The quickest gains that have sound margins, found on the real loop.

use super::cost::{Cost, wandering};
use super::search::{DIGITS, Point};
use super::trial;
use pendulo_message::text::significant;
use pendulo_sim::Settings;
use pendulo_sim::scenario::{Goal, Tuner};

/// The designs that a search sets out from, as shares of the scenario's usual settling time.
const SHARES: [f64; 11] = [1.0, 0.7, 0.5, 0.35, 0.25, 0.17, 0.1, 0.05, 1.5, 2.5, 5.0];

/// The scenario's designs over a wide range of speeds, with their gains as they would be saved.
/// They are quicker if the `time` that is wanted is shorter than usual.
pub(super) fn designs(
    settings: &Settings,
    tuner: Tuner,
    time: f64,
) -> impl Iterator<Item = Settings> {
    SHARES.into_iter().filter_map(move |share| {
        let aim = Goal {
            settling_time: share * time.min(tuner.goal.settling_time),
            ..tuner.goal
        };
        let mut design = settings.clone();
        (tuner.design)(&mut design, aim).ok()?;
        for key in tuner.gains {
            let value = significant(design.number(key), DIGITS);
            design.set(key, &value).ok()?;
        }
        Some(design)
    })
}

/// Gains that are better than those of `settings`, or else those same ones. If those do not settle,
/// any that come nearer are better.
pub(super) fn improve(settings: &Settings, tuner: Tuner) -> Settings {
    let cost = Cost::beating(settings, tuner);
    let found = search(settings, &cost, f64::INFINITY);
    let is_quicker = || {
        let is_steady = |time| wandering(&found.settings, time).is_none();
        trial::lasting(&found.settings, cost.limit).is_some_and(is_steady)
            && cost.suits_twins(&found.settings)
    };
    let is_as_sound = || {
        let own = Cost::within(f64::INFINITY, tuner).of(settings, found.cost);
        own.is_none_or(|own| own > found.cost)
    };
    match cost.limit.is_infinite() || (is_quicker() && is_as_sound()) {
        true => found.settings,
        false => settings.clone(),
    }
}

/// The best gains that settle in `time`, or else the best of all.
pub(super) fn within(time: f64, settings: &Settings, tuner: Tuner) -> Settings {
    search(settings, &Cost::within(time, tuner), time).settings
}

fn search(settings: &Settings, cost: &Cost, time: f64) -> Point {
    let (tuner, cost) = (cost.tuner, |it: &Settings, bound| cost.of(it, bound));
    let mut best = Point {
        settings: settings.clone(),
        cost: f64::INFINITY,
    };
    for start in std::iter::once(settings.clone()).chain(designs(settings, tuner, time)) {
        best.consider(start, cost);
    }
    best.descend(tuner.free, cost);
    best
}
