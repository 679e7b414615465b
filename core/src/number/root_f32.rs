//! `f32` roots by multiplying. Safe `no_std` Rust cannot reach an FPU's own square root.

use super::engine::RealEngine;
use crate::each;

/// Whether `x` is from 2⁻⁶⁴ to 2⁶⁴, as [`inverse_root`] needs.
#[inline(always)]
fn is_ordinary(x: f32) -> bool {
    x.to_bits().wrapping_sub((127 - 64) << 23) < 128 << 23
}

/// 1/√x within 2e-7 of itself.
#[inline(always)]
fn inverse_root(x: f32) -> f32 {
    // Halving the bits halves the exponent. This offset gives 0.7435 times the answer, within 4.2 %.
    let guess = f32::from_bits(0x5f01_0000u32.wrapping_sub(x.to_bits() >> 1));
    // Newton's step gives 0.8219 times it, within 0.3 %. The next takes the series one term further.
    // Those factors are the ones that leave neither step a multiplier.
    let better = guess * (1.658_207 - x * guess * guess);
    let miss = 1.1258 - x * better * better;
    better * (1.013_940_6 + miss * miss)
}

/// The square root, correctly rounded. So it has the same bits as `libm`'s, which is quicker with no FPU.
#[inline]
pub(super) fn sqrt(x: f32) -> f32 {
    match cfg!(target_abi = "eabihf") && is_ordinary(x) {
        true => ordinary_root(x),
        false => libm::sqrtf(x),
    }
}

#[inline(always)]
fn ordinary_root(x: f32) -> f32 {
    let inverse = inverse_root(x);
    let rough = x * inverse;
    let near = (rough + 0.5 * inverse * (x - rough * rough)).to_bits();
    // That is at most one place out. The low bits of x − near², in last places squared, tell which way.
    let mantissa = |bits: u32| bits & 0x7f_ffff | 1 << 23;
    let shift = (x.to_bits() >> 23)
        .wrapping_add(150)
        .wrapping_sub(near >> 23 << 1);
    let (whole, root) = (mantissa(x.to_bits()).wrapping_shl(shift), mantissa(near));
    let rest = whole.wrapping_sub(root.wrapping_mul(root)) as i32;
    let (is_low, is_high) = (rest > root as i32, rest <= -(root as i32));
    f32::from_bits(
        near.wrapping_add(is_low.into())
            .wrapping_sub(is_high.into()),
    )
}

/// The length and direction, with no division.
#[inline(always)]
pub(super) fn quick_polar<const D: usize>(vector: [f32; D]) -> (f32, [f32; D]) {
    let square = f32::dot(vector, vector);
    if !is_ordinary(square) {
        core::hint::cold_path();
        return f32::polar(vector);
    }
    let inverse = inverse_root(square);
    let direction = each(
        0.0,
        #[inline(always)]
        |i| vector[i] * inverse,
    );
    (square * inverse, direction)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Multiplying by four only doubles each result, so 1 to 4 stands for every value.
    #[test]
    fn every_root_is_within_its_bound() {
        let ends = [2f32.powi(-64), 2f32.powi(64).next_down()];
        assert!(!is_ordinary(ends[0].next_down()) && !is_ordinary(ends[1].next_up()));
        for x in (1f32.to_bits()..4f32.to_bits())
            .map(f32::from_bits)
            .chain(ends)
        {
            assert!(is_ordinary(x));
            assert_eq!(ordinary_root(x), x.sqrt());
            assert!((f64::from(inverse_root(x)) * f64::from(x).sqrt() - 1.0).abs() <= 2e-7);
        }
        assert!(
            ![0.0, -1.0, f32::NAN, -f32::NAN, f32::INFINITY]
                .into_iter()
                .any(is_ordinary)
        );
    }
}
