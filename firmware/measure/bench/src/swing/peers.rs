//! The pendulum written by hand, in SI units, on other crates.

use super::measure::measure;
use crate::case::case;
use crate::meter::Meter;
use crate::problem::*;
use core::ops::{Add, Mul};
use fixed::types::I16F16;
use multicalc::Vector;

/// All that can be worked out beforehand is.
struct Coefficients<T> {
    gravity: T,
    damping: T,
    step: T,
    half_step: T,
    sixth: T,
}

impl<T: Copy + Add<Output = T> + Mul<Output = T>> Coefficients<T> {
    fn released(number: fn(f64) -> T) -> (Self, [T; 2]) {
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
    fn euler(&self, [x, v]: &mut [T; 2], sin: impl Fn(T) -> T) {
        *v = *v + self.step * (self.gravity * sin(*x) + self.damping * *v);
        *x = *x + self.step * *v;
    }

    #[inline(always)]
    fn rk4(&self, state: &mut [T; 2], sin: impl Fn(T) -> T) {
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
fn micromath_sine(angle: f32) -> f32 {
    micromath::F32(angle).sin().0
}

#[inline(always)]
fn idsp_sine(angle: I16F16) -> I16F16 {
    /// 2¹⁶ / 2π, which turns a Q16.16 angle into a phase.
    const PHASE_PER_BIT: i32 = 10_430;
    I16F16::from_bits(idsp::cossin(angle.to_bits().wrapping_mul(PHASE_PER_BIT)).1 >> 15)
}

pub fn run(meter: &Meter) {
    macro_rules! cases {
        ($($name:literal: $method:ident, $number:ty, $sin:path, $from:expr;)*) => {$(
            case!(
                $name,
                fn(coefficients: &Coefficients<$number>, state: &mut [$number; 2]) {
                    coefficients.$method(state, $sin);
                },
                measure,
                meter,
                Coefficients::released($from),
                |_, state| state[0].into()
            );
        )*};
    }
    let single = |value| value as f32;
    cases! {
        "euler-libm": euler, f32, libm::sinf, single;
        "rk4-libm": rk4, f32, libm::sinf, single;
        "euler-micromath": euler, f32, micromath_sine, single;
        "rk4-micromath": rk4, f32, micromath_sine, single;
        "euler-cordic": euler, I16F16, cordic::sin, I16F16::from_num;
        "rk4-cordic": rk4, I16F16, cordic::sin, I16F16::from_num;
        "euler-idsp": euler, I16F16, idsp_sine, I16F16::from_num;
        "rk4-idsp": rk4, I16F16, idsp_sine, I16F16::from_num;
    }
    case!(
        "rk4-multicalc",
        fn(c: &Coefficients<f32>, state: &mut [f32; 2]) {
            let rate = |_, y: &Vector<2, f32>| {
                Vector::new([y[1], c.gravity * libm::sinf(y[0]) + c.damping * y[1]])
            };
            let next = multicalc::Rk4::step(&rate, 0.0, &Vector::new(*state), c.step);
            *state = [next[0], next[1]];
        },
        measure,
        meter,
        Coefficients::released(single),
        |_, state| state[0].into()
    );
}
