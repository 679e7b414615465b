//! Balls that lie on each other. Taken one at a time, their impacts would have no end, so they go to the
//! impulse solver together.

use super::ball::{Ball, Start, size};
use super::{Balls, ROWS};
use crate::Vector;
use crate::contact::{self, Approach, Contact, Islands, Line, Motion, Rest, WORLD, of_body};
use crate::integrate::Status;
use crate::number::{Real, larger, smaller};
use crate::particle::impact::line_of_centres;
use crate::particle::path::{Path, travel};
use crate::particle::wall::Plane;

const SWEEPS: u32 = 8;

type Rows<'a, T, const D: usize, const AXES: usize> =
    contact::Rows<'a, T, D, false, AXES, AXES, ROWS>;

impl<T: Real, const D: usize, const AXES: usize, const WALLS: usize> Balls<T, D, AXES, WALLS> {
    /// Takes the step for each island that has a pile in it, and marks its balls as solved.
    #[inline(never)]
    pub(super) fn step_piles(&mut self, start: &Start<T, AXES>) -> Status {
        let Some(islands) = self.find_piles(start) else {
            self.wake();
            return Status::Converged;
        };
        let (mut kick, mut are_masses_new) = (T::ZERO, false);
        for (index, ball) in self.balls.iter_mut().enumerate() {
            let inverse_mass = self.particles.inverse_mass(index);
            are_masses_new |=
                core::mem::replace(&mut ball.inverse_mass, inverse_mass) != inverse_mass;
            if !ball.is_solved {
                ball.rest.wake();
                continue;
            }
            let own = size(ball.path.kick);
            kick = larger(kick, own);
            ball.rest.wake_if_disturbed(&start[0], &start[1]);
            if !ball.rest.is_asleep() {
                ball.last_kick = ball.path.kick;
            } else if size(ball.path.kick - ball.last_kick) > T::shifted_down(own, 13) {
                ball.rest.wake();
            }
        }
        // One whose support was taken away is on an island of its own by now.
        for pair in self.solver.pushed() {
            if let Ok([a, b]) = self.balls.get_disjoint_mut(pair)
                && a.rest.is_asleep() != b.rest.is_asleep()
            {
                (if a.rest.is_asleep() { a } else { b }).rest.wake();
            }
        }
        if are_masses_new {
            (self.solver).set_masses(|axis| self.particles.inverse_mass(axis / D));
        }
        let sleeping = Rest::sleeping(self.balls.iter().map(|ball| &ball.rest), &islands);
        let is_asleep = |index: usize| sleeping.get(index) == Some(&true);
        let status = self.solve_piles(start, &islands, kick, is_asleep);

        for ball in &mut self.balls {
            ball.is_piled = ball.rest.is_asleep();
        }
        for index in self.solver.pushed().flatten() {
            if let Some(ball) = self.balls.get_mut(index) {
                ball.is_piled = true;
            }
        }
        for island in islands.all().filter(|&island| !is_asleep(island)) {
            if self.balls.get(island).is_some_and(|ball| ball.is_solved) {
                let is_dragged = |index| {
                    self.particles.inverse_mass(index) == T::ZERO
                        && self.particles.velocity(index) != Vector::ZERO
                };
                let kick = (!islands.bodies(island).any(is_dragged)).then_some(kick);
                let (point, timing) = (&mut self.particles.state.point, &self.particles.timing);
                Rest::settle(&mut self.balls, (&islands, island), point, kick, timing);
            }
        }
        for (index, ball) in self
            .balls
            .iter_mut()
            .enumerate()
            .filter(|(_, ball)| ball.is_solved)
        {
            let position = self.particles.position(index);
            ball.path = Path::at(position, self.particles.velocity(index));
            ball.path.heading = position - Vector(of_body(&start[0], index));
            // One that was struck clean out of its box may meet what the solver was not told of.
            if !self.broad_phase.covers(index, position) {
                ball.is_solved = false;
                self.broad_phase.update(index, ball.bounds());
            }
        }
        status
    }

