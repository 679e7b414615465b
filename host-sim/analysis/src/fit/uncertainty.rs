//! The covariance of a least-squares fit whose residuals are correlated.
//!
//! With J = QR, and Σ the covariance of the noise, it is R⁻¹ (QᵀΣQ) R⁻ᵀ. Σ is that of an
//! autoregressive process, fitted to the residuals.

use nalgebra::{DMatrix, DVector};

pub(super) struct Uncertainty {
    /// R.
    triangle: DMatrix<f64>,
    /// For each group of residuals: its part of QᵀΣQ, by each model of the noise that is in play.
    noises: Vec<Vec<DMatrix<f64>>>,
    /// −2 × the log-likelihood with first-order noise, but for a constant. It compares two models.
    pub(super) deviance: f64,
}

impl Uncertainty {
    /// There must be at least two more residuals than parameters.
    pub(super) fn new(jacobian: DMatrix<f64>, residuals: &DVector<f64>) -> Self {
        let (basis, triangle) = factors(jacobian);
        let (noises, deviance) = models(&basis, residuals);
        Self {
            triangle,
            noises: vec![noises],
            deviance,
        }
    }

    /// Each of these `groups` of rows has a noise of its own, as different sensors have.
    pub(super) fn of_groups(
        jacobian: DMatrix<f64>,
        residuals: &DVector<f64>,
        groups: &[Vec<usize>],
    ) -> Self {
        let ((basis, triangle), mut deviance) = (factors(jacobian), 0.0);
        let noises = groups.iter().map(|rows| {
            let (part, residuals) = (basis.select_rows(rows), residuals.select_rows(rows));
            // A group may show only some combinations of the parameters.
            let directions = part.tr_mul(&part).symmetric_eigen();
            let mut shown = Vec::from_iter(0..part.ncols());
            shown.retain(|&at| directions.eigenvalues[at] > 1e-10);
            if shown.is_empty() || rows.len() < shown.len() + 2 {
                return vec![part.tr_mul(&part) * (2.0 * residuals.norm_squared())];
            }
            let mut own = &part * directions.eigenvectors.select_columns(&shown);
            own.column_iter_mut()
                .for_each(|mut it| it.unscale_mut(it.norm()));
            let ((noises, own_deviance), back) = (models(&own, &residuals), own.tr_mul(&part));
            deviance += own_deviance;
            Vec::from_iter(noises.iter().map(|noise| back.tr_mul(noise) * &back))
        });
        Self {
            noises: noises.collect(),
            triangle,
            deviance,
        }
    }

    /// The standard error of a quantity with this gradient.
    pub(super) fn of(&self, gradient: &DVector<f64>) -> f64 {
        let Some(weights) = self.triangle.tr_solve_upper_triangular(gradient) else {
            return f64::INFINITY;
        };
        let variances = self.noises.iter().flat_map(|noises| {
            let variances = noises.iter().map(|noise| weights.dot(&(noise * &weights)));
            variances.max_by(f64::total_cmp)
        });
        let variance = Some(variances.sum()).filter(|variance| *variance >= 0.0);
        variance.map_or(f64::INFINITY, f64::sqrt)
    }
}

/// Q and R.
fn factors(jacobian: DMatrix<f64>) -> (DMatrix<f64>, DMatrix<f64>) {
    let (basis, mut triangle) = jacobian.qr().unpack();
    // A parameter with no effect of its own gets a vast uncertainty, not an infinite one.
    let least = 1e-12 * triangle.amax();
    for at in 0..triangle.nrows() {
        if triangle[(at, at)].abs() < least {
            triangle[(at, at)] = least;
        }
    }
    (basis, triangle)
}

/// QᵀΣQ by each model of the noise, and the deviance.
fn models(basis: &DMatrix<f64>, residuals: &DVector<f64>) -> (Vec<DMatrix<f64>>, f64) {
    let (noise, deviance) = first_order(basis, residuals);
    let noises = [noise].into_iter().chain(higher_order(basis, residuals));
    (noises.collect(), deviance)
}

