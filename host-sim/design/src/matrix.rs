//! The matrix exponential and the Riccati equation, with the same bits on every processor.
//!
//! nalgebra's `*` and `exp` fuse multiplies with adds where the processor can, which would make a
//! controller's coefficients depend on the machine that designed them.

pub(super) type Matrix = nalgebra::DMatrix<f64>;

/// A loop that has not begun to settle in 2²⁴ steps cannot be told from one that never does.
const MOST_DOUBLINGS: usize = 24;

pub(super) fn identity(size: usize) -> Matrix {
    Matrix::identity(size, size)
}

/// `a × b`
pub(super) fn product(a: &Matrix, b: &Matrix) -> Matrix {
    let mut result = Matrix::zeros(a.nrows(), b.ncols());
    let columns = result.as_mut_slice().chunks_mut(a.nrows());
    for (column, weights) in columns.zip(b.as_slice().chunks(b.nrows())) {
        for (from, weight) in a.as_slice().chunks(a.nrows()).zip(weights) {
            for (sum, entry) in column.iter_mut().zip(from) {
                *sum += entry * weight;
            }
        }
    }
    result
}

/// `outer × inner × outerᵀ`
pub(super) fn sandwich(outer: &Matrix, inner: &Matrix) -> Matrix {
    product(&product(outer, inner), &outer.transpose())
}

/// `a⁻¹ × b`, if that is finite.
pub(super) fn solve(a: Matrix, b: &Matrix) -> Option<Matrix> {
    a.lu().solve(b).filter(is_finite)
}

fn is_finite(matrix: &Matrix) -> bool {
    matrix.as_slice().iter().all(|entry| entry.is_finite())
}

/// No less than any norm that bounds a product, and NaN if an entry is.
fn size(matrix: &Matrix) -> f64 {
    matrix.as_slice().iter().map(|entry| entry.abs()).sum()
}

/// By scaling and squaring. `None` if it is not finite, or the matrix is over 2⁴⁰ in size.
pub(super) fn exponential(matrix: &Matrix) -> Option<Matrix> {
    let size = size(matrix);
    let halvings = (0..44).find(|&halvings| size <= (1u64 << halvings) as f64 / 8.0)?;
    let small = matrix / (1u64 << halvings) as f64;
    // The series less its leading 1, which would round small entries away. The first term left out
    // is under 1e-16 of it.
    let mut change = &small / 10.0;
    for order in (1..10).rev() {
        change = (product(&small, &change) + &small) / f64::from(order);
    }
    for _ in 0..halvings {
        change = product(&change, &change) + change * 2.0;
    }
    Some(change + identity(matrix.nrows())).filter(is_finite)
}

/// Whether the powers of `step` fall to nothing, so that the loop which it steps is stable.
pub(super) fn dies_away(mut step: Matrix) -> bool {
    (0..MOST_DOUBLINGS).any(|_| {
        step = product(&step, &step);
        size(&step) < 0.5
    })
}

/// The X in X = Q + Aᵀ X A − Aᵀ X B (R + Bᵀ X B)⁻¹ Bᵀ X A that makes the loop stable. Rounding can
/// give an answer where there is none, so check the loop with [`dies_away`].
///
/// This is the structure-preserving doubling algorithm, which allows a singular A, as delay gives.
/// Each pass doubles the horizon, and `a` shrinks as the closed loop does over that horizon.
pub(super) fn riccati(a: &Matrix, b: &Matrix, q: &Matrix, r: &Matrix) -> Option<Matrix> {
    let mut g = product(b, &solve(r.clone(), &b.transpose())?);
    let (mut a, mut x) = (a.clone(), q.clone());
    let unit = identity(a.nrows());
    for _ in 0..2 * MOST_DOUBLINGS {
        let inverse = solve(product(&g, &x) + &unit, &unit)?;
        g += sandwich(&a, &product(&inverse, &g));
        x += sandwich(&a.transpose(), &product(&x, &inverse));
        a = product(&a, &product(&inverse, &a));
        if size(&a) < 1e-12 {
            return Some(x).filter(is_finite);
        }
    }
    None
}
