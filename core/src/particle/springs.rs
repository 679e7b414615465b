//! Damped springs between particles.

use super::Particles;
use super::force::{Force, Swarm, add};
use crate::number::Real;
use crate::{Dimension, Error, Units, Vector, each};

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)] // With the ends first, one pointer serves the loop.
struct Link<T> {
    ends: [u16; 2],
    rest_length: T,
    stiffness: T,
    damping: T,
}

impl<T> Link<T> {
    #[inline(always)]
    fn ends(&self) -> (usize, usize) {
        (self.ends[0].into(), self.ends[1].into())
    }
}

/// Up to `CAPACITY` springs. Each acts along the line between its ends, and not at all while they
/// are at one point.
#[derive(Clone, Debug, PartialEq)]
pub struct Springs<T, const CAPACITY: usize> {
    links: heapless::Vec<Link<T>, CAPACITY>,
    /// How many of the first links are elastic bands.
    bands: usize,
    units: Units,
}

impl<T: Real, const CAPACITY: usize> Springs<T, CAPACITY> {
    /// None yet. `units` are those of the particles.
    pub const fn new(units: Units) -> Self {
        Self {
            links: heapless::Vec::new(),
            bands: 0,
            units,
        }
    }

    /// Joins two of `particles`, with a `rest_length` in m, which may be zero, a `stiffness` in N/m and
    /// a `damping` in N·s/m.
    pub fn add<const D: usize, const AXES: usize>(
        &mut self,
        particles: &Particles<T, D, AXES>,
        ends: [usize; 2],
        rest_length: f64,
        stiffness: f64,
        damping: f64,
    ) -> Result<(), Error> {
        for end in ends {
            let _ = particles.get(end)?;
        }
        let coefficient = |name, value, dimension| {
            Error::check_not_negative(name, value)?;
            self.units.coefficient(name, value, dimension)
        };
        let link = Link {
            ends: [ends[0] as u16, ends[1] as u16],
            rest_length: coefficient("rest_length", rest_length, Dimension::LENGTH)?,
            stiffness: coefficient("stiffness", stiffness, Dimension::STIFFNESS)?,
            damping: coefficient("damping", damping, Dimension::DAMPING)?,
        };
        (self.links.push(link)).map_err(|_| Error::Full {
            name: "springs",
            capacity: CAPACITY,
        })
    }

    /// Makes all so far into elastic bands, which pull and never push.
    pub fn slacken(&mut self) {
        self.bands = self.links.len();
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.links.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.links.is_empty()
    }

    /// The particles at the ends of each.
    pub fn ends(&self) -> impl Iterator<Item = [usize; 2]> {
        self.links
            .iter()
            .map(|link| <[usize; 2]>::from(link.ends()))
    }

    /// How much longer than its rest length each is, in m.
    pub fn stretches<const D: usize, const AXES: usize>(
        &self,
        particles: &Particles<T, D, AXES>,
    ) -> impl Iterator<Item = f64> {
        self.links.iter().map(|link| {
            let (a, b) = link.ends();
            let length = (particles.position(b) - particles.position(a)).length();
            self.units
                .decode(length - link.rest_length, Dimension::LENGTH)
        })
    }

    /// The energy stored in them, in J.
    pub fn energy<const D: usize, const AXES: usize>(
        &self,
        particles: &Particles<T, D, AXES>,
    ) -> f64 {
        let taut = (self.links.iter().zip(self.stretches(particles)).enumerate())
            .filter(|&(index, (_, stretch))| index >= self.bands || stretch > 0.0);
        let stiffness = |link: &Link<T>| self.units.decode(link.stiffness, Dimension::STIFFNESS);
        taut.fold(0.0, |sum, (_, (link, stretch))| {
            sum + 0.5 * stiffness(link) * stretch * stretch
        })
    }

    /// A step in s at which Verlet, semi-implicit Euler and RK4 are stable on these springs, however
    /// they lie. It takes all that meet at a particle to be in line, so a longer one may do.
    pub fn longest_step<const D: usize, const AXES: usize>(
        &self,
        particles: &Particles<T, D, AXES>,
    ) -> f64 {
        let mut longest = f64::INFINITY;
        for index in (0..particles.len()).filter(|&index| particles.inverse_mass(index) > T::ZERO) {
            // Gershgorin's bounds on the square of the highest frequency, and on the fastest decay.
            let (mut square, mut decay) = (0.0, 0.0);
            for link in self
                .links
                .iter()
                .filter(|link| link.ends.contains(&(index as u16)))
            {
                let (a, b) = link.ends();
                let lightness =
                    particles.inverse_mass(a).to_f64() + particles.inverse_mass(b).to_f64();
                square += lightness * link.stiffness.to_f64();
                decay += lightness * link.damping.to_f64();
            }
            longest = longest.min(stable_step(square, decay));
        }
        self.units.to_si(longest, Dimension::TIME)
    }
}

/// Verlet needs (ω × step)² / 4 + decay × step ≤ 1.
pub(super) fn stable_step(frequency_squared: f64, decay: f64) -> f64 {
    2.0 / (decay + libm::sqrt(decay * decay + frequency_squared))
}

/// The integrator has counted any saturation in `from` and `to`.
#[inline(always)]
fn apart<T: Real, const D: usize>(from: [T; D], to: [T; D]) -> [T; D] {
    each(
        T::ZERO,
        #[inline(always)]
        |i| T::unmarked(to[i]) - T::unmarked(from[i]),
    )
}

impl<T: Real, const D: usize, const CAPACITY: usize> Force<T, D> for Springs<T, CAPACITY> {
    fn apply(&self, swarm: &mut Swarm<'_, T, D>) {
        let (bands, springs) = self.links.split_at_checked(self.bands).unwrap_or_default();
        for (links, go_slack) in [(bands, true), (springs, false)] {
            if !links.is_empty() {
                pull(links, go_slack, swarm);
            }
        }
    }
}

#[inline(never)] // One copy serves bands and springs.
#[allow(clippy::needless_range_loop)] // An iterator takes two more registers.
fn pull<T: Real, const D: usize>(links: &[Link<T>], go_slack: bool, swarm: &mut Swarm<'_, T, D>) {
    let (inertias, positions, velocities) = (swarm.inertias, swarm.positions, swarm.velocities);
    let forces = &mut *swarm.forces;
    swarm.is_pushed = true;
    // With one length for all, each end is tested once.
    let count = (inertias.len().min(forces.len())).min(positions.len().min(velocities.len()));
    for index in 0..links.len() {
        let link = &links[index];
        let (a, b) = link.ends();
        if a >= count || b >= count || (inertias[b].is_held && inertias[a].is_held) {
            continue;
        }
        let (length, towards_b) = T::quick_polar(apart(positions[a], positions[b]));
        let stretch = length - T::unmarked(link.rest_length);
        let parting = T::weigh(towards_b, apart(velocities[a], velocities[b]));
        let law = [T::unmarked(link.stiffness), T::unmarked(link.damping)];
        let tension = T::dot(law, [stretch, parting]);
        if !(go_slack && (stretch < T::ZERO || tension < T::ZERO)) {
            let force = Vector::towards(towards_b, tension);
            add(&mut forces[a], force);
            add(&mut forces[b], -force);
        }
    }
}
