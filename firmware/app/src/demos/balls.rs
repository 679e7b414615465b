//! Balls in a box.

use super::particles::{ParticleDemo, set_velocity};
use pendulo_core::integrate::Verlet;
use pendulo_core::number::Real;
use pendulo_core::particle::{Balls, Gravity, Particles, Room};
use pendulo_core::{Error, Scaled, Units, Vector};
use serde::{Deserialize, Serialize};

/// The keys of `balls`, in SI units.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct BallsConfig {
    pub count: u8,
    pub radius: f64,
    pub size_ratio: f64,
    pub mass: f64,
    pub size: [f64; 2],
    pub speed: f64,
    pub gravity: f64,
    pub restitution: f64,
    pub friction: f64,
    pub seed: u64,
}

impl BallsConfig {
    /// As the core takes it.
    pub fn room(&self) -> Room<2> {
        Room::new(self.size, self.count.into(), self.radius)
            .with_sizes(self.mass, self.size_ratio)
            .with_start(self.speed, self.seed)
            .with_contact(self.restitution, self.friction)
    }

    /// Those that fit it, for fixed point.
    pub fn units(&self) -> Units {
        self.room().fitting_units(self.gravity)
    }
}

pub(super) struct BallsDemo<const AXES: usize> {
    balls: Balls<Scaled, 2, AXES, 4>,
    gravity: Gravity<Scaled, 2>,
}

impl<const AXES: usize> BallsDemo<AXES> {
    #[inline(always)] // Or it would pass through the stack once more.
    pub(super) fn empty(config: &BallsConfig, step: f64) -> Result<Self, Error> {
        let units = config.units();
        Ok(Self {
            gravity: Gravity::down(config.gravity, units)?,
            balls: Balls::new(step, units)?,
        })
    }

    #[inline(never)]
    pub(super) fn fill(&mut self, config: &BallsConfig) -> Result<(), Error> {
        config.room().fill_in_place(&mut self.balls)
    }
}

impl<const AXES: usize> ParticleDemo<AXES> for BallsDemo<AXES> {
    fn particles(&self) -> &Particles<Scaled, 2, AXES> {
        self.balls.particles()
    }

    #[inline(never)]
    fn step(&mut self) {
        // A step with too many impacts is cut short, which the eye does not see.
        let _ = self.balls.step(Verlet, &self.gravity);
    }

    /// Throws them all up, to the left and the right by turns, and each less far aside than the last.
    fn kick(&mut self, speed: Scaled) {
        let particles = self.balls.particles_mut();
        let mut aside = speed;
        for index in 0..particles.len() {
            aside = aside * Scaled::from_f64(-0.75);
            set_velocity(particles, index, Vector([aside, speed]));
        }
    }
}
