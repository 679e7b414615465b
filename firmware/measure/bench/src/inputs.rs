//! What the controllers are given at each call, which is one step after the last.

use crate::problem::STEP;

/// The target, which steps each second, and the measurement. They reach both limits of the output.
pub fn servo(call: usize) -> (f64, f64) {
    let time = call as f64 * STEP;
    (
        0.2 * libm::sin(libm::floor(time)),
        0.6 * libm::sin(3.0 * time),
    )
}

/// A block's input of that `index`: a sine, with a step each half second.
pub fn block(call: usize, index: usize) -> f64 {
    let time = call as f64 * STEP + index as f64;
    0.6 * libm::sin(31.0 * time) + 0.3 * libm::sin(5.0 * libm::floor(2.0 * time))
}
