//! How a Q format stores constants, takes a step and wraps an angle.

use super::engine::{Constant, RealEngine, Storage};
use super::{Format, Q, Real};
use crate::kernel::{self, round_shift, widening_product};
use crate::{Error, each};

impl<F: Format> Storage for Q<F> {
    const ID: u32 = F::LAYOUT.integer_bits() << 16 | F::LAYOUT.fraction_bits() << 8;
    const SCALED: bool = false;

    #[inline]
    fn widen(value: Self) -> f64 {
        value.to_f64()
    }

    #[inline]
    fn narrow(value: f64) -> Self {
        Self::new(Self::from_f64(value).bits, false)
    }

    fn largest() -> f64 {
        Self::new(F::layout().largest(), false).to_f64()
    }

    fn spacing(_: f64) -> f64 {
        Self::new(1, false).to_f64()
    }

    fn to_constant(value: Self) -> Constant {
        Constant(value.bits as u32, 0)
    }

    #[inline(always)]
    fn from_constant(slot: Constant) -> Self {
        Self::new(slot.0 as i32, false)
    }

    #[inline(always)]
    fn finite(_: Self) -> bool {
        true
    }
}

/// [`round_shift`] by up to 32 bits. It is out of line, where it costs a short step no registers.
#[inline(never)]
fn long_change(product: i64, shift: u32) -> i64 {
    if shift <= 30 {
        return round_shift(product, shift);
    }
    // With no 64-bit shift by a variable, for a step from ⅛ to ½, as fitted units often give.
    let product = if shift == 31 { product << 1 } else { product };
    product.wrapping_add(product >> 63).wrapping_add(1 << 31) >> 32
}

impl<F: Format> RealEngine for Q<F> {
    /// A 30-bit mantissa and a shift. In the format itself, Q16.16 would make 1 ms 0.7 % too long.
    fn prepare_step(step: f64) -> Result<Constant, Error> {
        const SHORTEST: f64 = 1.0 / (1u64 << 33) as f64;
        const LONGEST: f64 = (1 << 29) as f64;
        let allowed = "between 1.2e-10 and 5e8 s in a Q format";
        let step = F::stored_step(step);
        Error::check((SHORTEST..LONGEST).contains(&step), "step", step, allowed)?;
        // As `frexp`, which is recursive, so that a firmware's stack would have no bound.
        let exponent = libm::ilogb(step).saturating_add(1);
        let mantissa = libm::scalbn(step, exponent.saturating_neg());
        let mantissa = libm::round(mantissa * (1 << 30) as f64);
        Ok(Constant(mantissa as u32, (30 - exponent) as u32))
    }

    #[inline]
    fn change(rate: Self, step: Constant, halvings: u32) -> Self {
        let product = widening_product(rate.bits, step.0 as i32);
        let shift = step.1.wrapping_add(halvings);
        if let Some(bits) = F::shifted(product, shift) {
            return Self::fit(bits, rate.saturated);
        }
        let Some(beyond_word) = shift.checked_sub(33) else {
            core::hint::cold_path();
            return Self::fit(long_change(product, shift), rate.saturated);
        };
        // The same rounding in one word, for a step under ⅛ s. The change cannot overflow.
        let high = (product.wrapping_add(product >> 63) >> 32) as i32;
        Self::new(
            (high >> beyond_word.min(31)).wrapping_add(1) >> 1,
            rate.saturated,
        )
    }

    #[inline]
    fn sixth<const TERMS: usize>(terms: [Self; TERMS]) -> Self {
        let (mut sum, mut saturated) = (0i64, false);
        for term in terms {
            sum = sum.wrapping_add(term.bits.into());
            saturated |= term.saturated;
        }
        Self::fit(sum.wrapping_add(3 * sum.signum()) / 6, saturated)
    }

    #[inline(always)]
    fn limited(value: Self, limit: Self) -> Option<Self> {
        let bits = value.bits.min(limit.bits).max(limit.bits.wrapping_neg());
        Some(Self::new(bits, false))
    }

