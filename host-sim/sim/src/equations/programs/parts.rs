//! What a plant's program and a controller's have in common.

use crate::Health;
use crate::rig::fitted;
use crate::settings::intern;
use crate::simulation::Word;
use pendulo_core::number::{Number, Range};
use pendulo_equations::{Instance, Name};
use std::hash::Hasher;

pub(crate) trait Program {
    /// Takes `count` steps with the inputs held.
    fn advance(&mut self, count: u32, values: &mut [f64], health: &mut Health);
    /// What the last evaluation left there, if it is not in `Fixed`.
    fn register(&mut self, stored: usize) -> f64;
    /// Adds to the first velocity, and says whether there is one.
    fn kick(&mut self, _change: f64) -> bool {
        false
    }
    fn hash(&self, hasher: &mut dyn Hasher);
    /// Its stored numbers, if they are at hand.
    fn words(&self, _names: &[Name], _values: &[f64]) -> Vec<Word> {
        Vec::new()
    }
    /// Inverts a bit of one of those, and brings the `values` up to date.
    fn flip(&mut self, _word: usize, _bit: u32, _values: &mut [f64]) -> bool {
        false
    }
}

/// The index and the text of each name that a program reads.
pub(super) struct Inputs(Vec<(usize, &'static str)>);

impl Inputs {
    pub(super) fn new(instance: &Instance, names: &[usize]) -> Self {
        let named = |&name: &usize| (name, intern(&instance.system.names[name].text));
        Self(names.iter().map(named).collect())
    }

    pub(super) fn names(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|&(name, _)| name)
    }

    #[inline]
    pub(super) fn read<N: Number, const ROOM: usize>(
        &self,
        ranges: &[Range],
        values: &[f64],
        health: &mut Health,
    ) -> [N; ROOM] {
        let mut numbers = [N::ZERO; ROOM];
        for ((number, &range), &(name, text)) in numbers.iter_mut().zip(ranges).zip(&self.0) {
            let mut clipped = 0;
            *number = fitted(range, values[name], &mut clipped);
            // A value that is not finite ends the run, and is no saturation.
            let clipped = clipped * u32::from(values[name].is_finite());
            health.clipped += clipped;
            count(health, clipped, || text);
        }
        numbers
    }
}

#[inline]
pub(super) fn count(health: &mut Health, saturations: u32, name: impl FnOnce() -> &'static str) {
    if health.saturations == 0 && saturations > 0 {
        health.saturated = name();
    }
    health.saturations = health.saturations.saturating_add(saturations);
}
