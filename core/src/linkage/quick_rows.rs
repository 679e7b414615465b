//! A linkage's joints, servos, stops and contacts, as rows of the impulse solver.

use super::ground::Piece;
use super::hull::{ContactPoint, Hull, dot};
use super::joint::Joint;
use super::pose::{Pose, WORLD};
use super::stop::Stop;
use super::surface::Surface;
use crate::contact::{self, BroadPhase, Contact, Islands, Line};
use crate::integrate::Timing;
use crate::number::{Real, larger, smaller};
use crate::{Vector, each};

type Rows<'a, T, const AXES: usize, const ROWS: usize> =
    contact::Rows<'a, T, 3, true, AXES, ROWS, 1>;

/// Where the numbers of joints' and stops' rows start. Contacts' are below both.
const JOINT_FEATURES: u16 = 0x8000;
const STOP_FEATURES: u16 = 0xc000;

/// All that holds the bodies, as they stand.
pub(super) struct Constraints<'a, T, const AXES: usize, const SHAPES: usize> {
    pub(super) joints: &'a [Joint<T>],
    pub(super) stops: &'a [Stop<T>],
    pub(super) pieces: &'a [Piece<T>],
    pub(super) hulls: &'a [Hull<'a, T>],
    pub(super) broad_phase: &'a BroadPhase<T, 2, SHAPES>,
    /// By their joints alone.
    pub(super) joined: &'a Islands<AXES>,
    pub(super) islands: &'a Islands<AXES>,
    pub(super) pose: &'a Pose<'a, T, AXES>,
    pub(super) timing: &'a Timing<T>,
    /// The largest so far.
    pub(super) joint_error: &'a mut T,
    pub(super) overlap: &'a mut T,
}

impl<T: Real, const AXES: usize, const SHAPES: usize> Constraints<'_, T, AXES, SHAPES> {
    /// Adds an island's rows, and tells whether it may sleep. For that it must touch something and have
    /// no servo, or a slow swing would be stopped.
    pub(super) fn add<const ROWS: usize>(
        &mut self,
        rows: &mut Rows<'_, T, AXES, ROWS>,
        island: usize,
    ) -> bool {
        rows.island = island;
        let is_here = |body| self.islands.of(body) == Some(island);
        let (mut is_driven, mut is_touching) = (false, false);
        for (index, joint) in self.joints.iter().enumerate() {
            if is_here(joint.bodies()[1]) {
                let error = add_joint(rows, index, joint, self.pose, self.timing);
                *self.joint_error = larger(*self.joint_error, error);
                is_driven |= joint.drive.is_some();
            }
        }
        for (index, stop) in self.stops.iter().enumerate() {
            if is_here(stop.body()) {
                add_stop(rows, index, stop, self.pose);
            }
        }
        let mut add = |first, second, surface, piece, touch: ContactPoint<T>| {
            add_touch(rows, first, second, surface, piece, &touch);
            (*self.overlap, is_touching) = (larger(*self.overlap, -touch.gap), true);
        };
        for (index, hull) in self.hulls.iter().enumerate() {
            if !is_here(hull.solid.body) {
                continue;
            }
            for (number, piece) in self.pieces.iter().enumerate() {
                piece.touches(hull, &mut |touch| {
                    add(None, hull, piece.surface, number, touch)
                });
            }
            self.broad_phase.neighbours(index, false, |other| {
                // In one order, whichever is further left, so that their rows keep their keys.
                if let [Some(first), Some(second)] =
                    [index.min(other), index.max(other)].map(|index| self.hulls.get(index))
                    && self.joined.of(first.solid.body) != self.joined.of(second.solid.body)
                {
                    first.touches(second, &mut |touch| {
                        add(Some(first), second, first.solid.surface, 0, touch)
                    });
                }
            });
        }
        is_touching && !is_driven
    }
}

/// The second body's point moving from the first's along a unit `direction`. The `arms` are from their
/// centres.
#[inline(never)]
fn sliding<T: Real>(
    bodies: [usize; 2],
    arms: [Vector<T, 2>; 2],
    direction: Vector<T, 2>,
) -> Line<T, 3> {
    let Vector([x, y]) = direction;
    let gradients = each([T::ZERO; 3], |side| match bodies[side] {
        WORLD => [x, y, T::ZERO],
        _ => [x, y, dot(arms[side].perpendicular(), direction)],
    });
    Line { bodies, gradients }
}

