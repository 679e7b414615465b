//! A finished fit, and what can be measured from it.

use super::follow::Fit;
use super::solve::{jacobian, residuals};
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
        let data = self.used();
        let residuals = residuals(self.model, &self.parameters, &data)?;
        let jacobian = jacobian(self.model, &self.parameters, &self.free, &data)?;
        (residuals.len() >= self.free.len() + 2).then(|| Assessed {
            uncertainty: Uncertainty::new(jacobian, &residuals),
            scales: self.model.scales(data.span()),
            residuals: residuals.data.into(),
            fit: self,
        })
    }
}

/// A share of a parameter's usual size.
const NUDGE: f64 = 1e-6;

impl Assessed<'_> {
    /// Whether a parameter is as good as zero. Data with no noise give even rounding a small uncertainty.
    pub(super) fn is_negligible(&self, at: usize) -> bool {
        self.fit.parameters[at].abs() < NUDGE * self.scales[at]
    }

    /// A function of the parameters, and its standard error.
    pub(super) fn measure(&self, quantity: impl Fn(&[f64]) -> f64) -> (f64, f64) {
        let (parameters, free) = (&self.fit.parameters, &self.fit.free);
        let value = quantity(parameters);
        let slopes = free.iter().map(|&at| {
            let mut nudged = parameters.clone();
            nudged[at] += NUDGE * self.scales[at];
            (quantity(&nudged) - value) / NUDGE
        });
        (
            value,
            self.uncertainty.of(&DVector::from_vec(slopes.collect())),
        )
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
