//! The time that integrators keep and equations read.

/// A time as a count of steps, so that it is as exact after a year as after a second.
#[derive(Clone, Copy, PartialEq)]
pub struct Time {
    pub(crate) steps: u64,
    /// How far into the next step, in units of 2^-[`Self::FRACTION_BITS`] step.
    pub(crate) fraction: u32,
}

impl Time {
    pub(crate) const FRACTION_BITS: u32 = 24;
    /// Before the first step.
    pub const START: Self = Self {
        steps: 0,
        fraction: 0,
    };

    /// For an [`Self::in_counts`] whose step is `counts` long.
    pub(crate) fn step_in_counts(counts: f64) -> u64 {
        (counts * (1u64 << 32) as f64) as u64
    }

    /// In whole counts, for a `step` in Q32.32. `None` beyond `i32::MAX`.
    #[inline]
    pub(crate) fn in_counts(self, step: u64) -> Option<i32> {
        let within_step = (step >> Self::FRACTION_BITS).wrapping_mul(self.fraction.into());
        let total = step.checked_mul(self.steps)?.checked_add(within_step)?;
        (total.checked_add(1 << 31)? >> 32).try_into().ok()
    }
}
