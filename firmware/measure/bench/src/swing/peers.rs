//! The pendulum written by hand, in SI units, on other crates.

use super::measure::measure;
use super::plain::{Coefficients, idsp_sine};
use crate::case::case;
use crate::meter::Meter;
use fixed::types::I16F16;
use multicalc::Vector;

#[inline(always)]
fn micromath_sine(angle: f32) -> f32 {
    micromath::F32(angle).sin().0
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
