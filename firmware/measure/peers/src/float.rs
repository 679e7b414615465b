//! The arithmetic of the `f32` peers. Time is in steps, so no product is spent on the step.

use crate::case::each;
use core::f32::consts::{PI, TAU};

/// From the lowest power up.
#[inline(always)]
fn polynomial<const N: usize>(x: f32, terms: [f32; N]) -> f32 {
    (terms[..N - 1].iter()).rfold(terms[N - 1], |sum, term| sum * x + term)
}

/// Chebyshev's interpolants, within 3e-7 before rounding. They hold to 0.03 beyond ±π, so the stages
/// of a step need no [`wrap`].
#[inline(always)]
#[rustfmt::skip]
pub fn sin_cos(angle: f32) -> [f32; 2] {
    let sine = [0.999_999_94, -0.166_666_16, 8.332_747e-3, -1.981_621_5e-4, 2.707_019e-6, -2.061_782e-8];
    let cosine = [1.0, -0.499_999_88, 4.166_647e-2, -1.388_771_6e-3, 2.476_802e-5, -2.706_082_3e-7, 1.717_891e-9];
    [angle * polynomial(angle * angle, sine), polynomial(angle * angle, cosine)]
}

/// Brings an angle that has just passed ±π back within it.
#[inline(always)]
pub fn wrap(angle: f32) -> f32 {
    if angle.abs() > PI {
        core::hint::cold_path();
        return angle - TAU.copysign(angle);
    }
    angle
}

#[inline(always)]
pub fn dot<const N: usize>(a: [f32; N], b: [f32; N]) -> f32 {
    (1..N).fold(a[0] * b[0], |sum, i| sum + a[i] * b[i])
}

/// The FPU's own, which stable `core` does not offer.
#[inline(always)]
pub fn sqrt(mut x: f32) -> f32 {
    // SAFETY: it changes only the registers named. rustc refuses an `sreg` operand on this target.
    unsafe {
        core::arch::asm!(
            "vmov s0, {x}", "vsqrt.f32 s0, s0", "vmov {x}, s0",
            x = inout(reg) x, out("s0") _, options(pure, nomem, nostack),
        );
    }
    x
}

/// RK4 on two axes. After the positions and velocities comes what the positions have lost to rounding.
#[inline(always)]
pub fn rk4(state: &mut [[f32; 2]; 3], acceleration: impl Fn([f32; 2], [f32; 2]) -> [f32; 2]) {
    let [x, v, _] = *state;
    let a1 = acceleration(x, v);
    let v2 = each(|i| v[i] + 0.5 * a1[i]);
    let a2 = acceleration(each(|i| x[i] + 0.5 * v[i]), v2);
    let v3 = each(|i| v[i] + 0.5 * a2[i]);
    let a3 = acceleration(each(|i| x[i] + 0.5 * v2[i]), v3);
    let middle: [_; 2] = each(|i| a2[i] + a3[i]);
    let early: [_; 2] = each(|i| a1[i] + middle[i]);
    let travel: [_; 2] = each(|i| state[2][i] + early[i] * (1.0 / 6.0) + v[i]);
    state[0] = each(|i| x[i] + travel[i]);
    state[2] = each(|i| travel[i] - (state[0][i] - x[i]));
    let most: [_; 2] = each(|i| early[i] + middle[i]);
    let a4 = acceleration(each(|i| x[i] + v3[i]), each(|i| v[i] + a3[i]));
    state[1] = each(|i| v[i] + (most[i] + a4[i]) * (1.0 / 6.0));
}
