//! Integer routines under the fixed-point types. None divides or uses floating point at run time.
//!
//! A *phase* is an angle in units of 2⁻³² turn, so it wraps as the integer does.

mod arctangent;
mod divide;
mod exponential;
mod headroom;
mod length;
mod logarithm;
mod multiply;
mod sine;

pub(crate) use arctangent::arctangent;
pub(crate) use divide::{quick_quotient, quotient};
pub(crate) use exponential::{hyperbolic_tangent, power_of_half};
pub(crate) use length::polar;
pub(crate) use logarithm::{LN_2_Q32, logarithm};
pub(crate) use multiply::{
    Coefficient, HAS_LONG_MULTIPLY, has_short_product, high_product, short_product, split_product,
    widening_product, wrapping_product,
};
pub(crate) use sine::{CHORD_GAIN, QUARTER_TURN, SINE_ONE, quick_sine, sine};

/// For exported C.
pub mod tables {
    pub use super::arctangent::ROTATIONS;
    pub use super::divide::SEEDS;
    pub use super::exponential::POWERS;
    pub use super::logarithm::NODES;
    pub use super::sine::TABLE as SINES;
}

/// Radians in one unit of phase.
pub(crate) const PHASE_UNIT: f64 = core::f64::consts::TAU / (1u64 << 32) as f64;

/// `magnitude`, negated if `sign_of` is negative, without a branch.
#[inline(always)]
pub(crate) const fn with_sign_of(magnitude: i32, sign_of: i32) -> i32 {
    let mask = sign_of >> 31;
    (magnitude ^ mask).wrapping_sub(mask)
}

/// `value / 2^shift`, rounded to nearest with ties away from zero.
///
/// `value` is within ±2⁶², and `shift` is at most 62.
#[inline(always)]
pub(crate) const fn round_shift(value: i64, shift: u32) -> i64 {
    if shift == 0 {
        return value;
    }
    let half = 1i64.wrapping_shl(shift.wrapping_sub(1));
    // One less for a negative value sends its ties down.
    (value.wrapping_add(half).wrapping_add(value >> 63)).wrapping_shr(shift)
}

/// [`round_shift`] by 1 + `halvings`, in one word. `value` is above `i32::MIN`.
#[inline(always)]
pub(crate) const fn rounded_half(value: i32, halvings: u32) -> i32 {
    let doubled = value.wrapping_add(value >> 31).wrapping_shr(halvings);
    doubled.wrapping_sub(doubled >> 1)
}

/// The square root, rounded to nearest.
#[inline]
pub(crate) const fn rounded_root(value: u64) -> u64 {
    let root = value.isqrt();
    // (root + ½)² = root² + root + ¼
    root.wrapping_add((value.wrapping_sub(root.wrapping_mul(root)) > root) as u64)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    pub(super) fn seeded() -> ProptestConfig {
        ProptestConfig {
            cases: 50_000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        }
    }

    /// Any value within ±`limit`, often at an end of the range or of a half word.
    pub(super) fn edgy(limit: i64) -> impl Strategy<Value = i32> {
        let edges = vec![0, 1 << 15, 1 << 16, 1 << 30, limit];
        let edge = (prop::sample::select(edges), -2..=2i64, any::<bool>())
            .prop_map(|(edge, offset, negative)| if negative { -edge } else { edge } + offset);
        prop_oneof![edge, -limit..=limit]
            .prop_map(move |value| value.clamp(-limit, limit.min(i32::MAX.into())) as i32)
    }
}
