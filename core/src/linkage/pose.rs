//! Where the bodies are, and where their points are.

use crate::Vector;
use crate::number::Real;

pub(super) use crate::contact::WORLD;

/// A body's x, y and angle, or their rates, out of all the axes.
#[inline]
pub(super) fn of_body<T: Real>(axes: &[T], body: usize) -> [T; 3] {
    crate::contact::of_body(axes, body)
}

/// `a − b`, within ±π.
#[inline]
pub(super) fn angle_between<T: Real>(a: T, b: T) -> T {
    T::wrapped_sum(a, -b).0
}

/// A point that is fixed in a body, or in the world.
#[derive(Clone, Copy, Debug)]
pub(super) struct Anchor<T> {
    pub(super) body: usize,
    pub(super) offset: Vector<T, 2>,
}

/// An anchor as it stands.
#[derive(Clone, Copy)]
pub(super) struct Placed<T> {
    pub(super) body: usize,
    /// From the body's centre.
    pub(super) arm: Vector<T, 2>,
    pub(super) point: Vector<T, 2>,
}

impl<T: Real> Placed<T> {
    pub(super) const ORIGIN: Self = Self {
        body: WORLD,
        arm: Vector::ZERO,
        point: Vector::ZERO,
    };

    /// The point's velocity, and its acceleration towards the body's centre.
    pub(super) fn motion(&self, velocity: &[T]) -> [Vector<T, 2>; 2] {
        let [x, y, spin] = of_body(velocity, self.body);
        let around = self.arm.perpendicular() * spin;
        [Vector([x, y]) + around, around.perpendicular() * spin]
    }
}

/// The positions, with each angle's cosine and sine found once.
pub(super) struct Pose<'a, T, const AXES: usize> {
    position: &'a [T; AXES],
    /// Of each axis's mass or inertia.
    inverses: &'a [T; AXES],
    /// A cosine, a sine and a spare for each body.
    facings: [T; AXES],
}

impl<'a, T: Real, const AXES: usize> Pose<'a, T, AXES> {
    pub(super) fn new(position: &'a [T; AXES], inverses: &'a [T; AXES]) -> Self {
        let mut facings = [T::ZERO; AXES];
        let bodies = position.as_chunks::<3>().0;
        for (facing, &[_, _, angle]) in facings.as_chunks_mut().0.iter_mut().zip(bodies) {
            // Point masses and unused capacity need no sine.
            *facing = match angle == T::ZERO {
                true => [T::one(), T::ZERO, T::ZERO],
                false => [angle.cos(), angle.sin(), T::ZERO],
            };
        }
        Self {
            position,
            inverses,
            facings,
        }
    }

    pub(super) fn place(&self, Anchor { body, offset }: Anchor<T>) -> Placed<T> {
        if body == WORLD {
            return Placed {
                point: offset,
                ..Placed::ORIGIN
            };
        }
        let [x, y, _] = of_body(self.position, body);
        let [cos, sin, _] = of_body(&self.facings, body);
        let arm = Vector([
            offset.dot(Vector([cos, -sin])),
            offset.dot(Vector([sin, cos])),
        ]);
        let point = Vector([x, y]) + arm;
        Placed { body, arm, point }
    }

    /// Where a body's own x axis points.
    pub(super) fn facing(&self, body: usize) -> Vector<T, 2> {
        let [cos, sin, _] = of_body(&self.facings, body);
        Vector([cos, sin])
    }

    pub(super) fn position(&self) -> &[T; AXES] {
        self.position
    }

    pub(super) fn inverses(&self) -> &[T; AXES] {
        self.inverses
    }
}

/// How far the angle of the second body from the first is past `reference`, within ±π.
pub(super) fn angle_past<T: Real>(position: &[T], [first, second]: [usize; 2], reference: T) -> T {
    let angle = angle_between(of_body(position, second)[2], of_body(position, first)[2]);
    angle_between(angle, reference)
}
