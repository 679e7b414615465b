//! One row of a constraint's Jacobian: a direction in which two bodies can move apart.

use super::pose::{Placed, WORLD, of_body};
use crate::contact::Line;
use crate::number::Real;
use crate::{Vector, each};

#[derive(Clone, Copy)]
struct Side<T> {
    body: usize,
    gradient: [T; 3],
    /// The gradient over the mass and the inertia: what a unit push does to the body.
    mobility: [T; 3],
}

#[derive(Clone, Copy)]
pub(super) struct Row<T>([Side<T>; 2]);

impl<T: Real> Row<T> {
    /// Each gradient is of one body's own motion. The row measures the second's less the first's.
    fn new(bodies: [usize; 2], [first, second]: [[T; 3]; 2], inverses: &[T]) -> Self {
        let side = |body, gradient: [T; 3]| {
            let inverse = of_body(inverses, body);
            Side {
                body,
                gradient,
                mobility: each(T::ZERO, |i| gradient[i] * inverse[i]),
            }
        };
        let opposed = each(T::ZERO, |i| -first[i]);
        Self([side(bodies[0], opposed), side(bodies[1], second)])
    }

    /// The second point moving from the first along a unit `direction`.
    pub(super) fn sliding(ends: &[Placed<T>; 2], direction: Vector<T, 2>, inverses: &[T]) -> Self {
        let gradient = |end: &Placed<T>| [direction.0[0], direction.0[1], end.arm.cross(direction)];
        let [first, second] = ends;
        Self::new(
            [first.body, second.body],
            [gradient(first), gradient(second)],
            inverses,
        )
    }

    /// The second body turning anticlockwise from the first.
    pub(super) fn turning(bodies: [usize; 2], inverses: &[T]) -> Self {
        Self::new(bodies, [[T::ZERO, T::ZERO, T::one()]; 2], inverses)
    }

    /// As a quick step takes it.
    pub(super) fn line(&self) -> Line<T, 3> {
        let [first, second] = &self.0;
        Line {
            bodies: [first.body, second.body],
            gradients: [each(T::ZERO, |i| -first.gradient[i]), second.gradient],
        }
    }

    /// What velocities, accelerations or small displacements come to along the row.
    pub(super) fn measure(&self, values: &[T]) -> T {
        let part = |side: &Side<T>| T::dot(side.gradient, of_body(values, side.body));
        part(&self.0[0]) + part(&self.0[1])
    }

    /// Adds the effect of a force or an impulse along the row.
    pub(super) fn push(&self, values: &mut [T], amount: T) {
        for side in &self.0 {
            if let Some(body) = values.as_chunks_mut::<3>().0.get_mut(side.body) {
                *body = each(T::ZERO, |i| body[i] + side.mobility[i] * amount);
            }
        }
    }

    /// What a unit push along `other` comes to along this row, or `None` if they share no body.
    pub(super) fn coupling(&self, other: &Self) -> Option<T> {
        let mut sum = None;
        for ours in &self.0 {
            for theirs in &other.0 {
                if ours.body == theirs.body && ours.body != WORLD {
                    let part = T::dot(ours.gradient, theirs.mobility);
                    sum = Some(sum.map_or(part, |sum| sum + part));
                }
            }
        }
        sum
    }

    /// What a unit push along the row comes to along itself, with no joint in the way.
    pub(super) fn mobility(&self) -> T {
        self.coupling(self).unwrap_or(T::ZERO)
    }
}
