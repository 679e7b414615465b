//! A finished fit, and what can be measured from it.

use super::estimate::{Estimate, Measured};
use super::follow::Fit;
use super::solve::Problem;
use super::uncertainty::Uncertainty;
use crate::statistics::root_mean_square;
use nalgebra::DVector;

pub(super) struct Assessed<'a> {
    pub(super) fit: Fit<'a>,
    /// Of the rows used, one coordinate after another.
    pub(super) residuals: Vec<f64>,
    pub(super) uncertainty: Uncertainty,
    scales: Vec<f64>,
}

impl<'a> Fit<'a> {
    pub(super) fn assess(self) -> Option<Assessed<'a>> {
        let problem = Problem::new(self.model, self.used());
        let residuals = problem.residuals(&self.parameters)?;
        let jacobian = problem.jacobian(&self.parameters, &self.free)?;
        (residuals.len() >= self.free.len() + 2).then(|| Assessed {
            uncertainty: Uncertainty::new(jacobian, &residuals),
            scales: problem.scales,
            residuals: residuals.data.into(),
            fit: self,
        })
    }
}

/// A function of the parameters.
pub(super) type Quantity<'a> = &'a dyn Fn(&[f64]) -> f64;

/// A share of a parameter's usual size.
const NUDGE: f64 = 1e-6;

impl Assessed<'_> {
    /// Whether a parameter is as good as zero. Data with no noise give even rounding a small uncertainty.
    pub(super) fn is_negligible(&self, at: usize) -> bool {
        self.fit.parameters[at].abs() < NUDGE * self.scales[at]
    }

    pub(super) fn estimate(&self, name: &'static str, unit: &str, quantity: Quantity) -> Estimate {
        Estimate::new(name, unit, self.measure(quantity))
    }

    pub(super) fn measure(&self, quantity: Quantity) -> Measured {
        let (parameters, free) = (&self.fit.parameters, &self.fit.free);
        let value = quantity(parameters);
        let slopes = free.iter().map(|&at| {
            let mut nudged = parameters.clone();
            nudged[at] += NUDGE * self.scales[at];
            (quantity(&nudged) - value) / NUDGE
        });
        let gradient = DVector::from_vec(slopes.collect());
        (value, self.uncertainty.of(&gradient))
    }

    /// The RMS error, as a share of the standard deviation of the rows used.
    pub(super) fn unexplained(&self) -> f64 {
        let deviations = self.fit.used().values.into_iter().flat_map(|values| {
            let mean = values.iter().sum::<f64>() / values.len() as f64;
            values.into_iter().map(move |value| value - mean)
        });
        root_mean_square(&self.residuals) / root_mean_square(&deviations.collect::<Vec<_>>())
    }
}
