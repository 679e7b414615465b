//! One fit of a system, and how it is improved.

use super::filter::Gains;
use super::measured::SCARCE;
use super::model::Model;
use super::motion::{Plan, Reading};
use super::scales;
use super::stepper::Accuracy;
use crate::fit::glitches::glitches;
use crate::fit::review::POOR;
use crate::fit::solve::Problem;
use crate::statistics::{extremes, root_mean_square, scattered, step_sizes};
use nalgebra::{DMatrix, DVector};
use std::rc::Rc;

/// Of a column's spread. Any closer fit is as good as exact.
pub(super) const LEAST_NOISE: f64 = 1e-6;

#[derive(Clone)]
pub(super) struct Fit<'a> {
    pub(super) model: &'a Model,
    /// One column after another.
    pub(super) readings: Vec<Reading>,
    /// For each of the model's unknowns.
    pub(super) parameters: Vec<f64>,
    pub(super) scales: Vec<f64>,
    pub(super) free: Vec<usize>,
    /// In 1/s: how quickly a filter pulls the states towards the log. At zero it is a plain simulation.
    pub(super) steering: f64,
    /// Whether it doubts the states that no column shows, too. That is bolder, and less sure.
    pub(super) steers_hidden: bool,
    pub(super) gains: Option<Rc<Gains>>,
    /// The standard deviation of each column's noise.
    pub(super) noises: Vec<f64>,
    /// The model less the data, for each reading.
    pub(super) errors: Vec<f64>,
    /// −2 × the log-likelihood for white noise, but for a constant.
    pub(super) deviance: f64,
    pub(super) accuracy: Accuracy,
}

impl Model {
    /// One in `stride` of each column's values, but all of a scarce one.
    pub(super) fn readings(&self, stride: usize) -> Vec<Reading> {
        let columns = self.measured.iter().enumerate().flat_map(|(column, it)| {
            let stride = stride.min(it.rows.len() / (5 * SCARCE)).max(1);
            scattered(it.rows.len(), stride).map(move |at| Reading {
                column,
                row: it.rows[at],
                time: self.times[it.rows[at]],
                value: it.values[at],
                is_glitch: it.is_spike[at],
            })
        });
        columns.collect()
    }
}

impl<'a> Fit<'a> {
    pub(super) fn new(
        model: &'a Model,
        readings: Vec<Reading>,
        parameters: Vec<f64>,
        free: &[usize],
    ) -> Self {
        let scale = |value: &f64| if *value == 0.0 { 1.0 } else { value.abs() };
        let dt = model.settings.number("dt").max(1e-6 * model.span());
        Self {
            model,
            readings,
            scales: parameters.iter().map(scale).collect(),
            parameters,
            free: free.into(),
            steering: 0.0,
            steers_hidden: false,
            gains: None,
            // At first the misfit matters more than the noise.
            noises: Vec::from_iter(
                model
                    .measured
                    .iter()
                    .map(|it| it.roughness.clamp(0.01 * it.spread, it.spread)),
            ),
            errors: Vec::new(),
            deviance: f64::INFINITY,
            accuracy: Accuracy {
                tolerance: 1e-7,
                least_step: dt.min(model.gap / 2.0) / 4.0,
            },
        }
    }

