//! Projected Gauss–Seidel on one island's rows.
//!
//! Where a light body carries a heavy one, each sweep adds the same small impulses as the last, and it takes
//! as many sweeps as the ratio of the masses. So every fourth sweep's change is extended to where the kinetic
//! energy is least. The sweep lowered that by ½ |Δimpulses|², and its curvature is |Δvelocities|², so the
//! place is (|Δimpulses|² / |Δvelocities|² − 1) / 2 sweeps further on.

use super::row::{Law, Row, is_zero, minus, plus};
use crate::number::engine::{Signals, Weights};
use crate::number::{Number, Real, smaller};

/// What a run of sweeps is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pass {
    /// It starts from the last step's impulses.
    Velocities,
    /// It goes on from that.
    Rebounds,
    /// It leaves out friction and servos.
    Positions,
}

/// Up to `sweeps`, or until one changes no impulse by more than `enough`.
#[inline(never)]
pub(super) fn solve<T: Real, const K: usize, const AXES: usize>(
    rows: &mut [Row<T, K>],
    values: &mut [T::Bare; AXES],
    (pass, sweeps, enough): (Pass, u32, T::Bare),
) {
    // The energy of a servo is not in the sums.
    let is_rigid =
        pass == Pass::Positions || !(rows.iter()).any(|row| matches!(row.law, Law::Servo { .. }));
    let start = *values;
    for row in rows
        .iter()
        .filter(|row| pass == Pass::Velocities && !is_zero(row.impulse))
    {
        row.push(values.as_chunks_mut().0, row.impulse);
    }
    for left in (0..sweeps).rev() {
        let extends = is_rigid && left % 4 == 1 && left.wrapping_add(1) < sweeps;
        let before = if extends { Some(*values) } else { None };
        if sweep(rows, values.as_chunks_mut().0, pass, enough) {
            return;
        }
        if let Some(before) = &before {
            extend(rows, values, before);
        }
    }
    // The last step's impulses may be far too large for this one. With over half in excess, they would
    // add energy.
    if is_rigid && pass == Pass::Velocities {
        for row in &mut *rows {
            row.change = row.impulse;
        }
        let (one, excess) = (T::one(), excess(rows, values, &start));
        if excess + excess > one {
            add_changes(rows, values.as_chunks_mut().0, [one - excess - excess, one]);
        }
    }
}

/// It tells whether every change was within `enough`.
#[inline(never)]
fn sweep<T: Real, const K: usize>(
    rows: &mut [Row<T, K>],
    values: &mut [[T::Bare; K]],
    pass: Pass,
    enough: T::Bare,
) -> bool {
    let (mut load, mut is_done) = (Number::ZERO, true);
    for row in rows {
        match row.law {
            Law::Friction(_) | Law::Servo { .. } if pass == Pass::Positions => continue,
            Law::Friction(_) if is_zero(load) && is_zero(row.impulse) => {
                row.change = Number::ZERO;
                continue;
            }
            _ => {}
        }
        let measure = row.measure(values);
        let wanted = match row.law {
            Law::Servo { give, .. } => {
                let excess = T::held_difference(measure, row.impulse);
                T::held_difference(row.goal, minus(excess, T::Bare::weigh([give], [excess])))
            }
            _ => T::held_difference(plus(row.goal, row.impulse), measure),
        };
        row.apply(values, wanted, &mut load);
        is_done &= !T::Bare::exceeds(row.change, enough);
    }
    is_done
}

/// Σ `value`².
#[inline(always)]
fn squares<T: Real>(values: impl Iterator<Item = T::Bare>) -> T::Sum {
    let values = values.filter(|&value| !is_zero(value));
    values.fold(T::NO_SUM, |sum, value| T::add_product(sum, value, value))
}

/// |`values` − `before`|²
#[inline(never)]
fn moved<T: Real>(values: &[T::Bare], before: &[T::Bare]) -> T::Sum {
    squares::<T>(
        values
            .iter()
            .zip(before)
            .map(|(&now, &was)| minus(now, was)),
    )
}

/// Goes on along the last sweep's change from `before`.
#[inline(never)]
fn extend<T: Real, const K: usize, const AXES: usize>(
    rows: &mut [Row<T, K>],
    values: &mut [T::Bare; AXES],
    before: &[T::Bare; AXES],
) {
    let (impulses, velocities) = (
        squares::<T>(rows.iter().map(|row| row.change)),
        moved::<T>(values, before),
    );
    // As two factors, since it may not fit. They serve for masses 4,000 times apart.
    let (one, most) = (T::one(), T::from_f64(64.0));
    let mut factors = [T::ratio(impulses, velocities, 1) - T::halved(one), one];
    if factors[0] >= most {
        factors = [
            most,
            smaller(T::halved(most), T::ratio(impulses, velocities, 7)),
        ];
    }
    if factors[0] > one + one {
        let before = *values;
        add_changes(rows, values.as_chunks_mut().0, factors);
        // Where a law held a row back, the rest are out of balance.
        let excess = excess(rows, values, &before);
        if excess > T::shifted_down(one, 3) {
            add_changes(rows, values.as_chunks_mut().0, [-excess, one]);
        }
    }
}

/// The share of the rows' last change, from `before`, that went past the least energy.
#[inline(never)]
fn excess<T: Real, const K: usize>(
    rows: &[Row<T, K>],
    values: &[T::Bare],
    before: &[T::Bare],
) -> T {
    let mut slope = T::NO_SUM;
    for row in rows.iter().filter(|row| !is_zero(row.change)) {
        slope = T::add_product(
            slope,
            row.change,
            minus(row.measure(values.as_chunks().0), row.goal),
        );
    }
    match slope > T::NO_SUM {
        true => smaller(T::one(), T::ratio(slope, moved::<T>(values, before), 0)),
        false => T::ZERO,
    }
}

/// Adds each row's last change again, times both `factors`.
#[inline(never)]
fn add_changes<T: Real, const K: usize>(
    rows: &mut [Row<T, K>],
    values: &mut [[T::Bare; K]],
    factors: [T; 2],
) {
    let mut load = Number::ZERO;
    for row in rows {
        let mut more = T::from_bare(row.change);
        for factor in factors {
            if more != T::ZERO && factor != T::one() {
                more = more * factor;
            }
        }
        row.apply(
            values,
            T::held_difference(row.impulse, T::to_bare(-more)),
            &mut load,
        );
    }
}