    /// Gives the balls that are to be solved their places and velocities.
    fn solve_piles(
        &mut self,
        [position, approach]: &Start<T, AXES>,
        islands: &Islands<AXES>,
        kick: T,
        is_asleep: impl Fn(usize) -> bool,
    ) -> Status {
        let (mut velocity, mut shift) = (self.particles.state.point.velocity, [T::ZERO; AXES]);
        let timing = self.particles.timing;
        let motion = Motion {
            timing: &timing,
            approach,
            velocity: &mut velocity,
            shift: &mut shift,
            kick,
            saturations: &mut self.particles.state.saturations,
        };
        let status = self.solver.step(motion, SWEEPS, &is_asleep, |rows| {
            for island in islands.all().filter(|&island| !is_asleep(island)) {
                rows.island = island;
                let balls = || {
                    islands
                        .bodies(island)
                        .filter_map(|index| Some((index, self.balls.get(index)?)))
                        .filter(|(_, ball)| ball.is_solved)
                };
                // Any ball may be struck to the speed of the fastest.
                let margin = balls().fold(T::ZERO, |most, (_, ball)| {
                    larger(most, size(ball.path.heading))
                });
                for (index, ball) in balls() {
                    let place = Vector(of_body(position, index));
                    for (number, wall) in self.walls.iter().enumerate() {
                        let wall = wall.facing(|| place);
                        let gap = wall.height(place) - ball.radius;
                        if gap < margin + ball.skin() {
                            let contact = Contact {
                                feature: (number as u16) << 2,
                                gap,
                                slop: self.grain,
                                restitution: wall.restitution,
                            };
                            add_wall(rows, index, &wall, ball.path.velocity, &contact);
                        }
                    }
                }
                for (index, _) in balls() {
                    self.broad_phase.neighbours(index, false, |other| {
                        // In one order, whichever is further left, so that their row keeps its key.
                        add_pair(
                            rows,
                            &self.balls,
                            [index.min(other), index.max(other)],
                            position,
                            self.restitution,
                        );
                    });
                }
            }
        });
        for (index, ball) in self
            .balls
            .iter()
            .enumerate()
            .filter(|(_, ball)| ball.is_solved)
        {
            let [from, velocity, shift] =
                [position, &velocity, &shift].map(|axes| Vector(of_body(axes, index)));
            if is_asleep(index) {
                self.particles.place(index, from, Vector::ZERO);
            } else if shift != Vector::ZERO || velocity != ball.path.velocity {
                // The solver moves it as semi-implicit Euler does. One that it left alone keeps its
                // method's step.
                let mut to = from + (travel(ball.path.velocity, &timing) + shift);
                // Balls give way to each other, but a wall does not.
                for wall in self.walls.iter().map(|wall| wall.facing(|| from)) {
                    let sunk = ball.radius - wall.height(to);
                    if sunk > T::ZERO {
                        to += wall.normal * sunk;
                    }
                }
                self.particles.place(index, to, velocity);
            }
        }
        status
    }
}

#[inline(never)]
fn add_pair<T: Real, const D: usize, const AXES: usize>(
    rows: &mut Rows<'_, T, D, AXES>,
    balls: &[Ball<T, D>],
    bodies: [usize; 2],
    position: &[T],
    restitution: T,
) {
    let (Some(a), Some(b)) = (balls.get(bodies[0]), balls.get(bodies[1])) else {
        return;
    };
    let apart = Vector::<T, D>(of_body(position, bodies[1])) - Vector(of_body(position, bodies[0]));
    let (reach, slop) = (
        a.radius + b.radius,
        T::shifted_down(smaller(a.radius, b.radius), 9),
    );
    let approach = Approach::find(
        b.path.heading - a.path.heading,
        T::shifted_down(reach, 6),
        |moved| {
            let (distance, normal) = line_of_centres(apart + moved);
            (distance - reach, normal)
        },
    );
    if let Some(Approach { gap, normal, .. }) = approach.filter(|_| reach > T::ZERO) {
        let contact = Contact {
            feature: 0,
            gap,
            slop,
            restitution,
        };
        let gradients = [normal.0; 2];
        rows.add_contact(&Line { bodies, gradients }, &[], &contact);
    }
}

/// In space, the first row of friction is along the ball's `velocity`, so that sliding is alike in all
/// directions.
#[inline(never)]
fn add_wall<T: Real, const D: usize, const AXES: usize>(
    rows: &mut Rows<'_, T, D, AXES>,
    index: usize,
    wall: &Plane<T, D>,
    velocity: Vector<T, D>,
    contact: &Contact<T>,
) {
    let widened = |vector: Vector<T, D>| {
        Vector::<T, 3>::each(|i| vector.0.get(i).copied().unwrap_or(T::ZERO))
    };
    let (normal, velocity) = (widened(wall.normal), widened(velocity));
    let Vector([x, y, z]) = normal;
    let mut tangents = [Vector([-y, x, T::ZERO]); 2];
    if D == 3 {
        let across = match normal.cross(velocity) {
            across if size(across) > T::shifted_down(size(velocity), 3) => across,
            _ if z.abs() > x.abs() => Vector([T::ZERO, -z, y]),
            _ => tangents[0],
        };
        let across = across.direction();
        tangents = [across.cross(normal), across];
    }
    let line = |Vector(direction): Vector<T, 3>| Line {
        bodies: [WORLD, index],
        gradients: [crate::each(T::ZERO, |i| direction[i % 3]); 2],
    };
    let tangents = [
        (line(tangents[0]), wall.friction),
        (line(tangents[1]), wall.friction),
    ];
    rows.add_contact(
        &line(normal),
        tangents.get(..D.wrapping_sub(1)).unwrap_or(&[]),
        contact,
    );
}
