//! Any damped oscillation, with viscous and dry friction.

use super::assessed::{Assessed, Quantity};
use super::estimate::{Estimate, Measured, SLIGHT_DECAY};
use super::follow::{Fit, Seed};
use super::job::{Job, no_fit};
use super::model::{Model, Samples, State};
use super::oscillation::{Oscillation, spring};
use super::physics::Physics;
use super::report::Report;
use crate::data::Kind;
use pendulo_core::model::Model as _;
use pendulo_sim::Error;
use std::f64::consts::{PI, TAU};

const POSITION: usize = 0;
const VELOCITY: usize = 1;
const OFFSET: usize = 2;
const PERIOD: usize = 3;
const DAMPING: usize = 4;
const DRY: usize = 5;

/// In uncertainties. Slighter dry friction is held at zero, since freeing it blurs the decay rate.
const CLEAR: f64 = 3.0;
/// About this many rows are searched for it.
const TESTED_ROWS: usize = 5000;

struct DampedSine(Oscillation);

/// The time until the velocity of x″ + 2 `decay` x′ + `square` x = 0 is next zero, if it ever is.
fn reversal(square: f64, decay: f64, position: f64, velocity: f64) -> Option<f64> {
    let (slowing, excess) = (decay * velocity + square * position, square - decay * decay);
    let rate = excess.abs().sqrt();
    let time = match excess > 0.0 {
        true if velocity == 0.0 => PI / rate,
        true => (velocity * rate).atan2(slowing).rem_euclid(PI) / rate,
        false => (velocity * rate / slowing).atanh() / rate,
    };
    (time > 0.0 && slowing.abs() + velocity.abs() > 0.0).then_some(time)
}

/// The viscous friction that would take as much energy from a motion as a unit of dry friction.
fn worth_of_dry(states: &[State]) -> f64 {
    let moment = |power| {
        states
            .iter()
            .map(|state| state[1].abs().powi(power))
            .sum::<f64>()
    };
    moment(1) / moment(2)
}

/// The same loss of energy, with this `share` of it by dry friction.
fn split(parameters: &[f64], states: &[State], share: f64) -> Vec<f64> {
    let worth = worth_of_dry(states);
    let total = parameters[DAMPING] + parameters[DRY] * worth;
    let losses = [(1.0 - share) * total, share * total / worth];
    [&parameters[..DAMPING], &losses].concat()
}

impl Model for DampedSine {
    fn trace(&self, parameters: &[f64], times: &[f64]) -> Option<Vec<State>> {
        let [position, velocity, offset, period, damping] = *parameters.first_chunk()?;
        let spring = spring(period, damping);
        spring.check().ok().filter(|()| period > 0.0)?;
        let (square, dry) = ((TAU / period).powi(2), parameters[DRY]);
        // Any quicker, and its half swings would take too long to count.
        if dry > 0.0 && period < self.0.period / 8.0 {
            return None;
        }
        // Dry friction only moves the centre of each half swing, by up to this much.
        let band = dry / square;
        let leg = |start: f64, position: f64, velocity: f64| {
            let heading = if velocity == 0.0 { -position } else { velocity };
            let centre = match velocity == 0.0 && position.abs() <= band {
                true => position,
                false => -band.copysign(heading),
            };
            let turn =
                (dry > 0.0).then(|| reversal(square, damping / 2.0, position - centre, velocity));
            (
                start,
                centre,
                position - centre,
                velocity,
                start + turn.flatten().unwrap_or(f64::INFINITY),
            )
        };
        let (mut start, mut centre, mut from, mut speed, mut end) =
            leg(0.0, position - offset, velocity);
        let state = |&time: &f64| {
            while end < time {
                let turned = centre + spring.exact(from, speed, end - start).0;
                (start, centre, from, speed, end) = leg(end, turned, 0.0);
            }
            let (position, velocity) = spring.exact(from, speed, time - start);
            [position + centre + offset, velocity, 0.0, 0.0]
        };
        Some(times.iter().map(state).collect())
    }

    fn scales(&self, span: f64) -> Vec<f64> {
        let (amplitude, rate) = (self.0.amplitude, TAU / self.0.period);
        let period = self.0.period / (1.0 + rate * span);
        let (speed, loss) = (amplitude * rate, 2.0 / span);
        vec![amplitude, speed, amplitude, period, loss, loss * speed]
    }

    fn losses(&self) -> &'static [usize] {
        &[DAMPING, DRY]
    }

    fn short_time(&self) -> f64 {
        0.05 / (TAU / self.0.period + self.0.damping)
    }

    /// Dry friction stops a swing at one turning point or at the next, and each has its own minimum.
    fn rivals(&self, parameters: &[f64], states: &[State], _span: f64) -> Vec<Vec<f64>> {
        if states.last().is_none_or(|state| state[1] != 0.0) || parameters[DRY] == 0.0 {
            return Vec::new();
        }
        [0.3, 1.0]
            .map(|share| split(parameters, states, share))
            .into()
    }
}

