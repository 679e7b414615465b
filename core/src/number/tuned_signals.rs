//! Signals on the tuned path.
//!
//! Preparing picks scales on which no sum can overflow, so nearly everything here is a wrapping operation.
//! A signal may be any `i32`, and a sum that becomes one is within 2²⁹.

use super::engine::{Constant, Function, Signals, Storage, Weights, count_saturation};
use super::tuned::{FULL, Fixed};
use super::tuned_engine::saturated;
use crate::kernel::{self, Coefficient, widening_product, with_sign_of};
use crate::time::Time;
use core::cell::Cell;

/// The slot of a term that multiplies its signal's bits by `factor`, which is within ±¼.
pub(crate) fn coefficient_constant(factor: f64) -> Constant {
    let Coefficient { high, low } = Coefficient::new(libm::round(factor * 2.0 * FULL) as i32);
    Constant(high as u32, low as u32)
}

/// The slot of a quotient that is multiplied by 2^`scale`. With `quick` shifts, for the divisor and for
/// the result, a model tries [`kernel::quick_quotient`] first. Older words, and controllers, have none.
#[inline(always)]
pub(crate) fn divisor_constant(scale: u32, quick: Option<[u32; 2]>) -> Constant {
    match quick {
        Some([divisor, result]) => Constant(scale | result << 27, 1u32.wrapping_shl(divisor)),
        None => Constant(scale, 0),
    }
}

/// The slot for adding an increment that is this many bits `finer` than its value, from −22 to 30.
///
/// It holds the mask of the remainder, and the shift. Above that, from bit 8, is what a coarser
/// increment must first be multiplied by.
#[inline(always)]
pub(crate) fn carry_constant(finer: i32) -> Constant {
    let (shift, coarser) = (finer.max(0) as u32, finer.min(0).unsigned_abs());
    let mask = !u32::MAX.wrapping_shl(shift);
    Constant(mask, shift | (1u32 << 8).wrapping_shl(coarser))
}

#[inline(never)]
fn truncated_quotient(a: i32, b: i32, scale: u32) -> i32 {
    let quotient = kernel::quotient(a.unsigned_abs(), b.unsigned_abs(), scale % 64, false);
    with_sign_of(if b == 0 { 0 } else { quotient as i32 }, a ^ b)
}

impl Signals for Fixed {
    /// `signal × coefficient / 2³²`
    #[inline(always)]
    fn term<const SYMMETRIC: bool>(coefficient: Constant, signal: Self, is_long: bool) -> Self {
        let coefficient = Self::weight(coefficient);
        Self(match SYMMETRIC {
            true => coefficient.times_symmetric(signal.0, is_long),
            false => coefficient.times(signal.0),
        })
    }

    #[inline(always)]
    fn add_sums(a: Self, b: Self) -> Self {
        Self(a.0.wrapping_add(b.0))
    }

    #[inline(always)]
    fn subtract_sums(a: Self, b: Self) -> Self {
        Self(a.0.wrapping_sub(b.0))
    }

    #[inline(always)]
    fn sum_to_signal(sum: Self) -> Self {
        Self(sum.0 << 2)
    }

    /// The bits shifted out are whole turns.
    #[inline(always)]
    fn sum_to_angle(scale: Constant, sum: Self) -> Self {
        Self(sum.0.wrapping_shl(scale.0))
    }

    /// Each slot's first word is a bound. The second word of `high` is a shift that fills the word.
    #[inline(always)]
    fn clamp_sum(low: Constant, high: Constant, sum: Self) -> Self {
        let clamped = sum.0.max(low.0 as i32).min(high.0 as i32);
        Self(clamped.wrapping_shl(high.1))
    }

    /// The slot holds the largest sum under the limit, and the factor that makes it an output.
    #[inline(always)]
    fn limit_sum(limit: Constant, sum: Self, _: &Cell<u32>, overran: &Cell<bool>) -> Option<Self> {
        if Self::exceeds(sum, Self::from_constant(limit)) {
            core::hint::cold_path();
            // The limit itself is one over the slot's bound, and a term may be rounded up.
            if sum.0.unsigned_abs() > limit.0.wrapping_add(2) {
                overran.set(true);
            }
            return Some(Self(with_sign_of(i32::MAX, sum.0)));
        }
        Some(Self(sum.0.wrapping_mul(limit.1 as i32)))
    }

    /// In 2⁻¹⁶ of a sum's last place.
    #[inline(always)]
    fn lost_in_term(coefficient: Constant, signal: Self, term: Self) -> Self {
        let whole = (coefficient.0 << 16).wrapping_add(coefficient.1) as i32;
        Self(((widening_product(whole, signal.0) >> 16) as i32).wrapping_sub(term.0 << 16))
    }

    #[inline(always)]
    fn lost_in_sum(_: Self, _: Self) -> Self {
        Self(0)
    }

    /// The loss of each term is itself rounded, so a few of its bits are no loss.
    #[inline(always)]
    fn is_much_of(lost: Self, change: Self) -> bool {
        lost.0.unsigned_abs() > (change.0.unsigned_abs().min(1 << 16) << 12).max(15)
    }

    #[inline(always)]
    fn output_to_sum(limit: Constant, output: Self) -> Self {
        let magnitude = output
            .0
            .saturating_abs()
            .wrapping_shr(limit.1.trailing_zeros());
        Self(with_sign_of(magnitude, output.0))
    }

