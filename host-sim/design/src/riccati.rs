//! The discrete Riccati equation, which gives both LQR's gain and the Kalman filter's.

use crate::matrix::{Matrix, identity, is_finite, product, sandwich, size, solve};

/// A loop that has not begun to settle in 2²⁴ steps cannot be told from one that never does.
const MOST_DOUBLINGS: usize = 24;

/// X = Q + Aᵀ X A − Aᵀ X B (R + Bᵀ X B)⁻¹ Bᵀ X A
pub(crate) struct Riccati {
    pub(crate) a: Matrix,
    pub(crate) b: Matrix,
    pub(crate) q: Matrix,
    pub(crate) r: Matrix,
}

/// The X that makes the loop stable.
pub(crate) struct Solution {
    pub(crate) x: Matrix,
    /// (R + Bᵀ X B)⁻¹ Bᵀ X
    pub(crate) gain: Matrix,
}

/// [`Riccati::refined`] or [`Riccati::checked`].
pub(crate) type Solver = fn(&Riccati) -> Option<Solution>;

impl Riccati {
    /// By Newton's method, which wins back the digits that doubling loses when R is small. `None` if
    /// rounding leaves the gain uncertain by over a millionth of its size.
    pub(crate) fn refined(&self) -> Option<Solution> {
        // It converges from any gain that makes the loop stable.
        let mut solution = self.doubled().or_else(|| self.with_unit_weights())?;
        let mut last_change = f64::INFINITY;
        for _ in 0..100 {
            let next = self.stable(self.cost_of(&solution.gain)?)?;
            let change = size(&(&next.gain - &solution.gain));
            if change >= last_change && change <= 1e-6 * size(&next.gain) {
                return Some(next);
            }
            (solution, last_change) = (next, change);
        }
        None
    }

    /// The [doubled](Self::doubled) solution where the [refined](Self::refined) one bears it out, and
    /// otherwise that. Recordings replay on the last bits of the gains of `lqr` and `regulator`.
    pub(crate) fn checked(&self) -> Option<Solution> {
        let refined = self.refined()?;
        // Each gain has its own unit, so one that is small may matter as much as the largest.
        let rounding = 1e-12 * refined.gain.amax();
        let agrees = |doubled: &Solution| {
            let mut pairs = doubled.gain.iter().zip(&refined.gain);
            pairs.all(|(found, right)| (found - right).abs() <= 1e-6 * right.abs() + rounding)
        };
        Some(self.doubled().filter(agrees).unwrap_or(refined))
    }

    /// By the structure-preserving doubling algorithm, which allows a singular A, as delay gives.
    /// Each pass doubles the horizon, and `a` shrinks as the closed loop does over that horizon.
    fn doubled(&self) -> Option<Solution> {
        let mut g = product(&self.b, &solve(self.r.clone(), &self.b.transpose())?);
        let (mut a, mut x) = (self.a.clone(), self.q.clone());
        let unit = identity(a.nrows());
        for _ in 0..2 * MOST_DOUBLINGS {
            let inverse = solve(product(&g, &x) + &unit, &unit)?;
            g += sandwich(&a, &product(&inverse, &g));
            x += sandwich(&a.transpose(), &product(&x, &inverse));
            a = product(&a, &product(&inverse, &a));
            if size(&a) < 1e-12 {
                return self.stable(x);
            }
        }
        None
    }

    /// The solution if Q and R were identities. There is one if any gain makes the loop stable.
    pub(crate) fn with_unit_weights(&self) -> Option<Solution> {
        let (a, b) = (self.a.clone(), self.b.clone());
        let (q, r) = (identity(a.nrows()), identity(b.ncols()));
        Self { a, b, q, r }.doubled()
    }

    /// The X of a loop with this `gain`, summed over a horizon that doubles.
    fn cost_of(&self, gain: &Matrix) -> Option<Matrix> {
        let feedback = product(gain, &self.a);
        let mut step = (&self.a - product(&self.b, &feedback)).transpose();
        let mut x = &self.q + sandwich(&feedback.transpose(), &self.r);
        for _ in 0..2 * MOST_DOUBLINGS {
            x += sandwich(&step, &x);
            step = product(&step, &step);
            if size(&step) < 1e-12 {
                return Some((&x + x.transpose()) / 2.0);
            }
        }
        None
    }

    /// Rounding can give an `x` where there is none, so this checks that the loop's powers fall.
    fn stable(&self, x: Matrix) -> Option<Solution> {
        let x = Some(x).filter(is_finite)?;
        let weighted = product(&self.b.transpose(), &x);
        let gain = solve(product(&weighted, &self.b) + &self.r, &weighted)?;
        let mut step = &self.a - product(&self.b, &product(&gain, &self.a));
        let dies_away = (0..MOST_DOUBLINGS).any(|_| {
            step = product(&step, &step);
            size(&step) < 0.5
        });
        dies_away.then_some(Solution { x, gain })
    }
}
