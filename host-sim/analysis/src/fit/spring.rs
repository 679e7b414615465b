//! Any damped oscillation.

use super::assessed::Quantity;
use super::estimate::SLIGHT_DECAY;
use super::follow::Seed;
use super::job::{Job, no_fit};
use super::model::{Model, State};
use super::oscillation::{Oscillation, spring};
use super::physics::Physics;
use super::report::Report;
use crate::data::Kind;
use pendulo_core::model::Model as _;
use pendulo_sim::Error;
use std::f64::consts::TAU;

const POSITION: usize = 0;
const VELOCITY: usize = 1;
const OFFSET: usize = 2;
const PERIOD: usize = 3;
const DAMPING: usize = 4;

struct DampedSine(Oscillation);

impl Model for DampedSine {
    fn trace(&self, parameters: &[f64], times: &[f64]) -> Option<Vec<State>> {
        let [position, velocity, offset, period, damping] = *parameters.first_chunk()?;
        let spring = spring(period, damping);
        spring.check().ok().filter(|()| period > 0.0)?;
        let state = |&time: &f64| {
            let (position, velocity) = spring.exact(position - offset, velocity, time);
            [position + offset, velocity, 0.0, 0.0]
        };
        Some(times.iter().map(state).collect())
    }

    fn scales(&self, span: f64) -> Vec<f64> {
        let (amplitude, rate) = (self.0.amplitude, TAU / self.0.period);
        let period = self.0.period / (1.0 + rate * span);
        vec![amplitude, amplitude * rate, amplitude, period, 2.0 / span]
    }

    fn losses(&self) -> &'static [usize] {
        &[DAMPING]
    }

    fn short_time(&self) -> f64 {
        0.05 / (TAU / self.0.period + self.0.damping)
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
        ],
        free: (0..=DAMPING).collect(),
        rows: start.rows.clone(),
        reach: start.reach,
    };
    let model = DampedSine(start);
    let found = job.follow(&model, &samples, seed)?;

    let (unit, p) = (job.si_symbol(), &found.fit.parameters);
    let estimate = |name, unit: &str, quantity: Quantity| found.estimate(name, unit, quantity);
    let mut estimates = vec![
        estimate("period", "s", &|p| p[PERIOD]).needed(),
        estimate("angular_frequency", "rad/s", &|p| TAU / p[PERIOD]),
        estimate("decay_rate", "1/s", &|p| p[DAMPING] / 2.0)
            .needed_beside(SLIGHT_DECAY / found.fit.span()),
        estimate("damping_ratio", "", &|p| p[DAMPING] / 2.0 * p[PERIOD] / TAU),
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
        damping: p[DAMPING],
    };
    let start = [
        ("position", p[POSITION] - p[OFFSET]),
        ("velocity", p[VELOCITY]),
    ];
    let start = if is_length { start.into() } else { Vec::new() };
    Report::new(job, &found, estimates, physics, start)
}