    /// The slot's second word is the shift between the scales. The carry rounds towards zero.
    #[inline(always)]
    fn carry(finer: Constant, remainder: Self, increment: Self) -> (Self, Self) {
        let total = remainder.0.wrapping_add(increment.0);
        let carry = with_sign_of(total.wrapping_abs().wrapping_shr(finer.1), total);
        (
            Self(carry),
            Self(total.wrapping_sub(carry.wrapping_shl(finer.1))),
        )
    }

    #[inline(always)]
    fn exceeds(value: Self, bound: Self) -> bool {
        value.0.wrapping_add(bound.0) as u32 > (bound.0 as u32) << 1
    }

    #[inline(always)]
    fn spoiled_by(sum: Self, _: Self) -> Self {
        sum
    }

    #[inline(always)]
    fn masked(signal: Self, mask: i32) -> Self {
        Self(signal.0 & mask)
    }

    /// `a × b / 2³²`
    #[inline(always)]
    fn multiply<const SYMMETRIC: bool>(a: Self, b: Self) -> Self {
        if SYMMETRIC {
            // Dropping a bit makes `a` a coefficient, and the shift puts it back.
            let factor = Coefficient::new((a.0.unsigned_abs() >> 1) as i32);
            Self(with_sign_of(factor.times_symmetric(b.0, false), a.0) << 1)
        } else {
            Self(kernel::split_product(a.0, b.0))
        }
    }

    /// `a × 2^scale / b`, with a slot from [`divisor_constant`].
    #[inline(always)]
    fn divide<const SYMMETRIC: bool>(slot: Constant, a: Self, b: Self) -> Self {
        if !SYMMETRIC {
            if let Some(quotient) = kernel::quick_quotient(a.0, b.0.wrapping_mul(slot.1 as i32)) {
                return Self(quotient << (slot.0 >> 27));
            }
            core::hint::cold_path();
        }
        Self(truncated_quotient(a.0, b.0, slot.0))
    }

    #[inline(always)]
    fn difference(a: Self, b: Self, saturations: &Cell<u32>) -> Self {
        saturated(a.0.overflowing_sub(b.0), saturations)
    }

    fn decay_constant(factor: f64) -> Constant {
        coefficient_constant(factor / 4.0)
    }

    /// It rounds towards zero, so a decaying value reaches exactly zero.
    #[inline(always)]
    fn decay(factor: Constant, signal: Self) -> Self {
        Self::sum_to_signal(Self::term::<true>(factor, signal, false))
    }

    #[inline(always)]
    fn magnitude(signal: Self) -> Self {
        Self(signal.0.saturating_abs())
    }

    #[inline(always)]
    fn root(signal: Self) -> Self {
        signal.sqrt()
    }

    #[inline(always)]
    fn function(function: Function, slot: Constant, sum: Self) -> Self {
        function.of_fixed(slot, sum)
    }

    #[inline(always)]
    fn fill(factor: Constant, signal: Self) -> Self {
        Self(signal.0.wrapping_mul(factor.0 as i32))
    }

    /// It rounds towards zero.
    #[inline(always)]
    fn make_room(shift: Constant, signal: Self) -> Self {
        let magnitude = signal.0.unsigned_abs().wrapping_shr(shift.0);
        Self(with_sign_of(magnitude as i32, signal.0))
    }

    /// With a slot from [`carry_constant`]. The carry rounds towards zero.
    #[inline(always)]
    fn add_carrying(
        Constant(mask, shift): Constant,
        [value, remainder]: [Self; 2],
        increment: Self,
        wraps: bool,
        saturations: &Cell<u32>,
    ) -> [Self; 2] {
        let total = remainder.0.wrapping_add(increment.0);
        let carry = (total.wrapping_add(total >> 31 & mask as i32)).wrapping_shr(shift);
        let remainder = Self(total.wrapping_sub(carry.wrapping_shl(shift)));
        let (sum, overflowed) = value.0.overflowing_add(carry);
        [
            saturated((sum, overflowed && !wraps), saturations),
            remainder,
        ]
    }

    fn elapsed_constant(step: f64) -> Constant {
        Constant::from_word(Time::step_in_counts(step * FULL))
    }

    #[inline(always)]
    fn elapsed(step: Constant, time: Time, saturations: &Cell<u32>) -> Self {
        Self(time.in_counts(step.word()).unwrap_or_else(|| {
            count_saturation(saturations);
            i32::MAX
        }))
    }

    #[inline(always)]
    fn sine<const SYMMETRIC: bool>(angle: Self) -> Self {
        Self(
            if SYMMETRIC {
                angle.sin()
            } else {
                angle.quick_sin()
            }
            .to_bits(),
        )
    }

    #[inline(always)]
    fn cosine<const SYMMETRIC: bool>(angle: Self) -> Self {
        Self(
            if SYMMETRIC {
                angle.cos()
            } else {
                angle.quick_cos()
            }
            .to_bits(),
        )
    }

    #[inline(always)]
    fn arctangent(y: Self, x: Self) -> Self {
        y.atan2(x)
    }

    #[inline(always)]
    fn add_angles(a: Self, b: Self) -> Self {
        Self::add_sums(a, b)
    }

    #[inline(always)]
    fn subtract_angles(a: Self, b: Self) -> Self {
        Self::subtract_sums(a, b)
    }

    #[inline(always)]
    fn wrap(angle: Self) -> Self {
        angle
    }

    #[inline(always)]
    fn from_phase(phase: i64) -> Self {
        Self((phase >> 32) as i32)
    }
}
