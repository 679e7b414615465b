//! A user's hand on the particles.

use pendulo_core::number::Real;
use pendulo_core::particle::Particles;
use pendulo_core::{Dimension, Error, Vector};
use pendulo_sim::Hand;
use std::array::from_fn;

/// A held particle reaches the mouse in the first of these times, in s, whose speed can be stored.
const REACH_TIMES: [f64; 4] = [0.06, 0.25, 1.0, 4.0];
/// A kick is this share of the top speed, or of the particle's own if there is none.
const KICK_SHARE: f64 = 0.15;

pub(super) struct Grip {
    /// The last that was held. Until then, the last that is free takes the kicks.
    particle: Option<usize>,
    top_speed: f64,
}

impl Grip {
    pub(super) const fn new(top_speed: f64) -> Self {
        Self {
            particle: None,
            top_speed,
        }
    }

    /// It acts in the plane of the first two axes.
    pub(super) fn apply<N: Real, const D: usize, const AXES: usize>(
        &mut self,
        hand: Hand,
        all: &mut Particles<N, D, AXES>,
    ) -> Result<(), Error> {
        match hand {
            Hand::Hold(index, place) => {
                let from = all.get(index)?.position;
                let to = from_fn(|axis| *place.get(axis).unwrap_or(&from[axis]));
                self.particle = Some(index);
                let mut tries = REACH_TIMES.iter().map(|&time| all.drag(index, to, time));
                tries.find(Result::is_ok).unwrap_or_else(|| all.pin(index))
            }
            Hand::Release(index) => all.release(index),
            Hand::Kick(direction) => {
                let free = all.iter().enumerate().filter(|(_, it)| it.mass.is_finite());
                let index = self
                    .particle
                    .or(free.last().map(|(index, _)| index))
                    .unwrap_or(0);
                let speed = match self.top_speed.is_finite() {
                    true => self.top_speed,
                    false => Vector(all.get(index)?.velocity).length(),
                };
                let change =
                    from_fn(|axis| KICK_SHARE * speed * direction.get(axis).unwrap_or(&0.0));
                all.add_velocity(
                    index,
                    all.units()
                        .encode_vector("a kick", change, Dimension::SPEED)?,
                );
                Ok(())
            }
            _ => Ok(()),
        }
    }
}
