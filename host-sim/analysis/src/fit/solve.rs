//! Least squares, with losses that are never negative.

use super::model::{Model, Samples};
use levenberg_marquardt::{LeastSquaresProblem, LevenbergMarquardt};
use nalgebra::{DMatrix, DVector, Dyn, Owned};

/// Of a parameter's scale, for a derivative. The three frictions differ in effect by under 0.1 %. A
/// much larger nudge would lose that in the model's curvature, and a much smaller one in its steps.
const NUDGE: f64 = 1e-3;

type Residuals<'a> = dyn Fn(&[f64]) -> Option<DVector<f64>> + 'a;

/// Residuals, as a function of some parameters.
pub(super) struct Problem<'a> {
    plain: Box<Residuals<'a>>,
    /// For each parameter, a change that alters the motion by about its own size.
    pub(super) scales: Vec<f64>,
    /// Which parameters cannot be negative.
    losses: Vec<usize>,
}

impl<'a> Problem<'a> {
    /// The model less the data, one coordinate after another.
    pub(super) fn new(model: &'a dyn Model, data: Samples) -> Self {
        let scales = model.scales(data.span());
        let residuals = move |parameters: &[f64]| {
            let states = model.trace(parameters, &data.times)?;
            let coordinates = data.values.iter().enumerate().flat_map(|(axis, values)| {
                (states.iter().zip(values)).map(move |(state, value)| state[2 * axis] - value)
            });
            Some(DVector::from_vec(coordinates.collect()))
        };
        Self::of(residuals, scales, model.losses().into())
    }

    pub(super) fn of(
        residuals: impl Fn(&[f64]) -> Option<DVector<f64>> + 'a,
        scales: Vec<f64>,
        losses: Vec<usize>,
    ) -> Self {
        Self {
            plain: Box::new(residuals),
            scales,
            losses,
        }
    }

    pub(super) fn residuals(&self, parameters: &[f64]) -> Option<DVector<f64>> {
        let (plain, losses) = (&self.plain, &self.losses);
        let mirrored = |times: f64| {
            let mut changed = parameters.to_vec();
            for &at in losses {
                changed[at] = changed[at].max(-times * changed[at]);
            }
            plain(&changed)
        };
        // The core refuses a negative loss, so a parabola carries the residuals through zero. A line
        // would not do: a derivative at zero would then err by more than the frictions differ.
        let residuals = match losses.iter().any(|&at| parameters[at] < 0.0) {
            true => (mirrored(0.0)? - mirrored(1.0)?) * 3.0 + mirrored(2.0)?,
            false => plain(parameters)?,
        };
        residuals.norm_squared().is_finite().then_some(residuals)
    }

    /// The residuals' derivatives by the `free` parameters, each in units of its scale.
    pub(super) fn jacobian(&self, parameters: &[f64], free: &[usize]) -> Option<DMatrix<f64>> {
        let mut jacobian = DMatrix::zeros(0, free.len());
        for (column, &at) in free.iter().enumerate() {
            let nudged = |share: f64| {
                let mut nudged = parameters.to_vec();
                nudged[at] += share * self.scales[at];
                self.residuals(&nudged)
            };
            let slopes = (nudged(NUDGE)? - nudged(-NUDGE)?) / (2.0 * NUDGE);
            jacobian.resize_vertically_mut(slopes.len(), 0.0);
            jacobian.set_column(column, &slopes);
        }
        Some(jacobian)
    }

