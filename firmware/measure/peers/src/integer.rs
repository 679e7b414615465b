//! The arithmetic of the integer peers, for a core whose only product is 32 bits wide.
//!
//! A value in Qn is stored times 2ⁿ. Time is in steps, so no product is spent on the step.

use crate::case::each;
use core::ops::Neg;

/// The nearest integer to `value` in Q`bits`. It must be within ±2³⁰.
pub fn encode(value: f64, bits: i32) -> i32 {
    let scaled = libm::round(libm::scalbn(value, bits));
    assert!(scaled.abs() <= f64::from(1 << 30));
    scaled as i32
}

pub fn decode(value: i32, bits: i32) -> f64 {
    libm::scalbn(value.into(), -bits)
}

/// high × 2¹⁶ + low. Coefficients are stored so, which saves splitting them in every step.
#[derive(Clone, Copy, Default)]
pub struct Halves {
    pub high: i32,
    low: i32,
}

impl Halves {
    /// With a signed low half, which halves what a product leaves out.
    pub fn encode(value: f64, bits: i32) -> Self {
        let value = encode(value, bits);
        let low = i32::from(value as i16);
        let high = (value - low) >> 16;
        Self { high, low }
    }
}

impl From<i32> for Halves {
    #[inline(always)]
    fn from(value: i32) -> Self {
        let (high, low) = (value >> 16, value & 0xffff);
        Self { high, low }
    }
}

impl Neg for Halves {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        let (high, low) = (-self.high, -self.low);
        Self { high, low }
    }
}

/// Σ a b / 2^`SHIFT`, without low × low. The sizes of all the factors must add up to under 2³¹.
#[inline(always)]
pub fn dot<const SHIFT: u32, const N: usize>(a: [Halves; N], b: [Halves; N]) -> i32 {
    let (mut high, mut middle) = (0, 0);
    for i in 0..N {
        high += a[i].high * b[i].high;
        middle += a[i].high * b[i].low + a[i].low * b[i].high;
    }
    (high << (32 - SHIFT)) + (middle >> (SHIFT - 16))
}

/// One term of a [`dot`].
#[inline(always)]
pub fn mul<const SHIFT: u32>(a: impl Into<Halves>, b: impl Into<Halves>) -> i32 {
    dot::<SHIFT, 1>([a.into()], [b.into()])
}

/// [`mul`] of a value by itself, in two products.
#[inline(always)]
pub fn square<const SHIFT: u32>(value: i32) -> i32 {
    let Halves { high, low } = value.into();
    ((high * high) << (32 - SHIFT)) + ((high * low) >> (SHIFT - 17))
}

/// A sixth of `value`, to within 2.
#[inline(always)]
pub fn sixth(value: i32) -> i32 {
    // 2¹⁶ / 6 = 10,922 + 2/3, so the high half leaves two thirds of itself, which join the low half.
    let Halves { high, low } = value.into();
    high * 10_922 + (((4 * high + low) * 10_923) >> 16)
}

/// Holds `value` within ±2^`BITS`.
#[inline(always)]
pub fn limit<const BITS: u32>(value: i32) -> i32 {
    if ((value >> BITS) + 1) as u32 > 1 {
        core::hint::cold_path();
        return (value >> 31) ^ ((1 << BITS) - 1);
    }
    value
}

/// In Q30 at each 128th of a radian, from 0 to 8 and then from −8 to 0.
static SINES: [i32; 2049] = {
    let (mut table, mut index) = ([0; 2049], 0);
    while index < table.len() {
        // The 32 makes up for the 6 bits of an angle that `sin` drops.
        let angle = (((index as i32) << 21) + 32) as f64 / (1 << 28) as f64;
        let (mut sum, mut term, mut power) = (0.0, angle, 1.0);
        while power < 60.0 {
            sum += term;
            term *= -angle * angle / ((power + 1.0) * (power + 2.0));
            power += 2.0;
        }
        // Enlarged so that the chords between entries have no mean error.
        table[index] = (sum * (1.0 + 1.0 / (12.0 * 128.0 * 128.0)) * (1 << 30) as f64) as i32;
        index += 1;
    }
    table
};

