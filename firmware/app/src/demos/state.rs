//! The supervisor's side of a show: what the player owes it, and what the player last gave it.

use crate::Frame;
use pendulo_core::number::Fixed;

/// A show that is further behind than this runs slow, and does not hurry afterwards.
const MOST_STEPS_DUE: u8 = 8;

#[derive(Default)]
pub(crate) struct DemoState {
    steps_due: u8,
    lost_steps: u32,
    is_kicked: bool,
    frame: Frame,
    /// The bits of a `Fixed`.
    angle: i32,
    lit: u32,
    saturations: u32,
}

impl DemoState {
    #[inline]
    pub(crate) fn ask_for_step(&mut self) {
        match self.steps_due {
            MOST_STEPS_DUE => self.lost_steps = self.lost_steps.saturating_add(1),
            _ => self.steps_due += 1,
        }
    }

    pub(crate) fn kick(&mut self) {
        self.is_kicked = true;
    }

    /// If a step is due, whether a kick comes before it.
    pub(crate) fn take_step(&mut self) -> Option<bool> {
        self.steps_due = self.steps_due.checked_sub(1)?;
        Some(core::mem::take(&mut self.is_kicked))
    }

    /// The time that a show took to prepare is not owed.
    pub(crate) fn open(&mut self) {
        (self.steps_due, self.lost_steps) = (0, 0);
    }

    pub(crate) fn present(&mut self, frame: Frame, angle: Fixed, saturations: u32) {
        (self.frame, self.angle, self.saturations) = (frame, angle.to_bits(), saturations);
        self.lit = u64::from_le_bytes(frame).count_ones();
    }

    pub(crate) fn frame(&self) -> Frame {
        self.frame
    }

    #[inline]
    pub(crate) fn angle(&self) -> Fixed {
        Fixed::from_bits(self.angle)
    }

    pub(crate) fn saturations(&self) -> u32 {
        self.saturations
    }

    /// Those of a show's channels.
    pub(crate) fn values(&self) -> [i32; 2] {
        [self.lit, self.lost_steps].map(|count| count as i32)
    }
}
