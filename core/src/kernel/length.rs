//! The length and direction of a vector, with no division and no overflow.

use super::headroom::headroom;
use super::with_sign_of;

/// 1/√x in Q1.15, for x in the middle of each 256th from ¼ to 1.
static SEEDS: [u16; 256] = {
    let (mut seeds, mut index) = ([u16::MAX; 256], 64);
    while index < seeds.len() {
        seeds[index] = ((1u64 << 39) / (2 * index as u64 + 1)).isqrt() as u16;
        index += 1;
    }
    seeds
};

/// `value × factor / 2¹⁶`, rounded down, for a `factor` under 2¹⁶.
#[inline(always)]
const fn scaled(value: u32, factor: u32) -> u32 {
    ((value >> 16).wrapping_mul(factor)).wrapping_add((value & 0xffff).wrapping_mul(factor) >> 16)
}

/// 1/√x and √x, for x in Q2.30 from ¼ to under 1.
struct Roots {
    /// In Q1.15, within 5e-5.
    inverse: u32,
    /// x × `inverse`, in Q3.29.
    root: u32,
    /// The share of itself that each is short by, in 2⁻²⁹.
    shortfall: i32,
}

impl Roots {
    #[inline(always)]
    fn of(x: u32) -> Self {
        let seed = u32::from(SEEDS[usize::from((x >> 22) as u8)]);
        // Each of Newton's steps adds y (1 − x y²) / 2. The 1 is lost off the top of the word.
        let excess = ((x >> 14).wrapping_mul(seed) >> 13).wrapping_mul(seed) as i32;
        let step = (excess >> 12).wrapping_mul(seed as i32) >> 22;
        let inverse = seed.wrapping_sub(step as u32);
        let root = scaled(x, inverse);
        let shortfall = (root.wrapping_mul(inverse) as i32).wrapping_neg() >> 16;
        Self {
            inverse,
            root,
            shortfall,
        }
    }

    /// The last of Newton's steps, for `root` or anything else that `inverse` is a factor of.
    #[inline(always)]
    fn corrected(&self, value: u32) -> u32 {
        value.wrapping_add_signed(((value >> 15) as i32).wrapping_mul(self.shortfall) >> 14)
    }
}

/// The length in the components' own unit, and the unit vector in Q2.30, which is zero for zero.
///
/// Each is within 3e-8 of its size, beside the length's rounding. `D` is at most 4.
#[inline(always)]
#[allow(clippy::needless_range_loop)] // A counted loop unrolls where an iterator may not.
pub(crate) fn polar<const D: usize>(components: [i32; D]) -> (u32, [i32; D]) {
    const { assert!(D <= 4, "a vector has at most four components") };
    let (mut sizes, mut any_bits, mut direction) = ([0; D], 0, [0; D]);
    for index in 0..D {
        sizes[index] = components[index].unsigned_abs();
        any_bits |= sizes[index];
    }
    if any_bits == 0 {
        core::hint::cold_path();
        return (0, direction);
    }
    // Magnitudes in Q1.31 with the largest from ½ to 1, so their squares sum to from ¼ to 4.
    let (shift, mut square) = (headroom(any_bits), 0u32);
    for index in 0..D {
        sizes[index] = sizes[index].wrapping_shl(shift);
        let (high, low) = (sizes[index] >> 16, sizes[index] & 0xffff);
        let part = high
            .wrapping_mul(high)
            .wrapping_add(high.wrapping_mul(low) >> 15);
        square = if index < 3 {
            square.wrapping_add(part)
        } else {
            square.saturating_add(part)
        };
    }
    // How many bits the length has beyond the largest that a component can have.
    let mut extra = 0;
    if square >> 30 != 0 {
        (square, extra) = (square >> 2, 1);
    }
    let roots = Roots::of(square);
    for index in 0..D {
        let size = roots.corrected(scaled(sizes[index], roots.inverse)) >> extra;
        direction[index] = with_sign_of(size as i32, components[index]);
    }
    // The 2 makes up for what rounding down has taken, on average.
    let root = roots.corrected(roots.root << 1).wrapping_add(2);
    let length = match shift.wrapping_sub(extra).wrapping_sub(2) {
        excess @ ..32 => (root >> excess).wrapping_add(1) >> 1,
        _ => {
            core::hint::cold_path();
            root.saturating_mul(2 << extra >> (shift % 4))
        }
    };
    (length, direction)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn the_root_is_within_its_bound() {
        let errors = (1 << 28..1 << 30).step_by(257).map(|x| {
            let (roots, exact) = (Roots::of(x), f64::from(x).sqrt() * 2f64.powi(15));
            (f64::from(roots.corrected(roots.root << 1)) / exact - 1.0).abs()
        });
        let worst = errors.fold(0.0, f64::max);
        assert!(worst <= 3e-8, "{worst}");
    }

    proptest! {
        #![proptest_config(super::super::tests::seeded())]

        #[test]
        fn length_and_direction_are_within_their_bounds(parts: [(i32, u8); 4], common in 0..32u32) {
            let vector = parts.map(|(bits, shift)| (bits >> common >> (shift % 8 * 4)).max(-i32::MAX));
            let exact = vector.iter().map(|&part| f64::from(part).powi(2)).sum::<f64>().sqrt();
            let (length, direction) = polar(vector);
            prop_assert!((f64::from(length) - exact).abs() <= 0.5 + 3e-8 * exact);
            for (part, unit) in vector.into_iter().zip(direction) {
                let error = f64::from(unit) / 2f64.powi(30) - f64::from(part) / exact.max(1.0);
                prop_assert!(error.abs() <= 3e-8);
            }
        }
    }
}
