//! One ball within a step, and what it meets.

use crate::Vector;
use crate::number::Real;
use crate::particle::impact::Blow;
use crate::particle::path::Path;

#[derive(Clone, Copy, Debug)]
pub(super) struct Ball<T, const D: usize> {
    pub(super) path: Path<T, D>,
    pub(super) radius: T,
    /// Counts changes to its path, so that what others expected of it is known to be stale.
    pub(super) version: u16,
    /// The wall that it lies on for the rest of the step.
    pub(super) rests_on: Option<usize>,
    pub(super) next: Option<Event<T>>,
}

impl<T: Real, const D: usize> Ball<T, D> {
    pub(super) const fn new(radius: T) -> Self {
        Self {
            path: Path::at(Vector::ZERO, Vector::ZERO),
            radius,
            version: 0,
            rests_on: None,
            next: None,
        }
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
