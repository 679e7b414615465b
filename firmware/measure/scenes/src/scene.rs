//! What a scene is, and how it is handed to a check.

use core::hash::{Hash, Hasher};
use core::hint::black_box;
use pendulo_core::Units;

/// Something that moves.
pub trait Scene {
    /// What the benchmark counts: one step, or one frame.
    fn advance(&mut self);
    /// Feeds `hasher` the raw state.
    fn digest(&self, hasher: &mut dyn Hasher);
}

/// A state, and how it advances.
struct Moving<S, F>(S, F);

impl<S: Hash, F: FnMut(&mut S)> Scene for Moving<S, F> {
    fn advance(&mut self) {
        self.1(&mut self.0);
    }

    fn digest(&self, mut hasher: &mut dyn Hasher) {
        self.0.hash(&mut hasher);
    }
}

/// Takes a scene's name, its number type's, and how many times to advance it.
pub type Visit<'a> = &'a mut dyn FnMut(&'static str, &'static str, u32, &mut dyn Scene);

/// Where the scenes of one number type are shown.
pub(crate) struct Visitor<'a> {
    pub(crate) number: &'static str,
    pub(crate) visit: Visit<'a>,
}

impl Visitor<'_> {
    /// As on the desktop: fitted for `fixed`, and otherwise SI.
    pub(crate) fn units(&self, fitted: Units) -> Units {
        black_box(if self.is_fixed() { fitted } else { Units::SI })
    }

    pub(crate) fn is_fixed(&self) -> bool {
        self.number == "fixed"
    }

    pub(crate) fn show<S: Hash>(
        &mut self,
        name: &'static str,
        times: u32,
        state: S,
        advance: impl FnMut(&mut S),
    ) {
        (self.visit)(
            name,
            self.number,
            times,
            black_box(&mut Moving(state, advance)),
        );
    }
}
