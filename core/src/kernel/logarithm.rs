//! The natural logarithm of a word.

use super::headroom::headroom;
use super::{high_product, widening_product};

/// ln 2 in Q32.
pub(crate) const LN_2_Q32: i64 = (core::f64::consts::LN_2 * (1u64 << 32) as f64 + 0.5) as i64;

/// For the middle of each 32nd from 1 to 2: its reciprocal in Q31, and minus the logarithm of that in Q32.
pub static NODES: [(i32, u32); 32] = {
    let (mut table, mut node) = ([(0, 0); 32], 0);
    while node < table.len() {
        let one = (1u32 << 31) as f64;
        let reciprocal = (one / (1.0 + (node as f64 + 0.5) / 32.0)) as i32;
        // −ln r is 2 atanh((1 − r) / (1 + r)).
        let x = (one - reciprocal as f64) / (one + reciprocal as f64);
        let (mut sum, mut power, mut odd) = (0.0, x, 1.0);
        while odd < 40.0 {
            sum += power / odd;
            power *= x * x;
            odd += 2.0;
        }
        table[node] = (reciprocal, (4.0 * sum * one + 0.5) as u32);
        node += 1;
    }
    table
};

/// ln `value` in Q32.32, within 2e-9. `value` is above zero.
#[inline(never)]
pub(crate) fn logarithm(value: i32) -> i64 {
    let spare = headroom(value as u32);
    let mantissa = value.wrapping_shl(spare);
    let (reciprocal, base) = NODES[(mantissa >> 25) as usize % 32];
    // Their product is 1 + x in Q61, and the 1 is lost off the top of x, which is in Q36.
    let x = (widening_product(mantissa, reciprocal) >> 25) as i32;
    // ln(1 + x) is x − x² (1/2 − x (1/3 − x/4)), within 2e-10. The brackets are in Q31.
    let inner = (i32::MAX / 3).wrapping_sub(x >> 7);
    let outer = (1i32 << 30).wrapping_sub(high_product(x, inner) >> 4);
    let rest = x.wrapping_sub(high_product(x, high_product(x, outer)) >> 3);
    let whole = i64::from(30u32.wrapping_sub(spare) as i32).wrapping_mul(LN_2_Q32);
    (whole.wrapping_add(base.into())).wrapping_add((rest.wrapping_add(8) >> 4).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_logarithm_is_within_its_bound() {
        let ends = (32..64).flat_map(|node| [node << 25, node << 25 | 0x1ff_ffff]);
        let values = (1..70_000).chain((1..i32::MAX).step_by(997)).chain(ends);
        let errors =
            values.map(|x| (logarithm(x) as f64 / 2f64.powi(32) - f64::from(x).ln()).abs());
        let worst = errors.fold(0.0, f64::max);
        assert!(worst <= 2e-9, "{worst}");
    }
}
