//! One sine, at angles spread over a turn. The error is against `libm`'s `f64` sine.

use crate::case::case;
use crate::meter::{Meter, Tally};
use crate::problem::CALLS;
use fixed::types::I2F30;
use pendulo_core::number::{Fixed, Range, Real};

/// `angle` gives the stored angle nearest to a phase, and what that is in rad.
fn measure<A, S>(
    name: &str,
    sine: fn(A) -> S,
    meter: &Meter,
    angle: fn(Fixed) -> (A, f64),
    value: fn(S) -> f64,
) {
    /// The golden ratio's share of a turn, which spreads the angles evenly.
    const STRIDE: i32 = 0x9e37_79b9_u32 as i32;
    let mut tally = Tally::default();
    for call in 0..CALLS as i32 {
        let (stored, radians) = angle(Fixed::from_bits(call.wrapping_mul(STRIDE)));
        let (count, result) = meter.count(sine, |sine| sine(stored));
        tally.add(count, value(result) - libm::sin(radians));
    }
    tally.print(name);
}

fn phase(phase: Fixed) -> (Fixed, f64) {
    (phase, Range::ANGLE.decode(phase))
}

fn single(phase: Fixed) -> (f32, f64) {
    let angle = Range::ANGLE.decode(phase) as f32;
    (angle, angle.into())
}

pub fn run(meter: &Meter) {
    macro_rules! cases {
        ($($name:literal: |$x:ident: $input:ty| -> $output:ty $body:block, $angle:ident, $value:expr;)*) => {$(
            case!($name, fn($x: $input) -> $output $body, measure, meter, $angle, $value);
        )*};
    }
    cases! {
        "sine-fixed": |x: Fixed| -> I2F30 { x.quick_sin() }, phase, f64::from;
        "sine-fixed-precise": |x: Fixed| -> I2F30 { x.sin() }, phase, f64::from;
        "sine-f32": |x: f32| -> f32 { Real::sin(x) }, single, f64::from;
        "sine-idsp": |x: Fixed| -> i32 { idsp::cossin(x.to_bits()).1 }, phase,
            |sine| f64::from(sine) / f64::from(i32::MAX);
        "sine-micromath": |x: f32| -> f32 { micromath::F32(x).sin().0 }, single, f64::from;
        "sine-libm": |x: f32| -> f32 { libm::sinf(x) }, single, f64::from;
    }
}
