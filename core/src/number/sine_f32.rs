//! The `f32` sine and cosine. `libm`'s work in `f64`, which on a Cortex-M4F takes 1,250
//! instructions and 10 KB.

use crate::kernel::{PHASE_UNIT, QUARTER_TURN, with_sign_of};
use core::f32::consts::{FRAC_PI_2, PI, TAU};

/// π², rounded down.
const PI_SQUARED: f32 = 9.869_604;

/// A minimax fit of sin x / (x (π² − x²)) in x², for |x| ≤ π. The sine's error is 1.3e-7 from the
/// fit, and under 5e-7 with rounding.
const FIT: [f32; 5] = [
    0.101_321_176,
    -6.620_807e-3,
    1.734_387_3e-4,
    -2.500_779_4e-6,
    2.045_908_2e-8,
];

/// Likewise of (cos x − 1) / x². The error is 1.2e-8 from the fit.
const COSINE_FIT: [f32; 6] = [
    -0.499_999_9,
    0.041_666_52,
    -1.388_790_6e-3,
    2.477_164_3e-5,
    -2.709_348_3e-7,
    1.729_061e-9,
];

/// The bits of 1 / 2π, with the point after the first word.
pub const TURNS_PER_RADIAN: [u32; 8] = [
    0x0000_0000,
    0x28be_60db,
    0x9391_054a,
    0x7f09_d5f4,
    0x7d4d_3770,
    0x36d8_a566,
    0x4f10_e410,
    0x7f94_58ea,
];

#[inline(always)]
fn within_half_turn(x: f32) -> f32 {
    let square = x * x;
    let fit = FIT[0] + square * (FIT[1] + square * (FIT[2] + square * (FIT[3] + square * FIT[4])));
    x * (PI_SQUARED - square) * fit
}

#[inline(always)]
pub(super) fn sin(x: f32) -> f32 {
    if x * x <= PI_SQUARED {
        within_half_turn(x)
    } else {
        distant(x, 0, x.to_bits() as i32)
    }
}

#[inline(always)]
pub(super) fn cos(x: f32) -> f32 {
    if x.abs() <= PI {
        within_half_turn(FRAC_PI_2 - x.abs())
    } else {
        distant(x, QUARTER_TURN, 0)
    }
}

/// As [`sin`], but quicker a little beyond ±π.
#[inline(always)]
pub(super) fn model_sin(x: f32) -> f32 {
    if x * x <= PI_SQUARED {
        within_half_turn(x)
    } else {
        nearby(x, false)
    }
}

/// Within 7e-7. It shares its square and its test with the sine of the same angle.
#[inline(always)]
pub(super) fn model_cos(x: f32) -> f32 {
    let (square, [a, b, c, d, e, f]) = (x * x, COSINE_FIT);
    if square <= PI_SQUARED {
        1.0 + square * (a + square * (b + square * (c + square * (d + square * (e + square * f)))))
    } else {
        nearby(x, true)
    }
}

/// For an angle outside ±π. A difference of two is under a turn from there, and taking that off in
/// floating point is quicker than [`distant`], for 1.2e-7 of rounding.
#[cold]
#[inline(never)]
fn nearby(x: f32, is_cosine: bool) -> f32 {
    const EXCESS: f32 = (TAU as f64 - core::f64::consts::TAU) as f32;

    let beyond = x.abs() - TAU + EXCESS;
    match (beyond <= PI, is_cosine) {
        (true, true) => within_half_turn(FRAC_PI_2 - beyond.abs()),
        (true, false) => within_half_turn(if x < 0.0 { -beyond } else { beyond }),
        (false, true) => distant(x, QUARTER_TURN, 0),
        (false, false) => distant(x, 0, x.to_bits() as i32),
    }
}

/// sin(|x| + `lead`), negated if `sign_of` is negative. Whole turns are taken off in integers, with
/// as many bits of π as the exponent needs, so any size of angle is as accurate as a small one.
#[cold]
#[inline(never)]
fn distant(x: f32, lead: i32, sign_of: i32) -> f32 {
    if !x.is_finite() {
        return f32::NAN;
    }
    // |x| = mantissa × 2^(exponent − 150), and the table's point is 32 bits in.
    let (mantissa, exponent) = (x.to_bits() & 0x7f_ffff | 1 << 23, x.abs().to_bits() >> 23);
    let skipped = exponent.wrapping_sub(150 - 32);
    let word = |offset| u64::from(TURNS_PER_RADIAN[(skipped as usize / 32 + offset) % 8]);
    let turns = (word(0) << 32 | word(1)) << (skipped % 32) | word(2) >> (32 - skipped % 32);
    let phase = ((turns.wrapping_mul(mantissa.into()) >> 32) as i32).wrapping_add(lead);
    // Mirrored into ±π/2, where an `f32` is finer.
    let phase = match phase.checked_add(phase) {
        Some(_) => phase,
        None => i32::MIN.wrapping_sub(phase),
    };
    within_half_turn(with_sign_of(phase, sign_of) as f32 * PHASE_UNIT as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_models_sine_and_cosine_are_within_their_bounds() {
        for x in (-1_300_000..1_300_000).map(|count| count as f32 * 1e-5) {
            assert!(
                (f64::from(model_sin(x)) - f64::from(x).sin()).abs() <= 5e-7,
                "{x}"
            );
            assert!(
                (f64::from(model_cos(x)) - f64::from(x).cos()).abs() <= 7e-7,
                "{x}"
            );
        }
        assert!(model_sin(f32::INFINITY).is_nan() && model_cos(f32::NAN).is_nan());
    }
}
