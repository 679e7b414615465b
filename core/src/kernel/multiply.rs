//! The multiplies. Their code differs between processors, and their bits do not.

/// Armv6-M is the Arm profile with no long multiply, and also the one with no 32-bit atomics.
pub(crate) const HAS_LONG_MULTIPLY: bool =
    !cfg!(all(target_arch = "arm", not(target_has_atomic = "32")));

/// A multiplier of at most ±¼, in units of 2⁻³², split so that a product needs no 64-bit multiply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Coefficient {
    /// Within ±2¹⁴.
    pub(crate) high: i32,
    /// Within ±2¹⁵.
    pub(crate) low: i32,
}

impl Coefficient {
    /// `value` is within ±2³⁰.
    #[inline(always)]
    pub(crate) const fn new(value: i32) -> Self {
        Self {
            high: value.wrapping_sub(value as i16 as i32) >> 16,
            low: value as i16 as i32,
        }
    }

    #[inline(always)]
    pub(crate) const fn whole(self) -> i32 {
        (self.high << 16).wrapping_add(self.low)
    }

    /// `value × self / 2³²`, between 1.5 below and 0.5 above the exact result, and 0 for 0.
    ///
    /// It is *defined* as three 16 × 16 partial products, leaving out low × low. A Cortex-M0 does
    /// that in a dozen instructions, where a 64-bit product is a library call.
    #[inline(always)]
    pub(crate) const fn times(self, value: i32) -> i32 {
        if HAS_LONG_MULTIPLY {
            self.times_by_instruction(value)
        } else {
            self.times_by_halves(value >> 16, value & 0xffff)
        }
    }

    /// As [`Self::times`], but negating `value` negates the result exactly.
    ///
    /// The optimiser shares the work of the sign among the terms of a sum. That suits a short equation, but
    /// in a long one it takes more registers than there are, so `is_long` gives a form that it leaves alone.
    #[inline(always)]
    pub(crate) const fn times_symmetric(self, value: i32, is_long: bool) -> i32 {
        // The magnitude is unsigned, so that 2³¹ fits.
        let magnitude = value.unsigned_abs();
        let product = self.times_by_halves((magnitude >> 16) as i32, (magnitude & 0xffff) as i32);
        match is_long {
            true => product.wrapping_add(value >> 31) ^ (value >> 31),
            false => super::with_sign_of(product, value),
        }
    }

    /// `(value × self − 1) / 2³⁰` for a negative value, and otherwise `value × self / 2³⁰`, rounded down.
    /// It is exact, so adding a half and dropping more bits rounds ties away from zero. `self` is from 0
    /// to under 2³⁰.
    #[inline(always)]
    pub(crate) const fn times_exactly(self, value: i32) -> i32 {
        if HAS_LONG_MULTIPLY {
            let product = product_by_instruction(self.whole(), value);
            (product.wrapping_add((value >> 31) as i64) >> 30) as i32
        } else {
            self.times_exactly_by_halves(value)
        }
    }

    #[inline(always)]
    const fn times_exactly_by_halves(self, value: i32) -> i32 {
        let (high, low) = (value >> 16, value & 0xffff);
        let lowest = self.low.wrapping_mul(low).wrapping_add(value >> 31);
        let cross = (self.high.wrapping_mul(low).wrapping_add(lowest >> 16))
            .wrapping_add(self.low.wrapping_mul(high));
        (self.high.wrapping_mul(high) << 2).wrapping_add(cross >> 14)
    }

    #[inline(always)]
    const fn times_by_instruction(self, value: i32) -> i32 {
        let upper = product_by_instruction(self.high << 16, value);
        (upper.wrapping_add(product_by_instruction(self.low, value & !0xffff)) >> 32) as i32
    }

    #[inline(always)]
    const fn times_by_halves(self, high: i32, low: i32) -> i32 {
        // Each cross product is within ±2³⁰, so their sum fits.
        let cross = self
            .high
            .wrapping_mul(low)
            .wrapping_add(self.low.wrapping_mul(high));
        self.high.wrapping_mul(high).wrapping_add(cross >> 16)
    }
}

/// `a × b / 2³²`, from 2 below to 1 above. It leaves out low × low, on every core, and rounds one cross
/// product down and the other up.
#[inline(always)]
pub(crate) const fn split_product(a: i32, b: i32) -> i32 {
    let (a_high, a_low, b_high, b_low) = (a >> 16, a & 0xffff, b >> 16, b & 0xffff);
    (a_high.wrapping_mul(b_high))
        .wrapping_add(a_high.wrapping_mul(b_low) >> 16)
        .wrapping_sub(b_high.wrapping_neg().wrapping_mul(a_low) >> 16)
}

/// Whether [`short_product`] is quicker on this core than [`widening_product`], and takes this `shift`.
#[inline(always)]
pub(crate) const fn has_short_product(shift: u32) -> bool {
    !HAS_LONG_MULTIPLY && matches!(shift, 16..32)
}

/// `a × b / 2^shift` for a `shift` of 16 to 31, rounded to nearest with ties away from zero. It may be
/// `None` for a result of 2³⁰ or more.
#[inline(always)]
pub(crate) const fn short_product(a: i32, b: i32, shift: u32) -> Option<i32> {
    // The low halves can at most double this. A side with no high half only shrinks the other.
    let highest = (a.unsigned_abs() >> 16).wrapping_mul(b.unsigned_abs() >> 16);
    match highest.wrapping_shr(shift.wrapping_sub(2)) {
        0 => Some(rounded_by_halves(a, b, shift)),
        _ => None,
    }
}

/// The low word of `a × b / 2^shift`, rounded to nearest with ties away from zero.
#[inline(always)]
pub(crate) const fn wrapping_product(a: i32, b: i32, shift: u32) -> i32 {
    match has_short_product(shift) {
        true => rounded_by_halves(a, b, shift),
        false => super::round_shift(widening_product(a, b), shift) as i32,
    }
}

