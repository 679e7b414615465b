//! Solves coupled rows for their highest derivatives, as expressions.
//!
//! No pivot may pass through zero as the system moves. A number cannot, and nor can a diagonal entry
//! of a mass matrix. What is left with neither is solved by Cramer's rule, which divides only by the
//! determinant.

use crate::algebra::{Expressions, Id};
use crate::system::Row;
use std::collections::BTreeMap;

/// With its rows and columns scaled to one, a matrix with a smaller pivot than this is singular.
const LEAST_PIVOT: f64 = 1e-12;

/// Whether a square matrix of numbers is singular.
pub(crate) fn is_singular(mut rows: Vec<Vec<f64>>) -> bool {
    let largest = |values: &mut dyn Iterator<Item = f64>| {
        values.fold(f64::MIN_POSITIVE, |most, it| it.abs().max(most))
    };
    for row in &mut rows {
        let size = largest(&mut row.iter().copied());
        row.iter_mut().for_each(|it| *it /= size);
    }
    for column in 0..rows.len() {
        let size = largest(&mut rows.iter().map(|row| row[column]));
        rows.iter_mut().for_each(|row| row[column] /= size);
    }
    (0..rows.len()).any(|column| {
        rows.sort_by(|a, b| a[column].abs().total_cmp(&b[column].abs()));
        let pivot = rows.pop().unwrap_or_default();
        for row in &mut rows {
            let share = row[column] / pivot[column];
            row.iter_mut()
                .zip(&pivot)
                .for_each(|(it, own)| *it -= share * own);
        }
        pivot[column].abs() < LEAST_PIVOT
    })
}

impl Expressions {
    /// An expression for each unknown. Each row's own unknown has its index.
    pub(crate) fn solve(&mut self, rows: &[Row]) -> Vec<Id> {
        let count = rows.len();
        // Each row ends with its right side.
        let mut matrix = Vec::from_iter(
            rows.iter()
                .map(|row| [&row.factors[..], &[row.right]].concat()),
        );
        if let [only] = &matrix[..] {
            return vec![self.product([(only[1], 1.0), (only[0], -1.0)])];
        }
        let (mut lines, mut columns) = (Vec::from_iter(0..count), Vec::from_iter(0..count));
        let mut pivots = Vec::new();
        while let Some((line, column)) = self.pivot(&matrix, rows, [&lines, &columns]) {
            lines.retain(|&it| it != line);
            columns.retain(|&it| it != column);
            let rest = Vec::from_iter(columns.iter().copied().chain([count]));
            // The other rows use these again, and so does the way back.
            for &place in &rest {
                matrix[line][place] = self.kept(matrix[line][place]);
            }
            for &other in &lines {
                let share =
                    self.product([(matrix[other][column], 1.0), (matrix[line][column], -1.0)]);
                let share = if self.as_number(matrix[line][column]).is_some() {
                    share
                } else {
                    self.shared(None, share)
                };
                for &place in &rest {
                    let part = self.times(share, matrix[line][place]);
                    matrix[other][place] = self.minus(matrix[other][place], part);
                }
            }
            pivots.push((line, column, rest));
        }

        let (mut solved, mut minors) = (vec![Self::ZERO; count], BTreeMap::new());
        let determinant = self.minor(&matrix, &lines, &columns, &mut minors);
        for (place, &column) in columns.iter().enumerate() {
            let mut replaced = columns.clone();
            replaced[place] = count;
            let above = self.minor(&matrix, &lines, &replaced, &mut minors);
            let quotient = self.product([(above, 1.0), (determinant, -1.0)]);
            solved[column] = self.shared(None, quotient);
        }
        for (line, column, rest) in pivots.into_iter().rev() {
            let terms = rest.iter().map(|&place| match solved.get(place) {
                Some(&known) => (self.times(matrix[line][place], known), -1.0),
                None => (matrix[line][place], 1.0),
            });
            let terms = Vec::from_iter(terms);
            let above = self.sum(terms);
            let quotient = self.product([(above, 1.0), (matrix[line][column], -1.0)]);
            solved[column] = self.shared(None, quotient);
        }
        solved
    }

    /// A sum of several terms, in one piece.
    fn kept(&mut self, id: Id) -> Id {
        match self.as_sum(id).1.len() {
            0 | 1 => id,
            _ => self.shared(None, id),
        }
    }

    /// Among these lines and columns, if one is safe.
    fn pivot(
        &self,
        matrix: &[Vec<Id>],
        rows: &[Row],
        [lines, columns]: [&[usize]; 2],
    ) -> Option<(usize, usize)> {
        let size =
            |line: usize, column: usize| self.as_number(matrix[line][column]).map_or(0.0, f64::abs);
        let is_mass_matrix = lines == columns && rows.iter().all(|row| row.is_lagrange);
        let places = lines
            .iter()
            .flat_map(|&line| columns.iter().map(move |&column| (line, column)));
        let safe = places.filter(|&(line, column)| match is_mass_matrix {
            true => line == column,
            false => size(line, column) > 0.0,
        });
        // The largest number keeps the most digits.
        safe.rev()
            .max_by(|a, b| size(a.0, a.1).total_cmp(&size(b.0, b.1)))
    }

    /// The determinant of these columns, in as many of the last `lines`.
    fn minor(
        &mut self,
        matrix: &[Vec<Id>],
        lines: &[usize],
        columns: &[usize],
        known: &mut BTreeMap<Vec<usize>, Id>,
    ) -> Id {
        let Some((&line, below)) = lines.split_first() else {
            return Self::ONE;
        };
        if let Some(&id) = known.get(columns) {
            return id;
        }
        let terms = (0..columns.len()).map(|place| {
            let others = [&columns[..place], &columns[place + 1..]].concat();
            let minor = self.minor(matrix, below, &others, known);
            (
                self.times(matrix[line][columns[place]], minor),
                [1.0, -1.0][place % 2],
            )
        });
        let terms = Vec::from_iter(terms);
        let sum = self.sum(terms);
        known.insert(columns.into(), sum);
        sum
    }
}
