//! `f32` roots by multiplying. Safe `no_std` Rust cannot reach an FPU's own square root.

use super::engine::RealEngine;
use crate::each;

/// Whether `x` is from 2⁻⁶⁴ to 2⁶⁴, far from any rounding at the ends of the range.
#[inline(always)]
fn is_ordinary(x: f32) -> bool {
    x.to_bits().wrapping_sub((127 - 64) << 23) < 128 << 23
}

/// Negating and halving a number's bits nearly gives those of 1/√x. This holds what is left to add, as a
/// parabola over each 128th of the two octaves from 2 to 8: the starts, and then the slopes and bends.
/// Those are in Q0.16 and Q0.17, as the two halves of a word.
static PARABOLAS: [[i32; 256]; 2] = {
    let (mut table, mut index) = ([[0; 256]; 2], 0);
    while index < 256 {
        let first = 0x4000_0000 + (index << 16) as u32;
        let (start, end) = (left_to_add(first), left_to_add(first + 0x1_0000));
        let bend = 2.0 * (start + end - 2.0 * left_to_add(first + 0x8000));
        // The fractions make up for rounding down.
        let slope = (end - start - bend + 65_537.0) as i32 - 65_536;
        table[0][index] = (start + 0.75) as i32;
        table[1][index] = slope << 16 | (2.0 * bend + 0.5) as i32;
        index += 1;
    }
    table
};

/// The bits of 1/√x, with their fraction, and half of those of an `x` from 2 to 8. It runs only in the compiler.
const fn left_to_add(bits: u32) -> f64 {
    let (x, mut y, mut steps) = (f32::from_bits(bits) as f64, 0.35, 0);
    while steps < 9 {
        (y, steps) = (y * (1.5 - 0.5 * x * y * y), steps + 1);
    }
    let places = if y < 0.5 { 2.0 * y - 1.0 } else { y - 0.5 } * (1 << 24) as f64;
    0.5f32.to_bits() as f64 + places + (bits / 2) as f64
}

/// 1/√x within 3e-7 of itself, for a normal `x` above zero. It is finite for zero.
///
/// In integers it is as quick as Newton's method is with an FPU, and far quicker with none.
#[inline(always)]
fn inverse_root(x: f32) -> f32 {
    let bits = x.to_bits();
    let (index, along) = (usize::from((bits >> 16) as u8), (bits >> 1 & 0x7fff) as i32);
    let (start, slope) = (PARABOLAS[0][index], PARABOLAS[1][index]);
    let slope = slope.wrapping_add(i32::from(slope as i16).wrapping_mul(along)) >> 16;
    let more = start.wrapping_add(slope.wrapping_mul(along) >> 15);
    f32::from_bits((more as u32).wrapping_sub(bits >> 1))
}

/// The square root, correctly rounded. So it has the same bits as `libm`'s, which is quicker with no FPU.
#[inline(never)] // Its callers are then small enough to inline.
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
    // Below a power of two, the places are half as far apart.
    let below = root >> u32::from(root == 1 << 23);
    let (is_low, is_high) = (rest > root as i32, rest <= -(below as i32));
    f32::from_bits(
        near.wrapping_add(is_low.into())
            .wrapping_sub(is_high.into()),
    )
}

/// The length and direction, with no division.
#[inline(always)]
pub(super) fn quick_polar<const D: usize>(vector: [f32; D]) -> (f32, [f32; D]) {
    let polar = |vector: [f32; D]| {
        let square = f32::dot(vector, vector);
        let inverse = inverse_root(square);
        (square * inverse, scaled(vector, inverse))
    };
    let square = f32::dot(vector, vector);
    if is_ordinary(square) {
        return polar(vector);
    }
    core::hint::cold_path();
    // Either factor brings every square but zero among the normal numbers.
    let factor = f32::from_bits(if square < 1.0 { 127 + 90 } else { 127 - 70 } << 23);
    let (length, direction) = polar(scaled(vector, factor));
    (length / factor, direction)
}

#[inline(always)]
fn scaled<const D: usize>(vector: [f32; D], factor: f32) -> [f32; D] {
    each(
        0.0,
        #[inline(always)]
        |i| vector[i] * factor,
    )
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
            assert!((f64::from(inverse_root(x)) * f64::from(x).sqrt() - 1.0).abs() <= 3e-7);
        }
        assert!(
            ![0.0, -1.0, f32::NAN, -f32::NAN, f32::INFINITY]
                .into_iter()
                .any(is_ordinary)
        );
    }

    #[test]
    fn a_vector_of_any_size_has_its_length_and_direction() {
        for exponent in -147..125 {
            let unit = libm::scalbnf(1.0, exponent);
            let (length, [x, y]) = quick_polar([3.0 * unit, -4.0 * unit]);
            let errors = [length / unit / 5.0, x / 0.6, y / -0.8].map(|share| (share - 1.0).abs());
            assert!(errors.iter().all(|&error| error <= 5e-7), "{exponent}");
        }
        assert_eq!(quick_polar([0.0; 3]), (0.0, [0.0; 3]));
        assert!(quick_polar([f32::NAN, 1.0]).0.is_nan());
    }
}