/// QᵀΣQ for noise with one correlation ρ between neighbours, and the least deviance.
///
/// A fit absorbs slow noise, so a short log's residuals understate ρ. This therefore averages over
/// ρ, weighted by the restricted likelihood, which allows for that.
fn first_order(basis: &DMatrix<f64>, residuals: &DVector<f64>) -> (DMatrix<f64>, f64) {
    /// Of ρ = tanh(z), from −0.9 to 0.99999.
    const GRID: std::ops::Range<i32> = -75..300;
    const GRID_STEP: f64 = 0.02;

    let (count, size) = basis.shape();
    let mut both = basis.clone().insert_column(size, 0.0);
    both.set_column(size, residuals);
    let (earlier, later) = (both.rows(0, count - 1), both.rows(1, count - 1));
    let (whole, lagged) = (both.tr_mul(&both), earlier.tr_mul(&later));
    let (inner, lagged) = (both.rows(1, count - 2), &lagged + lagged.transpose());
    let inner = inner.tr_mul(&inner);

    let (freedom, mut deviance) = ((count - size) as f64, f64::INFINITY);
    let mut trials = Vec::new();
    for correlation in GRID.map(|place| (f64::from(place) * GRID_STEP).tanh()) {
        let whitened = &whole - &lagged * correlation + &inner * correlation.powi(2);
        let Some(factor) = whitened.cholesky() else {
            continue;
        };
        let diagonal = factor.l_dirty().diagonal();
        let (squares, innovation) = (diagonal[size].powi(2), 1.0 - correlation.powi(2));
        let volume: f64 = diagonal.iter().take(size).map(|length| length.ln()).sum();
        let likelihood = 0.5 * innovation.ln() - volume - 0.5 * freedom * squares.ln();
        // With a prior that is even in ρ, the variance of a mean would have no finite average.
        let weight = likelihood + 1.5 * innovation.ln();
        trials.push((weight, correlation, squares / (freedom - 2.0).max(0.5)));
        deviance = deviance.min(freedom * squares.ln() - innovation.ln());
    }
    let most = trials.iter().map(|trial| trial.0).fold(f64::MIN, f64::max);
    let (mut sum, mut total) = (DMatrix::zeros(size, size), 0.0);
    for (weight, correlation, variance) in trials {
        let weight = (weight - most).exp();
        if weight > 1e-4 {
            let mut filtered = filter(basis, &[correlation]);
            // The first sample also carries all the noise from before it.
            filtered
                .row_mut(0)
                .unscale_mut((1.0 - correlation.powi(2)).sqrt());
            sum += filtered.tr_mul(&filtered) * (weight * variance);
            total += weight;
        }
    }
    // There are no trials when the fit is exact.
    (sum / total.max(f64::MIN_POSITIVE), deviance)
}

/// QᵀΣQ for noise with a longer memory, such as a slow drift or a ripple at the swing's own
/// frequency, if the Bayesian information criterion finds any. It uses Levinson's recursion.
fn higher_order(basis: &DMatrix<f64>, residuals: &DVector<f64>) -> Option<DMatrix<f64>> {
    const HIGHEST_ORDER: usize = 60;
    let count = residuals.len();
    let covariance = |lag| {
        residuals
            .rows(0, count - lag)
            .dot(&residuals.rows(lag, count - lag))
            / count as f64
    };
    let covariances: Vec<_> = (0..=HIGHEST_ORDER.min(count / 20))
        .map(covariance)
        .collect();
    let (mut weights, mut variance) = (Vec::new(), covariances[0]);
    let mut best = (f64::INFINITY, Vec::new(), 0.0);
    for order in 1..covariances.len() {
        let earlier = covariances[..order].iter().rev();
        let foreseen: f64 = weights
            .iter()
            .zip(earlier)
            .map(|(weight, past)| weight * past)
            .sum();
        let reflection = (covariances[order] - foreseen) / variance;
        let pairs = weights.iter().zip(weights.iter().rev());
        let updated = pairs.map(|(weight, mirror)| weight - reflection * mirror);
        weights = updated.chain([reflection]).collect::<Vec<f64>>();
        variance *= 1.0 - reflection * reflection;
        let criterion = count as f64 * variance.ln() + order as f64 * (count as f64).ln();
        if criterion < best.0 {
            best = (criterion, weights.clone(), variance);
        }
    }
    let (_, weights, variance) = Some(best).filter(|best| best.1.len() > 1)?;
    let filtered = filter(basis, &weights);
    Some(filtered.tr_mul(&filtered) * variance)
}

/// The effect on each column's sum of a unit of new noise at each sample.
fn filter(basis: &DMatrix<f64>, weights: &[f64]) -> DMatrix<f64> {
    let mut filtered = basis.clone();
    for column in filtered.as_mut_slice().chunks_mut(basis.nrows()) {
        for at in (0..column.len()).rev() {
            let later = weights.iter().zip(&column[at + 1..]);
            column[at] += later.map(|(weight, effect)| weight * effect).sum::<f64>();
        }
    }
    filtered
}
