//! A set of point masses, and their step.

use super::force::{Force, Inertia, Swarm, add, pick};
use crate::integrate::{Adaptive, Axes, Integrator, State, Status, Timing};
use crate::number::Real;
use crate::{Dimension, Error, Units, Vector};
use core::hash::{Hash, Hasher};

/// One particle, in SI units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[must_use]
pub struct Particle<const D: usize> {
    /// In kg, above zero. Nothing changes the velocity of one that is infinite, not even gravity.
    pub mass: f64,
    /// In m.
    pub position: [f64; D],
    /// In m/s.
    pub velocity: [f64; D],
}

impl<const D: usize> Particle<D> {
    /// 1 kg, at rest at `position` m.
    pub const fn at(position: [f64; D]) -> Self {
        Self {
            mass: 1.0,
            position,
            velocity: [0.0; D],
        }
    }

    /// Sets the velocity, in m/s.
    pub const fn with_velocity(self, velocity: [f64; D]) -> Self {
        Self { velocity, ..self }
    }

    /// Sets the mass, in kg.
    pub const fn with_mass(self, mass: f64) -> Self {
        Self { mass, ..self }
    }
}

/// Up to `AXES / D` particles in `D` dimensions. Write the capacity as `{ 2 * 64 }`.
///
/// A step's stack, and the time to clear it, grow with the capacity, however few are in use.
#[derive(Clone, Debug)]
pub struct Particles<T, const D: usize, const AXES: usize> {
    pub(crate) state: State<T, AXES>,
    pub(super) timing: Timing<T>,
    /// Stable Rust cannot write a length of `AXES / D`.
    inertias: heapless::Vec<Inertia<T>, AXES>,
    /// Whether any may have steps left.
    is_dragging: bool,
    units: Units,
}

impl<T: Real, const D: usize, const AXES: usize> Particles<T, D, AXES> {
    /// How many it has room for.
    pub const CAPACITY: usize = {
        assert!(
            D >= 1 && D <= 3 && AXES.is_multiple_of(D),
            "AXES must be D times the capacity"
        );
        assert!(
            AXES / D <= u16::MAX as usize,
            "there can be at most 65,535 particles"
        );
        AXES / D
    };

    /// None yet, with a `step` in s.
    pub fn new(step: f64, units: Units) -> Result<Self, Error> {
        Ok(Self {
            state: State::at_rest([T::ZERO; AXES]),
            timing: Timing::in_units(step, units)?,
            inertias: heapless::Vec::new(),
            is_dragging: false,
            units,
        })
    }

    /// Adds one, and returns its index.
    pub fn add(&mut self, particle: Particle<D>) -> Result<usize, Error> {
        let (Particle { mass, .. }, units, index) = (particle, self.units, self.len());
        let full = Error::Full {
            name: "particles",
            capacity: Self::CAPACITY,
        };
        if index >= Self::CAPACITY {
            return Err(full);
        }
        if mass != f64::INFINITY {
            Error::check_positive("mass", mass)?;
        }
        let smallest = units.to_si(1.0 / T::largest(), Dimension::MASS);
        if mass < smallest {
            return Err(Error::TooSmall {
                name: "mass",
                value: mass,
                smallest,
            });
        }
        let position = units.encode_vector("position", particle.position, Dimension::LENGTH)?;
        let velocity = units.encode_vector("velocity", particle.velocity, Dimension::SPEED)?;
        let inertia = Inertia {
            mass,
            inverse: T::narrow(1.0 / units.from_si(mass, Dimension::MASS)),
            is_held: mass == f64::INFINITY,
            steps_left: 0,
        };
        self.inertias.push(inertia).map_err(|_| full)?;
        self.place(index, position, velocity);
        Ok(index)
    }

    /// Takes one step under `forces`.
    pub fn step<I: Integrator>(
        &mut self,
        method: I,
        forces: &(impl Force<T, D> + ?Sized),
    ) -> I::Outcome {
        self.advance(method, forces).into()
    }

    pub(super) fn advance(
        &mut self,
        method: impl Integrator,
        forces: &(impl Force<T, D> + ?Sized),
    ) -> Status {
        let (inertias, units) = (&self.inertias[..], self.units);
        let outcome = self.timing.step(
            method,
            &mut self.state,
            Axes::SecondOrder(inertias.len().wrapping_mul(D)),
            |time, at, result| accelerate(inertias, forces, (time, units), at, result),
        );
        if self.is_dragging {
            self.count_down();
        }
        outcome
    }

    /// Stops each dragged one whose time is up.
    #[inline(never)]
    fn count_down(&mut self) {
        self.is_dragging = false;
        for index in 0..self.len() {
            if let Some(inertia) = self
                .inertias
                .get_mut(index)
                .filter(|inertia| inertia.steps_left > 0)
            {
                inertia.steps_left -= 1;
                self.is_dragging = true;
                if inertia.steps_left == 0 {
                    self.place(index, self.position(index), Vector::ZERO);
                }
            }
        }
    }

    /// The adaptive method, allowing each substep an error of `tolerance` in each SI value.
    pub fn adaptive(&self, tolerance: f64) -> Result<Adaptive, Error> {
        Adaptive::in_units::<T>(tolerance, self.units)
    }

    /// Holds one still where it is.
    pub fn pin(&mut self, index: usize) -> Result<(), Error> {
        self.hold(index, Vector::ZERO, 0)
    }

