//! Powers of a half, and the hyperbolic tangent that follows from them.
//!
//! *Halvings* are an exponent in Q32.32.

use super::divide::quotient;
use super::{SINE_ONE, high_product};
use core::f64::consts::LN_2;

/// 2^(−n/32) in Q2.30.
pub static POWERS: [i32; 32] = {
    let (mut table, mut node) = ([0; 32], 0);
    while node < table.len() {
        let (mut sum, mut term, mut order) = (0.0, 1.0, 1.0);
        while order < 20.0 {
            sum += term;
            term *= -(node as f64) / 32.0 * LN_2 / order;
            order += 1.0;
        }
        table[node] = (sum * SINE_ONE as f64 + 0.5) as i32;
        node += 1;
    }
    table
};

/// 2^−`halvings` in Q2.30, within 1.5 last places. It is exact for whole halvings up to 30.
#[inline(never)]
pub(crate) fn power_of_half(halvings: u64) -> i32 {
    const LN_2_Q31: i32 = (LN_2 * (1u32 << 31) as f64 + 0.5) as i32;
    let (whole @ ..32, fraction) = ((halvings >> 32) as u32, halvings as u32) else {
        return 0;
    };
    let start = POWERS[(fraction >> 27) as usize];
    // 1 − exp(−x) is x − x² (1/2 − x (1/6 − x/24)), within 5e-11. The brackets are in Q31, and x in Q35.
    let x = high_product((fraction << 5 >> 1) as i32, LN_2_Q31);
    let inner = (i32::MAX / 6).wrapping_sub((x >> 20).wrapping_mul(2731));
    let outer = (1i32 << 30).wrapping_sub(high_product(x, inner) >> 3);
    let fall = x.wrapping_sub(high_product(x, high_product(x, outer)) >> 2);
    let power = start.wrapping_sub(high_product(start, fall).wrapping_add(4) >> 3);
    (((power as u32) << 1 >> whole).wrapping_add(1) >> 1) as i32
}

/// tanh x in Q2.30 within 3.5 last places, where exp(−2x) is 2^−`halvings`.
#[inline]
pub(crate) fn hyperbolic_tangent(halvings: u64) -> i32 {
    let (one, power) = (SINE_ONE as u32, power_of_half(halvings) as u32);
    quotient(one.wrapping_sub(power), one.wrapping_add(power), 30, true) as i32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_are_within_their_bounds() {
        let ends = (0..34 * 32).flat_map(|node: u64| [node << 27, node << 27 | 0x7ff_ffff]);
        let (mut power, mut tanh) = (0f64, 0f64);
        for halvings in (0..4 << 32).step_by(9973).chain(ends).chain([u64::MAX]) {
            let exponent = halvings as f64 / 2f64.powi(32);
            let gap = |found: i32, exact: f64| (f64::from(found) - exact * 2f64.powi(30)).abs();
            power = power.max(gap(power_of_half(halvings), (-exponent).exp2()));
            let exact = (exponent * LN_2 / 2.0).tanh();
            tanh = tanh.max(gap(hyperbolic_tangent(halvings), exact));
        }
        assert!(power <= 1.5 && tanh <= 3.5, "{power} {tanh}");
        assert_eq!([0, 1 << 32].map(power_of_half), [SINE_ONE, SINE_ONE / 2]);
    }
}
