//! Ordinary arithmetic in one Q format.

use super::{Format, Number, Real};
use crate::kernel::{self, round_shift, widening_product};
use core::cmp::Ordering;
use core::fmt;
use core::marker::PhantomData;
use core::ops::{Add, BitOr, Div, Mul, Neg, Sub};
use fixed::types::extra::{LeEqU16, LeEqU32};
use fixed::{FixedI16, FixedI32};

/// ±32,768 in steps of 1.5e-5.
pub type Q16_16 = Q<fixed::types::I16F16>;
/// ±128 in steps of 6e-8.
pub type Q8_24 = Q<fixed::types::I8F24>;
/// ±128 in steps of 0.004: too coarse for anything but a lesson.
pub type Q8_8 = Q<fixed::types::I8F8>;

/// A fixed-point number in the format `F`, such as `fixed::types::I16F16`.
///
/// Results round to nearest, ties away from zero, and saturate at ± the largest value, so negating
/// the operands never changes a magnitude. A result that saturated carries a mark, which spreads to
/// all that is computed from it as a NaN would. Integrators and controllers count and clear the
/// marks; comparisons ignore them.
///
/// ```
/// use fixed::types::I1F31;
/// use pendulo_core::number::Q;
///
/// let sum = Q::from(I1F31::from_num(0.75)) + Q::from(I1F31::from_num(0.5));
/// assert_eq!(I1F31::from(sum), I1F31::MAX);
/// assert!(sum.is_saturated());
/// ```
pub struct Q<F> {
    pub(super) bits: i32,
    pub(super) mark: Mark,
    format: PhantomData<fn() -> F>,
}

/// 2⁶⁴ / 2π, as a high word and a low word that is taken as signed.
const TURNS_PER_RADIAN: (i32, i32) = (0x28be_60dc, 0x9391_054a_u32 as i32);

/// Whether a value saturated. As a word it is joined by one OR, where a `bool` takes masks and branches.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Mark(u32);

impl Mark {
    pub(super) const NONE: Self = Self(0);
    pub(super) const SATURATED: Self = Self(1);
}

impl BitOr for Mark {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl<F: Format> Q<F> {
    #[inline(always)]
    pub(super) const fn new(bits: i32, mark: Mark) -> Self {
        Self {
            bits,
            mark,
            format: PhantomData,
        }
    }

    /// Whether this value, or any that it was computed from, saturated.
    #[inline(always)]
    pub const fn is_saturated(self) -> bool {
        self.mark.0 != 0
    }

    #[inline(always)]
    pub(super) fn fit(bits: i64, mark: Mark) -> Self {
        let largest = F::layout().largest();
        if bits.wrapping_add(largest.into()) as u64 > 2 * largest as u64 {
            core::hint::cold_path();
            let held = kernel::with_sign_of(largest, (bits >> 32) as i32);
            return Self::new(F::overflowed(bits).unwrap_or(held), Mark::SATURATED);
        }
        Self::new(bits as i32, mark)
    }

    /// For `bits` that a format of 32 bits is known to hold.
    #[inline(always)]
    pub(super) fn fit_moderate(bits: i32, mark: Mark) -> Self {
        match F::layout().largest() {
            i32::MAX => Self::new(bits, mark),
            _ => Self::fit_narrow((bits, false), mark),
        }
    }

    #[inline(always)]
    pub(super) fn marked(self, mark: Mark) -> Self {
        Self::new(self.bits, self.mark | mark)
    }

    #[inline(always)]
    fn product(a: i32, b: i32, mark: Mark) -> Self {
        let product = Self::shifted(widening_product(a, b), F::layout().fraction_bits());
        Self::fit(product, mark)
    }

    #[cold]
    #[inline(never)]
    fn large_product(a: i32, b: i32) -> Self {
        Self::product(a, b, Mark::NONE)
    }

    #[inline(always)]
    pub(super) fn shifted(product: i64, shift: u32) -> i64 {
        match F::shifted(product, shift) {
            Some(bits) => bits,
            None => round_shift(product, shift),
        }
    }

