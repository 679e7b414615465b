//! Runs the regulator of two actuators.

use crate::mimo_regulator::regulator;
use crate::runs::Digest;
use core::hint::black_box;
use pendulo_core::Error;
use pendulo_core::control::{Controller, Memory};
use pendulo_core::number::{Number, Range};

pub fn run<N: Number>(step: f64) -> Result<Digest, Error> {
    let ranges = [6.0, 2.0, 6.0].map(Range::within);
    let prepared = regulator::<N>(step).prepare::<N>(step, ranges)?;

    // Its commands come back as its readings, so that they stay lively and meet their limits.
    let mut readings = [ranges[1].encode("a reading", 0.7)?; 2];
    let target = ranges[0].encode("target", -1.3)?;
    let (mut memory, mut digest) = (Memory::new(), Digest::default());
    for _ in 0..150 {
        let [first, second] = readings;
        readings = black_box(&prepared).update(&mut memory, [target, first, second]);
        for number in readings {
            digest.add_number(number);
        }
    }
    digest.add_number(f64::from(memory.saturations()));
    Ok(digest)
}
