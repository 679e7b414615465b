//! Turns a goal into gains, and tries them on the scenario's true plant.

mod margins;
mod report;
mod source;
mod trial;

pub use source::check_number_type;

use margins::Margin;
use pendulo_message::text::{brief, significant};
use pendulo_sim::scenario::{Goal, NamedGains, Tuner};
use pendulo_sim::{Error, Run, Settings};
use rayon::prelude::*;
use trial::Trial;

/// Gains that meet a goal, and how they fared.
pub struct Tuned {
    /// The scenario, with the gains set.
    pub settings: Settings,
    tuner: Tuner,
    derived: NamedGains,
    goal: Goal,
    trial: Trial,
    margins: Vec<Margin>,
}

impl Tuned {
    /// A goal that no gains meet is an [`Error::Failed`].
    pub fn find(settings: &Settings, tuner: Tuner, goal: Goal) -> Result<Self, Error> {
        let duration = trial::duration(settings, goal)?;
        let attempt = |share: f64| {
            let mut settings = settings.clone();
            let mut aim = goal;
            aim.settling_time *= share;
            (tuner.design)(&mut settings, aim)?;
            Ok((Trial::run(&settings, duration)?, settings))
        };
        let meets = |attempt: &Attempt| matches!(attempt, Ok((trial, _)) if trial.settles_in(goal.settling_time));

        // The linear model knows no limit or friction, so the true plant may need a quicker design.
        // Slower ones suit a plant that lags, and show what can be reached if the goal cannot.
        let quicker = std::iter::successors(Some(0.9), |share| Some(share * 0.9)).take(13);
        let slower = std::iter::successors(Some(1.25), |share| Some(share * 1.25)).take(20);
        let mut attempts = vec![attempt(1.0)];
        for shares in [Vec::from_iter(quicker), Vec::from_iter(slower)] {
            if !attempts.iter().any(meets) {
                attempts.par_extend(shares.into_par_iter().map(attempt));
            }
        }
        let Some(first) = attempts.iter().position(meets) else {
            return Err(why_not(&attempts, goal, settings));
        };
        let (trial, settings) = attempts.swap_remove(first)?;
        if trial.figure("settling_time") == 0.0 {
            return Err(Error::Input(
                "the error never leaves settling_band, so no gains can be checked. Try a start \
                 that is further from the target"
                    .into(),
            ));
        }
        Ok(Self {
            derived: (tuner.derived)(&settings)?,
            margins: margins::sweep(&settings, goal, duration),
            settings,
            tuner,
            goal,
            trial,
        })
    }

    /// What the run with these gains warned of.
    pub fn warnings(&self) -> &[String] {
        &self.trial.warnings
    }
}

type Attempt = Result<(Trial, Settings), Error>;

/// Names the cause, from the attempt that came nearest.
fn why_not(attempts: &[Attempt], goal: Goal, settings: &Settings) -> Error {
    let nearness = |trial: &Trial| (trial.figure("settling_time"), trial.figure("steady_error"));
    let trials = attempts.iter().flatten().map(|(trial, _)| trial);
    let nearest = trials.reduce(|best, next| match nearness(next) < nearness(best) {
        true => next,
        false => best,
    });
    let wanted = format!("a settling time of {} s", brief(goal.settling_time));
    let not_found = format!("no gains were found for {wanted}");
    let nearest = match (nearest, attempts.first()) {
        (Some(nearest), _) => nearest,
        (None, Some(Err(refusal @ Error::Input(_)))) => {
            // If the scenario starts with its own gains, the fault is in the new ones.
            return match Run::start(settings) {
                Ok(_) => refusal.clone().at("the gains for this goal cannot be used"),
                Err(_) => refusal.clone(),
            };
        }
        (None, _) => {
            return Error::Failed(format!(
                "{not_found}: every run diverged. Try a longer --settling-time or a shorter --dt"
            ));
        }
    };
    let figure = |name| significant(nearest.figure(name), 3);
    let (outcome, advice) = match nearest.settles_in(f64::MAX) {
        true => (
            format!("settles in {} s", figure("settling_time")),
            "a longer --settling-time, ",
        ),
        false => (
            format!(
                "ends {} {} off, outside settling_band",
                figure("steady_error"),
                settings.unit("settling_band").symbol()
            ),
            "",
        ),
    };
    // A brief touch of the limit is usual, and is not what holds a response back.
    Error::Failed(
        if nearest.figure("time_at_limit") > goal.settling_time / 4.0 {
            format!(
                "the actuator cannot reach {wanted}: the best response found is at its limit for {} s, \
             and {outcome}. Try {advice}a stronger actuator or a smaller move",
                figure("time_at_limit")
            )
        } else {
            format!(
                "{not_found}: the best response {outcome}. Try {advice}less delay, friction, sensor \
             error, rounding or uncancelled weight"
            )
        },
    )
}
