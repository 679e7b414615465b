//! Steps on the tuned path.
//!
//! Preparing picks scales on which a step's length is a shift, so nearly everything here is a wrapping
//! operation. The bounds that it relies on, in bits:
//!
//! | Quantity | Bound |
//! |---|---|
//! | Position, input | any `i32` |
//! | Velocity | 2³⁰, which leaves room for the trial velocities inside a step |
//! | Acceleration | 2³¹ / 6, so that RK4 can add six |

use super::engine::{Constant, Shift, Stepping, Storage, Stride, count_saturation};
use super::tuned::{FULL, Fixed};
use crate::Error;
use crate::kernel::{Coefficient, with_sign_of};
use core::cell::Cell;

/// In bits. The margin covers the rounding of the terms.
pub(crate) const LARGEST_ACCELERATION: f64 = FULL / 6.0 - 1024.0;
const LARGEST_VELOCITY: i32 = (1 << 30) - 1;
pub(crate) const SIXTH: Coefficient = Coefficient::new(((1u64 << 32) / 6 + 1) as i32);

impl Storage for Fixed {
    const ID: u32 = 4;
    const SCALED: bool = true;

    #[inline]
    fn widen(value: Self) -> f64 {
        f64::from(value.0) / FULL
    }

    #[inline]
    fn narrow(value: f64) -> Self {
        Self::from_fraction(value)
    }

    fn largest() -> f64 {
        1.0
    }

    fn spacing(_: f64) -> f64 {
        1.0 / FULL
    }

    fn to_constant(value: Self) -> Constant {
        Constant(value.0 as u32, 0)
    }

    #[inline(always)]
    fn from_constant(slot: Constant) -> Self {
        Self(slot.0 as i32)
    }

    #[inline(always)]
    fn finite(_: Self) -> bool {
        true
    }
}

#[inline(always)]
fn truncated_change(rate: Fixed, by: &Stride, halvings: u32) -> i32 {
    (rate.0 >> by.shift as u32).wrapping_shr(halvings)
}

/// The stride's first word is added before its shift: half of the unit that is left, or a dither.
#[inline(always)]
fn rounded_change(rate: Fixed, by: &Stride, halvings: u32) -> i32 {
    let rate = match halvings.checked_sub(1) {
        None => rate.0,
        // With no shift to follow, this is the one that rounds.
        Some(fewer) => {
            (rate.0.wrapping_shr(fewer)).wrapping_add((by.shift == Shift::S0).into()) >> 1
        }
    };
    rate.wrapping_add(by.slot.0 as i32) >> by.shift as u32
}

#[inline(always)]
fn bounded_velocity(velocity: i32, saturations: &Cell<u32>) -> Fixed {
    // Doubling overflows outside ±2³⁰.
    if velocity.checked_add(velocity).is_none() {
        count_saturation(saturations);
        return Fixed(with_sign_of(LARGEST_VELOCITY, velocity));
    }
    Fixed(velocity)
}

/// After an overflow the wrapped result has the wrong sign.
#[inline(always)]
pub(super) fn saturated((wrapped, overflowed): (i32, bool), saturations: &Cell<u32>) -> Fixed {
    if overflowed {
        count_saturation(saturations);
        return Fixed(with_sign_of(i32::MAX, !wrapped));
    }
    Fixed(wrapped)
}

impl Stepping for Fixed {
    fn stride(_: f64) -> Result<Stride, Error> {
        Ok(Stride::EMPTY)
    }

    #[inline(always)]
    fn probe_velocity(velocity: Self, acceleration: Self, by: &Stride, halvings: u32) -> Self {
        Self::probe_angle(velocity, acceleration, by, halvings)
    }

    #[inline(always)]
    fn probe_position(position: Self, velocity: Self, by: &Stride, halvings: u32) -> Self {
        let change = truncated_change(velocity, by, halvings);
        Self(position.0.saturating_add(change))
    }

    #[inline(always)]
    fn probe_angle(angle: Self, velocity: Self, by: &Stride, halvings: u32) -> Self {
        let change = truncated_change(velocity, by, halvings);
        Self(angle.0.wrapping_add(change))
    }

    #[inline(always)]
    fn impulse(acceleration: Self, by: &Stride, halvings: u32) -> Self {
        Self(rounded_change(acceleration, by, halvings))
    }

    #[inline(always)]
    fn half_kick(impulse: Self, _: Self, _: &Stride, _: u32) -> Self {
        Self(impulse.0 >> 1)
    }

    #[inline(always)]
    fn kick(velocity: Self, impulse: Self, count: &Cell<u32>) -> Self {
        bounded_velocity(velocity.0.wrapping_add(impulse.0), count)
    }

    #[inline(always)]
    fn drift(position: Self, rate: Self, by: &Stride, halvings: u32, count: &Cell<u32>) -> Self {
        let change = rounded_change(rate, by, halvings);
        saturated(position.0.overflowing_add(change), count)
    }

    #[inline(always)]
    fn turn(angle: Self, velocity: Self, by: &Stride, halvings: u32) -> (Self, i32) {
        let change = rounded_change(velocity, by, halvings);
        let (angle, wrapped) = angle.0.overflowing_add(change);
        if wrapped {
            core::hint::cold_path();
            return (Self(angle), !angle >> 31 | 1);
        }
        (Self(angle), 0)
    }

    #[inline]
    fn push(velocity: Self, change: Self, saturations: &Cell<u32>) -> Self {
        bounded_velocity(velocity.0.saturating_add(change.0), saturations)
    }

    #[inline(always)]
    fn sixth_of_sum<const TERMS: usize>(accelerations: [Self; TERMS]) -> Self {
        let mut sum = 0i32;
        // In this order, RK4 spills fewer registers on a Cortex-M0.
        for index in (0..TERMS).rev() {
            sum = sum.wrapping_add(accelerations[index].0);
        }
        Self(SIXTH.times(sum))
    }

    #[inline(always)]
    fn counted(value: Self, _: &Cell<u32>) -> Self {
        value
    }

    #[inline(always)]
    fn unmarked(value: Self) -> Self {
        value
    }

    #[inline(always)]
    fn marked_as(value: Self, _: Self) -> Self {
        value
    }
}
