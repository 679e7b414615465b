//! A state holds a first-order value as a position. During a step it is a velocity, as integrators expect.

#![allow(clippy::needless_range_loop)] // A counted loop unrolls where an iterator may not.

use super::Axis;
use crate::integrate::system::{Point, System, Travel};
use crate::number::Number;

pub(crate) const fn is_among(mut axes: &[Axis]) -> bool {
    while let [Axis::Linear | Axis::Rotary, rest @ ..] = axes {
        axes = rest;
    }
    !axes.is_empty()
}

#[inline(always)]
pub(crate) fn to_velocities<N: Number, const AXES: usize>(
    system: &impl System<N, AXES>,
    point: &mut Point<N, AXES>,
) {
    for i in 0..system.used().min(AXES) {
        if system.travel(i) == Travel::Still {
            // Its velocity is zero, unless it was given a blow.
            let (value, blow) = (point.position[i], point.velocity[i]);
            point.velocity[i] = N::push(value, blow, system.saturations());
        }
    }
}

#[inline(always)]
pub(crate) fn to_positions<N: Number, const AXES: usize>(
    system: &impl System<N, AXES>,
    point: &mut Point<N, AXES>,
) {
    for i in 0..system.used().min(AXES) {
        if system.travel(i) == Travel::Still {
            (point.position[i], point.velocity[i]) = (point.velocity[i], N::ZERO);
        }
    }
}
