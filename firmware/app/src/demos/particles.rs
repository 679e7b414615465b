//! What the demos that are made of particles share.

use super::viewport::Viewport;
use crate::Frame;
use pendulo_core::number::Real;
use pendulo_core::particle::Particles;
use pendulo_core::{Scaled, Vector};

pub(super) trait ParticleDemo<const AXES: usize> {
    fn particles(&self) -> &Particles<Scaled, 2, AXES>;
    fn step(&mut self);
    fn kick(&mut self, speed: Scaled);

    fn is_still(&self, speed: Scaled) -> bool {
        let particles = self.particles();
        let mut parts = (0..particles.len()).flat_map(|index| particles.velocity(index).0);
        parts.all(|part| part.abs() < speed)
    }

    fn draw(&self, viewport: &Viewport) -> Frame {
        let particles = self.particles();
        viewport.draw((0..particles.len()).map(|index| particles.position(index)))
    }

    fn saturations(&self) -> u32 {
        self.particles().saturations()
    }
}

/// A kick replaces a velocity, so that no number of them builds up energy without bound.
pub(super) fn set_velocity<const AXES: usize>(
    particles: &mut Particles<Scaled, 2, AXES>,
    index: usize,
    velocity: Vector<Scaled, 2>,
) {
    particles.add_velocity(index, velocity - particles.velocity(index));
}
