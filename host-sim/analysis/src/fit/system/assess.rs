//! What a log can and cannot tell of each free value.

use super::fit::Fit;
use crate::fit::uncertainty::Uncertainty;
use nalgebra::{DMatrix, DVector};

/// All of its lists are in the order of the fit's free unknowns.
pub(super) struct Assessment {
    /// One standard error each, or NaN if the log has no value to spare.
    pub(super) uncertainties: Vec<f64>,
    /// How far each would move in one more step of the search.
    pub(super) steps: Vec<f64>,
    /// The derivatives by each, for a change of its scale, as shares of the columns' spreads.
    effects: DMatrix<f64>,
}

impl Assessment {
    pub(super) fn new(fit: &Fit) -> Option<Self> {
        let (mut residuals, jacobian) = fit.linearised()?;
        let (count, free) = (fit.used().count(), fit.free.len());
        let scaled = |values: Vec<f64>| {
            values
                .iter()
                .zip(&fit.free)
                .map(|(it, &at)| it * fit.scales[at])
                .collect()
        };
        let steps = jacobian
            .clone()
            .svd(true, true)
            .solve(&-&residuals, 1e-9 * jacobian.amax());
        let mut effects = jacobian.clone() / (count as f64).sqrt();
        for (mut row, reading) in effects.row_iter_mut().zip(&fit.readings) {
            row *= fit.noises[reading.column] / fit.model.measured[reading.column].spread;
        }
        let mut uncertainties = vec![f64::NAN; free];
        if count > free {
            let groups = fit.groups();
            allow_for_shared_noise(fit, &groups, &mut residuals);
            let uncertainty = Uncertainty::of_groups(jacobian, &residuals, &groups);
            let axes = DMatrix::identity(free, free);
            uncertainties = axes
                .column_iter()
                .map(|it| uncertainty.of(&it.into()))
                .collect();
        }
        Some(Self {
            uncertainties: scaled(uncertainties),
            steps: scaled(steps.ok()?.data.into()),
            effects,
        })
    }

    /// Some free unknowns that can change together with no effect. It may be just one.
    pub(super) fn confounded(&self, fit: &Fit) -> Option<Vec<usize>> {
        /// Of the derivatives.
        const ERROR: f64 = 2e-5;
        let mut effects = self.effects.clone();
        for (mut column, &at) in effects.column_iter_mut().zip(&fit.free) {
            if column.normalize_mut() < 1e-8 {
                return Some(vec![at]);
            }
        }
        let directions = effects.tr_mul(&effects).symmetric_eigen();
        let (weakest, square) = directions.eigenvalues.argmin();
        let direction = directions.eigenvectors.column(weakest);
        let is_flat =
            square < ERROR.powi(2) || (square < 1e-3 && self.is_flat(fit, &direction.into()));
        let members = fit
            .free
            .iter()
            .zip(direction)
            .filter(|it| it.1.abs() > 2e-3 + 3.0 * square.abs().sqrt());
        is_flat.then(|| members.map(|it| *it.0).collect())
    }

    /// Whether a move of many uncertainties along a `direction` leaves the fit as good. Where a system
    /// has jumps, its derivatives are too rough to show that.
    fn is_flat(&self, fit: &Fit, direction: &DVector<f64>) -> bool {
        let moves = (direction.iter().zip(self.effects.column_iter()))
            .map(|(it, effect)| it / effect.norm());
        let moves = Vec::from_iter(moves.zip(&fit.free).map(|(it, &at)| it * fit.scales[at]));
        let share = |place: usize| moves[place] / fit.parameters[fit.free[place]];
        let is_known = |&place: &usize| {
            direction[place].abs() > 0.1
                && self.uncertainties[place] < 0.3 * fit.parameters[fit.free[place]].abs()
        };
        let places = (0..moves.len()).filter(is_known);
        let Some(lead) = places.max_by(|&a, &b| share(a).abs().total_cmp(&share(b).abs())) else {
            // None is known well enough to move, which is either no doubt at all or the same verdict.
            let mut members = (0..moves.len()).filter(|&place| direction[place].abs() > 0.1);
            return members.all(|it| self.uncertainties[it] > 0.1 * fit.scales[fit.free[it]]);
        };
        let value = fit.parameters[fit.free[lead]];
        let length = (8.0 * self.uncertainties[lead] / value.abs()).max(0.2) / share(lead);
        let mut moved = fit.clone();
        (fit.free.iter().zip(moves)).for_each(|(&at, it)| moved.parameters[at] += length * it);
        moved.free.remove(lead);
        moved.is_near() && moved.polish().is_some() && moved.deviance < fit.deviance + 2.0
    }
}

/// Columns whose errors go together, as where one is worked out from another, tell less than
/// independent ones. Each group's variance grows by its correlations with the others, which bounds that.
fn allow_for_shared_noise(fit: &Fit, groups: &[Vec<usize>], residuals: &mut DVector<f64>) {
    let by_row = |group: &Vec<usize>| {
        let mut rows = DVector::zeros(fit.model.times.len());
        group
            .iter()
            .for_each(|&at| rows[fit.readings[at].row] = residuals[at]);
        rows.normalize()
    };
    let rows = Vec::from_iter(groups.iter().map(by_row));
    for (group, own) in groups.iter().zip(&rows) {
        let chance = 3.0 / (group.len() as f64).sqrt();
        let correlations = rows.iter().map(|other| own.dot(other).abs());
        let factor = correlations.filter(|&it| it > chance).sum::<f64>().max(1.0);
        group.iter().for_each(|&at| residuals[at] *= factor.sqrt());
    }
}
