//! One ball within a step, and what it meets.

use crate::Vector;
use crate::contact::Rest;
use crate::number::Real;
use crate::particle::impact::Blow;
use crate::particle::path::Path;

/// All the axes' positions and velocities before the step.
pub(super) type Start<T, const AXES: usize> = [[T; AXES]; 2];

/// The sum of the magnitudes, which is at least the length.
pub(super) fn size<T: Real, const D: usize>(vector: Vector<T, D>) -> T {
    (vector.0.iter()).fold(T::ZERO, |sum, &part| sum + part.abs())
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Ball<T, const D: usize> {
    pub(super) path: Path<T, D>,
    pub(super) radius: T,
    /// Counts changes to its path, so that what others expected of it is known to be stale.
    pub(super) version: u16,
    /// The wall that it lies on for the rest of the step.
    pub(super) rests_on: Option<usize>,
    pub(super) next: Option<Event<T>>,
    /// Whether it lies in a pile, and whether the impulse solver takes this step for it.
    pub(super) is_piled: bool,
    pub(super) is_solved: bool,
    /// As the solver last heard it.
    pub(super) inverse_mass: T,
    /// What the forces did to its velocity in the last step that it was awake for.
    pub(super) last_kick: Vector<T, D>,
    pub(super) rest: Rest<T, D, false>,
}

impl<T: Real, const D: usize> Ball<T, D> {
    pub(super) const fn new(index: usize, radius: T) -> Self {
        Self {
            path: Path::at(Vector::ZERO, Vector::ZERO),
            radius,
            version: 0,
            rests_on: None,
            next: None,
            is_piled: false,
            is_solved: false,
            inverse_mass: T::ZERO,
            last_kick: Vector::ZERO,
            rest: Rest::new(index, radius),
        }
    }

    /// How near its neighbours in a pile must be for the solver to be told of them.
    #[inline]
    pub(super) fn skin(&self) -> T {
        T::shifted_down(self.radius, 4)
    }

    /// Two corners of a box round all that it may touch in the step.
    #[inline]
    pub(super) fn bounds(&self) -> [Vector<T, D>; 2] {
        self.path.bounds(if self.is_piled {
            self.radius + self.skin()
        } else {
            self.radius
        })
    }
}

impl<T, const D: usize> AsMut<Rest<T, D, false>> for Ball<T, D> {
    fn as_mut(&mut self) -> &mut Rest<T, D, false> {
        &mut self.rest
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Event<T> {
    /// Of the step.
    pub(super) left: T,
    pub(super) with: Obstacle,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Obstacle {
    Wall(usize),
    Ball { index: usize, version: u16 },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Collision<T, const D: usize> {
    pub(super) balls: [usize; 2],
    /// With the one that it was in.
    pub(super) steps: u64,
    pub(super) left: T,
    /// The sum of one over each mass.
    pub(super) lightness: T,
    pub(super) blow: Blow<T, D>,
}
