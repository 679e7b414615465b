//! A sketch as JSON, and the time that a frame may take.

use pendulo_sim::Sketch;
use serde_json::{Value, json};
use std::time::{Duration, Instant};

pub(crate) fn scene(sketch: &Sketch) -> Value {
    json!({
        "rods": sketch.lines,
        "wires": sketch.wires,
        "scenery": sketch.scenery,
        "bodies": sketch.bodies,
        "fixtures": sketch.fixtures,
        "masses": sketch.masses,
        "pivots": sketch.pivots,
        "marks": sketch.marks,
        "labels": sketch.labels,
        "covered": sketch.covered,
        "isGraph": sketch.is_graph,
        "axes": sketch.axes,
    })
}

/// Turns the time of a frame into steps. A scenario that is too heavy falls behind the clock.
#[derive(Default)]
pub(crate) struct Clock {
    /// The simulated time that the clock has reached and the runs have not, in s.
    owed: f64,
}

impl Clock {
    const MOST_WORK: Duration = Duration::from_millis(30);

    /// For each step of `dt` in the next `seconds`, how many more follow it.
    pub(crate) fn steps(&mut self, seconds: f64, dt: f64) -> impl Iterator<Item = u64> + use<> {
        // The margin lets a frame of exactly `dt` take a step.
        let (count, start) = (((self.owed + seconds) / dt + 1e-6).floor(), Instant::now());
        self.owed += seconds - count * dt;
        (0..count as u64)
            .rev()
            .take_while(move |_| start.elapsed() < Self::MOST_WORK)
    }
}