    /// In Q1.31, since a coarse format would round a slow decay to none.
    fn prepare_decay(factor: f64) -> Constant {
        Constant((factor * (1u32 << 31) as f64) as u32, 0)
    }

    #[inline]
    fn decayed(value: Self, factor: Constant) -> Self {
        let product = widening_product(value.bits, factor.0 as i32);
        Self::new((product / (1 << 31)) as i32, value.saturated)
    }

    #[inline(always)]
    fn angle_sum(a: Self, b: Self) -> Self {
        Self::wrapped_sum(a, b).0
    }

    #[inline]
    fn wrapped_sum(a: Self, b: Self) -> (Self, i32) {
        const TURN_Q40: i64 = (core::f64::consts::TAU * (1u64 << 40) as f64) as i64;

        let turn = round_shift(TURN_Q40, 40u32.wrapping_sub(F::layout().fraction_bits()));
        let angle = i64::from(a.bits) + i64::from(b.bits);
        let saturated = a.saturated | b.saturated;
        if angle.unsigned_abs() <= turn as u64 / 2 {
            return (Self::fit(angle, saturated), 0);
        }
        core::hint::cold_path();
        let rounded = angle.unsigned_abs().wrapping_add(turn as u64 / 2);
        let whole = rounded.checked_div(turn as u64).unwrap_or(0) as i64;
        let whole = whole.wrapping_mul(angle.signum());
        let angle = angle.wrapping_sub(whole.wrapping_mul(turn));
        (Self::fit(angle, saturated), whole as i32)
    }

    #[inline]
    fn angle_of_phase(phase: i64) -> Self {
        Self::from_phase_32((phase >> 32) as i32, false)
    }

    #[inline(always)]
    fn take_mark(value: Self) -> (Self, bool) {
        (Self::new(value.bits, false), value.saturated)
    }

    #[inline(always)]
    fn pass_mark(value: Self, source: Self) -> Self {
        Self::new(value.bits, value.saturated | source.saturated)
    }

    #[inline(always)]
    fn one() -> Self {
        Self::fit(1i64.wrapping_shl(F::layout().fraction_bits()), false)
    }

    /// Towards zero.
    #[inline(always)]
    fn halved(value: Self) -> Self {
        Self::new(value.bits / 2, value.saturated)
    }

    #[inline(always)]
    #[allow(clippy::needless_range_loop)] // A counted loop unrolls where an iterator may not.
    fn dot<const D: usize>(a: [Self; D], b: [Self; D]) -> Self {
        // Past two products, a sum needs more room than the spare bit of each. Dropping two low bits
        // of each towards zero keeps it odd.
        let spare = if D > 2 {
            F::layout().fraction_bits().min(2)
        } else {
            0
        };
        let (mut sum, mut saturated) = (0i64, false);
        for i in 0..D {
            let product = widening_product(a[i].bits, b[i].bits);
            let product =
                product.wrapping_add((product >> 63) & (1i64.wrapping_shl(spare).wrapping_sub(1)));
            sum = if D > 2 {
                sum.saturating_add(product >> spare)
            } else {
                sum.wrapping_add(product)
            };
            saturated |= a[i].saturated | b[i].saturated;
        }
        Self::fit(
            Self::shifted(sum, F::layout().fraction_bits().wrapping_sub(spare)),
            saturated,
        )
    }

    #[inline(always)]
    fn polar<const D: usize>(vector: [Self; D]) -> (Self, [Self; D]) {
        let saturated = vector.iter().any(|part| part.saturated);
        let (length, direction) = kernel::polar::<D>(each(
            0,
            #[inline(always)]
            |i| vector[i].bits,
        ));
        let direction = each(
            Self::new(0, false),
            #[inline(always)]
            |i| Self::from_unit(direction[i], saturated),
        );
        (Self::fit(length.into(), saturated), direction)
    }
}
