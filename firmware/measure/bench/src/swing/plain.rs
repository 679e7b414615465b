//! The pendulum's steps as anyone would write them, in SI units.

use crate::problem::*;
use core::ops::{Add, Mul};
use fixed::types::I16F16;

/// All that can be worked out beforehand is.
pub struct Coefficients<T> {
    pub gravity: T,
    pub damping: T,
    pub step: T,
    half_step: T,
    sixth: T,
}

impl<T: Copy + Add<Output = T> + Mul<Output = T>> Coefficients<T> {
    pub fn released(number: fn(f64) -> T) -> (Self, [T; 2]) {
        let coefficients = Self {
            gravity: number(-STIFFNESS),
            damping: number(-DAMPING),
            step: number(STEP),
            half_step: number(STEP / 2.0),
            sixth: number(STEP / 6.0),
        };
        (coefficients, [number(RELEASE), number(0.0)])
    }

    #[inline(always)]
    pub fn euler(&self, [x, v]: &mut [T; 2], sin: impl Fn(T) -> T) {
        *v = *v + self.step * (self.gravity * sin(*x) + self.damping * *v);
        *x = *x + self.step * *v;
    }

    #[inline(always)]
    pub fn rk4(&self, state: &mut [T; 2], sin: impl Fn(T) -> T) {
        let (h, half, [x, v1]) = (self.step, self.half_step, *state);
        let a1 = self.gravity * sin(x) + self.damping * v1;
        let v2 = v1 + half * a1;
        let a2 = self.gravity * sin(x + half * v1) + self.damping * v2;
        let v3 = v1 + half * a2;
        let a3 = self.gravity * sin(x + half * v2) + self.damping * v3;
        let v4 = v1 + h * a3;
        let a4 = self.gravity * sin(x + h * v3) + self.damping * v4;
        let (middle_v, middle_a) = (v2 + v3, a2 + a3);
        *state = [
            x + self.sixth * (v1 + middle_v + middle_v + v4),
            v1 + self.sixth * (a1 + middle_a + middle_a + a4),
        ];
    }
}

#[inline(always)]
pub fn idsp_sine(angle: I16F16) -> I16F16 {
    /// 2¹⁶ / 2π, which turns a Q16.16 angle into a phase.
    const PHASE_PER_BIT: i32 = 10_430;
    I16F16::from_bits(idsp::cossin(angle.to_bits().wrapping_mul(PHASE_PER_BIT)).1 >> 15)
}
