//! A ball's way through one step, as a parabola that ends where the integrator left it.
//!
//! Time is the share of the step that is `left`, which runs from 1 down to 0. Counting from the end
//! means that a ball which hits nothing keeps the integrator's result exactly.

use crate::Vector;
use crate::integrate::Timing;
use crate::number::Real;

#[derive(Clone, Copy, Debug)]
pub(super) struct Path<T, const D: usize> {
    /// At the end of the step.
    pub(super) position: Vector<T, D>,
    pub(super) velocity: Vector<T, D>,
    /// The distance that a whole step would cover, heading as the path does at its end.
    pub(super) heading: Vector<T, D>,
    /// The change over a whole step of the velocity, and of the heading.
    pub(super) kick: Vector<T, D>,
    pub(super) bend: Vector<T, D>,
}

/// The distance that `velocity` covers in a step.
#[inline]
pub(super) fn travel<T: Real, const D: usize>(
    velocity: Vector<T, D>,
    timing: &Timing<T>,
) -> Vector<T, D> {
    Vector::each(|i| timing.change(velocity.0[i]))
}

#[inline(always)]
pub(super) fn halved<T: Real, const D: usize>(vector: Vector<T, D>) -> Vector<T, D> {
    Vector::each(|i| T::halved(vector.0[i]))
}

impl<T: Real, const D: usize> Path<T, D> {
    pub(super) const fn at(position: Vector<T, D>, velocity: Vector<T, D>) -> Self {
        Self {
            position,
            velocity,
            heading: Vector::ZERO,
            kick: Vector::ZERO,
            bend: Vector::ZERO,
        }
    }

    /// Takes it from where it ends now to a new end, a step later.
    #[inline]
    pub(super) fn extend(
        &mut self,
        position: Vector<T, D>,
        velocity: Vector<T, D>,
        timing: &Timing<T>,
    ) {
        self.kick = velocity - self.velocity;
        self.bend = travel(self.kick, timing);
        self.heading = position - self.position + halved(self.bend);
        (self.position, self.velocity) = (position, velocity);
    }

    #[inline(never)]
    pub(super) fn position_at(&self, left: T) -> Vector<T, D> {
        self.position - (self.heading - halved(self.bend * left)) * left
    }

    #[inline(never)]
    pub(super) fn velocity_at(&self, left: T) -> Vector<T, D> {
        self.velocity - self.kick * left
    }

    /// Two corners of a box round a ball of this `radius`, over the whole step.
    #[inline]
    pub(super) fn bounds(&self, radius: T) -> [Vector<T, D>; 2] {
        let [mut low, mut high] = [self.position; 2];
        for axis in 0..D {
            let (back, margin) = (
                self.heading.0[axis],
                radius + T::halved(self.bend.0[axis].abs()),
            );
            let (behind, ahead) = if back > T::ZERO {
                (back, T::ZERO)
            } else {
                (T::ZERO, back)
            };
            low.0[axis] = low.0[axis] - behind - margin;
            high.0[axis] = high.0[axis] - ahead + margin;
        }
        [low, high]
    }

    /// Changes the velocity at an instant.
    #[inline(never)]
    pub(super) fn strike(&mut self, change: Vector<T, D>, left: T, timing: &Timing<T>) {
        let turn = travel(change, timing);
        self.velocity += change;
        self.heading += turn;
        self.position += turn * left;
    }

    /// Changes the velocity steadily, over the whole step.
    pub(super) fn brake(&mut self, change: Vector<T, D>, timing: &Timing<T>) {
        let turn = travel(change, timing);
        self.velocity += change;
        self.kick += change;
        self.heading += turn;
        self.bend += turn;
        self.position += halved(turn);
    }

    /// Takes away all motion along the unit vector `normal`.
    pub(super) fn flatten(&mut self, normal: Vector<T, D>) {
        for vector in [
            &mut self.velocity,
            &mut self.heading,
            &mut self.kick,
            &mut self.bend,
        ] {
            *vector -= normal * normal.dot(*vector);
        }
    }
}
