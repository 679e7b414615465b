//! Eigenvalues, ranks and subspaces of small matrices whose rows and columns have different units.

use nalgebra::{DMatrix, DVector, Schur};

pub(crate) type Matrix = DMatrix<f64>;
pub(super) type Complex = nalgebra::Complex<f64>;

/// What is under this share of a matrix's size is rounding.
const ROUNDING: f64 = 1e-10;
const MOST_ITERATIONS: usize = 20_000;

pub(crate) fn from_rows(rows: &[Vec<f64>], width: usize) -> Matrix {
    Matrix::from_fn(rows.len(), width, |i, j| rows[i][j])
}

pub(crate) fn to_rows(matrix: &Matrix) -> Vec<Vec<f64>> {
    // Adding zero turns −0 into 0.
    let rows = matrix.row_iter();
    Vec::from_iter(rows.map(|row| row.iter().map(|it| it + 0.0).collect()))
}

/// The rightmost first. `None` if the iteration fails.
pub(super) fn eigenvalues(matrix: &Matrix) -> Option<Vec<Complex>> {
    let (mut rest, mut found) = (matrix.clone(), Vec::new());
    // An integrator or a lag on its own is exact. The iteration would split a double root.
    while let Some(i) = (0..rest.nrows()).find(|&i| {
        let others = || (0..rest.nrows()).filter(move |&j| j != i);
        others().all(|j| rest[(i, j)] == 0.0) || others().all(|j| rest[(j, i)] == 0.0)
    }) {
        found.push(Complex::from(rest[(i, i)]));
        rest = rest.remove_row(i).remove_column(i);
    }
    if !rest.is_empty() {
        nalgebra::linalg::balancing::balance_parlett_reinsch(&mut rest);
        // The iteration can cycle on a matrix with a symmetry, which a reflection breaks.
        let roots = (1..5).find_map(|attempt| {
            let schur = Schur::try_new(rest.clone(), f64::EPSILON, MOST_ITERATIONS);
            let normal = Matrix::from_fn(rest.nrows(), 1, |i, _| {
                libm::sin((attempt * (i + 1)) as f64)
            });
            let normal = normal.normalize();
            let mirror =
                Matrix::identity(rest.nrows(), rest.nrows()) - &normal * normal.transpose() * 2.0;
            rest = &mirror * &rest * &mirror;
            Some(schur?.complex_eigenvalues()).filter(|all| all.iter().all(|it| it.is_finite()))
        })?;
        let noise = 1e-13 * rest.amax();
        let cleaned = |part: f64| if part.abs() < noise { 0.0 } else { part };
        found.extend(
            roots
                .iter()
                .map(|it| Complex::new(cleaned(it.re), cleaned(it.im))),
        );
    }
    found.sort_by(|a, b| b.re.total_cmp(&a.re).then(b.im.total_cmp(&a.im)));
    Some(found)
}

/// Scales each row to a largest entry of 1, and gives what it was divided by.
fn level_rows(matrix: &mut Matrix) -> Vec<f64> {
    let rows = matrix.row_iter_mut().map(|mut row| {
        let size = Some(row.amax()).filter(|&it| it > 0.0).unwrap_or(1.0);
        row /= size;
        size
    });
    rows.collect()
}

/// The shortest x that brings `a` x nearest to each column of `b`. Each equation counts the same.
pub(crate) fn least_squares(mut a: Matrix, mut b: Matrix) -> Option<Matrix> {
    if a.is_empty() {
        return Some(Matrix::zeros(a.ncols(), b.ncols()));
    }
    for (mut row, size) in b.row_iter_mut().zip(level_rows(&mut a)) {
        row /= size;
    }
    a.iter().all(|it| it.is_finite()).then_some(())?;
    let parts = a.try_svd(true, true, f64::EPSILON, MOST_ITERATIONS)?;
    parts.solve(&b, ROUNDING).ok()
}

pub(crate) fn rank(mut matrix: Matrix) -> usize {
    level_rows(&mut matrix);
    reached(&Matrix::zeros(matrix.nrows(), matrix.nrows()), &matrix).len()
}

/// An orthonormal basis of all that x′ = `a` x + `b` u can reach from zero.
pub(crate) fn reached(a: &Matrix, b: &Matrix) -> Vec<DVector<f64>> {
    let mut basis: Vec<DVector<f64>> = Vec::new();
    // Each with the size of the terms that it came from, which may have cancelled.
    let mut open = Vec::from_iter(b.column_iter().map(|it| (it.into_owned(), it.norm())));
    while let Some((mut next, size)) = open.pop() {
        // The second pass takes out what rounding left in the first.
        for known in basis.iter().chain(&basis) {
            next -= known * known.dot(&next);
        }
        if next.norm() > ROUNDING * size && basis.len() < a.nrows() {
            next.normalize_mut();
            next.apply(|it| *it *= f64::from(it.abs() > 1e-15));
            open.insert(0, (a * &next, (a.abs() * next.abs()).norm()));
            basis.push(next);
        }
    }
    basis
}