/// The second body turning from the first.
fn turning<T: Real>(bodies: [usize; 2]) -> Line<T, 3> {
    let gradients = [[T::ZERO, T::ZERO, T::one()]; 2];
    Line { bodies, gradients }
}

/// It returns the joint's error.
#[inline(never)]
fn add_joint<T: Real, const AXES: usize, const ROWS: usize>(
    rows: &mut Rows<'_, T, AXES, ROWS>,
    index: usize,
    joint: &Joint<T>,
    pose: &Pose<'_, T, AXES>,
    timing: &Timing<T>,
) -> T {
    let (bodies, feature) = (joint.bodies(), JOINT_FEATURES | (index as u16) << 2);
    let (zero, one) = (T::ZERO, T::one());
    if let Some(drive) = &joint.drive {
        let torque = drive.still_torque(bodies, pose.position());
        let kicks = [timing.change(torque), timing.change(drive.limit)];
        rows.add_servo(&turning(bodies), feature | 2, kicks, T::weight(drive.give));
    }
    let [first, second] = joint.anchors.map(|anchor| pose.place(anchor));
    let (apart, arms) = (second.point - first.point, [first.arm, second.arm]);
    if let Some(length) = joint.length {
        let (distance, direction) = apart.polar();
        rows.add_joint(
            &sliding(bodies, arms, direction),
            feature,
            distance - length,
        );
        return (distance - length).abs();
    }
    let gradients = arms.map(|Vector([_, y])| [one, zero, -y]);
    rows.add_joint(&Line { bodies, gradients }, feature, apart.0[0]);
    let gradients = arms.map(|Vector([x, _])| [zero, one, x]);
    rows.add_joint(&Line { bodies, gradients }, feature | 1, apart.0[1]);
    larger(apart.0[0].abs(), apart.0[1].abs())
}

#[inline(never)]
fn add_stop<T: Real, const AXES: usize, const ROWS: usize>(
    rows: &mut Rows<'_, T, AXES, ROWS>,
    index: usize,
    stop: &Stop<T>,
    pose: &Pose<'_, T, AXES>,
) {
    let touch = stop.touch(pose);
    let contact = Contact {
        feature: STOP_FEATURES | (index as u16) << 1,
        gap: touch.gap,
        slop: T::ZERO,
        restitution: touch.restitution,
    };
    let tangent = (touch.tangent).map(|(row, friction)| (row.line(), friction));
    rows.add_contact(&touch.normal.line(), tangent.as_slice(), &contact);
}

/// With no `first`, it is on this `piece` of ground. `surface` is that of the first side.
#[inline(never)]
fn add_touch<T: Real, const AXES: usize, const ROWS: usize>(
    rows: &mut Rows<'_, T, AXES, ROWS>,
    first: Option<&Hull<'_, T>>,
    second: &Hull<'_, T>,
    surface: Surface<T>,
    piece: usize,
    touch: &ContactPoint<T>,
) {
    let Surface {
        friction,
        restitution,
    } = surface.against(second.solid.surface);
    let bodies = [
        first.map_or(WORLD, |first| first.solid.body),
        second.solid.body,
    ];
    let first = first.unwrap_or(second);
    let arms = [
        touch.points[0] - first.centre,
        touch.points[1] - second.centre,
    ];
    let contact = Contact {
        feature: (piece as u16) << 5 | touch.feature << 2,
        gap: touch.gap,
        slop: smaller(first.solid.slop, second.solid.slop),
        restitution,
    };
    let [normal, tangent] =
        [touch.normal, touch.normal.perpendicular()].map(|way| sliding(bodies, arms, way));
    let rolling = larger(
        first.solid.rolling_resistance,
        second.solid.rolling_resistance,
    );
    rows.add_contact(
        &normal,
        &[(tangent, friction), (turning(bodies), rolling)],
        &contact,
    );
}
