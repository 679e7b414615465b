//! Counts a step, and follows its error.

use crate::meter::{Meter, Tally};
use crate::problem::CALLS;
use core::hint::black_box;

static TRAJECTORY: [f64; CALLS] = include!(concat!(env!("OUT_DIR"), "/trajectory.rs"));

pub(super) fn measure<C, S>(
    name: &str,
    step: fn(&C, &mut S),
    meter: &Meter,
    (coefficients, mut state): (C, S),
    angle: fn(&C, &S) -> f64,
) {
    let coefficients = black_box(&coefficients);
    let mut tally = Tally::default();
    for expected in &TRAJECTORY {
        let (count, ()) = meter.count(step, |step| step(coefficients, &mut state));
        tally.add(count, angle(coefficients, &state) - expected);
    }
    tally.print(name);
}
