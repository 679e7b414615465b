//! One constraint on the velocities of two bodies.

use crate::number::engine::Signals;
use crate::number::{Bare, Number, Real};

/// The index of the world, which is no body's, so that looking it up gives zeros.
pub(crate) const WORLD: usize = usize::MAX;

/// A body's part of all the axes.
#[inline]
pub(crate) fn of_body<T: Real, const K: usize>(axes: &[T], body: usize) -> [T; K] {
    *axes.as_chunks().0.get(body).unwrap_or(&[T::ZERO; K])
}

/// A way in which the second body can move from the first.
#[derive(Clone, Copy)]
pub(crate) struct Line<T, const K: usize> {
    pub(crate) bodies: [usize; 2],
    /// Of each body's own motion. Apart from the angle's, both are one unit vector, or zero.
    pub(crate) gradients: [[T; K]; 2],
}

/// A [`Line`] as a unit vector, with the first side negated.
pub(super) type Cosines<T, const K: usize> = [[<T as Bare>::Cosine; K]; 2];

/// Tells a row from the others, from step to step. The world is `u16::MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Key {
    pub(super) bodies: [u16; 2],
    pub(super) feature: u16,
}

/// What a row's impulse may be.
#[derive(Clone, Copy)]
pub(super) enum Law<T: Real> {
    /// Anything.
    Joint,
    /// Not negative. After an impact, its goal is the `rebound`.
    Contact { rebound: T::Bare },
    /// Within this many times that of the last contact before it.
    Friction(T),
    /// A soft constraint, within ±`limit`. A `give` of 0 is rigid, and one of 1 is a steady torque.
    Servo { give: T::Weight, limit: T::Bare },
}

/// All its numbers are [scaled](super::masses).
#[derive(Clone, Copy)]
pub(super) struct Row<T: Real, const K: usize> {
    pub(super) key: Key,
    pub(super) island: u16,
    pub(super) cosines: Cosines<T, K>,
    pub(super) law: Law<T>,
    /// What it should measure. For a contact, that is the least.
    pub(super) goal: T::Bare,
    /// The goal when positions are corrected.
    pub(super) correction: T::Bare,
    pub(super) impulse: T::Bare,
    /// What the last sweep added to that.
    pub(super) change: T::Bare,
}

#[inline(always)]
pub(super) fn plus<N: Number>(a: N, b: N) -> N {
    N::add_sums(a, b)
}

#[inline(always)]
pub(super) fn minus<N: Number>(a: N, b: N) -> N {
    N::subtract_sums(a, b)
}

#[inline(always)]
pub(super) fn is_zero<N: Number>(value: N) -> bool {
    value == N::ZERO
}

impl<T: Real, const K: usize> Row<T, K> {
    #[inline(always)]
    pub(super) fn measure(&self, values: &[[T::Bare; K]]) -> T::Bare {
        let mut sum = Number::ZERO;
        for (&body, cosines) in self.key.bodies.iter().zip(&self.cosines) {
            if let Some(values) = values.get(usize::from(body)) {
                sum = plus(sum, T::project(cosines, values));
            }
        }
        sum
    }

    /// Gives the bodies an impulse along it.
    #[inline(always)]
    pub(super) fn push(&self, values: &mut [[T::Bare; K]], impulse: T::Bare) {
        for (&body, cosines) in self.key.bodies.iter().zip(&self.cosines) {
            if let Some(values) = values.get_mut(usize::from(body)) {
                for axis in 0..K {
                    values[axis] = plus(values[axis], T::project(&[cosines[axis]], &[impulse]));
                }
            }
        }
    }

    /// Makes its impulse the nearest to `wanted` that its law allows. `load` follows the contacts.
    #[inline(always)]
    pub(super) fn apply(
        &mut self,
        values: &mut [[T::Bare; K]],
        wanted: T::Bare,
        load: &mut T::Bare,
    ) {
        let zero = Number::ZERO;
        let within = |limit| match wanted {
            _ if !T::Bare::exceeds(wanted, limit) => wanted,
            _ if wanted < zero => minus(zero, limit),
            _ => limit,
        };
        let impulse = match self.law {
            Law::Joint => wanted,
            Law::Contact { .. } => {
                *load = if wanted < zero { zero } else { wanted };
                *load
            }
            Law::Friction(ratio) => within(T::to_bare(ratio * T::from_bare(*load))),
            Law::Servo { limit, .. } => within(limit),
        };
        self.change = minus(impulse, core::mem::replace(&mut self.impulse, impulse));
        if !is_zero(self.change) {
            self.push(values, self.change);
        }
    }
}
