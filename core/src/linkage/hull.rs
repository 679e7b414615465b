//! A shape as it stands, and what of it is nearest to a point.

use super::pose::{Pose, of_body};
use super::shape::Solid;
use crate::Vector;
use crate::contact::Approach;
use crate::integrate::Timing;
use crate::number::{Real, smaller};

pub(super) type Point<T> = Vector<T, 2>;

/// Where two things are nearest.
#[derive(Clone, Copy)]
pub(super) struct ContactPoint<T> {
    /// On each, where it now is.
    pub(super) points: [Point<T>; 2],
    /// From the first to the second.
    pub(super) normal: Point<T>,
    /// Below zero, they overlap.
    pub(super) gap: T,
    /// Tells it from the others of the same two. It is under 8.
    pub(super) feature: u16,
}

#[derive(Clone, Copy)]
pub(super) struct Hull<'a, T> {
    pub(super) solid: &'a Solid<T>,
    pub(super) centre: Point<T>,
    /// Where its own x axis points.
    facing: Point<T>,
    /// From the centre to the middles of two sides of the rectangle.
    pub(super) spans: [Point<T>; 2],
    /// Where its centre would move by in the step, and how far any of it may.
    pub(super) travel: Point<T>,
    pub(super) margin: T,
    /// Two corners of a box round all that it may touch in the step.
    pub(super) bounds: [Point<T>; 2],
}

/// The part of a hull's rectangle that is nearest to a point.
struct Nearest<T> {
    /// Below zero, the point is inside.
    distance: T,
    /// Outwards.
    normal: Point<T>,
    is_side: bool,
}

pub(super) fn signed<T: Real>(vector: Point<T>, sign: T) -> Point<T> {
    if sign < T::ZERO { -vector } else { vector }
}

/// `vector × factor`, in one copy, and quickly where the factor is zero.
#[inline(never)]
pub(super) fn times<T: Real>(vector: Point<T>, factor: T) -> Point<T> {
    if factor == T::ZERO {
        Vector::ZERO
    } else {
        vector * factor
    }
}

/// In one copy.
#[inline(never)]
pub(super) fn dot<T: Real>(a: Point<T>, b: Point<T>) -> T {
    a.dot(b)
}

impl<'a, T: Real> Hull<'a, T> {
    /// With a margin for its `velocity`, and for the speed that it gains by its `fall` in a step.
    #[inline(never)]
    pub(super) fn moving<const AXES: usize>(
        solid: &'a Solid<T>,
        pose: &Pose<'_, T, AXES>,
        [across, up, spin]: [T; 3],
        fall: T,
        timing: &Timing<T>,
    ) -> Self {
        let [x, y, _] = of_body(pose.position(), solid.body);
        let (centre, facing) = (Vector([x, y]), pose.facing(solid.body));
        let travel = Vector([timing.change(across), timing.change(up - fall)]);
        let turn = timing.change(spin.abs()) * (solid.reach - solid.radius);
        let margin = travel.0[0].abs() + travel.0[1].abs() + turn + solid.skin();
        let spans = [
            times(facing, solid.half[0]),
            times(facing.perpendicular(), solid.half[1]),
        ];
        let half =
            Vector::each(|i| spans[0].0[i].abs() + spans[1].0[i].abs() + solid.radius + margin);
        Self {
            solid,
            centre,
            facing,
            spans,
            travel,
            margin,
            bounds: [centre - half, centre + half],
        }
    }

    /// Allows for being struck by something with this `margin`, if that could knock it through what is
    /// near. It tells whether its bounds grew.
    pub(super) fn widen(&mut self, margin: T) -> bool {
        let more = margin - self.margin;
        let is_needed =
            more > T::halved(self.solid.radius + smaller(self.solid.half[0], self.solid.half[1]));
        if is_needed {
            let ([low, high], more) = (self.bounds, Vector([more; 2]));
            (self.margin, self.bounds) = (margin, [low - more, high + more]);
        }
        is_needed
    }

    pub(super) fn axes(&self) -> [Point<T>; 2] {
        [self.facing, self.facing.perpendicular()]
    }

    /// Those of its rectangle, of which a disc has one and a capsule two.
    pub(super) fn corners(&self) -> impl Iterator<Item = (u16, Point<T>)> {
        let count = match self.solid.half {
            [wide, _] if wide > T::ZERO => 4,
            [_, high] if high > T::ZERO => 2,
            _ => 1,
        };
        let [across, up] = self.spans;
        (0..count).map(move |corner| {
            let end = if corner & 1 == 0 {
                self.centre - up
            } else {
                self.centre + up
            };
            (
                corner,
                if corner & 2 == 0 {
                    end - across
                } else {
                    end + across
                },
            )
        })
    }

    /// A point that is inside leaves by the other side, unless it `allows` the nearer one's normal.
    #[inline(never)]
    fn nearest(&self, point: Point<T>, allows: impl Fn(Point<T>) -> bool) -> Nearest<T> {
        let mut beyond = point - self.centre;
        if self.solid.half[1] > T::ZERO {
            let axes = self.axes();
            let along = [dot(beyond, axes[0]), dot(beyond, axes[1])];
            let past = [0, 1].map(|i| along[i].abs() - self.solid.half[i]);
            if past[0] <= T::ZERO || past[1] <= T::ZERO {
                let mut side = usize::from(past[1] > past[0]);
                if past[side] < T::ZERO && !allows(signed(axes[side], along[side])) {
                    side ^= 1;
                }
                return Nearest {
                    distance: past[side],
                    normal: signed(axes[side], along[side]),
                    is_side: true,
                };
            }
            beyond -= signed(self.spans[0], along[0]) + signed(self.spans[1], along[1]);
        }
        let (distance, normal) = beyond.polar();
        Nearest {
            distance,
            normal: if distance > T::ZERO {
                normal
            } else {
                self.facing
            },
            is_side: false,
        }
    }

    /// How a disc of this `radius`, at a `point` that would `travel` from it, comes to it. It also tells
    /// whether that is at a side.
    pub(super) fn approach(
        &self,
        (point, radius): (Point<T>, T),
        travel: Point<T>,
        allows: impl Fn(Point<T>) -> bool,
    ) -> Option<(Approach<T, 2>, bool)> {
        let mut is_side = false;
        let approach = Approach::find(travel, self.solid.slop + self.solid.slop, |moved| {
            let nearest = self.nearest(point + moved, &allows);
            is_side = nearest.is_side;
            (
                nearest.distance - self.solid.radius - radius,
                nearest.normal,
            )
        });
        Some((approach?, is_side))
    }
}
