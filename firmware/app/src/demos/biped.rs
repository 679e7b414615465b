//! A walker, as a stick figure that stays in the middle of the screen.

use super::viewport::{Viewport, Window};
use crate::Frame;
use pendulo_core::internal::to_word;
use pendulo_core::linkage::Biped;
use pendulo_core::number::{Fixed, Real};
use pendulo_core::{Dimension, Error, Scaled};
use serde::{Deserialize, Serialize};

/// Each link is drawn at its ends and at the joins of this many parts, which are about a dot long.
const PARTS: u8 = 4;

/// The keys of `biped`, in SI units.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct BipedConfig {
    /// Uphill is positive.
    pub slope: f64,
    /// Forwards is positive.
    pub push: f64,
    /// The steps that come before the push.
    pub push_step: u32,
}

pub(super) struct BipedDemo {
    biped: Biped<Scaled>,
    viewport: Viewport,
    push: Scaled,
    push_step: u32,
    /// The force of the next kick.
    shove: Scaled,
    steps: u32,
    /// The steps that are left after a fall.
    patience: u16,
}

impl BipedDemo {
    /// The `step` is in s, and the `kick` in N.
    #[inline(always)] // Or it would pass through the stack once more.
    pub(super) fn new(
        walk: &BipedConfig,
        step: f64,
        (window, dots): (Window, u8),
        kick: f64,
        patience: u16,
    ) -> Result<Self, Error> {
        let units = Biped::<Scaled>::fitting_units();
        Ok(Self {
            viewport: Viewport::new(window, dots, units)?,
            push: units.encode("push", walk.push, Dimension::FORCE)?,
            push_step: walk.push_step,
            shove: units.encode("the force of a kick", kick, Dimension::FORCE)?,
            steps: 0,
            patience,
            biped: Biped::new(walk.slope, step, units)?,
        })
    }

    /// Kicks are forwards and backwards by turns.
    #[inline(never)]
    pub(super) fn step(&mut self, is_kicked: bool) {
        if is_kicked {
            self.biped.push(self.shove);
            self.shove = -self.shove;
        } else if self.steps == self.push_step && self.push != Scaled::from_f64(0.0) {
            self.biped.push(self.push);
        }
        // A step with too many contacts leaves some out, which the eye does not see.
        let _ = self.biped.step();
        self.steps = self.steps.saturating_add(1);
        self.patience = self.patience.saturating_sub(self.biped.has_fallen().into());
    }

    pub(super) fn has_ended(&self) -> bool {
        self.patience == 0
    }

    #[inline(never)]
    pub(super) fn draw(&self) -> Frame {
        let share = Scaled::from_f64(1.0 / f64::from(PARTS));
        let places = self.biped.links().into_iter().flat_map(|[from, to]| {
            let part = (to - from) * share;
            core::iter::successors(Some(from), move |&place| Some(place + part))
                .take(usize::from(PARTS) + 1)
        });
        self.viewport.draw(places)
    }

    /// The first leg's.
    pub(super) fn knee(&self) -> Fixed {
        const RADIAN: i64 = Fixed::from_radians(1.0).to_bits() as i64;
        // It has 24 bits after the point.
        let radians = i64::from(to_word(self.biped.knee()) as i32);
        Fixed::from_bits(((radians * RADIAN) >> 24) as i32)
    }

    pub(super) fn saturations(&self) -> u32 {
        self.biped.saturations()
    }
}