    pub(super) fn plan(&self) -> Option<Plan<'a>> {
        Plan::new(
            self.model,
            self.readings.clone(),
            &self.parameters,
            self.accuracy,
        )
    }

    /// The places of the readings that are no glitches.
    pub(super) fn used(&self) -> impl Iterator<Item = usize> {
        (0..self.readings.len()).filter(|&place| !self.readings[place].is_glitch)
    }

    pub(super) fn used_of(&self, column: usize) -> impl Iterator<Item = usize> {
        self.used()
            .filter(move |&place| self.readings[place].column == column)
    }

    pub(super) fn errors_of(&self, column: usize) -> Vec<f64> {
        self.used_of(column)
            .map(|place| self.errors[place])
            .collect()
    }

    /// A column's RMS error, as a share of its spread.
    pub(super) fn unexplained(&self, column: usize) -> f64 {
        root_mean_square(&self.errors_of(column)) / self.model.measured[column].spread
    }

    /// Likewise, for the part of the error that lasts from one row to the next, if that is more than chance.
    pub(super) fn pattern(&self, column: usize) -> f64 {
        let errors = self.errors_of(column);
        let (whole, changes) = (
            root_mean_square(&errors),
            root_mean_square(&step_sizes(&errors)),
        );
        let correlation = 1.0 - (changes / whole).powi(2) / 2.0;
        match correlation > 4.0 / (errors.len() as f64).sqrt() {
            true => correlation.sqrt() * self.unexplained(column),
            false => 0.0,
        }
    }

    /// The most that any column has of a `measure`.
    pub(super) fn worst(&self, measure: fn(&Self, usize) -> f64) -> f64 {
        (0..self.noises.len())
            .map(|column| measure(self, column))
            .fold(0.0, f64::max)
    }

    /// The used readings that share a noise: each column's, but the scarce ones together and last.
    pub(super) fn groups(&self) -> Vec<Vec<usize>> {
        let columns = (0..self.noises.len()).map(|column| Vec::from_iter(self.used_of(column)));
        let (mut groups, scarce): (Vec<_>, Vec<_>) = columns.partition(|it| it.len() >= SCARCE);
        groups.extend(Some(scarce.concat()).filter(|it| !it.is_empty()));
        groups
    }

    /// What makes a reading's error comparable with its column's noise.
    pub(super) fn weight(&self, place: usize) -> f64 {
        match &self.gains {
            _ if self.readings[place].is_glitch => 0.0,
            Some(gains) => gains.weights[place],
            None => 1.0,
        }
    }

    /// Each error, as a multiple of its noise.
    fn residuals(&self, plan: &Plan, parameters: &[f64]) -> Option<DVector<f64>> {
        let mut errors = plan.errors(parameters, self.gains.as_deref())?;
        for (place, error) in errors.iter_mut().enumerate() {
            *error *= self.weight(place) / self.noises[self.readings[place].column];
        }
        Some(errors.into())
    }

    fn problem<'b>(&'b self, plan: &'b Plan) -> Problem<'b> {
        let (model, names) = (self.model, &self.model.system().names);
        let is_delay = |&at: &usize| {
            let mut sensors = model.system().sensors.iter();
            sensors.any(|it| model.faults(it.0)[1] == Some(names[model.unknowns[at]].value))
        };
        let delays = self.free.iter().copied().filter(is_delay).collect();
        Problem::of(
            |parameters| self.residuals(plan, parameters),
            self.scales.clone(),
            delays,
        )
    }

    /// The residuals, and their derivatives by the free parameters in units of their scales.
    pub(super) fn linearised(&self) -> Option<(DVector<f64>, DMatrix<f64>)> {
        let plan = self.plan()?;
        let problem = self.problem(&plan);
        Some((
            problem.residuals(&self.parameters)?,
            problem.jacobian(&self.parameters, &self.free)?,
        ))
    }

    /// Sets the errors and the deviance. Returns the noise that they show in each column.
    pub(super) fn measure(&mut self, plan: &Plan) -> Option<Vec<f64>> {
        self.errors = plan.errors(&self.parameters, self.gains.as_deref())?;
        let spread = |place: usize| self.model.measured[self.readings[place].column].spread;
        let (mut noises, mut deviance, mut most) = (self.noises.clone(), 0.0, LEAST_NOISE);
        for group in self.groups() {
            let shares = group
                .iter()
                .map(|&at| self.errors[at] * self.weight(at) / spread(at));
            // A few values can be met exactly, so they are never trusted more than the rest.
            let least = if group.len() < SCARCE {
                most
            } else {
                LEAST_NOISE
            };
            let share = root_mean_square(&Vec::from_iter(shares)).max(least);
            most = most.max(share);
            for &place in &group {
                noises[self.readings[place].column] = share * spread(place);
                deviance += 2.0 * (share / self.weight(place)).ln();
            }
        }
        self.deviance = deviance;
        Some(noises)
    }

    /// Searches until a round gains less than `enough` of deviance. Each round has new gains, and new
    /// noises if it `reweighs`.
    pub(super) fn improve(&mut self, enough: f64, reweighs: bool) -> Option<()> {
        const MOST_ROUNDS: usize = 6;
        /// Evaluations of the rates. A steered fit that is still poor is then better begun elsewhere.
        const MOST_WORK: u64 = 3_000_000;
        let last = self.model.work.get() + MOST_WORK;
        for _ in 0..MOST_ROUNDS {
            let plan = self.plan()?;
            let earlier = self.gains.take();
            if self.steering > 0.0 {
                let gains = |earlier: Option<&Gains>, steers_hidden| {
                    plan.gains(
                        &self.parameters,
                        self.steering,
                        &self.noises,
                        earlier,
                        steers_hidden,
                    )
                };
                // How far the hidden states move is known only after a pass.
                let first = self
                    .steers_hidden
                    .then(|| gains(earlier.as_deref(), false))
                    .flatten();
                self.gains =
                    Some(gains(first.as_ref().or(earlier.as_deref()), self.steers_hidden)?.into());
            }
            self.measure(&plan)?;
            let spreads = self.used().map(|place| self.readings[place].column);
            let size = spreads.map(|it| (self.model.measured[it].spread / self.noises[it]).powi(2));
            let (size, mut scales) = (size.sum::<f64>().sqrt(), self.scales.clone());
            let residuals = |parameters: &[f64]| self.residuals(&plan, parameters);
            scales::adjust(
                &mut scales,
                &residuals,
                (&self.parameters, &self.free),
                size,
            )?;
            self.scales = scales;
            let found = self.problem(&plan).solve(&self.parameters, &self.free)?;
            self.parameters = found;
            let (before, noises) = (self.deviance, self.measure(&plan)?);
            let shifts = noises
                .iter()
                .zip(&self.noises)
                .map(|(new, old)| (new / old).ln());
            let (least, most) = extremes(shifts);
            if reweighs {
                self.noises = noises;
            }
            let is_lost =
                !reweighs && self.model.work.get() > last && self.worst(Self::pattern) > POOR;
            if is_lost || (before - self.deviance < enough && !(reweighs && most - least > 0.2)) {
                break;
            }
        }
        Some(())
    }

    /// The worst share that it leaves unexplained as it is, with no search.
    pub(super) fn misses(&mut self) -> f64 {
        let noises = self.plan().and_then(|plan| self.measure(&plan));
        noises.map_or(f64::INFINITY, |_| self.worst(Self::unexplained))
    }

    /// Whether it already follows the log roughly.
    pub(super) fn is_near(&mut self) -> bool {
        self.misses() < 0.5
    }

    /// The closest fit from here, with each column weighted by its own noise.
    pub(super) fn polish(&mut self) -> Option<()> {
        let shares = (0..self.noises.len()).filter(|_| self.errors.len() == self.readings.len());
        let least = shares
            .map(|column| self.unexplained(column))
            .reduce(f64::min);
        let tolerance = least.map_or(1e-9, |share| (1e-6 * share).clamp(1e-10, 1e-8));
        self.accuracy.tolerance = self.accuracy.tolerance.min(tolerance);
        self.improve(0.5, true)
    }

    /// Marks the readings that are far off, alone or nearly so. Returns whether that changed any.
    pub(super) fn mark_glitches(&mut self) -> bool {
        const LONGEST: usize = 3;
        let (mut errors, mut is_changed) = (self.errors.iter(), false);
        for readings in self.readings.chunk_by_mut(|a, b| a.column == b.column) {
            let column = &self.model.measured[readings[0].column];
            let distances = Vec::from_iter(errors.by_ref().take(readings.len()).map(|it| it.abs()));
            // A sensor at rest on one count shows no noise, but errs by up to half a count.
            let counts = step_sizes(&column.values)
                .into_iter()
                .filter(|&it| it > 0.0);
            let least = (counts.fold(column.spread, f64::min) / 4.0).max(1e-3 * column.spread);
            let is_far = glitches(&distances, least);
            let runs = is_far.chunk_by(|a, b| a == b);
            let found =
                runs.flat_map(|run| run.iter().map(|&is_far| is_far && run.len() <= LONGEST));
            for (reading, is_glitch) in readings.iter_mut().zip(found) {
                is_changed |= std::mem::replace(&mut reading.is_glitch, is_glitch) != is_glitch;
            }
        }
        is_changed
    }
}
