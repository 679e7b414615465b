//! One constraint on the velocities of two bodies.

use crate::number::Real;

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
pub(super) type Weights<T, const K: usize> =
    [[<T as crate::number::engine::Weights>::Weight; K]; 2];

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
    /// Not negative.
    Contact,
    /// Within this many times that of the last contact before it.
    Friction(T),
    /// A soft constraint, within ±`limit`. A `give` of 0 is rigid, and one of 1 is a steady torque.
    Servo { give: T::Weight, limit: Option<T> },
}

/// All its numbers are [scaled](super::masses).
#[derive(Clone, Copy)]
pub(super) struct Row<T: Real, const K: usize> {
    pub(super) key: Key,
    pub(super) island: u16,
    pub(super) weights: Weights<T, K>,
    pub(super) law: Law<T>,
    /// What it should measure. For a contact, that is the least.
    pub(super) goal: T,
    /// The goal after an impact.
    pub(super) rebound: T,
    /// The goal when positions are corrected.
    pub(super) correction: T,
    pub(super) impulse: T,
    /// What the last sweep added to that.
    pub(super) change: T,
}

impl<T: Real, const K: usize> Row<T, K> {
    #[inline(always)]
    pub(super) fn measure(&self, values: &[[T; K]]) -> T {
        let mut sum = T::ZERO;
        for (&body, &weights) in self.key.bodies.iter().zip(&self.weights) {
            if let Some(&values) = values.get(usize::from(body)) {
                sum = sum + T::weigh(weights, values);
            }
        }
        sum
    }

    /// Gives the bodies an impulse along it.
    #[inline(never)]
    pub(super) fn push(&self, values: &mut [[T; K]], impulse: T) {
        for (&body, weights) in self.key.bodies.iter().zip(&self.weights) {
            if let Some(values) = values.get_mut(usize::from(body)) {
                for axis in 0..K {
                    T::accumulate(&mut values[axis], T::weigh([weights[axis]], [impulse]));
                }
            }
        }
    }

    /// Makes its impulse the nearest to `wanted` that its law allows. `load` follows the contacts.
    #[inline(always)]
    pub(super) fn apply(&mut self, values: &mut [[T; K]], wanted: T, load: &mut T) {
        let within = |limit: T| match wanted.abs() > limit {
            true => T::with_sign_of(limit, wanted),
            false => wanted,
        };
        let impulse = match self.law {
            Law::Joint => wanted,
            Law::Contact => {
                *load = if wanted < T::ZERO { T::ZERO } else { wanted };
                *load
            }
            Law::Friction(_) if *load == T::ZERO => T::ZERO,
            Law::Friction(ratio) => within(ratio * *load),
            Law::Servo { limit, .. } => limit.map_or(wanted, within),
        };
        self.change = impulse - core::mem::replace(&mut self.impulse, impulse);
        if self.change != T::ZERO {
            self.push(values, self.change);
        }
    }
}