pub(super) fn fit(job: &mut Job) -> Result<Report, Error> {
    job.unwrap_angles();
    let samples = job.samples(7)?;
    let start = Oscillation::find(&samples).ok_or_else(no_fit)?;
    let seed = Seed {
        parameters: vec![
            start.position,
            start.velocity,
            start.centre,
            start.period,
            start.damping,
            0.0,
        ],
        free: (0..=DAMPING).collect(),
        rows: start.rows.clone(),
        reach: start.reach,
    };
    let model = DampedSine(start);
    let (found, dry) = with_any_dry_friction(job, &model, &samples, seed)?;
    let is_dry = found.fit.parameters[DRY] > 0.0;
    let worth = worth_of_dry(&found.fit.motion().ok_or_else(no_fit)?);
    let damping = found.fit.parameters[DAMPING]
        + if is_dry {
            found.fit.parameters[DRY] * worth
        } else {
            0.0
        };
    if job.series.is_absolute {
        job.series.remarks.warn(
            "a magnitude may peak twice in a period, as a pendulum's does; `pendulo fit pendulum` allows for that",
        );
    }

    let (unit, p) = (job.si_symbol(), &found.fit.parameters);
    let estimate = |name, unit: &str, quantity: Quantity| found.estimate(name, unit, quantity);
    let mut estimates = vec![
        estimate("period", "s", &|p| p[PERIOD]).needed(),
        estimate("angular_frequency", "rad/s", &|p| TAU / p[PERIOD]),
        estimate("decay_rate", "1/s", &|p| p[DAMPING] / 2.0).needed_beside(
            (SLIGHT_DECAY / found.fit.span()).max(if is_dry { damping / 2.0 } else { 0.0 }),
        ),
        estimate("damping_ratio", "", &|p| p[DAMPING] / 2.0 * p[PERIOD] / TAU),
        Estimate::new("dry_friction", &job.per_second("s²"), dry),
        estimate("offset", unit, &|p| p[OFFSET]),
        estimate("position", unit, &|p| p[POSITION] - p[OFFSET]),
        estimate("velocity", &job.per_second("s"), &|p| p[VELOCITY]),
    ];
    if let Some(mass) = job.mass {
        estimates.push(estimate("stiffness", "N/m", &|p| {
            mass * (TAU / p[PERIOD]).powi(2)
        }));
        estimates.push(estimate("damping", "N·s/m", &|p| mass * p[DAMPING]));
    }
    let is_length = job.kind().is_none_or(|kind| kind == Kind::Length) && !job.series.is_derived;
    let physics = Physics::Spring {
        rate: TAU / p[PERIOD],
        damping,
        is_dry,
    };
    let start = [
        ("position", p[POSITION] - p[OFFSET]),
        ("velocity", p[VELOCITY]),
    ];
    let start = if is_length { start.into() } else { Vec::new() };
    Report::new(job, &found, estimates, physics, start)
}

/// The fit with dry friction if the log clearly has any, or else without, and that friction.
fn with_any_dry_friction<'a>(
    job: &mut Job,
    model: &'a DampedSine,
    samples: &'a Samples,
    seed: Seed,
) -> Result<(Assessed<'a>, Measured), Error> {
    let viscous = job.follow(model, samples, seed.clone());
    // Until it has turned back, dry friction is only an offset.
    let measure = |found: &Assessed| {
        let states = found.fit.motion()?;
        let top = |sign: f64| {
            states
                .iter()
                .map(|state| sign * state[1])
                .fold(0.0, f64::max)
        };
        let has_turned = top(1.0).min(top(-1.0)) > 0.02 * top(1.0).max(top(-1.0));
        has_turned.then(|| found.measure(&|p| p[DRY]))
    };
    let freed = viscous.as_ref().ok().and_then(|found| {
        let mut fit = found.fit.clone();
        fit.thin(TESTED_ROWS);
        // The least dry friction would stop a dying tail, so a search from none sees a false slope.
        if fit.parameters[DAMPING] * fit.span() > 2.0 {
            fit.parameters = split(&fit.parameters, &fit.motion()?, 0.3);
        }
        fit.freeing(DRY)?.assess()
    });
    let slight = freed.as_ref().and_then(measure);
    // A fit that lacks it may have stopped short, and so not show it.
    let is_partial = |found: &Assessed| found.fit.window.end < samples.len();
    let is_clear = |&(dry, error): &Measured| dry > CLEAR * error;
    if viscous.as_ref().is_ok_and(|found| !is_partial(found))
        && !slight.as_ref().is_some_and(is_clear)
    {
        return Ok((viscous?, held(job, slight)));
    }
    let afresh = Seed {
        free: (0..=DRY).collect(),
        ..seed
    };
    let starts = freed
        .and_then(|freed| while_moving(&freed.fit))
        .into_iter()
        .chain([afresh]);
    let fits = starts.filter_map(|seed| {
        let found = job.follow(model, samples, seed).ok()?;
        let dry = measure(&found)
            .filter(is_clear)
            .filter(|_| !found.is_negligible(DRY))?;
        Some((found, dry))
    });
    let merit = |found: &Assessed| (found.residuals.len() as f64).sqrt() / job.rms(found);
    match fits.max_by(|a, b| merit(&a.0).total_cmp(&merit(&b.0))) {
        Some(dry) => Ok(dry),
        None => Ok((viscous?, held(job, slight))),
    }
}

/// Where it comes to rest zigzags with the friction, so rows at rest would make many minima.
fn while_moving(fit: &Fit) -> Option<Seed> {
    let mut seed = fit.seed();
    seed.rows.end = seed.rows.start + fit.motion()?.iter().rposition(|state| state[1] != 0.0)? + 1;
    Some(seed)
}

/// No dry friction, with the uncertainty that a fit gave it when it was `freed`.
fn held(job: &mut Job, freed: Option<Measured>) -> Measured {
    let Some((dry, error)) = freed else {
        return (f64::NAN, f64::NAN);
    };
    job.series
        .remarks
        .note("the log shows no dry friction, so that is held at zero");
    (0.0, error.hypot(dry))
}
