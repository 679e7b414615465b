//! The angle of a point, by CORDIC.

use super::{PHASE_UNIT, QUARTER_TURN, with_sign_of};

/// atan(2⁻ⁿ) as a phase, for n from 1. These sum to more than the π/4 that an octant spans.
pub static ROTATIONS: [i32; 28] = {
    let mut table = [0; 28];
    let mut index = 0;
    while index < table.len() {
        let x = 1.0 / (2u64 << index) as f64;
        let (mut sum, mut power, mut odd) = (0.0, x, 1.0);
        while odd < 60.0 {
            sum += power / odd;
            power *= -x * x;
            odd += 2.0;
        }
        table[index] = (sum / PHASE_UNIT + 0.5) as i32;
        index += 1;
    }
    table
};

/// The phase of the point (x, y), within 4e-8 rad. It is exact on the axes, and 0 at the origin.
pub(crate) fn arctangent(y: i32, x: i32) -> i32 {
    let (across, along) = (y.unsigned_abs(), x.unsigned_abs());
    let mut phase = if across <= along {
        first_octant(across, along)
    } else {
        QUARTER_TURN.wrapping_sub(first_octant(along, across))
    };
    if x < 0 {
        phase = i32::MIN.wrapping_sub(phase);
    }
    with_sign_of(phase, y)
}

fn first_octant(short: u32, long: u32) -> i32 {
    if short == 0 {
        return 0;
    }
    // Two spare bits hold the length, which is up to √2 × 1.17 times the long side.
    let spare = long.leading_zeros();
    let mut x = (long.wrapping_shl(spare) >> 2) as i32;
    let mut y = (short.wrapping_shl(spare) >> 2) as i32;
    let mut phase = 0i32;
    for (&rotation, shift) in ROTATIONS.iter().zip(1..32) {
        let (x_step, y_step) = (y.wrapping_abs() >> shift, with_sign_of(x >> shift, y));
        phase = phase.wrapping_add(with_sign_of(rotation, y));
        (x, y) = (x.wrapping_add(x_step), y.wrapping_sub(y_step));
    }
    phase.max(0)
}
