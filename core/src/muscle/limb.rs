//! A loaded joint between a flexor and an extensor.

use super::{Muscle, PreparedMuscle};
use crate::integrate::{Adaptive, Axes, Integrator, State, Timing};
use crate::number::Real;
use crate::{Dimension, Error, Units};
use core::hash::{Hash, Hasher};

/// A joint and its load, in SI units. Its angle is zero when the load hangs.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Hinge {
    inertia: f64,
    moment_arm: f64,
    angle: f64,
    muscle_length: f64,
    load: f64,
}

impl Hinge {
    /// With `inertia` kg·m² about the joint, and tendons on a pulley of radius `moment_arm` m. It
    /// starts at `angle` rad, where both muscles are `muscle_length` m long.
    pub const fn new(inertia: f64, moment_arm: f64, angle: f64, muscle_length: f64) -> Self {
        Self {
            inertia,
            moment_arm,
            angle,
            muscle_length,
            load: 0.0,
        }
    }

    /// Sets the torque of the weight when the limb is level, in N·m.
    pub const fn with_load(self, load: f64) -> Self {
        Self { load, ..self }
    }
}

/// A [`Hinge`] with a flexor, which raises its angle, and a like extensor. Pairs are in that order.
///
/// Muscles that are shorter than their optimal length pull harder as they are stretched, so a steady
/// excitation of both holds a pose, and more of it holds the pose more stiffly.
#[derive(Clone, Copy, Debug)]
pub struct Limb<T> {
    /// The angle from the start and its rate. The other two velocities are the activations.
    pub(crate) state: State<T, 3>,
    timing: Timing<T>,
    mechanics: Mechanics<T>,
    units: Units,
}

#[derive(Clone, Copy, Debug)]
struct Mechanics<T> {
    muscle: PreparedMuscle<T>,
    moment_arm: T,
    muscle_length: T,
    start: T,
    /// The angular accelerations from a unit of tension, and from the load when it is level.
    per_tension: T,
    sag: T,
}

impl<T: Real> Mechanics<T> {
    fn tensions(&self, turn: T, [spin, flexor, extensor]: [T; 3]) -> [T; 2] {
        let (wound, speed) = (self.moment_arm * turn, self.moment_arm * spin);
        [
            self.muscle
                .tension(flexor, self.muscle_length - wound, -speed),
            self.muscle
                .tension(extensor, self.muscle_length + wound, speed),
        ]
    }

    fn rates(&self, excitations: [T; 2], turn: T, velocity: [T; 3]) -> [T; 3] {
        let [flexor, extensor] = self.tensions(turn, velocity);
        [
            self.per_tension * (flexor - extensor) - self.sag * T::model_sine(self.start + turn),
            self.muscle.activation_rate(excitations[0], velocity[1]),
            self.muscle.activation_rate(excitations[1], velocity[2]),
        ]
    }
}

impl<T: Real> Limb<T> {
    /// At rest with both muscles relaxed, and a `step` in s.
    pub fn new(hinge: Hinge, muscle: Muscle, step: f64, units: Units) -> Result<Self, Error> {
        Error::check_positive("inertia", hinge.inertia)?;
        Error::check_positive("moment_arm", hinge.moment_arm)?;
        Error::check_positive("muscle_length", hinge.muscle_length)?;
        let (per_tension, sag) = (hinge.moment_arm / hinge.inertia, hinge.load / hinge.inertia);
        let mechanics = Mechanics {
            muscle: muscle.prepare(units)?,
            moment_arm: units.coefficient("moment_arm", hinge.moment_arm, Dimension::LENGTH)?,
            muscle_length: units.coefficient(
                "muscle_length",
                hinge.muscle_length,
                Dimension::LENGTH,
            )?,
            start: units.encode("angle", hinge.angle, Dimension::NUMBER)?,
            per_tension: units.coefficient(
                "moment_arm / inertia",
                per_tension,
                Dimension::new(-1, -1, 0),
            )?,
            sag: units.coefficient("load / inertia", sag, Dimension::new(0, 0, -2))?,
        };
        Ok(Self {
            state: State::at_rest([T::ZERO; 3]),
            timing: Timing::in_units(step, units)?,
            mechanics,
            units,
        })
    }

    /// Takes one step, with `excitations` from 0 to 1 held over it.
    pub fn step<I: Integrator>(&mut self, method: I, excitations: [T; 2]) -> I::Outcome {
        let status = self.timing.step(
            method,
            &mut self.state,
            Axes::FirstOrder { after: 1 },
            |_, [&[turn, ..], &velocity], result| {
                *result = self.mechanics.rates(excitations, turn, velocity)
            },
        );
        status.into()
    }

    /// The adaptive method, allowing each substep an error of `tolerance` in each stored value.
    pub fn adaptive(&self, tolerance: f64) -> Result<Adaptive, Error> {
        Adaptive::in_units::<T>(tolerance, Units::SI)
    }

    /// In rad.
    pub fn angle(&self) -> f64 {
        self.mechanics.start.to_f64() + self.state.position()[0].to_f64()
    }

    /// In rad/s.
    pub fn spin(&self) -> f64 {
        self.units.decode(self.state.velocity()[0], Dimension::RATE)
    }

    /// From 0 to 1.
    pub fn activations(&self) -> [f64; 2] {
        let [_, flexor, extensor] = self.state.velocity();
        [flexor.to_f64(), extensor.to_f64()]
    }

    /// In N.
    pub fn tensions(&self) -> [f64; 2] {
        let tensions = self
            .mechanics
            .tensions(self.state.position()[0], self.state.velocity());
        tensions.map(|tension| self.units.decode(tension, Dimension::FORCE))
    }

    /// How often a fixed-point value has been held at the end of its range.
    pub const fn saturations(&self) -> u32 {
        self.state.saturations()
    }
}

/// The same bytes on every processor.
impl<T: Real> Hash for Limb<T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.state.hash(hasher);
    }
}