/// In Q28.
const PI: i32 = 843_314_857;

/// In Q30 and within 6e-6, of an angle in Q28 within ±7.9 rad.
#[inline(always)]
pub fn sin(angle: i32) -> i32 {
    let (index, fraction) = ((angle as u32 >> 21) as usize, (angle as u32) << 11 >> 17);
    SINES[index] + ((((SINES[index + 1] - SINES[index]) >> 8) * fraction as i32) >> 7)
}

/// The same, within ±6.4 rad.
#[inline(always)]
pub fn cos(angle: i32) -> i32 {
    sin(angle + PI / 2)
}

/// Brings an angle in Q28 that has just passed ±π back within it.
#[inline(always)]
pub fn wrap(angle: i32) -> i32 {
    if (angle + PI) as u32 > 2 * PI as u32 {
        core::hint::cold_path();
        return angle - 2 * PI * angle.signum();
    }
    angle
}

/// 1/x in Q30, for x in Q28 from 1 to 8.
#[inline(always)]
pub fn reciprocal(x: i32) -> i32 {
    /// In Q10, for the middle of each 128th.
    static SEEDS: [u16; 1024] = {
        let (mut table, mut index) = ([0; 1024], 127);
        while index < table.len() {
            table[index] = (1024.0 * 128.0 / (index as f64 + 0.5) + 0.5) as u16;
            index += 1;
        }
        table
    };
    let seed = i32::from(SEEDS[(x >> 21) as usize & 1023]);
    // e = x × seed − 1 in Q38, where the 1 overflows away. Then 1/x = seed × (1 − e + e² − …).
    let e = x.wrapping_mul(seed);
    let series = (((e >> 16) * (e >> 16)) >> 6) - e;
    (seed << 20) + ((seed * (series >> 10)) >> 8)
}

/// 1/√x in Q28, for x in Q26 from ¼ to 4.
#[inline(always)]
pub fn reciprocal_root(x: i32) -> i32 {
    /// In Q8, for the middle of each 128th.
    static SEEDS: [u16; 512] = {
        let (mut table, mut index) = ([0; 512], 0);
        while index < table.len() {
            table[index] = ((1 << 26) / (2 * index + 1)).isqrt().div_ceil(2) as u16;
            index += 1;
        }
        table
    };
    let seed = i32::from(SEEDS[(x >> 19) as usize & 511]);
    // e = x × seed² − 1 in Q36, where the 1 overflows away. Then 1/√x = seed × (1 − e/2 + 3e²/8 − …).
    let e = (x >> 6).wrapping_mul(seed * seed);
    let series = (((e >> 18) * (e >> 18) * 3) >> 2) - e;
    (seed << 20) + ((seed * (series >> 11)) >> 6)
}

/// RK4 on two axes, with positions in Q28, velocities in Q35 and accelerations in Q39.
///
/// At 1 ms, that holds a velocity within 15.6 rad/s, and allows accelerations up to 650 rad/s².
#[inline(always)]
pub fn rk4(
    [x, v]: [[i32; 2]; 2],
    acceleration: impl Fn([i32; 2], [i32; 2]) -> [i32; 2],
) -> [[i32; 2]; 2] {
    let a1 = acceleration(x, v);
    let v2 = each(|i| v[i] + (a1[i] >> 5));
    let a2 = acceleration(each(|i| x[i] + (v[i] >> 8)), v2);
    let v3 = each(|i| v[i] + (a2[i] >> 5));
    let a3 = acceleration(each(|i| x[i] + (v2[i] >> 8)), v3);
    let v4 = each(|i| v[i] + (a3[i] >> 4));
    let early: [_; 2] = each(|i| a1[i] + a2[i] + a3[i]);
    let most: [_; 2] = each(|i| early[i] + a2[i] + a3[i]);
    let a4 = acceleration(each(|i| x[i] + (v3[i] >> 7)), v4);
    [
        each(|i| x[i] + ((v[i] + (sixth(early[i]) >> 4) + 64) >> 7)),
        each(|i| limit::<29>(v[i] + ((sixth(most[i] + a4[i]) + 8) >> 4))),
    ]
}
