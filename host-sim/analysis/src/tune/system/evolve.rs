//! The covariance matrix adaptation evolution strategy (CMA-ES). It needs no gradient, copes with the
//! jumps that limits and sensors' counts put into a cost, and tries each generation in parallel.

use indicatif::{ProgressBar, ProgressStyle};
use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

const POPULATION: usize = 12;
const PARENTS: usize = 4;
/// A search ends after this many generations that gain under [`PROGRESS`].
const PATIENCE: usize = 10;
const PROGRESS: f64 = 0.995;

/// The best candidate so far. The result does not depend on the number of threads.
pub(super) struct Search<T> {
    pub(super) cost: f64,
    pub(super) best: Option<T>,
    bar: ProgressBar,
}

impl<T: Send> Search<T> {
    /// On a terminal, it shows its progress through these `generations` and so many further `tries`.
    pub(super) fn new(generations: usize, tries: usize) -> Self {
        let style =
            ProgressStyle::with_template("searching {wide_bar} {percent:>3}%, at most {eta} left");
        let bar = ProgressBar::new((generations * POPULATION + tries) as u64);
        Self {
            cost: f64::INFINITY,
            best: None,
            bar: bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())),
        }
    }

    /// Tries them `all`, and gives their places from the cheapest on. Each is `judged` knowing the cost to beat.
    pub(super) fn try_all<P: Sync>(
        &mut self,
        all: &[P],
        judged: impl Fn(&P, f64) -> Option<(f64, T)> + Sync,
    ) -> Vec<usize> {
        let tried = all
            .par_iter()
            .map(|it| (judged(it, self.cost), self.bar.inc(1)).0);
        let mut costs = Vec::new();
        for outcome in Vec::from_par_iter(tried) {
            let outcome = outcome.filter(|it| !it.0.is_nan());
            costs.push(outcome.as_ref().map_or(f64::INFINITY, |it| it.0));
            if let Some((cost, candidate)) = outcome.filter(|it| it.0 < self.cost) {
                (self.cost, self.best) = (cost, Some(candidate));
            }
        }
        let mut order = Vec::from_iter(0..all.len());
        order.sort_by(|&a, &b| costs[a].total_cmp(&costs[b]));
        order
    }

    /// Sets out from zero in `size` dimensions, with a first `spread` in each.
    pub(super) fn evolve(
        &mut self,
        size: usize,
        mut spread: f64,
        generations: usize,
        judged: impl Fn(&[f64], f64) -> Option<(f64, T)> + Sync,
    ) {
        let weights = DVector::from_fn(PARENTS, |rank, _| {
            libm::log((PARENTS as f64 + 0.5) / (rank + 1) as f64)
        });
        let weights = &weights / weights.sum();
        // The learning rates are Hansen's usual ones.
        let (n, parents) = (size as f64, 1.0 / weights.norm_squared());
        let [for_spread, for_path] = [(parents + 2.0) / (n + parents + 5.0), 4.0 / (n + 4.0)];
        let by_path = 2.0 / ((n + 1.3).powi(2) + parents);
        let by_parents = 2.0 * (parents - 2.0 + 1.0 / parents) / ((n + 2.0).powi(2) + parents);
        let usual_length = n.sqrt() * (1.0 - 1.0 / (4.0 * n) + 1.0 / (21.0 * n * n));

        let (mut random, mut covariance) =
            (fastrand::Rng::with_seed(1), DMatrix::identity(size, size));
        let [mut mean, mut drift, mut path] = [(); 3].map(|()| DVector::zeros(size));
        let (mut record, mut idle) = (self.cost, 0);
        for _ in 0..generations {
            let Some(root) = covariance
                .clone()
                .cholesky()
                .filter(|_| idle < PATIENCE)
                .map(|it| it.unpack())
            else {
                break;
            };
            let draws = Vec::from_iter(
                (0..POPULATION).map(|_| DVector::from_fn(size, |_, _| normal(&mut random))),
            );
            let order = self.try_all(&draws, |draw, bound| {
                judged((&mean + &root * draw * spread).as_slice(), bound)
            });
            let chosen = || order.iter().map(|&it| &draws[it]).zip(&weights);
            let step: DVector<f64> = chosen().map(|(draw, &weight)| draw * weight).sum();
            mean += &root * &step * spread;
            drift = drift * (1.0 - for_spread)
                + &step * (for_spread * (2.0 - for_spread) * parents).sqrt();
            path = path * (1.0 - for_path)
                + &root * step * (for_path * (2.0 - for_path) * parents).sqrt();
            covariance =
                covariance * (1.0 - by_path - by_parents) + &path * path.transpose() * by_path;
            for (draw, weight) in chosen() {
                let moved = &root * draw;
                covariance += &moved * moved.transpose() * (weight * by_parents);
            }
            spread *=
                libm::exp(for_spread / (1.0 + for_spread) * (drift.norm() / usual_length - 1.0));
            (record, idle) = if self.cost < PROGRESS * record {
                (self.cost, 0)
            } else {
                (record, idle + 1)
            };
        }
    }
}

impl<T> Drop for Search<T> {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// By Box and Muller's method.
fn normal(random: &mut fastrand::Rng) -> f64 {
    (-2.0 * libm::log(1.0 - random.f64())).sqrt() * libm::cos(std::f64::consts::TAU * random.f64())
}