    /// From the result of a 32-bit addition or subtraction, which is cheaper than a wide one.
    #[inline(always)]
    pub(super) fn fit_narrow((bits, overflowed): (i32, bool), mark: Mark) -> Self {
        let largest = F::layout().largest();
        // In a whole word only the least value is out of range. Testing for it or zero needs no constant.
        let is_suspect = match largest {
            i32::MAX => bits << 1 == 0,
            _ => bits.wrapping_add(largest) as u32 > (largest as u32) << 1,
        };
        if overflowed || is_suspect {
            core::hint::cold_path();
            if bits == 0 && !overflowed {
                return Self::new(0, mark);
            }
            let sign = if overflowed { !bits } else { bits };
            let held = kernel::with_sign_of(largest, sign);
            return Self::new(F::overflowed(bits.into()).unwrap_or(held), Mark::SATURATED);
        }
        Self::new(bits, mark)
    }

    /// From a value with `fraction_bits` after the point (30 to 62).
    #[inline(always)]
    pub(super) fn rescaled(bits: i64, fraction_bits: u32, mark: Mark) -> Self {
        let ours = F::layout().fraction_bits();
        let bits = match fraction_bits.checked_sub(ours) {
            Some(excess) => round_shift(bits, excess),
            None => bits.wrapping_shl(ours.wrapping_sub(fraction_bits)),
        };
        Self::fit(bits, mark)
    }

    /// From a value within ±1 in Q2.30. It rounds as [`Self::rescaled`] does, in one word.
    #[inline(always)]
    pub(super) fn from_unit(bits: i32, mark: Mark) -> Self {
        match 29u32.checked_sub(F::layout().fraction_bits()) {
            Some(excess) if F::layout().integer_bits() > 1 => {
                Self::new(kernel::rounded_half(bits, excess), mark)
            }
            _ => Self::rescaled(bits.into(), 30, mark),
        }
    }

    /// The magnitude as a phase. The constant has 62 bits, so a large angle loses nothing.
    #[inline(always)]
    pub(super) fn phase_of_magnitude(self) -> i32 {
        let magnitude = self.bits.saturating_abs();
        let phase = widening_product(magnitude, TURNS_PER_RADIAN.0)
            .wrapping_add(widening_product(magnitude, TURNS_PER_RADIAN.1) >> 32);
        round_shift(phase, F::layout().fraction_bits()) as i32
    }

    /// As a phase, within 1e-9 of itself and 1e-9 rad, in a third of the time.
    #[inline(always)]
    pub(super) fn quick_phase(self) -> i32 {
        kernel::wrapping_product(self.bits, TURNS_PER_RADIAN.0, F::layout().fraction_bits())
    }

    #[inline(always)]
    pub(super) fn from_phase_32(phase: i32, mark: Mark) -> Self {
        const PI_Q29: i32 = (core::f64::consts::PI * (1 << 29) as f64 + 0.5) as i32;
        Self::rescaled(widening_product(phase, PI_Q29), 60, mark)
    }
}

impl<F: Format> Add for Q<F> {
    type Output = Self;

    #[inline(always)]
    #[allow(clippy::suspicious_arithmetic_impl)] // It joins the marks.
    fn add(self, other: Self) -> Self {
        let sum = self.bits.overflowing_add(other.bits);
        Self::fit_narrow(sum, self.mark | other.mark)
    }
}

impl<F: Format> Sub for Q<F> {
    type Output = Self;

    #[inline(always)]
    #[allow(clippy::suspicious_arithmetic_impl)] // It joins the marks.
    fn sub(self, other: Self) -> Self {
        let difference = self.bits.overflowing_sub(other.bits);
        Self::fit_narrow(difference, self.mark | other.mark)
    }
}

impl<F: Format> Mul for Q<F> {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        let (shift, mark) = (F::layout().fraction_bits(), self.mark | other.mark);
        if !kernel::has_short_product(shift) {
            return Self::product(self.bits, other.bits, mark);
        }
        match kernel::short_product(self.bits, other.bits, shift) {
            Some(bits) => Self::fit_moderate(bits, mark),
            None => Self::large_product(self.bits, other.bits).marked(mark),
        }
    }
}

/// Dividing by zero saturates; 0 / 0 is a saturated zero.
impl<F: Format> Div for Q<F> {
    type Output = Self;

