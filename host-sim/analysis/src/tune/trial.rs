//! One run of a scenario, reduced to its figures.

use pendulo_message::text::brief;
use pendulo_sim::scenario::Goal;
use pendulo_sim::{Error, Figure, Run, Settings};

/// A trial goes on for this many settling times after the last event, to show that it stays settled.
const SETTLING_TIMES: f64 = 5.0;
/// Tuning takes up to about a hundred trials.
const MOST_STEPS: f64 = 1e6;

pub(super) struct Trial {
    pub(super) figures: Vec<Figure>,
    pub(super) warnings: Vec<String>,
}

/// How long each trial lasts, in s: the scenario's duration, or longer if the goal needs it.
pub(super) fn duration(settings: &Settings, goal: Goal) -> Result<f64, Error> {
    let last_event = settings.events().last().map_or(0.0, |event| event.time);
    let needed = last_event + SETTLING_TIMES * goal.settling_time;
    let (duration, dt) = (
        needed.max(settings.number("duration")),
        settings.number("dt"),
    );
    let steps = (duration / dt).round();
    if steps > MOST_STEPS {
        return Err(Error::Input(format!(
            "each trial would last {} s, which is over the limit of 10^6 steps for tuning. Try a \
             shorter --duration or --settling-time, or a longer --dt",
            brief(duration)
        )));
    }
    Ok(steps.max(1.0) * dt)
}

impl Trial {
    pub(super) fn run(settings: &Settings, duration: f64) -> Result<Self, Error> {
        let mut settings = settings.clone();
        settings.set_number("duration", duration)?;
        let mut run = Run::start(&settings)?;
        while run.step()? {}
        Ok(Self {
            figures: run.figures(),
            warnings: run.warnings(),
        })
    }

    /// NaN if the scenario does not give it.
    pub(super) fn figure(&self, name: &str) -> f64 {
        let figure = self.figures.iter().find(|figure| figure.name == name);
        figure.map_or(f64::NAN, |figure| figure.value)
    }

    pub(super) fn settles_in(&self, time: f64) -> bool {
        self.figure("settling_time") <= time
    }
}
