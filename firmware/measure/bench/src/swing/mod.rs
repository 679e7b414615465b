//! One step of the standard pendulum. The error is the angle's, in rad, at its worst in 10 s.

mod expert;
mod measure;
mod ours;
mod peers;
mod plain;

use crate::meter::Meter;

pub fn run(meter: &Meter) {
    ours::run(meter);
    expert::run(meter);
    peers::run(meter);
}
