//! How wrong the plant can be before the gains stop working.

use pendulo_sim::{Settings, Unit};
use rayon::prelude::*;

/// Gains survive an error if the rig still settles in this many times the goal.
pub(super) const SLACK: f64 = 3.0;

/// Where it never settles, they survive if the mean error is within this many times its own.
pub(super) const WORSE: f64 = 2.0;

const DELAY: &str = "extra_delay";

/// Shares of the true value, each further out than the last.
const LESS: &[f64] = &[0.95, 0.9, 0.85, 0.8, 0.75, 0.7, 0.6, 0.5];
const MORE: &[f64] = &[1.05, 1.1, 1.15, 1.2, 1.25, 1.3, 1.4, 1.5, 1.75, 2.0];
/// In s.
pub(super) const DELAYS: &[f64] = &[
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
    pub(super) fn is_delay(&self) -> bool {
        self.key == DELAY
    }

    /// Whether the gains fail with a parameter this `share` off, or with this much more `delay`.
    pub(super) fn is_under(&self, share: f64, delay: f64) -> bool {
        let wanted = match self.is_delay() {
            false => share * self.nominal.abs(),
            true => delay,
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

/// A margin for each of these `keys` of the plant, and one for these further `delays` in s.
pub(super) fn sweep(
    settings: &Settings,
    keys: &[&'static str],
    delays: &[f64],
    survives: &(dyn Fn(&Settings) -> bool + Sync),
) -> Vec<Margin> {
    let margin = |key: &'static str| {
        let nominal = true_value(settings, key)?;
        let fails = |&value: &f64| {
            let mut settings = settings.clone();
            settings.set_number(key, value).is_err() || !survives(&settings)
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
        let (less, more) = match key {
            DELAY => (
                Vec::new(),
                delays.iter().map(|delay| nominal + delay).collect(),
            ),
            _ if nominal < 0.0 => (scaled(MORE), scaled(LESS)),
            _ => (scaled(LESS), scaled(MORE)),
        };
        Some(Margin {
            key,
            unit: settings.unit(key),
            nominal,
            lowest: end(less),
            highest: end(more),
        })
    };
    [keys, &[DELAY]]
        .concat()
        .into_par_iter()
        .filter_map(margin)
        .collect()
}
