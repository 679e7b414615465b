//! One Q16.16 multiply that does not overflow. The error is against the exact product.

use crate::case::case;
use crate::meter::{Meter, Tally};
use crate::problem::CALLS;
use fixed::types::I16F16;
use pendulo_core::number::Q16_16;

fn measure<T: From<I16F16> + Into<I16F16>>(name: &str, multiply: fn(T, T) -> T, meter: &Meter) {
    let mut tally = Tally::default();
    for call in 0..CALLS as i32 {
        // Scattered within ±128.
        let [a, b] =
            [0x61c8_8647, 0x2545_f491].map(|k| I16F16::from_bits(call.wrapping_mul(k) >> 8));
        let (count, product) = meter.count(multiply, |multiply| multiply(a.into(), b.into()));
        tally.add(
            count,
            f64::from(product.into()) - f64::from(a) * f64::from(b),
        );
    }
    tally.print(name);
}

pub fn run(meter: &Meter) {
    case!("multiply-q16.16", fn(a: Q16_16, b: Q16_16) -> Q16_16 { a * b }, measure, meter);
    case!("multiply-wrapping", fn(a: I16F16, b: I16F16) -> I16F16 { a * b }, measure, meter);
    case!(
        "multiply-saturating",
        fn(a: I16F16, b: I16F16) -> I16F16 { a.saturating_mul(b) },
        measure,
        meter
    );
}
