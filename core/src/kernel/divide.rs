//! Division by multiplying. A Cortex-M0 has no divide instruction, and no Cortex-M has a 64-bit one.

use super::Coefficient;
use super::headroom::headroom;

/// The least value that [`reciprocal`] takes.
const LEAST_DIVISOR: i32 = 1 << 29;

/// 2³⁹ / x, for x in the middle of each 2²² from [`LEAST_DIVISOR`] on.
pub static SEEDS: [u16; 384] = {
    let (mut seeds, mut index) = ([0; 384], 0);
    while index < seeds.len() {
        seeds[index] = ((1u32 << 19) / (2 * index as u32 + 257)).div_ceil(2) as u16;
        index += 1;
    }
    seeds
};

/// About 2³⁹ / `x`, and in Q38 the share of it that is too much. `None` under [`LEAST_DIVISOR`].
#[inline(always)]
fn seed(x: i32) -> Option<(i32, i32)> {
    let index = (x >> 22).wrapping_sub(LEAST_DIVISOR >> 22);
    let seed = i32::from(*SEEDS.get(index as usize)?);
    // The 1 is lost off the top of the word.
    Some((seed, (x >> 1).wrapping_mul(seed)))
}

/// 2⁵⁹ / `x` within 1e-7 of itself.
#[inline(always)]
fn reciprocal(x: i32) -> Option<i32> {
    let (seed, miss) = seed(x)?;
    // 1 / (1 + miss) is 1 − miss + miss², and a cube of under 7e-8.
    let rough = miss >> 15;
    let correction = (rough.wrapping_mul(rough) >> 8).wrapping_sub(miss);
    Some((seed << 20).wrapping_add(seed.wrapping_mul(correction >> 10) >> 8))
}

/// `a × 2²⁸ / b` within 1e-7 of itself and 2, or `None` for a `b` under [`LEAST_DIVISOR`].
#[inline(always)]
pub(crate) fn quick_quotient(a: i32, b: i32) -> Option<i32> {
    // The error is shifted up with the result and adds up over the steps, so it must have no bias.
    // With a signed low half on one side, the low × low that is left out is as often negative.
    let (inverse, high, low) = (Coefficient::new(reciprocal(b)?), a >> 16, a & 0xffff);
    let cross = (inverse.low.wrapping_mul(high)).wrapping_add(inverse.high.wrapping_mul(low));
    let rounded = cross.wrapping_add((1 << 14) - 1) >> 15;
    Some((inverse.high.wrapping_mul(high) << 1).wrapping_add(rounded))
}

/// `dividend × 2^shift / divisor`, rounded to nearest with ties up if it `rounds`, and otherwise down.
/// It is `u32::MAX` if that does not fit, or the divisor is zero.
///
/// `divisor` is at most 2³¹, and `shift` at most 32.
#[inline(never)]
pub(crate) fn quotient(dividend: u32, divisor: u32, shift: u32, rounds: bool) -> u32 {
    // The divisor is brought to from 2³⁰ to 2³¹, and the dividend with it.
    let spare = headroom(divisor);
    let divisor = divisor.wrapping_shl(spare);
    let (mut remainder, low) = match shift.wrapping_add(spare) {
        shift @ ..32 => (dividend >> 1 >> (31 - shift), dividend << shift),
        shift if dividend >> 1 >> (!shift % 32) != 0 => return u32::MAX,
        shift => (dividend.wrapping_shl(shift), 0),
    };
    let (true, Some((seed, miss))) = (remainder < divisor, seed(divisor.wrapping_sub(1) as i32))
    else {
        return u32::MAX;
    };
    // 2⁴⁵ / divisor by one of Newton's steps. It is a little short, so that no digit is too large.
    let inverse =
        ((seed << 6).wrapping_sub(seed.wrapping_mul(miss >> 16) >> 16)).wrapping_sub(2) as u32;
    // Long division, in digits of 11 bits. Each is at most one short, so the remainder stays under twice
    // the divisor. That fits a word, so it is exact though the products wrap.
    let mut whole = 0u32;
    for (bits, next) in [
        (11, low >> 21),
        (11, low << 11 >> 21),
        (10, low << 22 >> 22),
    ] {
        let digit = (remainder >> 16).wrapping_mul(inverse) >> (29 - bits);
        remainder = (remainder << bits | next).wrapping_sub(digit.wrapping_mul(divisor));
        whole = (whole << bits).wrapping_add(digit);
    }
    if let Some(less) = remainder.checked_sub(divisor) {
        (whole, remainder) = (whole.wrapping_add(1), less);
    }
    whole.saturating_add((rounds && remainder << 1 >= divisor).into())
}

#[cfg(test)]
mod tests {
    use super::super::tests::{edgy, seeded};
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn the_reciprocal_is_within_its_bound() {
        let ends = (128..512).flat_map(|node| [node << 22, node << 22 | ((1 << 22) - 1)]);
        let errors = (LEAST_DIVISOR..i32::MAX)
            .step_by(1009)
            .chain(ends)
            .map(|x| {
                (f64::from(reciprocal(x).unwrap()) * f64::from(x) / 2f64.powi(59) - 1.0).abs()
            });
        let worst = errors.fold(0.0, f64::max);
        assert!(worst <= 1e-7, "{worst}");
        assert_eq!([LEAST_DIVISOR - 1, 0, i32::MIN].map(reciprocal), [None; 3]);
    }

    #[test]
    fn the_quick_quotient_has_no_bias() {
        let errors = (0..100_000).map(|i: i32| {
            let (a, b) = (
                i.wrapping_mul(0x3779_9e3b) >> 12,
                LEAST_DIVISOR + i * 16_001,
            );
            f64::from(quick_quotient(a, b).unwrap()) - f64::from(a) * 2f64.powi(28) / f64::from(b)
        });
        let bias = errors.sum::<f64>() / 1e5;
        assert!(bias.abs() < 0.02, "{bias}");
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn the_quick_quotient_is_within_its_bound(a in edgy(1 << 31), b in LEAST_DIVISOR..) {
            let exact = f64::from(a) * 2f64.powi(28) / f64::from(b);
            let error = f64::from(quick_quotient(a, b).unwrap()) - exact;
            prop_assert!(error.abs() <= 2.0 + 1e-7 * exact.abs());
        }

        #[test]
        fn the_quotient_is_exact(
            sides in [(edgy(1 << 31), 0..40u32), (edgy(1 << 31), 0..40u32)],
            shift in 0..=32u32,
        ) {
            let [a, b] = sides.map(|(bits, less)| bits.unsigned_abs() >> less.saturating_sub(8));
            let (dividend, divisor) = (u128::from(a) << shift, u128::from(b));
            for rounds in [false, true] {
                let exact = (dividend + u128::from(rounds) * (divisor / 2)).checked_div(divisor);
                let exact = exact.and_then(|whole| whole.try_into().ok());
                prop_assert_eq!(quotient(a, b, shift, rounds), exact.unwrap_or(u32::MAX));
            }
        }
    }
}
