//! Matrix arithmetic with the same bits on every processor.
//!
//! nalgebra's `*` and `exp` fuse multiplies with adds where the processor can, which would make a
//! controller's coefficients depend on the machine that designed them.

pub(super) type Matrix = nalgebra::DMatrix<f64>;

pub(super) fn identity(size: usize) -> Matrix {
    Matrix::identity(size, size)
}

/// `a × b`
pub(super) fn product(a: &Matrix, b: &Matrix) -> Matrix {
    let mut result = Matrix::zeros(a.nrows(), b.ncols());
    if a.is_empty() {
        return result;
    }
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

pub(super) fn is_finite(matrix: &Matrix) -> bool {
    matrix.as_slice().iter().all(|entry| entry.is_finite())
}

/// No less than any norm that bounds a product, and NaN if an entry is.
pub(super) fn size(matrix: &Matrix) -> f64 {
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

/// Columns that span all that `matrix` takes to zero, to within 1e-12 of its largest entry.
pub(super) fn null_space(matrix: Matrix) -> Matrix {
    let (least, lu) = (1e-12 * matrix.amax(), matrix.full_piv_lu());
    let u = lu.u();
    let size = u.nrows();
    let rank = (0..size).take_while(|&i| u[(i, i)].abs() > least).count();
    let mut basis = Matrix::zeros(size, size - rank);
    (basis.rows_mut(rank, size - rank)).fill_with_identity();
    for i in (0..rank).rev() {
        let row = product(&u.rows(i, 1).into_owned(), &basis) / -u[(i, i)];
        basis.rows_mut(i, 1).copy_from(&row);
    }
    lu.q().inv_permute_rows(&mut basis);
    basis
}
