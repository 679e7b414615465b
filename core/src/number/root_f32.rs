//! `f32` roots by multiplying. Safe `no_std` Rust cannot reach an FPU's own square root.

/// 1/√x within 2e-7 of itself, for a normal `x` above zero.
#[inline(always)]
pub(super) fn inverse_root(x: f32) -> f32 {
    // Halving the bits halves the exponent. With this offset, the guess is within 3.5 %.
    let mut y = f32::from_bits(0x5f37_5a86u32.wrapping_sub(x.to_bits() >> 1));
    let half = 0.5 * x;
    for _ in 0..3 {
        y *= 1.5 - half * y * y;
    }
    y
}