    #[inline]
    fn div(self, other: Self) -> Self {
        let (dividend, divisor) = (self.bits.unsigned_abs(), other.bits.unsigned_abs());
        let magnitude = kernel::quotient(dividend, divisor, F::layout().fraction_bits(), true);
        let (mark, sign) = (self.mark | other.mark, self.bits ^ other.bits);
        if magnitude > F::layout().largest() as u32 {
            core::hint::cold_path();
            let beyond = i64::from(if dividend == 0 { 0 } else { magnitude });
            return Self::fit(if sign < 0 { -beyond } else { beyond }, Mark::SATURATED);
        }
        Self::new(kernel::with_sign_of(magnitude as i32, sign), mark)
    }
}

impl<F: Format> Neg for Q<F> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        match self.bits.checked_neg() {
            Some(bits) => Self::fit_moderate(bits, self.mark),
            None => Self::fit(1 << 31, self.mark),
        }
    }
}

impl<F: Format> Number for Q<F> {
    const ZERO: Self = Self::new(0, Mark::NONE);
}

impl<F: Format> Real for Q<F> {
    #[inline]
    fn from_f64(value: f64) -> Self {
        if value.is_nan() {
            return Self::new(0, Mark::SATURATED);
        }
        // In integers, since a core with no FPU would take ten times as long.
        let (sign, exponent) = (
            (value.to_bits() as i64) >> 63,
            (value.to_bits() >> 52) as u32 & 0x7ff,
        );
        let mantissa = (value.to_bits() << 11 | 1 << 63) >> 1;
        let dropped = (1023 + 61u32)
            .wrapping_sub(exponent)
            .wrapping_sub(F::layout().fraction_bits());
        let magnitude = match dropped as i32 {
            ..0 => i64::MAX,
            64.. => 0,
            _ => ((mantissa >> dropped).wrapping_add(1) >> 1) as i64,
        };
        Self::fit((magnitude ^ sign).wrapping_sub(sign), Mark::NONE)
    }

    #[inline]
    fn to_f64(self) -> f64 {
        f64::from(self.bits) / F::layout().one()
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self::fit(self.bits.unsigned_abs().into(), self.mark)
    }

    #[inline]
    fn sin(self) -> Self {
        let sine = kernel::with_sign_of(kernel::sine(self.phase_of_magnitude()), self.bits);
        Self::from_unit(sine, self.mark)
    }

    #[inline]
    fn cos(self) -> Self {
        let phase = self.phase_of_magnitude().wrapping_add(kernel::QUARTER_TURN);
        Self::from_unit(kernel::sine(phase), self.mark)
    }

    #[inline]
    fn sqrt(self) -> Self {
        let square = (self.bits.max(0) as u64).wrapping_shl(F::layout().fraction_bits());
        let root = kernel::rounded_root(square) as i64;
        Self::fit(root, self.mark | Mark((self.bits < 0).into()))
    }

    #[inline]
    fn atan2(self, x: Self) -> Self {
        // A phase of half a turn has no sign, so the sign is put back afterwards.
        let phase = kernel::arctangent(self.bits, x.bits).saturating_abs();
        let phase = kernel::with_sign_of(phase, self.bits);
        Self::from_phase_32(phase, self.mark | x.mark)
    }
}

macro_rules! conversions {
    ($fixed:ident, $bound:ident, $bits:ident) => {
        impl<Frac: $bound> From<$fixed<Frac>> for Q<$fixed<Frac>> {
            #[inline(always)]
            fn from(value: $fixed<Frac>) -> Self {
                Self::new(value.to_bits().into(), Mark::NONE)
            }
        }

        impl<Frac: $bound> From<Q<$fixed<Frac>>> for $fixed<Frac> {
            #[inline(always)]
            fn from(value: Q<$fixed<Frac>>) -> Self {
                Self::from_bits(value.bits as $bits)
            }
        }
    };
}
conversions!(FixedI16, LeEqU16, i16);
conversions!(FixedI32, LeEqU32, i32);

// Deriving these would demand them of `F`, and would compare the marks.

impl<F> Clone for Q<F> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<F> Copy for Q<F> {}

impl<F> PartialEq for Q<F> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.bits == other.bits
    }
}

impl<F> PartialOrd for Q<F> {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.bits.partial_cmp(&other.bits)
    }
}

impl<F: Format> fmt::Debug for Q<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_f64().fmt(f)?;
        f.write_str(if self.is_saturated() {
            " (saturated)"
        } else {
            ""
        })
    }
}

#[cfg(feature = "defmt")]
impl<F: Format> defmt::Format for Q<F> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "{=i32}/2^{=u32}", self.bits, F::layout().fraction_bits());
    }
}
