//! How a Q format stores constants, takes a step and wraps an angle.

use super::engine::{Constant, Function, RealEngine, Storage};
use super::q::Mark;
use super::{Format, Q, Real};
use crate::kernel::{self, Coefficient, round_shift, widening_product};
use crate::time::Time;
use crate::{Error, each};

impl<F: Format> Storage for Q<F> {
    const ID: u32 = F::LAYOUT.integer_bits() << 16 | F::LAYOUT.fraction_bits() << 8;
    const SCALED: bool = false;
    const INLINED_AXES: usize = 1;

    #[inline]
    fn widen(value: Self) -> f64 {
        value.to_f64()
    }

    #[inline]
    fn narrow(value: f64) -> Self {
        Self::new(Self::from_f64(value).bits, Mark::NONE)
    }

    fn largest() -> f64 {
        Self::new(F::layout().largest(), Mark::NONE).to_f64()
    }

    fn spacing(_: f64) -> f64 {
        Self::new(1, Mark::NONE).to_f64()
    }

    fn to_constant(value: Self) -> Constant {
        Constant(value.bits as u32, 0)
    }

    #[inline(always)]
    fn from_constant(slot: Constant) -> Self {
        Self::new(slot.0 as i32, Mark::NONE)
    }

    #[inline(always)]
    fn finite(_: Self) -> bool {
        true
    }
}

impl<F: Format> Q<F> {
    /// For a step of a half or more, or a tiny one. Out of line, it costs other steps no registers.
    #[inline(never)]
    fn unusual_change(rate: i32, mantissa: u32, shift: u32) -> Self {
        let product = widening_product(rate, mantissa as i32);
        Self::fit(round_shift(product, shift.min(62)), Mark::NONE)
    }

    /// The length, and the direction in Q2.30.
    #[inline(always)]
    fn unit_polar<const D: usize>(vector: [Self; D]) -> (Self, [i32; D]) {
        let mark = vector.iter().fold(Mark::NONE, |any, part| any | part.mark);
        let (length, direction) = kernel::polar::<D>(each(
            0,
            #[inline(always)]
            |i| vector[i].bits,
        ));
        (Self::fit(length.into(), mark), direction)
    }

    /// From two sums of two products. Only two squares of the least word wrap, to the least sum.
    #[cold]
    #[inline(never)]
    fn large_dot(first: i64, second: i64) -> Self {
        let unwrapped = |pair: i64| i128::from(pair.wrapping_sub(1)).wrapping_add(1);
        Self::wide_dot(unwrapped(first).wrapping_add(unwrapped(second)))
    }

    /// From a sum of products. One that leaves no room for rounding is beyond every format.
    fn wide_dot(sum: i128) -> Self {
        let bits = match sum.unsigned_abs() < (1 << 63) - (1 << 31) {
            true => Self::shifted(sum as i64, F::layout().fraction_bits()),
            false => (sum.signum() as i64) << 62,
        };
        Self::fit(bits, Mark::NONE)
    }

    /// For a sum that does not fit a word. Halving first leaves the quotient as it was.
    #[cold]
    #[inline(never)]
    fn large_sixth(sum: i64) -> Self {
        let magnitude = sum.unsigned_abs().wrapping_add(3) >> 1;
        let (high, low) = ((magnitude >> 16) as u32, magnitude as u32 & 0xffff);
        let magnitude = i64::from(high / 3) << 16 | i64::from(((high % 3) << 16 | low) / 3);
        Self::fit(if sum < 0 { -magnitude } else { magnitude }, Mark::NONE)
    }
}

impl<F: Format> RealEngine for Q<F> {
    #[inline(always)]
    fn step_taken(step: f64) -> f64 {
        F::stored_step(step)
    }

    /// A 30-bit mantissa and a shift. In the format itself, Q16.16 would make 1 ms 0.7 % too long.
    fn prepare_step(step: f64) -> Result<Constant, Error> {
        const SHORTEST: f64 = 1.0 / (1u64 << 33) as f64;
        const LONGEST: f64 = (1 << 29) as f64;
        let allowed = "between 1.2e-10 and 5e8 s in a Q format";
        Error::check((SHORTEST..LONGEST).contains(&step), "step", step, allowed)?;
        // As `frexp`, which is recursive, so that a firmware's stack would have no bound.
        let exponent = libm::ilogb(step).saturating_add(1);
        let mantissa = libm::scalbn(step, exponent.saturating_neg());
        let mantissa = libm::round(mantissa * (1 << 30) as f64);
        let mantissa = (mantissa as u32).min((1 << 30) - 1);
        Ok(Constant(mantissa, (30 - exponent) as u32))
    }

