//! How wrong the plant can be before the gains stop working.

use super::trial::Trial;
use pendulo_sim::scenario::Goal;
use pendulo_sim::{Settings, Unit};
use rayon::prelude::*;

/// Gains survive an error if the rig still settles in this many times the goal.
pub(super) const SLACK: f64 = 3.0;

/// Shares of the true value, each further out than the last.
const LESS: &[f64] = &[0.95, 0.9, 0.85, 0.8, 0.75, 0.7, 0.6, 0.5];
const MORE: &[f64] = &[1.05, 1.1, 1.15, 1.2, 1.25, 1.3, 1.4, 1.5, 1.75, 2.0];
/// In s.
const DELAYS: &[f64] = &[
    0.001, 0.002, 0.003, 0.005, 0.007, 0.01, 0.015, 0.02, 0.03, 0.04, 0.05, 0.07, 0.1, 0.15, 0.2,
];

/// The values of one key that the gains survive, with the others left as they are.
pub(super) struct Margin {
    pub(super) key: &'static str,
    pub(super) unit: Unit,
    pub(super) nominal: f64,
    pub(super) lowest: End,
    pub(super) highest: End,
}

pub(super) struct End {
    pub(super) survived: f64,
    /// The next value out, unless the sweep ended first.
    pub(super) failed: Option<f64>,
}

impl Margin {
    /// Whether the gains fail with a length or a mass this `share` off, or with this much more `delay`.
    pub(super) fn is_under(&self, share: f64, delay: f64) -> bool {
        let wanted = match self.key.starts_with("plant_") {
            true => share * self.nominal,
            false => delay,
        };
        let mut failures = [self.lowest.failed, self.highest.failed]
            .into_iter()
            .flatten();
        // The allowance is for rounding.
        failures.any(|value| (value - self.nominal).abs() <= 1.001 * wanted)
    }
}

/// A key's value. Where `plant_NAME` is unset, the plant has that of `NAME`.
pub(super) fn true_value(settings: &Settings, key: &str) -> Option<f64> {
    (settings.find(key)).or_else(|| settings.find(key.strip_prefix("plant_")?))
}

/// A margin for each of the rig's [mismatch keys](pendulo_sim::rig::MISMATCH_KEYS).
pub(super) fn sweep(settings: &Settings, goal: Goal, duration: f64) -> Vec<Margin> {
    let margin = |(key, unit): (&'static str, Unit)| {
        let assumed = key.strip_prefix("plant_");
        let nominal = true_value(settings, key)?;
        let fails = |&value: &f64| {
            let mut settings = settings.clone();
            let trial =
                (settings.set_number(key, value)).and_then(|()| Trial::run(&settings, duration));
            !trial.is_ok_and(|trial| trial.settles_in(SLACK * goal.settling_time))
        };
        let end = |values: Vec<f64>| {
            let passed = values.par_iter().position_first(fails);
            let passed = passed.unwrap_or(values.len());
            End {
                survived: values[..passed].last().copied().unwrap_or(nominal),
                failed: values.get(passed).copied(),
            }
        };
        let scaled = |shares: &[f64]| shares.iter().map(|share| share * nominal).collect();
        let (less, more) = match assumed {
            Some(_) => (scaled(LESS), scaled(MORE)),
            None => (
                Vec::new(),
                DELAYS.iter().map(|delay| nominal + delay).collect(),
            ),
        };
        Some(Margin {
            key,
            unit,
            nominal,
            lowest: end(less),
            highest: end(more),
        })
    };
    [
        ("plant_length", Unit::LENGTH),
        ("plant_mass", Unit::MASS),
        ("extra_delay", Unit::TIME),
    ]
    .into_par_iter()
    .filter_map(margin)
    .collect()
}
