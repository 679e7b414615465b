//! The sine of a phase, from one 2 KiB table.

use core::f64::consts::TAU;

/// The sine's value for 1: results are in Q2.30.
pub(crate) const SINE_ONE: i32 = 1 << 30;
/// π/2 as a phase.
pub(crate) const QUARTER_TURN: i32 = 1 << 30;

const INTERVALS: usize = 512;
/// The table's spacing in radians.
const SPACING: f64 = TAU / INTERVALS as f64;

/// The mean of sin over its chords.
///
/// A chord always lies nearer zero than the curve, which a simulation feels as weaker gravity.
/// Preparing folds this gain into the coefficient of a [`quick_sine`], which leaves an error of at
/// most 1.3e-5 with a mean of zero, at no cost in the step.
pub(crate) const CHORD_GAIN: f64 = 1.0 + SPACING * SPACING / 12.0;

/// After a spare word. With neither end of a chord at offset zero, one instruction can load both.
pub static TABLE: [i32; INTERVALS + 2] = {
    let mut table = [0; INTERVALS + 2];
    let mut node = 0;
    while node <= INTERVALS / 4 {
        let value = (taylor_sine(node as f64 * SPACING) * SINE_ONE as f64 + 0.5) as i32;
        table[1 + node] = value;
        table[1 + INTERVALS / 2 - node] = value;
        table[1 + INTERVALS / 2 + node] = -value;
        table[1 + INTERVALS - node] = -value;
        node += 1;
    }
    table
};

/// Good to 1e-15 up to π/2. It runs only in the compiler.
const fn taylor_sine(x: f64) -> f64 {
    let (mut sum, mut term, mut power) = (0.0, x, 1.0);
    while power < 25.0 {
        sum += term;
        term *= -x * x / ((power + 1.0) * (power + 2.0));
        power += 2.0;
    }
    sum
}

/// The table's values on each side of `phase`. They differ by less than 2²⁴.
#[inline(always)]
fn chord(phase: u32) -> (i32, i32) {
    let node = (phase >> 23) as usize;
    (TABLE[node + 1], TABLE[node + 2])
}

/// The sine by linear interpolation, within 2e-5.
#[inline(always)]
pub(crate) fn quick_sine(phase: i32) -> i32 {
    let (start, end) = chord(phase as u32);
    let along = ((phase as u32) << 9 >> 17) as i32; // Q0.15
    start.wrapping_add((end.wrapping_sub(start) >> 8).wrapping_mul(along) >> 7)
}

/// The sine within 3e-8. It is exactly odd, and exact at multiples of π/2.
#[inline(always)]
pub(crate) fn sine(phase: i32) -> i32 {
    /// SPACING² / 2 in units of 2⁻²⁹.
    const BULGE: u32 = (SPACING * SPACING / 4.0 * SINE_ONE as f64 + 0.5) as u32;

    let magnitude = phase.unsigned_abs();
    let (start, end) = chord(magnitude);
    // At a share f of the way along, the curve is above the chord by f(1 − f) sin × SPACING² / 2.
    // So the line from the start to the curve is steeper than the chord by (1 − f) sin × SPACING² / 2.
    let middle = start.wrapping_add(end) as u32 >> 16; // Q0.15
    let remaining = !magnitude << 9 >> 16; // Q0.16
    let steeper = (middle.wrapping_mul(remaining) >> 16).wrapping_mul(BULGE) >> 14;
    let rise = end.wrapping_sub(start).wrapping_add(steeper as i32);
    // The 23 bits of f, in two parts so that each product fits 32 bits.
    let coarse = rise.wrapping_mul((magnitude << 9 >> 25) as i32) >> 7;
    let fine = (rise >> 9).wrapping_mul((magnitude & 0xffff) as i32) >> 14;
    super::with_sign_of(start.wrapping_add(coarse).wrapping_add(fine), phase)
}
