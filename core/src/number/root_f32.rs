//! `f32` roots by multiplying. Safe `no_std` Rust cannot reach an FPU's own square root.

/// 1/√x within 2e-7 of itself, for a normal `x` above zero.
#[inline(always)]
pub(super) fn inverse_root(x: f32) -> f32 {
    // Halving the bits halves the exponent. With this offset, the guess is within 3.5 %.
    let guess = f32::from_bits(0x5f37_5a86u32.wrapping_sub(x.to_bits() >> 1));
    // Newton's step gives twice the root, within 2e-3. The next takes the series one term further.
    let twice = guess * (3.0 - x * guess * guess);
    let miss = 4.0 - x * twice * twice;
    twice * (0.5 + miss * (1.0 / 16.0 + miss * (3.0 / 256.0)))
}
