//! How many steps a run takes, and when each one ends.

use crate::Error;
use pendulo_message::text::{brief, counted};

const MOST_STEPS: f64 = 1e10;

pub(super) struct Timeline {
    pub(super) steps: u64,
    /// The step is `ticks_per_step / ticks_per_second`: a decimal fraction, if it was typed as one.
    /// So the third step of 0.1 s ends at 0.3, not at 0.30000000000000004.
    ticks_per_step: f64,
    ticks_per_second: f64,
    duration: f64,
    whole: bool,
}

impl Timeline {
    pub(super) fn new(dt: f64, duration: f64) -> Result<Self, Error> {
        let exact = duration / dt;
        let steps = exact.round();
        let refuse = |cause: &str| {
            let (duration, dt) = (brief(duration), brief(dt));
            Err(Error::Input(format!(
                "a duration of {duration} s with a dt of {dt} s is {cause}"
            )))
        };
        if steps > MOST_STEPS {
            return refuse(
                "over the limit of 10^10 steps. Try a longer --dt or a shorter --duration",
            );
        }
        if steps < 1.0 {
            return refuse("less than one step. Try a shorter --dt or a longer --duration");
        }
        let (ticks_per_step, ticks_per_second) = (0..=15)
            .map(|places| 10u64.pow(places) as f64)
            .map(|scale| ((dt * scale).round(), scale))
            .find(|(ticks, scale)| ticks / scale == dt)
            .unwrap_or((dt, 1.0));
        Ok(Self {
            steps: steps as u64,
            ticks_per_step,
            ticks_per_second,
            duration,
            // The margin is for the rounding of dt and of the division.
            whole: (exact - steps).abs() <= 1e-12 * steps,
        })
    }

    /// The time in s after `steps` steps.
    pub(super) fn time(&self, steps: u64) -> f64 {
        if self.whole && steps == self.steps {
            return self.duration;
        }
        steps as f64 * self.ticks_per_step / self.ticks_per_second
    }

    pub(super) fn warning(&self) -> Option<String> {
        (!self.whole).then(|| {
            format!(
                "a duration of {} s is not a whole number of steps; rounded to {}, ending at {} s",
                self.duration,
                counted(self.steps, "step"),
                self.time(self.steps)
            )
        })
    }
}
