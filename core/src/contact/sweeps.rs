//! Projected Gauss–Seidel on one island's rows.
//!
//! Where a light body carries a heavy one, each sweep adds the same small impulses as the last, and it takes
//! as many sweeps as the ratio of the masses. So every fourth sweep's change is extended to where the kinetic
//! energy is least. The sweep lowered that by ½ |Δimpulses|², and its curvature is |Δvelocities|², so the
//! place is (|Δimpulses|² / |Δvelocities|² − 1) / 2 sweeps further on.

use super::row::{Law, Row, is_zero, minus, plus};
use crate::number::engine::{Signals, Weights};
use crate::number::{Number, Real, larger, smaller};

/// What a run of sweeps is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pass {
    Velocities,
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
    for left in (0..sweeps).rev() {
        let before = (left % 4 == 1 && left.wrapping_add(1) < sweeps).then(|| *values);
        if sweep(rows, values.as_chunks_mut().0, pass, enough) {
            break;
        }
        if let Some(before) = &before {
            extend(rows, values, before);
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
        let excess = minus(row.impulse, row.measure(values));
        let mut wanted = plus(row.goal, excess);
        if let Law::Servo { give, .. } = row.law {
            wanted = minus(wanted, T::Bare::weigh([give], [excess]));
        }
        row.apply(values, wanted, &mut load);
        is_done &= !T::Bare::exceeds(row.change, enough);
    }
    is_done
}

/// The root of the sum of squares, which would be lost in fixed point.
fn length<T: Real>(parts: impl Iterator<Item = T::Bare>) -> T {
    let (mut four, mut used) = ([T::ZERO; 4], 1);
    for part in parts.filter(|&part| !is_zero(part)) {
        if used == 4 {
            (four, used) = ([length_of(four), T::ZERO, T::ZERO, T::ZERO], 1);
        }
        four[used % 4] = T::from_bare(part);
        used = used % 4 + 1;
    }
    length_of(four)
}

#[inline(never)]
fn length_of<T: Real>(four: [T; 4]) -> T {
    T::quick_polar(four).0
}

/// Goes on along the last sweep's change from `before`, until the energy is least or a contact lets go.
#[inline(never)]
fn extend<T: Real, const K: usize, const AXES: usize>(
    rows: &mut [Row<T, K>],
    values: &mut [T::Bare; AXES],
    before: &[T::Bare; AXES],
) {
    if (rows.iter()).any(|row| matches!(row.law, Law::Servo { .. }) && !is_zero(row.change)) {
        return;
    }
    let impulses = length::<T>(rows.iter().map(|row| row.change));
    let velocities = length::<T>(
        values
            .iter()
            .zip(before)
            .map(|(&now, &was)| minus(now, was)),
    );
    // The ratio is from 2 to 64, which serves for masses 4,000 times apart. Its square may not fit.
    let least = T::shifted_down(impulses, 5);
    if velocities + velocities > impulses || least == T::ZERO {
        return;
    }
    let ratio = impulses / larger(velocities, least);
    let mut further = T::halved(ratio - T::one() / ratio);
    for row in &*rows {
        if matches!(row.law, Law::Contact { .. }) && row.change < Number::ZERO {
            let most = T::from_bare(row.impulse) / -(T::from_bare(row.change) * ratio);
            further = smaller(further, most);
        }
    }
    let mut load = Number::ZERO;
    for row in rows {
        let wanted = plus(
            row.impulse,
            T::to_bare(T::from_bare(row.change) * ratio * further),
        );
        row.apply(values.as_chunks_mut().0, wanted, &mut load);
    }
}
