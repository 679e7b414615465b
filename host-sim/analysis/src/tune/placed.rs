//! Gains for a stated goal, from the scenario's linear design.

use super::trial::{self, Trial};
use pendulo_sim::scenario::{Goal, Tuner};
use pendulo_sim::{Error, Settings};
use rayon::prelude::*;

pub(super) type Attempt = Result<(Trial, Settings), Error>;

/// The first design that meets the goal and stays settled, or else all that were tried.
pub(super) fn design(
    settings: &Settings,
    tuner: Tuner,
    goal: Goal,
    duration: f64,
) -> Result<Settings, Vec<Attempt>> {
    let attempt = |share: f64| {
        let mut settings = settings.clone();
        let mut aim = goal;
        aim.settling_time *= share;
        (tuner.design)(&mut settings, aim)?;
        let trial = Trial::run(&settings, duration)?;
        if trial.settles_in(goal.settling_time) && duration < trial::endurance(&settings) {
            return Ok((Trial::long(&settings, f64::INFINITY)?, settings));
        }
        Ok((trial, settings))
    };
    let series = |first: f64, ratio: f64, count| {
        std::iter::successors(Some(first), move |share| Some(share * ratio)).take(count)
    };

    // The linear model knows no limit or friction, so the true plant may need a quicker design.
    // Slower ones suit a plant that lags, and show what can be reached if the goal cannot. Where the
    // move takes far longer than the linear response, as in pumping, only the last are stiff enough.
    let shares = (series(1.0, 0.9, 14).chain(series(1.25, 1.25, 20))).chain(series(0.2, 0.8, 12));
    let mut attempts = Vec::new();
    for batch in Vec::from_iter(shares).chunks(rayon::current_num_threads()) {
        for attempt in Vec::<Attempt>::from_par_iter(batch.par_iter().copied().map(attempt)) {
            match attempt {
                Ok((trial, settings)) if trial.settles_in(goal.settling_time) => {
                    return Ok(settings);
                }
                missed => attempts.push(missed),
            }
        }
    }
    Err(attempts)
}
