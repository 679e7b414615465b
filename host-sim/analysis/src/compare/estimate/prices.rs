//! What each kind of work costs, in instructions.

use super::work::Work;
use crate::compare::cost::Cost;
use pendulo_sim::Numeric;

/// A row for each kind of work, and for each of the [`COLUMNS`] its price on both cores. The tests fit it.
pub(super) const TABLE: &str = include_str!("prices.txt");

pub(super) const COLUMNS: [&str; 7] = [
    INTERPRETED,
    "fixed",
    "q16.16",
    "q8.8",
    "f32",
    "f32-micromath",
    "f64",
];
/// `fixed`, in the interpreter.
pub(super) const INTERPRETED: &str = "program";

pub(super) fn column(numeric: Numeric) -> &'static str {
    match numeric {
        Numeric::Fixed => "fixed",
        // With fewer bits after the point, an M0 multiplies in another way.
        Numeric::Q(format) if format.layout.fraction_bits() >= 16 => "q16.16",
        Numeric::Q(_) => "q8.8",
        Numeric::F32 => "f32",
        Numeric::MicroF32 => "f32-micromath",
        Numeric::F64 => "f64",
    }
}

/// `None` if some of the `work` has no price.
pub(super) fn cost(work: &Work, column: &str) -> Option<Cost> {
    let place = 1 + 2 * COLUMNS.iter().position(|it| *it == column)?;
    let mut cost = [0.0; 2];
    for (kind, &amount) in &work.0 {
        let mut rows = TABLE.lines().map(str::split_whitespace);
        let row = rows.find(|row| row.clone().next() == Some(kind))?;
        for (sum, price) in cost.iter_mut().zip(row.skip(place)) {
            *sum += amount as f64 * price.parse::<f64>().ok()?;
        }
    }
    Some(cost.map(f64::round))
}
