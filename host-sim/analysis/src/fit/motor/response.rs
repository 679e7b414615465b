//! A first-order motor under a logged drive u:
//!
//! time constant × speed′ = gain × (u(t − delay) − dead zone − load × sin angle) − speed

use crate::fit::model::{Model, Samples, State};

pub(super) const POSITION: usize = 0;
pub(super) const SPEED: usize = 1;
pub(super) const GAIN: usize = 2;
/// The time constant's logarithm, so that a search cannot take it through zero.
pub(super) const LOG_TIME: usize = 3;
pub(super) const DEAD_ZONE: usize = 4;
pub(super) const DELAY: usize = 5;
pub(super) const LOAD: usize = 6;

/// Changes of the drive, or steps under a load, in one trace.
pub(super) const MOST_STEPS: usize = 200_000;

#[derive(Clone, Copy)]
pub(super) struct Response<'a> {
    /// The drive, with times from the first row.
    pub(super) levels: &'a [(f64, f64)],
    pub(super) is_speed: bool,
    /// Whether the dead zone is dry friction's, which opposes the motion, or is cut from the drive.
    pub(super) is_friction: bool,
    /// Whether it had no drive before the log, and so starts still.
    pub(super) is_from_rest: bool,
    pub(super) pendulum: Option<Load<'a>>,
    pub(super) scales: [f64; 7],
}

/// A pendulum on the shaft.
#[derive(Clone, Copy)]
pub(super) struct Load<'a> {
    /// In s: its weight is held for this long.
    pub(super) step: f64,
    /// Above level it would fall away from the log, so there it is drawn towards these angles, at
    /// this rate in 1/s.
    pub(super) guide: &'a Samples,
    pub(super) pull: f64,
}

impl Load<'_> {
    /// `row` is where the last search of the guide ended.
    fn steer(&self, [angle, speed]: &mut [f64; 2], time: f64, step: f64, row: &mut usize) {
        let (times, angles) = (&self.guide.times, &self.guide.values[0]);
        while *row + 2 < times.len() && times[*row + 1] <= time {
            *row += 1;
        }
        let share =
            ((time - times[*row]) / (times[*row + 1] - times[*row]).max(1e-12)).clamp(0.0, 1.0);
        let logged = angles[*row] + share * (angles[*row + 1] - angles[*row]);
        let (pull, error) = (self.pull * (-logged.cos()).max(0.0).sqrt(), logged - *angle);
        *angle += 2.0 * pull * error * step;
        *speed += pull * pull * error * step;
    }
}

/// Exactly, for `time` s of tending to `goal`, less `friction` against the motion. Both are speeds.
fn advance([position, speed]: &mut [f64; 2], goal: f64, friction: f64, lag: f64, mut time: f64) {
    // It can stop only once, and then stays or sets off the other way.
    for _ in 0..2 {
        if *speed == 0.0 && goal.abs() <= friction {
            return;
        }
        let heading = if *speed == 0.0 {
            goal.signum()
        } else {
            speed.signum()
        };
        let aim = goal - friction * heading;
        let stop = match friction > 0.0 && aim * heading < 0.0 {
            true => lag * (-*speed / aim).ln_1p(),
            false => f64::INFINITY,
        };
        let change = (*speed - aim) * (-time.min(stop) / lag).exp_m1();
        *position += aim * time.min(stop) - lag * change;
        if time < stop {
            *speed += change;
            return;
        }
        (*speed, time) = (0.0, time - stop);
    }
}

impl Model for Response<'_> {
    fn trace(&self, p: &[f64], times: &[f64]) -> Option<Vec<State>> {
        let (gain, lag, delay) = (p[GAIN], p[LOG_TIME].exp(), p[DELAY]);
        let (friction, cut) = match self.is_friction {
            true => (gain.abs() * p[DEAD_ZONE], 0.0),
            false => (0.0, p[DEAD_ZONE]),
        };
        let (mut now, mut level) = match self.is_from_rest {
            true => (delay.clamp(-self.scales[DELAY] * 10.0, 0.0), 0.0),
            false => (0.0, self.levels[0].1),
        };
        let mut changes = self.levels.iter().peekable();
        let (mut state, mut row) = ([p[POSITION], p[SPEED]], 0);
        let mut states = Vec::with_capacity(times.len());
        for &time in times {
            while now < time {
                while let Some(change) = changes.next_if(|change| change.0 + delay <= now) {
                    level = change.1;
                }
                let mut end = changes
                    .peek()
                    .map_or(time, |change| time.min(change.0 + delay));
                let mut drive = (level.abs() - cut).max(0.0).copysign(level);
                if let Some(load) = &self.pendulum {
                    end = end.min(now + load.step);
                    load.steer(&mut state, now, end - now, &mut row);
                    drive -= p[LOAD] * (state[0] + state[1] * (end - now) / 2.0).sin();
                }
                advance(&mut state, gain * drive, friction, lag, end - now);
                now = end;
            }
            states.push([state[usize::from(self.is_speed)], 0.0, 0.0, 0.0]);
        }
        Some(states)
    }

    fn scales(&self, _span: f64) -> Vec<f64> {
        self.scales.into()
    }

    fn losses(&self) -> &'static [usize] {
        &[DEAD_ZONE]
    }

    fn short_time(&self) -> f64 {
        self.scales[DELAY]
    }

    fn longest_span(&self) -> f64 {
        let first = self.levels.partition_point(|level| level.0 < 0.0);
        let by_changes = self
            .levels
            .get(first + MOST_STEPS)
            .map_or(f64::MAX, |level| level.0);
        (self.pendulum).map_or(by_changes, |load| {
            by_changes.min(MOST_STEPS as f64 * load.step)
        })
    }
}
