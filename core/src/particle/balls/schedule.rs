//! Takes the impacts within one step in the order of time.

use super::Balls;
use super::ball::{Ball, Collision, Event, Obstacle};
use crate::integrate::Status;
use crate::number::Real;
use crate::particle::{contact, impact};

impl<T: Real, const D: usize, const AXES: usize, const WALLS: usize> Balls<T, D, AXES, WALLS> {
    /// Balls that touch may sink into each other by `slop`.
    pub(super) fn resolve(&mut self, mut slop: T) -> Status {
        let (count, mut left) = (self.balls.len(), T::one());
        for index in 0..count {
            if let Some(ball) = self.balls.get(index).filter(|ball| !ball.is_solved) {
                // Its neighbours in a pile do not look for it.
                let both_ways = ball.is_piled;
                self.foresee(index, both_ways, slop, left);
            }
        }

        let mut impacts_left = count.saturating_mul(16).saturating_add(64);
        let mut loosen_at = impacts_left / 2;
        let mut status = Status::Converged;
        while let Some((index, event)) = self.earliest() {
            left = event.left;
            if impacts_left == 0 {
                status = Status::Unconverged;
                break;
            }
            let moved = match event.with {
                Obstacle::Wall(wall) => {
                    self.bounce(index, wall, left);
                    [Some(index), None]
                }
                Obstacle::Ball {
                    index: other,
                    version,
                } => {
                    if self
                        .balls
                        .get(other)
                        .is_none_or(|other| other.version != version)
                    {
                        // This gives it a fresh one, so there are at most as many as balls for each impact.
                        self.foresee(index, true, slop, left);
                        continue;
                    }
                    self.collide([index, other], left);
                    [Some(index), Some(other)]
                }
            };
            impacts_left -= 1;
            // A wedged pile would pass the same overlap about until the rest of the step was lost.
            if impacts_left < loosen_at && self.restitution < T::one() {
                (slop, loosen_at) = (slop + slop, loosen_at / 2);
            }
            for index in moved.into_iter().flatten() {
                if let Some(ball) = self.balls.get_mut(index) {
                    ball.version = ball.version.wrapping_add(1);
                    self.broad_phase.update(index, ball.bounds());
                }
            }
            moved
                .into_iter()
                .flatten()
                .for_each(|index| self.foresee(index, true, slop, left));
        }

        for (index, Ball { path, version, .. }) in self.balls.iter().enumerate() {
            if status == Status::Unconverged {
                self.particles
                    .place(index, path.position_at(left), path.velocity_at(left));
            } else if *version != 0 {
                self.particles.place(index, path.position, path.velocity);
            }
        }
        status
    }

    /// Each ball's path holds where it was, and the particles where they would be with no impacts. It
    /// returns how far balls that touch may sink into each other in this step.
    pub(super) fn lay_paths(&mut self) -> T {
        let mut most_bend = T::ZERO;
        self.broad_phase.begin_step();
        for (index, ball) in self.balls.iter_mut().enumerate() {
            let particles = &self.particles;
            ball.path.extend(
                particles.position(index),
                particles.velocity(index),
                &particles.timing,
            );
            (ball.version, ball.rests_on, ball.next) = (0, None, None);
            ball.is_solved = false;
            self.broad_phase.update(index, ball.bounds());
            for bend in ball.path.bend.0 {
                if bend.abs() > most_bend {
                    most_bend = bend.abs();
                }
            }
        }
        // Moving elastic balls apart would change their energy.
        match self.restitution < T::one() {
            true => self.grain + T::halved(most_bend),
            false => self.grain,
        }
    }

    fn earliest(&self) -> Option<(usize, Event<T>)> {
        let mut earliest: Option<(usize, &Event<T>)> = None;
        for (index, ball) in self.balls.iter().enumerate() {
            if let Some(event) = &ball.next
                && earliest.is_none_or(|(_, other)| event.left > other.left)
            {
                earliest = Some((index, event));
            }
        }
        earliest.map(|(index, &event)| (index, event))
    }

    /// Finds a ball's next impact, from when `left` of the step is left.
    #[inline(never)]
    fn foresee(&mut self, index: usize, both_ways: bool, slop: T, left: T) {
        let Some(ball) = self.balls.get(index) else {
            return;
        };
        let is_free = |index| self.particles.inverse_mass(index) > T::ZERO;
        let mut next: Option<Event<T>> = None;
        let mut consider = |meeting: Option<T>, with| {
            // NaN, from a run that has blown up, is no time at all.
            if let Some(when) = meeting.filter(|&when| when >= T::ZERO)
                && next.is_none_or(|next| when > next.left)
            {
                next = Some(Event {
                    left: if when < left { when } else { left },
                    with,
                });
            }
        };
        let walls = self.walls.iter().enumerate();
        for (number, wall) in
            walls.filter(|&(number, _)| ball.rests_on != Some(number) && is_free(index))
        {
            let wall = wall.facing(|| ball.path.position_at(left));
            consider(
                contact::meeting(&ball.path, ball.radius, &wall, self.grain, left),
                Obstacle::Wall(number),
            );
        }
        self.broad_phase.neighbours(index, both_ways, |number| {
            if let Some(other) = self
                .balls
                .get(number)
                .filter(|_| is_free(index) || is_free(number))
            {
                let reach = ball.radius + other.radius;
                // Or a coarse step would let small balls through each other.
                let slop = if slop < T::halved(T::halved(reach)) {
                    slop
                } else {
                    T::halved(T::halved(reach))
                };
                let with = Obstacle::Ball {
                    index: number,
                    version: other.version,
                };
                consider(
                    impact::meeting(&ball.path, &other.path, reach, slop, left),
                    with,
                );
            }
        });
        if let Some(ball) = self.balls.get_mut(index) {
            ball.next = next;
        }
    }

    fn bounce(&mut self, index: usize, number: usize, left: T) {
        if let (Some(ball), Some(wall)) = (self.balls.get_mut(index), self.walls.get(number)) {
            let wall = wall.facing(|| ball.path.position_at(left));
            let rests = contact::bounce(
                &mut ball.path,
                ball.radius,
                &wall,
                left,
                &self.particles.timing,
            );
            ball.rests_on = rests.then_some(number);
        }
    }

    fn collide(&mut self, balls: [usize; 2], left: T) {
        let Ok([a, b]) = self.balls.get_disjoint_mut(balls) else {
            return;
        };
        let (particles, reach) = (&self.particles, a.radius + b.radius);
        let lightness = [
            particles.inverse_mass(balls[0]),
            particles.inverse_mass(balls[1]),
        ];
        let paths = [&mut a.path, &mut b.path];
        let blow = impact::collide(
            paths,
            lightness,
            reach,
            self.restitution,
            left,
            &particles.timing,
        );
        (a.rests_on, b.rests_on) = (None, None);
        if blow.size > T::ZERO {
            self.collisions = self.collisions.wrapping_add(1);
            let (steps, lightness) = (particles.state.steps, lightness[0] + lightness[1]);
            self.last_collision = Some(Collision {
                balls,
                steps,
                left,
                lightness,
                blow,
            });
        }
    }
}
