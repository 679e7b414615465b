//! Where two shapes touch.

use super::hull::{ContactPoint, Hull, Point, dot, signed, times};
use crate::Vector;
use crate::contact::Approach;
use crate::number::{Real, larger, smaller};

/// One side of a hull's rectangle, and the gap to another's.
#[derive(Clone, Copy)]
struct Side<T> {
    gap: T,
    axis: usize,
    /// Outwards.
    normal: Point<T>,
}

impl<T: Real> Hull<'_, T> {
    /// Gives `take` each place where it may touch `other` in the step.
    pub(super) fn touches(&self, other: &Self, take: &mut impl FnMut(ContactPoint<T>)) {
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
            let mut take = |touch: ContactPoint<T>| {
                take(ContactPoint {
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
                return take(ContactPoint {
                    points,
                    normal: side.normal,
                    gap,
                    feature: 0,
                });
            }
        }
        self.corner_touches(other, take);
    }

    /// Rounded shapes touch at a corner of one rectangle. Those of the simpler shape come first, and then
    /// only the other's corners that face its sides are new.
    fn corner_touches(&self, other: &Self, take: &mut impl FnMut(ContactPoint<T>)) {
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
                    take(ContactPoint {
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

    /// Two boxes touch at the ends of the part of the `other`'s edge that faces this `side`. It tells
    /// whether that settles it, as it does unless the step would bring that edge to face it.
    #[inline(never)]
    fn edge_touches(
        &self,
        Side { axis, normal, .. }: Side<T>,
        other: &Self,
        take: &mut impl FnMut(ContactPoint<T>),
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
                take(ContactPoint {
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
