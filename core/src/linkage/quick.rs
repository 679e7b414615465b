//! The quick step: semi-implicit Euler, with joints, servos and contacts as rows of the impulse solver.

use super::Linkage;
use super::colliders::Colliders;
use super::hull::Hull;
use super::pose::{Pose, WORLD, of_body};
use super::quick_rows::Constraints;
use crate::contact::{BroadPhase, Islands, Motion, Rest};
use crate::integrate::Status;
use crate::number::{Real, larger};

impl<T: Real, const AXES: usize, const STOPS: usize, const SHAPES: usize, const ROWS: usize>
    Linkage<T, AXES, STOPS, SHAPES, ROWS>
{
    /// Takes one step as a game engine does, in up to `sweeps` sweeps of impulses that start from the
    /// last step's. Eight suit a step of 4 ms. It is unconverged if it had to leave out a row for lack of
    /// room.
    ///
    /// Shapes collide, servos are implicit and so stable at any gain, and bodies that have come to rest
    /// sleep. It is of the first order, so a swing loses energy and joints open a little: watch
    /// [`Self::joint_error`] and [`Self::overlap`]. For accuracy, use [`Self::step`].
    pub fn quick_step(&mut self, sweeps: u32) -> Status {
        const { assert!(ROWS > 0, "quick_step needs room for ROWS") };
        (self.joint_error, self.overlap, self.energy_taken) = (T::ZERO, T::ZERO, T::ZERO);
        let (point, mut awake) = (&self.state.point, self.masses.len());
        for solid in &mut self.colliders.solids {
            solid
                .rest
                .wake_if_disturbed(&point.position, &point.velocity);
            awake = awake.saturating_sub(solid.rest.is_asleep().into());
        }
        if awake == 0 {
            return Status::Converged;
        }
        let fall = self.timing.change(self.dynamics.gravity);
        let (status, islands, may_sleep) = self.advance(fall, sweeps.max(1));
        self.shed_energy();
        self.tidy();
        for island in islands.all() {
            if let Some(&Some(may_sleep)) = may_sleep.get(island) {
                let (solids, point) = (&mut self.colliders.solids, &mut self.state.point);
                let kick = may_sleep.then(|| fall.abs());
                Rest::settle(solids, (&islands, island), point, kick, &self.timing);
            }
        }
        status
    }

    /// Moves the bodies, whose speeds gravity changes by `fall`. For each island that is awake, it tells
    /// whether it may sleep.
    fn advance(&mut self, fall: T, sweeps: u32) -> (Status, Islands<AXES>, [Option<bool>; AXES]) {
        let (point, count) = (&mut self.state.point, self.masses.len());
        let Colliders {
            solids,
            pieces,
            broad_phase,
        } = &mut self.colliders;
        let (approach, pose) = (
            point.velocity,
            Pose::new(&point.position, &self.dynamics.inverses),
        );
        let mut hulls = heapless::Vec::<_, SHAPES>::new();
        broad_phase.begin_step();
        for (index, solid) in solids.iter().enumerate() {
            let hull = Hull::moving(
                solid,
                &pose,
                of_body(&approach, solid.body),
                fall,
                &self.timing,
            );
            broad_phase.update(index, hull.bounds);
            // Both have room for `SHAPES`.
            let _ = hulls.push(hull);
        }
        let mut joined = Islands::new(count);
        for joint in &self.dynamics.joints {
            joined.join(joint.bodies()[0], joint.bodies()[1]);
        }
        let islands = touching(joined, &mut hulls, broad_phase);
        let sleeping = Rest::sleeping(solids.iter().map(|solid| &solid.rest), &islands);
        let is_asleep = |body: usize| sleeping.get(body) == Some(&true);
        for (body, [_, up, _]) in (0..count).zip(point.velocity.as_chunks_mut().0) {
            if !is_asleep(body) {
                *up = *up - fall;
            }
        }

        let mut constraints = Constraints {
            joints: &self.dynamics.joints,
            stops: &self.stops,
            pieces,
            hulls: &hulls,
            broad_phase,
            joined: &joined,
            islands: &islands,
            pose: &pose,
            timing: &self.timing,
            joint_error: &mut self.joint_error,
            overlap: &mut self.overlap,
        };
        let (free, mut shift, mut may_sleep) = (point.velocity, [T::ZERO; AXES], [None; AXES]);
        let motion = Motion {
            timing: &self.timing,
            approach: &approach,
            velocity: &mut point.velocity,
            shift: &mut shift,
            kick: fall.abs(),
            saturations: &mut self.state.saturations,
        };
        let status = self.solver.step(motion, sweeps, is_asleep, |rows| {
            for island in islands.all().filter(|&island| !is_asleep(island)) {
                if let Some(may_sleep) = may_sleep.get_mut(island) {
                    *may_sleep = Some(constraints.add(rows, island));
                }
            }
        });
        for ((place, free), shift) in point.position.iter_mut().zip(free).zip(shift) {
            *place = *place + (self.timing.change(free) + shift);
        }
        (status, islands, may_sleep)
    }
}

/// Adds to the `islands` the shapes that may touch in the step.
fn touching<T: Real, const AXES: usize, const SHAPES: usize>(
    mut islands: Islands<AXES>,
    hulls: &mut [Hull<'_, T>],
    broad_phase: &mut BroadPhase<T, 2, SHAPES>,
) -> Islands<AXES> {
    for is_first in [true, false] {
        for (index, hull) in hulls.iter().enumerate() {
            broad_phase.neighbours(index, false, |other| {
                islands.join(
                    hull.solid.body,
                    hulls.get(other).map_or(WORLD, |other| other.solid.body),
                );
            });
        }
        // Any of an island may be struck to the speed of its fastest, and then reach more.
        let mut have_grown = false;
        for island in islands.all().filter(|_| is_first) {
            let is_here = |hull: &Hull<'_, T>| islands.of(hull.solid.body) == Some(island);
            let margins = hulls
                .iter()
                .filter(|hull| is_here(hull))
                .map(|hull| hull.margin - hull.solid.skin());
            let margin = margins.fold(T::ZERO, larger);
            for (index, hull) in hulls.iter_mut().enumerate() {
                if is_here(hull) && hull.widen(margin) {
                    broad_phase.update(index, hull.bounds);
                    have_grown = true;
                }
            }
        }
        if !have_grown {
            break;
        }
    }
    islands
}
