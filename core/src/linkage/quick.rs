//! The quick step: semi-implicit Euler, with joints, servos and contacts as rows of the impulse solver.

use super::Linkage;
use super::hull::{Hull, Touch, dot};
use super::joint::Joint;
use super::pose::{Pose, WORLD, of_body};
use super::shape::Solid;
use super::stop::Stop;
use super::surface::Surface;
use crate::contact::{self, Contact, Islands, Line, Motion, Rest};
use crate::integrate::{Status, Timing};
use crate::number::Real;
use crate::{Vector, each};

type Rows<'a, T, const AXES: usize, const ROWS: usize> =
    contact::Rows<'a, T, 3, true, AXES, ROWS, 1>;

/// Where the numbers of joints' and stops' rows start. Contacts' are below both.
const JOINT_FEATURES: u16 = 0x8000;
const STOP_FEATURES: u16 = 0xc000;

/// What a step finds out about an island.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Activity {
    Asleep,
    /// It touches nothing, or has a servo, so it must stay awake.
    Restless,
    Touching,
}

impl<T: Real, const AXES: usize, const STOPS: usize, const SHAPES: usize, const ROWS: usize>
    Linkage<T, AXES, STOPS, SHAPES, ROWS>
{
    /// Takes one step as a game engine does, in up to `sweeps` sweeps of impulses that start from the last step's.
    /// Eight suit a step of 4 ms. It is unconverged if it had to leave out a row for lack of room.
    ///
    /// Shapes collide, servos are implicit and so stable at any gain, and bodies that have come to rest sleep. It
    /// is of the first order, so a swing loses energy and joints open a little: watch [`Self::joint_error`] and
    /// [`Self::overlap`]. For accuracy, use [`Self::step`].
    pub fn quick_step(&mut self, sweeps: u32) -> Status {
        const { assert!(ROWS > 0, "quick_step needs room for ROWS") };
        (self.joint_error, self.overlap, self.energy_taken) = (T::ZERO, T::ZERO, T::ZERO);
        let (point, count) = (&mut self.state.point, self.masses.len());
        let mut awake = count;
        for Solid { body, rest, .. } in &mut self.colliders.solids {
            rest.wake_if_disturbed(
                of_body(&point.position, *body),
                of_body(&point.velocity, *body),
            );
            awake = awake.saturating_sub(rest.is_asleep.into());
        }
        if awake == 0 {
            return Status::Converged;
        }

        let (approach, fall) = (point.velocity, self.timing.change(self.dynamics.gravity));
        let pose = Pose::new(&point.position, &self.dynamics.inverses);
        let (solids, broad_phase) = (&self.colliders.solids, &mut self.colliders.broad_phase);
        let mut hulls = heapless::Vec::<_, SHAPES>::new();
        broad_phase.begin_step();
        for (index, solid) in solids.iter().enumerate() {
            let hull = place(
                solid,
                &pose,
                of_body(&approach, solid.body),
                fall,
                &self.timing,
            );
            broad_phase.update(index, hull.bounds());
            // Both have room for `SHAPES`.
            let _ = hulls.push(hull);
        }
        let mut joined = Islands::<AXES>::new(count);
        for joint in &self.dynamics.joints {
            joined.join(joint.bodies()[0], joint.bodies()[1]);
        }
        let mut islands = joined;
        for (index, solid) in solids.iter().enumerate() {
            broad_phase.neighbours(index, false, |other| {
                islands.join(
                    solid.body,
                    solids.get(other).map_or(WORLD, |other| other.body),
                );
            });
        }

        // By body. An island is asleep only if all of it is.
        let mut activities = [Activity::Restless; AXES];
        for solid in solids.iter().filter(|solid| solid.rest.is_asleep) {
            if let Some(activity) = activities.get_mut(solid.body) {
                *activity = Activity::Asleep;
            }
        }
        let mut is_asleep = [false; AXES];
        for island in islands.all() {
            let sleeps = (islands.bodies(island))
                .all(|body| activities.get(body) == Some(&Activity::Asleep));
            for body in islands.bodies(island) {
                if let Some(is_asleep) = is_asleep.get_mut(body) {
                    *is_asleep = sleeps;
                }
            }
        }
        let is_asleep = |body: usize| is_asleep.get(body) == Some(&true);
        for (body, [_, up, _]) in point
            .velocity
            .as_chunks_mut()
            .0
            .iter_mut()
            .take(count)
            .enumerate()
        {
            if !is_asleep(body) {
                *up = *up - fall;
            }
        }

        let (free, mut shift) = (point.velocity, [T::ZERO; AXES]);
        let motion = Motion {
            timing: &self.timing,
            approach: &approach,
            velocity: &mut point.velocity,
            shift: &mut shift,
            kick: fall.abs(),
        };
        let status = self.solver.step(motion, sweeps.max(1), is_asleep, |rows| {
            for island in islands.all().filter(|&island| !is_asleep(island)) {
                rows.island = island;
                let is_here = |body| islands.of(body) == Some(island);
                let (mut is_driven, mut is_touching) = (false, false);
                for (index, joint) in self.dynamics.joints.iter().enumerate() {
                    if is_here(joint.bodies()[1]) {
                        let error = add_joint(rows, index, joint, &pose, &self.timing);
                        self.joint_error = larger(self.joint_error, error);
                        is_driven |= joint.drive.is_some();
                    }
                }
                for (index, stop) in self.stops.iter().enumerate() {
                    if is_here(stop.body()) {
                        add_stop(rows, index, stop, &pose);
                    }
                }
                let mut add = |first: Option<&Hull<'_, T>>,
                               second: &Hull<'_, T>,
                               surface,
                               piece,
                               touch: Touch<T>| {
                    add_touch(rows, first, second, surface, piece, &touch);
                    self.overlap = larger(self.overlap, -touch.gap);
                    is_touching = true;
                };
                for (index, hull) in hulls.iter().enumerate() {
                    if !is_here(hull.solid.body) {
                        continue;
                    }
                    let bounds = hull.bounds();
                    for (number, piece) in self.colliders.pieces.iter().enumerate() {
                        piece.touches(hull, bounds, &mut |touch| {
                            add(None, hull, piece.surface, number, touch)
                        });
                    }
                    broad_phase.neighbours(index, false, |number| {
                        // In one order, whichever is further left, so that their rows keep their keys.
                        if let (Some(first), Some(second)) =
                            (hulls.get(index.min(number)), hulls.get(index.max(number)))
                            && joined.of(first.solid.body) != joined.of(second.solid.body)
                        {
                            first.touches(second, &mut |touch| {
                                add(Some(first), second, first.solid.surface, 0, touch)
                            });
                        }
                    });
                }
                if let Some(activity) = activities.get_mut(island) {
                    *activity = if is_touching && !is_driven {
                        Activity::Touching
                    } else {
                        Activity::Restless
                    };
                }
            }
        });
        drop(hulls);

        for axis in (0..count.wrapping_mul(3)).take(AXES) {
            if let (Some(place), Some(&free), Some(&shift)) = (
                point.position.get_mut(axis),
                free.get(axis),
                shift.get(axis),
            ) {
                *place = *place + (self.timing.change(free) + shift);
            }
        }
        self.shed_energy();
        self.tidy();
        for island in islands.all().filter(|&island| !is_asleep(island)) {
            self.settle(
                &islands,
                island,
                activities.get(island) == Some(&Activity::Touching),
                fall.abs(),
            );
        }
        status
    }

    /// Puts an island to sleep if it `may_sleep`, and all of it has been still for long enough.
    fn settle(&mut self, islands: &Islands<AXES>, island: usize, may_sleep: bool, kick: T) {
        let (point, solids) = (&mut self.state.point, &mut self.colliders.solids);
        let is_here = |solid: &&mut Solid<T>| islands.of(solid.body) == Some(island);
        let place = |solid: &Solid<T>| of_body(&point.position, solid.body);
        let is_still = may_sleep
            && !(solids.iter_mut().filter(is_here))
                .any(|solid| solid.rest.has_moved(place(solid), solid.reach));
        // A body with no shape has no size to judge by.
        let mut restless = islands.bodies(island).count();
        for solid in solids.iter_mut().filter(is_here) {
            if !is_still {
                solid.rest = Rest::at(place(solid));
            } else if solid.rest.stay(solid.reach, kick, &self.timing) {
                restless = restless.saturating_sub(1);
            }
        }
        for solid in solids.iter_mut().filter(is_here).filter(|_| restless == 0) {
            solid.rest.sleep(place(solid));
            if let Some(velocity) = point.velocity.as_chunks_mut().0.get_mut(solid.body) {
                *velocity = [T::ZERO; 3];
            }
        }
    }
}

