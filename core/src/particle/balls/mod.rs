//! Particles with a size, which hit walls and each other.

use super::path::Path;
use super::wall::{Plane, Wall, restitution};
use super::{Force, Particle, Particles};
use crate::contact::{BroadPhase, Solver};
use crate::integrate::{Integrator, Status, Timing};
use crate::number::Real;
use crate::random::Random;
use crate::{Dimension, Error, Units, Vector};

mod ball;
mod pile;
mod piling;
mod schedule;

use ball::{Ball, Collision};

/// How many places `scatter` tries for each ball.
const MOST_TRIES: u32 = 1000;

/// In a pile, for each axis. A ball in a plane has three contacts of its own at most, and one in space six.
const ROWS: usize = 3;

/// A collision of two balls, in SI units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Impact<const D: usize> {
    /// Their indices.
    pub balls: [usize; 2],
    /// In s from the first step.
    pub time: f64,
    /// Where they touched.
    pub point: [f64; D],
    /// The line of impact, as a unit vector from the first to the second.
    pub normal: [f64; D],
    /// What the second was given along it, in N·s.
    pub impulse: f64,
}

/// Up to `AXES / D` smooth balls among up to `WALLS` walls.
///
/// A step integrates the forces, and then takes each impact within it in the order of time, so that
/// nothing tunnels at any speed. Balls that lie on each other are solved together, as in a linkage's
/// [quick step](crate::linkage::Linkage::quick_step), and sleep once they are still. They wake if they
/// are struck or moved, or if their forces change.
///
/// ```
/// use pendulo_core::Units;
/// use pendulo_core::integrate::Verlet;
/// use pendulo_core::particle::{Balls, Gravity, Particle, Wall};
///
/// let mut room = Balls::<f32, 2, 2>::new(0.001, Units::SI)?;
/// room.add_wall(Wall::floor(0.0).with_restitution(0.8))?;
/// room.add(Particle::at([0.0, 1.1]), 0.1)?;
/// let gravity = Gravity::down(9.81, Units::SI)?;
/// for _ in 0..4100 {
///     let _ = room.step(Verlet, &gravity);
/// }
/// assert_eq!(room.particles().velocity(0).0, [0.0, 0.0]);
/// # Ok::<(), pendulo_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Balls<T, const D: usize, const AXES: usize, const WALLS: usize = 6> {
    particles: Particles<T, D, AXES>,
    balls: heapless::Vec<Ball<T, D>, AXES>,
    walls: heapless::Vec<Plane<T, D>, WALLS>,
    broad_phase: BroadPhase<T, D, AXES>,
    solver: Solver<T, D, false, AXES, AXES, ROWS>,
    restitution: T,
    /// How far two that touch may sink into each other for rounding's sake.
    grain: T,
    /// Whether the last step had too many impacts.
    was_cut_short: bool,
    collisions: u32,
    last_collision: Option<Collision<T, D>>,
}

impl<T: Real, const D: usize, const AXES: usize, const WALLS: usize> Balls<T, D, AXES, WALLS> {
    /// None yet, with a `step` in s. They are elastic.
    pub fn new(step: f64, units: Units) -> Result<Self, Error> {
        // Shares of a step are added in pairs.
        Error::check_fits("the sum of two shares", 3.0, T::largest())?;
        Ok(Self {
            solver: Solver::new(&Timing::in_units(step, units)?),
            particles: Particles::new(step, units)?,
            balls: heapless::Vec::new(),
            walls: heapless::Vec::new(),
            broad_phase: BroadPhase::new(),
            restitution: T::one(),
            grain: T::ZERO,
            was_cut_short: false,
            collisions: 0,
            last_collision: None,
        })
    }

    /// The share of their closing speed that two balls part with, from 0 to 1.
    pub fn set_restitution(&mut self, share: f64) -> Result<(), Error> {
        self.restitution = restitution(share)?;
        self.wake();
        Ok(())
    }

    /// Elastic balls pile up only if they are laid on each other, and then a step is soon cut short.
    fn looks_for_piles(&self) -> bool {
        self.restitution < T::one() || self.was_cut_short
    }

    fn wake(&mut self) {
        for ball in &mut self.balls {
            ball.is_piled = false;
            ball.rest.wake();
        }
    }

    /// Adds a wall.
    pub fn add_wall(&mut self, wall: Wall<D>) -> Result<(), Error> {
        let plane = wall.prepare(self.particles.units())?;
        self.wake();
        (self.walls.push(plane)).map_err(|_| Error::Full {
            name: "walls",
            capacity: WALLS,
        })
    }

