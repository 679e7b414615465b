//! A shape as it stands, and where two of them touch.

use super::pose::{Pose, of_body};
use super::shape::Solid;
use crate::Vector;
use crate::contact::Approach;
use crate::integrate::Timing;
use crate::number::{Real, larger, smaller};

type Point<T> = Vector<T, 2>;

/// Where two things are nearest.
#[derive(Clone, Copy)]
pub(super) struct Touch<T> {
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
    spans: [Point<T>; 2],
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

/// One side of a hull's rectangle, and the gap to another's.
#[derive(Clone, Copy)]
struct Side<T> {
    gap: T,
    axis: usize,
    /// Outwards.
    normal: Point<T>,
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

    /// Allows for being struck by something with this `margin`, if that could knock it through what is near. It tells
    /// whether its bounds grew.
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

    /// How a disc of this `radius`, at a `point` that would `travel` from it, comes to it. It also tells whether that
    /// is at a side.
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

    /// Gives `take` each place where it may touch `other` in the step.
    pub(super) fn touches(&self, other: &Self, take: &mut impl FnMut(Touch<T>)) {
        let radii = self.solid.radius + other.solid.radius;
        if self.solid.half[1] > T::ZERO && other.solid.half[1] > T::ZERO {
            let (ours, theirs) = (self.separating_side(other), other.separating_side(self));
            // The bias keeps rounding from choosing each in turn.
            let is_theirs = theirs.gap > ours.gap + T::shifted_down(self.solid.slop, 2);
            let (side, sided, edged) = if is_theirs {
                (theirs, other, self)
            } else {
                (ours, self, other)
            };
            let mut take = |touch: Touch<T>| {
                take(Touch {
                    normal: if is_theirs {
                        -touch.normal
                    } else {
                        touch.normal
                    },
                    feature: touch.feature ^ u16::from(is_theirs),
                    ..touch
                })
            };
            if side.gap >= self.margin + other.margin + radii {
                return;
            } else if radii == T::ZERO {
                if sided.edge_touches(side, edged, &mut take) {
                    return;
                }
            } else if side.gap < T::ZERO {
                // They cross, so no corner need be near the other.
                let [a, b] = edged.spans.map(|span| signed(span, dot(span, side.normal)));
                let (points, gap) = ([edged.centre - a - b; 2], side.gap - radii);
                return take(Touch {
                    points,
                    normal: side.normal,
                    gap,
                    feature: 0,
                });
            }
        }
        self.corner_touches(other, take);
    }

    /// Rounded shapes touch at a corner of one rectangle. Those of the simpler shape come first, and then only the
    /// other's corners that face its sides are new.
    fn corner_touches(&self, other: &Self, take: &mut impl FnMut(Touch<T>)) {
        let is_simpler = self.solid.half[0] < other.solid.half[0] || self.solid.half[1] == T::ZERO;
        for is_first in [true, false] {
            let is_own = is_first == is_simpler;
            let (corners, sides) = if is_own { (self, other) } else { (other, self) };
            if !is_first && sides.solid.half[1] == T::ZERO {
                break;
            }
            let (radius, travel) = (corners.solid.radius, corners.travel - sides.travel);
            for (feature, corner) in corners.corners() {
                if let Some((Approach { gap, normal, moved }, is_side)) =
                    sides.approach((corner, radius), travel, |_| true)
                    && gap < self.margin + other.margin
                    && (is_first || is_side)
                {
                    let left = if moved == Vector::ZERO {
                        gap
                    } else {
                        gap + dot(moved, normal)
                    };
                    let point = corner - times(normal, radius + T::halved(left));
                    take(Touch {
                        points: if is_own {
                            [point, point + moved]
                        } else {
                            [point + moved, point]
                        },
                        normal: if is_own { -normal } else { normal },
                        gap,
                        feature: feature | u16::from(is_own) << 2,
                    });
                }
            }
        }
    }

    /// The side of its rectangle that `other`'s is furthest beyond.
    #[inline(never)]
    fn separating_side(&self, other: &Self) -> Side<T> {
        let side = |axis: usize| {
            let normal = self.axes()[axis % 2];
            let apart = dot(other.centre - self.centre, normal);
            let depth = dot(other.spans[0], normal).abs() + dot(other.spans[1], normal).abs();
            let gap = apart.abs() - self.solid.half[axis % 2] - depth;
            Side {
                gap,
                axis,
                normal: signed(normal, apart),
            }
        };
        let (first, second) = (side(0), side(1));
        if first.gap > second.gap {
            first
        } else {
            second
        }
    }

    /// Two boxes touch at the ends of the part of the `other`'s edge that faces this `side`. It tells whether that
    /// settles it, as it does unless the step would bring that edge to face it.
    #[inline(never)]
    fn edge_touches(
        &self,
        Side { axis, normal, .. }: Side<T>,
        other: &Self,
        take: &mut impl FnMut(Touch<T>),
    ) -> bool {
        let tangent = normal.perpendicular();
        let cosines = other.axes().map(|axis| dot(axis, normal));
        let facing = usize::from(cosines[1].abs() > cosines[0].abs());
        let middle = other.centre - signed(other.spans[facing], cosines[facing]) - self.centre;
        let (span, along) = (other.spans[facing ^ 1], dot(middle, tangent));
        let (run, width) = (dot(span, tangent), self.solid.half[(axis ^ 1) % 2]);
        let ends = [
            larger(along - run.abs(), -width),
            smaller(along + run.abs(), width),
        ];
        // Boxes that meet only corner to corner would catch on each other.
        let slop = smaller(self.solid.slop, other.solid.slop);
        if ends[1] - ends[0] <= slop + slop {
            let closing = dot(self.travel - other.travel, signed(tangent, along));
            return closing - (ends[0] - ends[1]) < smaller(self.solid.skin(), other.solid.skin());
        }
        let (height, slope) = (dot(middle, normal), dot(span, normal) / run);
        for (feature, place) in (0..2).zip(ends) {
            let height = height + (place - along) * slope;
            let gap = height - self.solid.half[axis % 2];
            if gap < self.margin + other.margin {
                let point =
                    self.centre + times(tangent, place) + times(normal, height - T::halved(gap));
                take(Touch {
                    points: [point; 2],
                    normal,
                    gap,
                    feature,
                });
            }
        }
        true
    }
}
