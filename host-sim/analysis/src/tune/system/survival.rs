//! How far each of the plant's parameters, and its delay, may be off.

use super::judge::{Judge, Score, uncertain};
use super::outcome::Outcome;
use crate::tune::margins::{self, Margin, SLACK, WORSE};
use pendulo_sim::Settings;

/// In control periods.
const DELAYS: [f64; 16] = [
    0.25, 0.5, 1.0, 2.0, 3.0, 4.0, 6.0, 8.0, 12.0, 16.0, 25.0, 40.0, 60.0, 100.0, 200.0, 400.0,
];

/// What a loop must still do, to have survived.
pub(super) struct Standard {
    /// It settles in this many s.
    pub(super) deadline: f64,
    /// Or its steady error is no more than this. Noise that is near the band crosses it by chance.
    steady: f64,
    /// With no deadline, its mean error is no more than this.
    error: f64,
}

impl Standard {
    /// For a loop that has this `score` when nothing is off.
    pub(super) fn of(score: &Score, settings: &Settings) -> Self {
        let worst = |of: fn(&Outcome) -> f64| score.outcomes.iter().map(of).fold(0.0, f64::max);
        let room = settings.number("duration") - settings.last_event();
        Self {
            deadline: (SLACK * worst(|it| it.settling_time)).max(room / 2.0),
            steady: WORSE * worst(|it| it.steady),
            error: WORSE * score.error(),
        }
    }

    fn is_met(&self, settings: &Settings, judge: &Judge) -> bool {
        let needed = Some(settings.last_event() + 1.5 * self.deadline).filter(|it| it.is_finite());
        let lasting = [(
            "duration",
            settings.number("duration").max(needed.unwrap_or(0.0)),
        )];
        let mut outcomes = judge
            .starts
            .iter()
            .map(|start| judge.run(settings, &[start, &lasting[..]].concat()));
        let settles = |it: Outcome| it.trial.settles_in(self.deadline) || it.steady <= self.steady;
        match needed {
            _ if !judge.is_stable(settings) => false,
            Some(_) => outcomes.all(|it| it.is_ok_and(settles)),
            None => {
                let sum: f64 = outcomes
                    .map(|it| it.map_or(f64::INFINITY, |it| it.error))
                    .sum();
                sum <= self.error * judge.starts.len() as f64
            }
        }
    }

    /// It leaves out a parameter that the starts vary.
    pub(super) fn margins(&self, settings: &Settings, judge: &Judge) -> Vec<Margin> {
        let is_varied = |key: &str| judge.starts[0].iter().any(|it| it.0 == key);
        let mut keys = uncertain(settings);
        keys.retain(|key| !is_varied(key.strip_prefix("plant_").unwrap_or(key)));
        let delays = DELAYS.map(|periods| periods * settings.number("dt"));
        margins::sweep(settings, &keys, &delays, &|it| self.is_met(it, judge))
    }
}