    /// Adds a ball with a `radius` in m, and returns its index. Two of no radius never meet.
    ///
    /// One that starts inside another, or inside a wall, is moved out with no change of velocity.
    pub fn add(&mut self, particle: Particle<D>, radius: f64) -> Result<usize, Error> {
        Error::check_not_negative("radius", radius)?;
        let radius: T =
            (self.particles.units()).coefficient("radius", radius, Dimension::LENGTH)?;
        let index = self.particles.add(particle)?;
        // There is room wherever there was for the particle.
        let _ = self.balls.push(Ball::new(self.balls.len(), radius));
        self.broad_phase.grow();
        // Positions are coarser than a radius, by about as much as they are larger.
        let grain = T::narrow(8.0 * T::spacing(64.0 * radius.to_f64()) + 1e-9 * radius.to_f64());
        if grain > self.grain {
            self.grain = grain;
        }
        Ok(index)
    }

    /// Adds a ball like `particle` at a random place where it overlaps nothing, within the box from the
    /// origin to `size` m. It gains a random velocity of up to `speed` m/s along each axis.
    ///
    /// The same `seed` gives the same places on every processor, and serves for every ball.
    pub fn scatter(
        &mut self,
        particle: Particle<D>,
        radius: f64,
        size: [f64; D],
        speed: f64,
        seed: u64,
    ) -> Result<usize, Error> {
        let units = self.particles.units();
        let mut random = Random(
            Random(seed)
                .word()
                .wrapping_add(Random(self.balls.len() as u64).word()),
        );
        let fits = size.iter().all(|&side| side >= 2.0 * radius);
        for _ in (0..MOST_TRIES).take_while(|_| fits) {
            let position = crate::each(0.0, |i| random.between(radius, size[i] - radius));
            let clears = |(other, ball): (Particle<D>, &Ball<T, D>)| {
                let reach = radius + units.decode(ball.radius + self.grain, Dimension::LENGTH);
                (Vector(other.position) - Vector(position)).length() > reach
            };
            let stored = units.encode_vector("position", position, Dimension::LENGTH)?;
            let height = |wall: &Plane<T, D>| {
                units.decode(wall.facing(|| stored).height(stored), Dimension::LENGTH)
            };
            if self.particles.iter().zip(&self.balls).all(clears)
                && self.walls.iter().all(|wall| height(wall) >= radius)
            {
                let velocity = crate::each(0.0, |i| {
                    particle.velocity[i] + random.between(-speed, speed)
                });
                return self.add(
                    Particle {
                        position,
                        velocity,
                        ..particle
                    },
                    radius,
                );
            }
        }
        Err(Error::Full {
            name: "balls in the box",
            capacity: self.balls.len(),
        })
    }

    /// Takes one step under `forces`.
    ///
    /// The work is bounded, at 64 impacts and 16 more for each ball. Past that, everything stays where
    /// the last one left it, the rest of the step is lost, and the status says so. It also says so if a
    /// pile has more contacts than there is room for.
    pub fn step<I: Integrator>(
        &mut self,
        method: I,
        forces: &(impl Force<T, D> + ?Sized),
    ) -> Status {
        for (index, ball) in self.balls.iter_mut().enumerate() {
            ball.path = Path::at(
                self.particles.position(index),
                self.particles.velocity(index),
            );
        }
        let point = &self.particles.state.point;
        let may_pile = self.looks_for_piles() || self.balls.iter().any(|ball| ball.is_piled);
        let start = may_pile.then_some([point.position, point.velocity]);
        let integrated = self.particles.advance(method, forces);
        let slop = self.lay_paths();
        let piled = start
            .as_ref()
            .map_or(Status::Converged, |start| self.step_piles(start));
        let scheduled = self.resolve(slop);
        self.was_cut_short = scheduled == Status::Unconverged;
        match [integrated, piled, scheduled] {
            [Status::Converged, Status::Converged, status] => status,
            _ => Status::Unconverged,
        }
    }

    /// Their masses, positions and velocities.
    pub const fn particles(&self) -> &Particles<T, D, AXES> {
        &self.particles
    }

    /// For pinning, dragging and kicking. A particle that is added here has no size, and hits nothing.
    pub const fn particles_mut(&mut self) -> &mut Particles<T, D, AXES> {
        &mut self.particles
    }

    /// A ball's radius as stored, or zero if it is absent.
    pub fn radius(&self, index: usize) -> T {
        self.balls.get(index).map_or(T::ZERO, |ball| ball.radius)
    }

    /// How many times two balls have collided, outside a pile. It wraps.
    pub const fn collisions(&self) -> u32 {
        self.collisions
    }

    /// The latest of those.
    pub fn last_impact(&self) -> Option<Impact<D>> {
        let Collision {
            balls,
            steps,
            left,
            lightness,
            blow,
        } = self.last_collision?;
        let units = self.particles.units();
        let point = blow.centre + blow.normal * self.radius(balls[0]);
        Some(Impact {
            balls,
            time: (steps as f64 - left.to_f64()) * self.particles.step_length(),
            point: units.decode_vector(point, Dimension::LENGTH),
            normal: blow.normal.to_f64(),
            impulse: units.to_si(
                blow.size.to_f64() / lightness.to_f64(),
                Dimension::new(1, 1, -1),
            ),
        })
    }
}
