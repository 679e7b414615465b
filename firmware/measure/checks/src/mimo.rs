//! A regulator of two actuators, whose sensors read a mix of the states and the commands.

use crate::runs::Digest;
use core::hint::black_box;
use pendulo_core::Error;
use pendulo_core::control::{Controller, Memory, MimoFeedback, MimoObserver, MimoRegulator};
use pendulo_core::number::{Number, Range};

pub fn run<N: Number>(step: f64) -> Result<Digest, Error> {
    let observer = MimoObserver::new(
        [[1.0, step, 0.0], [-0.1, 0.99, 0.02], [0.0, 0.0, 0.9]],
        [[0.0, 1e-4], [0.03, 0.03], [0.1, -0.1]],
        [[1.0, 0.0, -0.5], [0.0, 0.7, 0.3]],
        [[0.0, 0.0], [0.05, -0.2]],
        [[0.3, 0.02], [1.1, 0.4], [-0.1, 0.2]],
        [[1.0, 0.0], [0.0, 1.4], [0.0, 0.0]],
        [4.0, 20.0, 4.0],
    );
    let gains = [[4.0, 1.5, 0.6], [3.0, 1.2, -0.6]];
    let feedback = MimoFeedback::new(gains, [[4.0], [3.0]], [2.0, 6.0]);
    let observer = black_box(observer).without_faint::<N>().designed_for(step);
    let regulator = MimoRegulator::new(observer, black_box(feedback).without_faint::<N>());
    let ranges = [6.0, 2.0, 6.0].map(Range::within);
    let prepared = (regulator.with_slots::<65>()).prepare::<N>(step, ranges)?;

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