#[inline(always)]
const fn rounded_by_halves(a: i32, b: i32, shift: u32) -> i32 {
    let (x, y, beyond) = (a.unsigned_abs(), b.unsigned_abs(), shift % 16);
    let (x_high, x_low, y_high, y_low) = (x >> 16, x & 0xffff, y >> 16, y & 0xffff);
    let half = 1u32 << 15 << beyond;
    let cross = (x_low.wrapping_mul(y_low).wrapping_add(half & 0xffff) >> 16)
        .wrapping_add(half >> 16)
        .wrapping_add(x_high.wrapping_mul(y_low))
        .wrapping_add(y_high.wrapping_mul(x_low));
    let magnitude = (x_high.wrapping_mul(y_high) << (16 - beyond)).wrapping_add(cross >> beyond);
    super::with_sign_of(magnitude as i32, a ^ b)
}

/// `a × b / 2³²`, rounded down.
#[inline(always)]
pub(crate) const fn high_product(a: i32, b: i32) -> i32 {
    (widening_product(a, b) >> 32) as i32
}

/// The exact 64-bit product.
#[inline(always)]
pub(crate) const fn widening_product(a: i32, b: i32) -> i64 {
    if HAS_LONG_MULTIPLY {
        product_by_instruction(a, b)
    } else {
        product_by_halves(a, b)
    }
}

#[inline(always)]
const fn product_by_instruction(a: i32, b: i32) -> i64 {
    (a as i64).wrapping_mul(b as i64)
}

#[inline(always)]
const fn product_by_halves(a: i32, b: i32) -> i64 {
    let (a_high, a_low, b_high, b_low) = (a >> 16, a & 0xffff, b >> 16, b & 0xffff);
    let lowest = (a_low as u32).wrapping_mul(b_low as u32);
    // Each middle word takes one cross product and a 16-bit carry, which cannot overflow.
    let first = a_high
        .wrapping_mul(b_low)
        .wrapping_add((lowest >> 16) as i32);
    let second = b_high.wrapping_mul(a_low).wrapping_add(first & 0xffff);
    let high = a_high
        .wrapping_mul(b_high)
        .wrapping_add(first >> 16)
        .wrapping_add(second >> 16);
    (high as i64) << 32 | (a as u32).wrapping_mul(b as u32) as i64
}

#[cfg(test)]
mod tests {
    use super::super::tests::{edgy, seeded};
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn both_widening_kernels_are_exact(a in edgy(1 << 31), b in edgy(1 << 31)) {
            let exact = i128::from(a) * i128::from(b);
            prop_assert_eq!(i128::from(product_by_halves(a, b)), exact);
            prop_assert_eq!(i128::from(product_by_instruction(a, b)), exact);
        }

        #[test]
        fn both_coefficient_kernels_drop_only_low_times_low(c in edgy(1 << 30), x in edgy(1 << 31)) {
            let exact = i128::from(c) * i128::from(x);
            let defined = (exact - i128::from(c as i16) * i128::from(x as u16)) >> 32;
            let coefficient = Coefficient::new(c);
            prop_assert_eq!(i128::from(coefficient.times_by_instruction(x)), defined);
            prop_assert_eq!(i128::from(coefficient.times_by_halves(x >> 16, x & 0xffff)), defined);
            prop_assert!((-3 << 31..=1 << 31).contains(&((defined << 32) - exact)));
        }

        #[test]
        fn both_exact_coefficient_kernels_round_down(c in edgy(1 << 30), x in edgy((1 << 31) - 1)) {
            let c = c.abs().min((1 << 30) - 1);
            let exact = (i128::from(c) * i128::from(x) - i128::from(x < 0)) >> 30;
            prop_assert_eq!(i128::from(Coefficient::new(c).times_exactly(x)), exact);
            prop_assert_eq!(i128::from(Coefficient::new(c).times_exactly_by_halves(x)), exact);
        }

        #[test]
        fn the_split_product_is_within_its_bound(a in edgy(1 << 31), b in edgy(1 << 31)) {
            let short = i128::from(a) * i128::from(b) - (i128::from(split_product(a, b)) << 32);
            prop_assert!((-1 << 32..2 << 32).contains(&short));
        }

        #[test]
        fn the_short_rounded_product_is_exact_or_declines(
            sides in [(edgy(1 << 31), 0..24u32), (edgy(1 << 31), 0..24u32)],
            shift in 16..32u32,
        ) {
            let [a, b] = sides.map(|(bits, less)| bits >> less.saturating_sub(8));
            let product = i128::from(a) * i128::from(b);
            let exact = ((product.abs() + (1 << (shift - 1))) >> shift) * product.signum();
            prop_assert_eq!(rounded_by_halves(a, b, shift), exact as i32);
            prop_assert_eq!(wrapping_product(a, b, shift), exact as i32);
            match short_product(a, b, shift) {
                Some(found) => prop_assert!(i128::from(found) == exact && found != i32::MIN),
                None => prop_assert!(exact.abs() >= 1 << 30),
            }
        }

        #[test]
        fn the_symmetric_product_is_odd_and_close(c in edgy(1 << 30), x in edgy(1 << 31)) {
            let product = Coefficient::new(c).times_symmetric(x, false);
            prop_assert_eq!(Coefficient::new(c).times_symmetric(x, true), product);
            let error = (i128::from(product) << 32) - i128::from(c) * i128::from(x);
            prop_assert!(error.abs() <= 3 << 31);
            if let Some(negated) = x.checked_neg() {
                prop_assert_eq!(Coefficient::new(c).times_symmetric(negated, false), -product);
            }
        }
    }
}
