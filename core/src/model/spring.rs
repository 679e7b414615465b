//! A mass on a spring and a damper.

use super::{Axis, Model, Motion};
use crate::Error;
use crate::signal::{Arithmetic, Sum};
use crate::words::form;

/// A spring-damper, with a sine drive if `DRIVEN`, and with a force input if `INPUTS` is 1.
///
/// m x″ = −k x − c x′ + F sin Ωt + input, with x measured from where the spring is relaxed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Spring<const DRIVEN: bool = false, const INPUTS: usize = 0>(Parameters);

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
struct Parameters {
    mass: f64,
    stiffness: f64,
    damping: f64,
    drive_force: f64,
    drive_frequency: f64,
}

impl Spring {
    /// A `mass` in kg, a `stiffness` in N/m, and a `damping` in N·s/m.
    pub const fn new(mass: f64, stiffness: f64, damping: f64) -> Self {
        Self(Parameters {
            mass,
            stiffness,
            damping,
            drive_force: 0.0,
            drive_frequency: 0.0,
        })
    }
}

impl<const DRIVEN: bool> Spring<DRIVEN> {
    /// Adds an input: a force on the mass, in N.
    pub const fn with_force(self) -> Spring<DRIVEN, 1> {
        Spring(self.0)
    }
}

impl<const DRIVEN: bool, const INPUTS: usize> Spring<DRIVEN, INPUTS> {
    /// Drives the mass with `force` (N) × sin(`frequency` (rad/s) × time).
    pub const fn with_drive(self, force: f64, frequency: f64) -> Spring<true, INPUTS> {
        Spring(Parameters {
            drive_force: force,
            drive_frequency: frequency,
            ..self.0
        })
    }

    /// The energy in J at a `position` in m and a `velocity` in m/s.
    pub fn energy(&self, position: f64, velocity: f64) -> f64 {
        0.5 * (self.0.mass * velocity * velocity + self.0.stiffness * position * position)
    }

    /// The exact position (m) and velocity (m/s) at `time` s, from those at zero, with no force input.
    ///
    /// It holds for any damping, and at resonance.
    pub fn exact(&self, position: f64, velocity: f64, time: f64) -> (f64, f64) {
        let (start, now) = (self.0.driven(0.0), self.0.driven(time));
        let free = self.0.free(position - start.0, velocity - start.1, time);
        (free.0 + now.0, free.1 + now.1)
    }
}

impl Parameters {
    /// The decay rate γ and the squared natural frequency ω², of x″ + 2γ x′ + ω² x.
    fn rates(&self) -> (f64, f64) {
        (self.damping / (2.0 * self.mass), self.stiffness / self.mass)
    }

    /// The motion with no drive.
    fn free(&self, position: f64, velocity: f64, time: f64) -> (f64, f64) {
        let (decay, square) = self.rates();
        // √|γ² − ω²|, in factors so that it does not overflow.
        let excess = decay - libm::sqrt(square);
        let rate = libm::sqrt(excess.abs()) * libm::sqrt(decay + libm::sqrt(square));
        // The solutions that start as 1 − γt and as t.
        let (even, odd) = if excess > 0.0 {
            // Written with the slow root, so that nothing overflows or cancels.
            let slow = libm::exp(-square / (decay + rate) * time);
            let gap = -libm::expm1(-2.0 * rate * time);
            (slow * (1.0 - gap / 2.0), slow * gap / (2.0 * rate))
        } else {
            let (envelope, (sine, cosine)) = (libm::exp(-decay * time), libm::sincos(rate * time));
            let swing = if rate > 0.0 { sine / rate } else { time };
            (envelope * cosine, envelope * swing)
        };
        (
            position * even + (velocity + decay * position) * odd,
            velocity * even - (decay * velocity + square * position) * odd,
        )
    }

    /// One motion that the drive sustains.
    fn driven(&self, time: f64) -> (f64, f64) {
        let (decay, square) = self.rates();
        let (push, frequency) = (self.drive_force / self.mass, self.drive_frequency);
        let (sine, cosine) = libm::sincos(frequency * time);
        let (detuning, loss) = (square - frequency * frequency, 2.0 * decay * frequency);
        let stiffness = libm::hypot(detuning, loss);
        // Nearer resonance than this, the steady motion would cancel against the free one.
        if stiffness < 1e-9 * square {
            let growth = -push / (2.0 * frequency);
            return (
                growth * time * cosine,
                growth * (cosine - frequency * time * sine),
            );
        }
        let gain = push / stiffness / stiffness;
        (
            gain * (detuning * sine - loss * cosine),
            gain * frequency * (detuning * cosine + loss * sine),
        )
    }
}

impl<const DRIVEN: bool, const INPUTS: usize> Model<1, INPUTS> for Spring<DRIVEN, INPUTS> {
    const FORM: u16 = form("Spring", &[DRIVEN as u32]);
    const AXES: [Axis; 1] = [Axis::Linear];
    const TIMED: bool = DRIVEN;

    #[inline(always)]
    fn acceleration<A: Arithmetic>(&self, now: &Motion<A, 1, INPUTS>) -> [Sum<A>; 1] {
        let spring = &self.0;
        let mut force = -spring.stiffness * now.position(0) - spring.damping * now.velocity(0);
        if DRIVEN {
            force = force + spring.drive_force * now.oscillation(spring.drive_frequency).sin();
        }
        if INPUTS > 0 {
            force = force + now.input(0);
        }
        [force / spring.mass]
    }

    fn check(&self) -> Result<(), Error> {
        Error::check_positive("mass", self.0.mass)?;
        Error::check_positive("stiffness", self.0.stiffness)?;
        Error::check_not_negative("damping", self.0.damping)?;
        Error::check_finite("drive_force", self.0.drive_force)?;
        Error::check_not_negative("drive_frequency", self.0.drive_frequency)
    }
}
