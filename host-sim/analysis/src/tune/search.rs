//! A pattern search over any of a scenario's keys. It needs no gradient, which suits a settling
//! time, since that jumps whenever a swing just touches the band.

use pendulo_message::text::significant;
use pendulo_sim::Settings;
use std::collections::HashSet;

/// What each move multiplies or divides a value by, from coarse to fine.
const FACTORS: [f64; 4] = [1.8, 1.35, 1.16, 1.07];
/// Values are tried as they would be saved.
pub(super) const DIGITS: usize = 3;
/// Bounds the time that a search takes.
const MOST_TRIES: usize = 80;
/// A move must bring the cost down to this share, so that no gain drifts far for next to nothing.
const WORTHWHILE: f64 = 0.99;

#[derive(Clone)]
pub(super) struct Point {
    pub(super) settings: Settings,
    pub(super) cost: f64,
}

impl Point {
    /// Moves to `settings` if they cost less. The second argument of `cost` is the cost to beat:
    /// once that is out of reach, it may stop and give `None`.
    pub(super) fn consider(
        &mut self,
        settings: Settings,
        cost: impl Fn(&Settings, f64) -> Option<f64>,
    ) -> bool {
        let bound = WORTHWHILE * self.cost;
        let better = cost(&settings, bound).filter(|&cost| cost < bound);
        better.map(|cost| *self = Self { settings, cost }).is_some()
    }

    /// Scales the `keys`, alone and in pairs, while that lowers the cost. Zero and unset ones stay.
    pub(super) fn descend(&mut self, keys: &[&str], cost: impl Fn(&Settings, f64) -> Option<f64>) {
        let is_free = |key: &&str| self.settings.find(key).is_some_and(|value| value != 0.0);
        let keys: Vec<_> = keys.iter().copied().filter(is_free).collect();
        let groups = (0..keys.len()).flat_map(|last| (0..=last).map(move |first| [first, last]));
        let moves: Vec<_> = groups.flat_map(|it| [(it, 1), (it, -1)]).collect();
        let values = |settings: &Settings| {
            Vec::from_iter(keys.iter().map(|key| settings.number(key).to_bits()))
        };
        let mut tried = HashSet::from([values(&self.settings)]);

        for factor in FACTORS {
            // A move that helps is made again.
            let (mut next, mut misses) = (0, 0);
            while misses < moves.len() && tried.len() <= MOST_TRIES {
                let (group, power) = moves[next % moves.len()];
                let mut moved = self.settings.clone();
                let is_allowed = group.into_iter().all(|index| {
                    let value = self.settings.number(keys[index]) * factor.powi(power);
                    moved.set(keys[index], &significant(value, DIGITS)).is_ok()
                });
                if is_allowed && tried.insert(values(&moved)) && self.consider(moved, &cost) {
                    misses = 0;
                } else {
                    (next, misses) = (next + 1, misses + 1);
                }
            }
        }
    }
}