fn larger<T: Real>(a: T, b: T) -> T {
    if b > a { b } else { a }
}

/// A shape as it stands, with a margin for its `velocity` and the step's `fall`.
#[inline(never)]
fn place<'a, T: Real, const AXES: usize>(
    solid: &'a Solid<T>,
    pose: &Pose<'_, T, AXES>,
    [across, up, spin]: [T; 3],
    fall: T,
    timing: &Timing<T>,
) -> Hull<'a, T> {
    let [x, y, _] = of_body(pose.position(), solid.body);
    let travel = timing.change(across.abs()) + timing.change(up.abs() + fall.abs());
    let turn = timing.change(spin.abs()) * (solid.reach - solid.radius);
    // The last part is for what the impulses add.
    let margin = travel + turn + T::shifted_down(solid.reach, 4);
    Hull::new(solid, Vector([x, y]), pose.facing(solid.body), margin)
}

/// The second body's point moving from the first's along a unit `direction`. The `arms` are from their centres.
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
        let gradients = [[zero, zero, one]; 2];
        let kick = timing.change(drive.still_torque(bodies, pose.position()));
        let kicks = (kick, drive.limit.map(|limit| timing.change(limit)));
        rows.add_servo(
            &Line { bodies, gradients },
            feature | 2,
            kicks,
            T::weight(drive.give),
        );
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
        friction: touch.tangent.map_or(T::ZERO, |(_, friction)| friction),
        restitution: touch.restitution,
    };
    let tangent = touch.tangent.map(|(row, _)| row.line());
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
    touch: &Touch<T>,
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
    let arms = [touch.point - first.centre, touch.point - second.centre];
    let slops = [first.solid.slop, second.solid.slop];
    let contact = Contact {
        feature: (piece as u16) << 4 | touch.feature << 1,
        gap: touch.gap,
        slop: if slops[0] < slops[1] {
            slops[0]
        } else {
            slops[1]
        },
        friction,
        restitution,
    };
    let [normal, tangent] =
        [touch.normal, touch.normal.perpendicular()].map(|way| sliding(bodies, arms, way));
    rows.add_contact(&normal, &[tangent], &contact);
}