    /// Carries one at a steady speed to `position` m, in `duration` s or one step, and pins it there.
    pub fn drag(&mut self, index: usize, position: [f64; D], duration: f64) -> Result<(), Error> {
        Error::check_not_negative("duration", duration)?;
        let (from, step) = (self.get(index)?.position, self.step_length());
        let steps = (libm::round(duration / step) as u32).max(1);
        let velocity = crate::each(0.0, |i| (position[i] - from[i]) / (f64::from(steps) * step));
        let velocity =
            self.units
                .encode_vector("the speed of a drag", velocity, Dimension::SPEED)?;
        self.hold(index, velocity, steps)
    }

    fn hold(&mut self, index: usize, velocity: Vector<T, D>, steps: u32) -> Result<(), Error> {
        let inertia = self.inertias.get_mut(index).ok_or(Error::NoSuch {
            name: "particle",
            index,
        })?;
        (inertia.is_held, inertia.steps_left) = (true, steps);
        self.is_dragging |= steps > 0;
        self.place(index, self.position(index), velocity);
        put(&mut self.state.point.half_kick, index, Vector::<T, D>::ZERO);
        Ok(())
    }

    /// Lets go of one that is pinned or dragged. It keeps its velocity.
    pub fn release(&mut self, index: usize) -> Result<(), Error> {
        let inertia = self.inertias.get_mut(index).ok_or(Error::NoSuch {
            name: "particle",
            index,
        })?;
        (inertia.is_held, inertia.steps_left) = (inertia.mass == f64::INFINITY, 0);
        Ok(())
    }

    /// Adds a stored velocity to one, unless it is held or absent.
    pub fn add_velocity(&mut self, index: usize, change: Vector<T, D>) {
        if self
            .inertias
            .get(index)
            .is_some_and(|inertia| !inertia.is_held)
        {
            self.place(index, self.position(index), self.velocity(index) + change);
        }
    }

    /// Gives one a stored position and velocity, and counts any saturation on the way to them.
    #[inline]
    pub fn place(&mut self, index: usize, position: Vector<T, D>, velocity: Vector<T, D>) {
        let state = &mut self.state;
        let mut counted = |vector: Vector<T, D>| {
            Vector::<T, D>::each(|i| {
                let (value, saturated) = T::take_mark(vector.0[i]);
                state.saturations = state.saturations.saturating_add(saturated.into());
                value
            })
        };
        let (position, velocity) = (counted(position), counted(velocity));
        put(&mut state.point.position, index, position);
        put(&mut state.point.velocity, index, velocity);
    }

    /// How many there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.inertias.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.inertias.is_empty()
    }

    /// One of them, in SI units.
    pub fn get(&self, index: usize) -> Result<Particle<D>, Error> {
        let inertia = self.inertias.get(index).ok_or(Error::NoSuch {
            name: "particle",
            index,
        })?;
        Ok(Particle {
            mass: inertia.mass,
            position: self
                .units
                .decode_vector(self.position(index), Dimension::LENGTH),
            velocity: self
                .units
                .decode_vector(self.velocity(index), Dimension::SPEED),
        })
    }

    /// All of them, in SI units.
    pub fn iter(&self) -> impl Iterator<Item = Particle<D>> + Clone {
        (0..self.len()).filter_map(|index| self.get(index).ok())
    }

    /// A stored position, which needs no floating point. It is zero for an absent particle.
    #[inline(always)]
    pub fn position(&self, index: usize) -> Vector<T, D> {
        pick(self.state.point.position.as_chunks().0, index)
    }

    /// A stored velocity, likewise.
    #[inline(always)]
    pub fn velocity(&self, index: usize) -> Vector<T, D> {
        pick(self.state.point.velocity.as_chunks().0, index)
    }

    /// Zero for one that is held.
    #[inline]
    pub(super) fn inverse_mass(&self, index: usize) -> T {
        let free = self.inertias.get(index).filter(|inertia| !inertia.is_held);
        free.map_or(T::ZERO, |inertia| inertia.inverse)
    }

    /// What stored numbers are in.
    pub const fn units(&self) -> Units {
        self.units
    }

    /// In s.
    pub fn step_length(&self) -> f64 {
        self.units.to_si(self.timing.step, Dimension::TIME)
    }

    /// How often a fixed-point value has been held at the end of its range.
    pub const fn saturations(&self) -> u32 {
        self.state.saturations
    }
}

/// The same bytes on every processor.
impl<T: Real, const D: usize, const AXES: usize> Hash for Particles<T, D, AXES> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.state.hash(hasher);
    }
}

#[inline(always)]
fn put<T, const D: usize>(axes: &mut [T], index: usize, vector: Vector<T, D>) {
    if let Some(components) = axes.as_chunks_mut().0.get_mut(index) {
        *components = vector.0;
    }
}

#[inline]
fn accelerate<T: Real, const D: usize, const AXES: usize>(
    inertias: &[Inertia<T>],
    forces: &(impl Force<T, D> + ?Sized),
    clock: (crate::integrate::Moment, Units),
    [position, velocity]: [&[T; AXES]; 2],
    accelerations: &mut [T; AXES],
) {
    let mut pushes = [T::ZERO; AXES];
    let (pushed, accelerated) = (pushes.as_chunks_mut().0, accelerations.as_chunks_mut().0);
    let mut swarm = Swarm {
        inertias,
        positions: position.as_chunks().0,
        velocities: velocity.as_chunks().0,
        forces: pushed,
        accelerations: accelerated,
        is_pushed: false,
        indices: 0..inertias.len(),
        clock,
    };
    forces.apply(&mut swarm);
    let is_pushed = swarm.is_pushed;
    for ((inertia, push), acceleration) in inertias.iter().zip(&*pushed).zip(accelerated) {
        if inertia.is_held {
            *acceleration = [T::ZERO; D];
        } else if is_pushed {
            add(acceleration, Vector(*push) * T::unmarked(inertia.inverse));
        }
    }
}
