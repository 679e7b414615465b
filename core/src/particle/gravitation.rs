//! Newton's inverse square: one planet's pull, and the pull of N bodies on each other.

use super::force::{Force, Swarm};
use super::{Particle, Particles};
use crate::number::Real;
use crate::{Dimension, Error, Units, Vector};

/// In m³/(kg·s²), from CODATA 2022.
pub const GRAVITATIONAL_CONSTANT: f64 = 6.6743e-11;

/// A uniform ball that attracts.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Source<T> {
    /// √(G × mass). G × mass itself would not fit a fixed-point format beside a distance, and the root
    /// also halves the bits between a star and its planet.
    root: T,
    /// Never zero, so that the pull is always finite.
    radius: T,
}

impl<T: Real> Source<T> {
    fn new(mass: f64, radius: f64, units: Units) -> Result<Self, Error> {
        const STRENGTH: Dimension = Dimension::new(3, 0, -2);
        Error::check_positive("an attracting mass", mass)?;
        Error::check_not_negative("radius", radius)?;
        let root = libm::sqrt(units.from_si(GRAVITATIONAL_CONSTANT * mass, STRENGTH));
        if root > T::largest() {
            let largest =
                units.to_si(T::largest() * T::largest(), STRENGTH) / GRAVITATIONAL_CONSTANT;
            return Err(Error::TooLarge {
                name: "an attracting mass",
                value: mass,
                largest,
            });
        }
        let radius = radius.max(units.to_si(T::spacing(1.0), Dimension::LENGTH));
        Ok(Self {
            root: T::narrow(root),
            radius: units.encode("radius", radius, Dimension::LENGTH)?,
        })
    }

    /// The acceleration at `distance`. It falls to nothing at the centre of a ball of `radius`.
    #[inline]
    fn pull(&self, distance: T, radius: T) -> T {
        if distance >= radius {
            let share = self.root / distance;
            return share * share;
        }
        let share = self.root / radius;
        share * (share * (distance / radius))
    }
}

/// The pull of a uniform ball that does not move: an inverse square outside it, and linear inside.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Planet<T, const D: usize> {
    source: Source<T>,
    centre: Vector<T, D>,
    units: Units,
}

impl<T: Real, const D: usize> Planet<T, D> {
    /// From its `mass` in kg, and its `radius` and `centre` in m.
    pub fn new(mass: f64, radius: f64, centre: [f64; D], units: Units) -> Result<Self, Error> {
        Ok(Self {
            source: Source::new(mass, radius, units)?,
            centre: units.encode_vector("centre", centre, Dimension::LENGTH)?,
            units,
        })
    }

    /// In m/s², at an `altitude` in m above its surface, which is negative inside it.
    pub fn gravity_at(&self, altitude: f64) -> f64 {
        let radius = self.source.radius;
        let distance = radius + T::from_f64(self.units.from_si(altitude, Dimension::LENGTH));
        (self.units).decode(
            self.source.pull(distance.abs(), radius),
            Dimension::ACCELERATION,
        )
    }
}

impl<T: Real, const D: usize> Force<T, D> for Planet<T, D> {
    fn apply(&self, swarm: &mut Swarm<'_, T, D>) {
        for i in swarm.indices() {
            let (distance, inwards) = T::quick_polar((self.centre - swarm.position(i)).0);
            swarm.accelerate(
                i,
                Vector::towards(inwards, self.source.pull(distance, self.source.radius)),
            );
        }
    }
}

/// Up to `BODIES` particles that attract each other, with equal and opposite forces.
///
/// Those added afterwards are test particles: they are pulled, and do not pull.
#[derive(Clone, Debug, PartialEq)]
pub struct Gravitation<T, const BODIES: usize> {
    sources: heapless::Vec<Source<T>, BODIES>,
}

impl<T: Real, const BODIES: usize> Gravitation<T, BODIES> {
    /// Between all of `particles`. Within `softening` m of each other they pull as a uniform ball of
    /// that radius does, so a close pass stays finite. It may be zero.
    pub fn between<const D: usize, const AXES: usize>(
        particles: &Particles<T, D, AXES>,
        softening: f64,
    ) -> Result<Self, Error> {
        let mut sources = heapless::Vec::new();
        for Particle { mass, .. } in particles.iter() {
            let source = Source::new(mass, softening, particles.units())?;
            (sources.push(source)).map_err(|_| Error::Full {
                name: "attracting bodies",
                capacity: BODIES,
            })?;
        }
        Ok(Self { sources })
    }

    /// The potential energy of the attracting bodies among `particles`, in J.
    pub fn energy<const D: usize, const AXES: usize>(
        &self,
        particles: &Particles<T, D, AXES>,
    ) -> f64 {
        let bodies = particles.iter().zip(&self.sources);
        let mut energy = 0.0;
        for (index, (a, source)) in bodies.clone().enumerate() {
            let radius = particles.units().decode(source.radius, Dimension::LENGTH);
            for (b, _) in bodies.clone().take(index) {
                let distance = (Vector(a.position) - Vector(b.position)).length();
                let nearness = match distance / radius {
                    inside @ ..1.0 => (3.0 - inside * inside) / (2.0 * radius),
                    _ => 1.0 / distance,
                };
                energy -= GRAVITATIONAL_CONSTANT * a.mass * nearness * b.mass;
            }
        }
        energy
    }
}

impl<T: Real, const D: usize, const BODIES: usize> Force<T, D> for Gravitation<T, BODIES> {
    fn apply(&self, swarm: &mut Swarm<'_, T, D>) {
        for b in swarm.indices() {
            for (a, source) in self.sources.iter().enumerate().take(b) {
                let (distance, towards_a) =
                    T::quick_polar((swarm.position(a) - swarm.position(b)).0);
                swarm.accelerate(
                    b,
                    Vector::towards(towards_a, source.pull(distance, source.radius)),
                );
                if let Some(other) = self.sources.get(b) {
                    swarm.accelerate(
                        a,
                        Vector::towards(towards_a, -other.pull(distance, source.radius)),
                    );
                }
            }
        }
    }
}
