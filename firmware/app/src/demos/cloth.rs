//! A cloth that hangs from its top row.

use super::particles::{ParticleDemo, set_velocity};
use pendulo_core::integrate::Verlet;
use pendulo_core::number::{Number, Real};
use pendulo_core::particle::{Cloth, Drag, Gravity, Particles, Springs};
use pendulo_core::{Error, Scaled, Units, Vector};
use serde::{Deserialize, Serialize};

/// The keys of `cloth`, in SI units.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct ClothConfig {
    pub columns: u8,
    pub rows: u8,
    pub pitch: f64,
    pub mass: f64,
    pub stiffness: f64,
    pub damping: f64,
    pub angle: f64,
    pub pull: Option<Pull>,
    pub gravity: f64,
    pub terminal_speed: f64,
    pub wind: f64,
}

/// A hand that drags the last corner for the first second.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pull {
    /// In m, to the right.
    pub distance: f64,
    /// Until it lets go.
    pub steps: u16,
}

impl ClothConfig {
    /// As the core takes it.
    pub fn cloth(&self) -> Cloth {
        Cloth::new(self.columns.into(), self.rows.into(), self.pitch)
            .with_mass(self.mass)
            .with_springs(self.stiffness, self.damping)
            .with_lean(self.angle)
    }

    /// Those that fit it, for fixed point.
    pub fn units(&self) -> Units {
        let hand = self.pull.map_or(0.0, |pull| pull.distance.abs());
        self.cloth()
            .fitting_units(self.gravity, self.wind.abs() + hand)
    }

    /// All that acts on it beside its springs.
    #[inline(always)] // Or they would pass through the stack once more.
    pub fn forces<T: Real>(&self, units: Units) -> Result<(Gravity<T, 2>, Drag<T, 2>), Error> {
        let air = Drag::linear_to(self.terminal_speed, self.gravity, units)?;
        let air = air.with_wind([self.wind, 0.0])?;
        Ok((Gravity::down(self.gravity, units)?, air))
    }

    /// Starts any pull on the last of `particles`, which it has woven.
    #[inline(always)]
    pub fn start_pull<T: Real, const AXES: usize>(
        &self,
        particles: &mut Particles<T, 2, AXES>,
    ) -> Result<(), Error> {
        let (Some(pull), corner) = (self.pull, particles.len().saturating_sub(1)) else {
            return Ok(());
        };
        let [x, y] = particles.get(corner)?.position;
        particles.drag(corner, [x + pull.distance, y], 1.0)
    }
}

pub(super) struct ClothDemo<const AXES: usize, const SPRINGS: usize> {
    particles: Particles<Scaled, 2, AXES>,
    springs: Springs<Scaled, SPRINGS>,
    gravity: Gravity<Scaled, 2>,
    air: Drag<Scaled, 2>,
    columns: u8,
    rows: u8,
    steps_held: u16,
}

impl<const AXES: usize, const SPRINGS: usize> ClothDemo<AXES, SPRINGS> {
    #[inline(always)] // Or it would pass through the stack once more.
    pub(super) fn empty(config: &ClothConfig, step: f64) -> Result<Self, Error> {
        let units = config.units();
        let (gravity, air) = config.forces(units)?;
        Ok(Self {
            gravity,
            air,
            particles: Particles::new(step, units)?,
            springs: Springs::new(units),
            columns: config.columns,
            rows: config.rows,
            steps_held: 0,
        })
    }

    #[inline(never)]
    pub(super) fn fill(&mut self, config: &ClothConfig) -> Result<(), Error> {
        (config.cloth()).weave(&mut self.particles, &mut self.springs)?;
        self.steps_held = config.pull.map_or(0, |pull| pull.steps);
        config.start_pull(&mut self.particles)
    }

    fn corner(&self) -> usize {
        self.particles.len().saturating_sub(1)
    }
}

impl<const AXES: usize, const SPRINGS: usize> ParticleDemo<AXES> for ClothDemo<AXES, SPRINGS> {
    fn particles(&self) -> &Particles<Scaled, 2, AXES> {
        &self.particles
    }

    #[inline(never)]
    fn step(&mut self) {
        (self.particles).step(Verlet, &(self.gravity, self.air, &self.springs));
        if self.steps_held == 1 {
            // It is there, since it was dragged.
            let _ = self.particles.release(self.corner());
        }
        self.steps_held = self.steps_held.saturating_sub(1);
    }

    /// Swings it the way that its corner is going, with the last row at `speed`.
    fn kick(&mut self, speed: Scaled) {
        let is_leftward = self.particles.velocity(self.corner()).0[0] < Scaled::ZERO;
        let gaps = Scaled::from_f64(self.rows.saturating_sub(1).max(1).into());
        let per_row = if is_leftward { -speed } else { speed } / gaps;
        let (mut indices, mut along) = (0.., Scaled::ZERO);
        for _ in 0..self.rows {
            for index in indices.by_ref().take(self.columns.into()) {
                set_velocity(&mut self.particles, index, Vector([along, Scaled::ZERO]));
            }
            along = along + per_row;
        }
    }
}
