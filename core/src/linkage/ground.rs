//! Ground of slopes and steps, and where a shape touches it.
//!
//! A piece pushes only outwards, and a corner only between the normals of its two pieces. So nothing
//! catches on a seam.

use super::hull::{ContactPoint, Hull, dot, times};
use super::surface::Surface;
use crate::contact::Approach;
use crate::number::{Real, smaller};
use crate::{Dimension, Error, Units, Vector};

/// The sine of the least bend that makes a corner.
const LEAST_BEND: f64 = 1e-4;

#[derive(Clone, Copy, Debug)]
struct End<T> {
    point: Vector<T, 2>,
    /// If it sticks out, the way that the ground runs on its other side.
    corner: Option<Vector<T, 2>>,
    /// The length of the piece on its other side.
    beyond: T,
}

/// A straight piece. The ground is on the right of the way that it runs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece<T> {
    ends: [End<T>; 2],
    along: Vector<T, 2>,
    /// Otherwise the next piece has the corner at its end.
    is_last: bool,
    pub(super) surface: Surface<T>,
}

impl<T: Real> Piece<T> {
    /// From two `ends` in m, and any points `before` and `after` them.
    pub(super) fn new(
        ends: [[f64; 2]; 2],
        [before, after]: [Option<[f64; 2]>; 2],
        surface: Surface<T>,
        units: Units,
    ) -> Result<Self, Error> {
        let [from, to] = ends.map(Vector);
        let place = |point| units.encode_vector("the ground's place", point, Dimension::LENGTH);
        let points = [place(ends[0])?, place(ends[1])?];
        let (length, along) = (to - from).polar();
        let name = "the length of a piece of ground";
        Error::check_positive(name, length)?;
        units.coefficient::<T>(name, length, Dimension::LENGTH)?;
        let allowed = "at least that of the point before";
        Error::check(
            to.0[0] >= from.0[0],
            "the x of a point of ground",
            to.0[0],
            allowed,
        )?;
        // Each end of the line is a square corner.
        let up = along.perpendicular();
        let others = [
            before.map_or((0.0, up), |before| (from - Vector(before)).polar()),
            after.map_or((0.0, -up), |after| (Vector(after) - to).polar()),
        ];
        let bends = [along.cross(others[0].1), others[1].1.cross(along)];
        let end = |i: usize| End {
            point: points[i % 2],
            corner: (bends[i % 2] > LEAST_BEND).then(|| Vector::from_f64(others[i % 2].1.0)),
            beyond: T::narrow(units.from_si(others[i % 2].0, Dimension::LENGTH)),
        };
        Ok(Self {
            ends: [end(0), end(1)],
            along: Vector::from_f64(along.0),
            is_last: after.is_none(),
            surface,
        })
    }

    /// Gives `take` each place where `hull` may touch it in the step.
    #[inline(never)]
    pub(super) fn touches(&self, hull: &Hull<'_, T>, take: &mut impl FnMut(ContactPoint<T>)) {
        let ([from, to], normal) = (self.ends.map(|end| end.point), self.along.perpendicular());
        let (solid, Vector([x, _]), [low, high]) = (hull.solid, hull.centre, hull.bounds);
        if high.0[0] < from.0[0] || low.0[0] > to.0[0] {
            return;
        }
        let height = dot(hull.centre - from, normal);
        if height.abs() > solid.reach + hull.margin {
            return;
        }
        // One that is behind a wall is not in it.
        if height >= T::ZERO || (from.0[0] <= x && x < to.0[0]) {
            for (feature, corner) in hull.corners() {
                let height = dot(corner - from, normal);
                let gap = height - solid.radius;
                if gap < hull.margin && self.is_met(corner, gap, hull) {
                    let points = [corner - times(normal, solid.radius); 2];
                    take(ContactPoint {
                        points,
                        normal,
                        gap,
                        feature,
                    });
                }
            }
        }
        for (feature, end) in (4..).zip(&self.ends).take(if self.is_last { 2 } else { 1 }) {
            let is_near = (0..2).all(|i| low.0[i] < end.point.0[i] && end.point.0[i] < high.0[i]);
            let Some(other) = end.corner.filter(|_| is_near) else {
                continue;
            };
            let [before, after] = if feature == 4 {
                [other, self.along]
            } else {
                [self.along, other]
            };
            let faces = |normal, leeway: T| {
                dot(normal, before) >= -leeway
                    && dot(normal, after) <= leeway
                    && dot(normal, (before + after).perpendicular()) > T::ZERO
            };
            // A side that lies flat on one of the pieces is at the very edge of what is allowed.
            let leeway = T::shifted_down(T::one(), 3);
            let approach = hull.approach((end.point, T::ZERO), -hull.travel, |normal| {
                faces(-normal, leeway)
            });
            if let Some((Approach { gap, normal, moved }, is_side)) = approach
                && gap < hull.margin
                && faces(-normal, if is_side { leeway } else { T::ZERO })
            {
                take(ContactPoint {
                    points: [end.point + moved; 2],
                    normal: -normal,
                    gap,
                    feature,
                });
            }
        }
    }

    /// Whether this is the piece for a `point` of a `hull`, at this `gap` from its plane.
    fn is_met(&self, point: Vector<T, 2>, gap: T, hull: &Hull<'_, T>) -> bool {
        let now = self.end_passed(point, hull);
        let closing = if gap > hull.solid.skin() {
            -dot(hull.travel, self.along.perpendicular())
        } else {
            T::ZERO
        };
        if closing <= gap.abs() {
            return now.is_none();
        }
        // One that would land past a corner clears this piece, or meets the corner.
        match self.end_passed(point + times(hull.travel, gap / closing), hull) {
            Some(end) => now.is_none() && end.corner.is_none(),
            None => true,
        }
    }

    /// The end that a `point` of a `hull` is past, if any. A piece runs on a little into a hollow. Below
    /// a corner it ends on the line that halves it, if the hull is in front of the next piece too.
    #[inline(never)]
    fn end_passed(&self, point: Vector<T, 2>, hull: &Hull<'_, T>) -> Option<&End<T>> {
        let [from, to] = &self.ends;
        let is_passed = |&(end, inwards): &(&End<T>, Vector<T, 2>)| {
            let along = dot(inwards, self.along);
            let Some(other) = end.corner else {
                return along < -smaller(end.beyond, T::shifted_down(hull.solid.reach, 1));
            };
            along < T::ZERO
                || (dot(inwards, other) < -along
                    && dot(hull.centre - end.point, other.perpendicular()) >= T::ZERO)
        };
        let ends = [(from, point - from.point), (to, to.point - point)];
        ends.into_iter().find(is_passed).map(|(end, _)| end)
    }
}