    #[inline(always)]
    fn change(rate: Self, step: Constant, halvings: u32) -> Self {
        let shift = step.1.wrapping_add(halvings);
        if let Some(bits) = F::shifted(widening_product(rate.bits, step.0 as i32), shift) {
            return Self::fit(bits, rate.mark);
        }
        let excess = shift.wrapping_sub(31);
        if excess > 31 {
            core::hint::cold_path();
            return Self::unusual_change(rate.bits, step.0, shift).marked(rate.mark);
        }
        // With a step under a half, the change cannot overflow.
        let doubled = Coefficient::new(step.0 as i32).times_exactly(rate.bits) >> excess;
        Self::new(doubled.wrapping_sub(doubled >> 1), rate.mark)
    }

    #[inline(always)]
    fn half_change(change: Self, _: Self, _: Constant, _: u32) -> Self {
        Self::halved(change)
    }

    #[inline(always)]
    #[allow(clippy::needless_range_loop)] // A counted loop unrolls where an iterator may not.
    fn sixth<const TERMS: usize>(terms: [Self; TERMS]) -> Self {
        let (mut sum, mut mark) = (0i64, Mark::NONE);
        for i in 0..TERMS {
            sum = sum.wrapping_add(terms[i].bits.into());
            mark = mark | terms[i].mark;
        }
        let Ok(sum) = i32::try_from(sum) else {
            return Self::large_sixth(sum).marked(mark);
        };
        // 2¹⁶ is 6 × 10,922 + 4, and 43,691 / 2¹⁷ serves for a third under 98,304.
        let magnitude = sum.unsigned_abs().wrapping_add(3);
        let (high, low) = (magnitude >> 16, magnitude & 0xffff);
        let rest = (high << 1).wrapping_add(low >> 1).wrapping_mul(43_691) >> 17;
        let magnitude = high.wrapping_mul(10_922).wrapping_add(rest);
        Self::fit_moderate(kernel::with_sign_of(magnitude as i32, sum), mark)
    }

    #[inline(always)]
    fn is_within(value: Self, limit: Self) -> bool {
        value.bits.unsigned_abs() <= limit.bits as u32
    }

    #[inline(always)]
    fn with_sign_of(magnitude: Self, sign_of: Self) -> Self {
        Self::new(
            kernel::with_sign_of(magnitude.bits, sign_of.bits),
            magnitude.mark,
        )
    }

    /// In Q1.31, since a coarse format would round a slow decay to none.
    fn prepare_decay(factor: f64) -> Constant {
        Constant((factor * (1u32 << 31) as f64) as u32, 0)
    }

    #[inline]
    fn decayed(value: Self, factor: Constant) -> Self {
        let product = widening_product(value.bits, factor.0 as i32);
        Self::new((product / (1 << 31)) as i32, value.mark)
    }

    #[inline(always)]
    fn angle_sum(a: Self, b: Self) -> Self {
        Self::wrapped_sum(a, b).0
    }

    #[inline]
    fn wrapped_sum(a: Self, b: Self) -> (Self, i32) {
        const TURN_Q40: i64 = (core::f64::consts::TAU * (1u64 << 40) as f64) as i64;

        let turn = round_shift(TURN_Q40, 40u32.wrapping_sub(F::layout().fraction_bits()));
        let mark = a.mark | b.mark;
        let half = (turn / 2).min(F::layout().largest().into()) as i32;
        if let Some(angle) = a.bits.checked_add(b.bits)
            && angle.wrapping_add(half) as u32 <= (half as u32) << 1
        {
            return (Self::new(angle, mark), 0);
        }
        core::hint::cold_path();
        let angle = i64::from(a.bits) + i64::from(b.bits);
        let rounded = angle.unsigned_abs().wrapping_add(turn as u64 / 2);
        let whole = rounded.checked_div(turn as u64).unwrap_or(0) as i64;
        let whole = whole.wrapping_mul(angle.signum());
        let angle = angle.wrapping_sub(whole.wrapping_mul(turn));
        (Self::fit(angle, mark), whole as i32)
    }

