//! A shape as it stands, and where two of them touch.

use super::pose::{Pose, of_body};
use super::shape::Solid;
use crate::Vector;
use crate::integrate::Timing;
use crate::number::{Real, larger, smaller};

type Point<T> = Vector<T, 2>;

/// Where two things are nearest.
#[derive(Clone, Copy)]
pub(super) struct Touch<T> {
    pub(super) point: Point<T>,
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
    spans: [Point<T>; 2],
    /// How far it may move in the step.
    pub(super) margin: T,
    /// Two corners of a box round all that it may touch in the step.
    pub(super) bounds: [Point<T>; 2],
}

/// The part of a hull's rectangle that is nearest to a point.
pub(super) struct Nearest<T> {
    /// Below zero, the point is inside.
    pub(super) distance: T,
    /// Outwards.
    pub(super) normal: Point<T>,
    pub(super) is_side: bool,
}

fn signed<T: Real>(vector: Point<T>, sign: T) -> Point<T> {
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
        let travel = timing.change(across.abs()) + timing.change(up.abs() + fall.abs());
        let turn = timing.change(spin.abs()) * (solid.reach - solid.radius);
        // The last part is for what the impulses add.
        let margin = travel + turn + T::shifted_down(solid.reach, 4);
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
            margin,
            bounds: [centre - half, centre + half],
        }
    }

    fn axes(&self) -> [Point<T>; 2] {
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
    pub(super) fn nearest(&self, point: Point<T>, allows: impl Fn(Point<T>) -> bool) -> Nearest<T> {
        let mut beyond = point - self.centre;
        if self.solid.half[1] > T::ZERO {
            let axes = self.axes();
            let along = [dot(beyond, axes[0]), dot(beyond, axes[1])];
            let past = [0, 1].map(|i| along[i].abs() - self.solid.half[i]);
            if past[0] < T::ZERO || past[1] < T::ZERO {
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

    /// Gives `take` each place where it may touch `other` in the step.
    pub(super) fn touches(&self, other: &Self, take: &mut impl FnMut(Touch<T>)) {
        let (margin, radii) = (
            self.margin + other.margin,
            self.solid.radius + other.solid.radius,
        );
        if radii == T::ZERO {
            return self.box_touches(other, take);
        }
        // Rounded ones touch at a corner of one rectangle. Those of the simpler shape come first, and then
        // only the other's corners that face its sides are new.
        let is_simpler = self.solid.half[0] < other.solid.half[0] || self.solid.half[1] == T::ZERO;
        for is_first in [true, false] {
            let is_own = is_first == is_simpler;
            let (corners, sides) = if is_own { (self, other) } else { (other, self) };
            if !is_first && sides.solid.half[1] == T::ZERO {
                break;
            }
            for (feature, corner) in corners.corners() {
                let Nearest {
                    distance,
                    normal,
                    is_side,
                } = sides.nearest(corner, |_| true);
                let gap = distance - radii;
                if gap < margin && (is_first || is_side) {
                    take(Touch {
                        point: corner - times(normal, corners.solid.radius + T::halved(gap)),
                        normal: if is_own { -normal } else { normal },
                        gap,
                        feature: feature | u16::from(is_own) << 2,
                    });
                }
            }
        }
    }

    /// Which of its sides `other` is furthest beyond: how far, the axis, and the side's normal.
    #[inline(never)]
    fn separating_side(&self, other: &Self) -> (T, usize, Point<T>) {
        let side = |index: usize| {
            let axis = self.axes()[index % 2];
            let apart = dot(other.centre - self.centre, axis);
            let depth = dot(other.spans[0], axis).abs() + dot(other.spans[1], axis).abs();
            (
                apart.abs() - self.solid.half[index % 2] - depth,
                index,
                signed(axis, apart),
            )
        };
        let (first, second) = (side(0), side(1));
        if first.0 > second.0 { first } else { second }
    }

    /// Two boxes touch at the ends of the part of one's edge that faces the other's side.
    #[inline(never)]
    fn box_touches(&self, other: &Self, take: &mut impl FnMut(Touch<T>)) {
        let (margin, slop) = (
            self.margin + other.margin,
            self.solid.slop + other.solid.slop,
        );
        let (ours, theirs) = (self.separating_side(other), other.separating_side(self));
        // The bias keeps rounding from choosing each in turn.
        let is_theirs = theirs.0 > ours.0 + T::shifted_down(slop, 3);
        let ((gap, axis, normal), sided, edged) = match is_theirs {
            true => (theirs, other, self),
            false => (ours, self, other),
        };
        if gap >= margin {
            return;
        }
        let tangent = normal.perpendicular();
        let cosines = edged.axes().map(|axis| dot(axis, normal));
        let facing = usize::from(cosines[1].abs() > cosines[0].abs());
        let middle = edged.centre - signed(edged.spans[facing], cosines[facing]) - sided.centre;
        let (span, along) = (edged.spans[facing ^ 1], dot(middle, tangent));
        let (run, width) = (dot(span, tangent), sided.solid.half[(axis ^ 1) % 2]);
        let (low, high) = (along - run.abs(), along + run.abs());
        let ends = [larger(low, -width), smaller(high, width)];
        // Boxes that meet only corner to corner would catch on each other.
        if ends[1] - ends[0] <= slop {
            return;
        }
        let (height, slope) = (dot(middle, normal), dot(span, normal) / run);
        for (end, place) in [false, true].into_iter().zip(ends) {
            let height = height + (place - along) * slope;
            let gap = height - sided.solid.half[axis % 2];
            if gap < margin {
                take(Touch {
                    point: sided.centre
                        + times(tangent, place)
                        + times(normal, height - T::halved(gap)),
                    normal: if is_theirs { -normal } else { normal },
                    gap,
                    feature: u16::from(end != is_theirs),
                });
            }
        }
    }
}