    /// The parameters nearest to the data, searching from `start` and changing only those in `free`.
    pub(super) fn solve(&self, start: &[f64], free: &[usize]) -> Option<Vec<f64>> {
        let losses = &self.losses;
        let is_loss = |at: &usize| losses.contains(at);
        let (mut best, mut held) = (start.to_vec(), free.to_vec());
        held.retain(|at| is_loss(at) && start[*at] == 0.0);
        // An active-set method: each round holds one more loss at zero, or lets one go.
        for _ in 0..2 + 3 * losses.len() {
            let mut moving = free.to_vec();
            moving.retain(|at| !held.contains(at));
            let found = self.search(&best, &moving)?;
            let crossings = moving.iter().filter(|at| is_loss(at) && found[**at] < 0.0);
            let shares = crossings.map(|&at| (best[at] / (best[at] - found[at]), at));
            if let Some((share, first)) = shares.min_by(|a, b| a.0.total_cmp(&b.0)) {
                (best.iter_mut().zip(&found)).for_each(|(old, new)| *old += share * (new - *old));
                losses.iter().for_each(|&at| best[at] = best[at].max(0.0));
                best[first] = 0.0;
                held.push(first);
                continue;
            }
            best = found;
            match self.worth_releasing(&best, &moving, &held) {
                Some(at) => held.retain(|&other| other != at),
                None => break,
            }
        }
        Some(best)
    }

    /// The held loss whose growth would do the most good, once the `moving` parameters had adjusted.
    fn worth_releasing(&self, best: &[f64], moving: &[usize], held: &[usize]) -> Option<usize> {
        /// In standard errors. Any less is lost in the derivatives' own error.
        const LEAST_GAIN: f64 = 0.03;
        held.first()?;
        let residuals = self.residuals(best)?;
        let mut own = self.jacobian(best, held)?;
        if !moving.is_empty() {
            let basis = self.jacobian(best, moving)?.qr().q();
            own -= &basis * basis.tr_mul(&own);
        }
        let noise = residuals.norm() / (residuals.len() as f64).sqrt();
        let gains = own
            .column_iter()
            .map(|own| -own.dot(&residuals) / (own.norm() * noise));
        let gains = gains.zip(held).filter(|(gain, _)| *gain > LEAST_GAIN);
        gains.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, &at)| at)
    }

    /// As [`Self::solve`], but a loss may end below zero.
    fn search(&self, start: &[f64], free: &[usize]) -> Option<Vec<f64>> {
        let residuals = self
            .residuals(start)
            .filter(|all| all.len() >= free.len())?;
        if free.is_empty() {
            return Some(start.into());
        }
        // A step that gains less than this moves no parameter by a tenth of its standard error.
        let tolerance = (1e-3 / residuals.len() as f64).min(1e-6);
        let method = LevenbergMarquardt::new()
            .with_ftol(tolerance)
            .with_xtol(1e-6)
            .with_scale_diag(false)
            .with_stepbound(1.0)
            .with_patience(8);
        let search = Search {
            problem: self,
            start,
            free,
            changes: DVector::zeros(free.len()),
            penalty: residuals * 100.0,
        };
        Some(method.minimize(search).0.parameters())
    }
}

/// Its variables are the changes from `start`, in units of each parameter's scale.
struct Search<'a> {
    problem: &'a Problem<'a>,
    start: &'a [f64],
    free: &'a [usize],
    changes: DVector<f64>,
    /// Stands for parameters that the model refuses, so that the search backs away from them.
    penalty: DVector<f64>,
}

impl Search<'_> {
    fn parameters(&self) -> Vec<f64> {
        let mut parameters = self.start.to_vec();
        for (&at, change) in self.free.iter().zip(&self.changes) {
            parameters[at] += change * self.problem.scales[at];
        }
        parameters
    }
}

impl LeastSquaresProblem<f64, Dyn, Dyn> for Search<'_> {
    type ResidualStorage = Owned<f64, Dyn>;
    type JacobianStorage = Owned<f64, Dyn, Dyn>;
    type ParameterStorage = Owned<f64, Dyn>;

    fn set_params(&mut self, changes: &DVector<f64>) {
        self.changes.clone_from(changes);
    }

    fn params(&self) -> DVector<f64> {
        self.changes.clone()
    }

    fn residuals(&self) -> Option<DVector<f64>> {
        let residuals = self.problem.residuals(&self.parameters());
        residuals.or_else(|| Some(self.penalty.clone()))
    }

    fn jacobian(&self) -> Option<DMatrix<f64>> {
        self.problem.jacobian(&self.parameters(), self.free)
    }
}