    #[inline]
    fn angle_of_phase(phase: i64) -> Self {
        Self::from_phase_32((phase >> 32) as i32, Mark::NONE)
    }

    #[inline(always)]
    fn take_mark(value: Self) -> (Self, bool) {
        (Self::new(value.bits, Mark::NONE), value.is_saturated())
    }

    #[inline(always)]
    fn pass_mark(value: Self, source: Self) -> Self {
        value.marked(source.mark)
    }

    #[inline(always)]
    fn word_format() -> Option<u32> {
        let is_plain = F::layout().largest() == i32::MAX && F::shifted(0, 0).is_none();
        is_plain.then_some(F::layout().fraction_bits())
    }

    #[inline(always)]
    fn one() -> Self {
        Self::fit(1i64.wrapping_shl(F::layout().fraction_bits()), Mark::NONE)
    }

    /// Towards zero.
    #[inline(always)]
    fn halved(value: Self) -> Self {
        Self::new(value.bits / 2, value.mark)
    }

    #[inline(always)]
    #[allow(clippy::needless_range_loop)] // A counted loop unrolls where an iterator may not.
    fn dot<const D: usize>(a: [Self; D], b: [Self; D]) -> Self {
        // Two products fit a sum of 64 bits.
        let (mut pairs, mut wide, mut mark) = ([0i64; 2], 0i128, Mark::NONE);
        for i in 0..D {
            let product = widening_product(a[i].bits, b[i].bits);
            pairs[i / 2 % 2] = pairs[i / 2 % 2].wrapping_add(product);
            wide = wide.wrapping_add(product.into());
            mark = mark | a[i].mark | b[i].mark;
        }
        if D > 4 {
            return Self::wide_dot(wide).marked(mark);
        }
        if D > 2 && (pairs[0].wrapping_add(1 << 61) | pairs[1].wrapping_add(1 << 61)) >> 62 != 0 {
            return Self::large_dot(pairs[0], pairs[1]).marked(mark);
        }
        let sum = pairs[0].wrapping_add(pairs[1]);
        Self::fit(Self::shifted(sum, F::layout().fraction_bits()), mark)
    }

    #[inline(always)]
    fn polar<const D: usize>(vector: [Self; D]) -> (Self, [Self; D]) {
        let (length, direction) = Self::unit_polar(vector);
        let direction = each(
            Self::new(0, Mark::NONE),
            #[inline(always)]
            |i| Self::from_unit(direction[i], length.mark),
        );
        (length, direction)
    }

    #[inline(always)]
    fn function_of(function: Function, value: Self) -> Self {
        function.of_q(value)
    }

    fn prepare_elapsed(step: f64) -> Constant {
        Constant::from_word(Time::step_in_counts(step * F::layout().one()))
    }

    #[inline(always)]
    fn time_at(step: Constant, time: Time) -> Self {
        let bits = time.in_counts(step.word());
        Self::fit(bits.map_or(1 << 62, i64::from), Mark::NONE)
    }

    #[inline(always)]
    fn model_sine(angle: Self) -> Self {
        Self::from_unit(kernel::sine(angle.quick_phase()), angle.mark)
    }

    #[inline(always)]
    fn model_cosine(angle: Self) -> Self {
        let phase = angle
            .quick_phase()
            .wrapping_abs()
            .wrapping_add(kernel::QUARTER_TURN);
        Self::from_unit(kernel::sine(phase), angle.mark)
    }

    #[inline(always)]
    fn accumulate(sum: &mut Self, more: Self) {
        let new = Self::new(sum.bits, Mark::NONE) + more;
        sum.bits = new.bits;
        if new.is_saturated() {
            core::hint::cold_path();
            sum.mark = Mark::SATURATED;
        }
    }

    #[inline(always)]
    fn quick_polar<const D: usize>(vector: [Self; D]) -> (Self, [Coefficient; D]) {
        let (length, direction) = Self::unit_polar(vector);
        let direction = each(
            Coefficient::new(0),
            #[inline(always)]
            |i| Coefficient::new(direction[i]),
        );
        (length, direction)
    }
}
