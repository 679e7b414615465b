//! A contractile element beside a passive one, on a rigid tendon.

use crate::number::Real;
use crate::number::engine::Constant;
use crate::{Dimension, Error, Units};

/// The strain at which the passive element pulls with the maximum force.
const PASSIVE_STRAIN: f64 = 0.6;
/// The speed of lengthening, over the top speed, at which half of the eccentric force is gained.
const ECCENTRIC_SPEED: f64 = 0.1;

/// A muscle's parameters, in SI units.
///
/// Its tension is F₀ (a f(l) g(v) + p(l)), for an activation a, a length l over the optimal one, and
/// a speed of lengthening v over the top speed:
///
/// | Curve | Is |
/// |---|---|
/// | f | (1 − ((l − 1) / 0.5)²)², and zero past l = 1 ± 0.5 |
/// | g, shortening | (1 + v) / (1 − 4 v), which is Hill's hyperbola, and zero past v = −1 |
/// | g, lengthening | 1 + 0.5 v / (v + 0.1), which starts with the same slope |
/// | p | ((l − 1) / 0.6)², and zero below l = 1 |
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Muscle {
    max_force: f64,
    optimal_length: f64,
    max_speed: f64,
    rise_time: f64,
    fall_time: f64,
}

impl Muscle {
    /// With `max_force` N at `optimal_length` m. Its top speed is ten such lengths a second, and its
    /// activation rises in 10 ms and falls in 40 ms.
    pub const fn new(max_force: f64, optimal_length: f64) -> Self {
        Self {
            max_force,
            optimal_length,
            max_speed: 10.0 * optimal_length,
            rise_time: 0.01,
            fall_time: 0.04,
        }
    }

    /// Sets the speed of shortening at which it has no force, in m/s.
    pub const fn with_max_speed(self, max_speed: f64) -> Self {
        Self { max_speed, ..self }
    }

    /// Sets the time constants of its activation, in s.
    pub const fn with_lag(self, rise_time: f64, fall_time: f64) -> Self {
        Self {
            rise_time,
            fall_time,
            ..self
        }
    }

    /// Checks it, and stores it in `units`.
    pub fn prepare<T: Real>(self, units: Units) -> Result<PreparedMuscle<T>, Error> {
        let positive = |name, value, dimension| {
            Error::check_positive(name, value)?;
            units.coefficient::<T>(name, value, dimension)
        };
        let number = |value| {
            positive(
                "a constant of the muscle's curves",
                value,
                Dimension::NUMBER,
            )
        };
        let reciprocal = |name, value, dimension| {
            positive(name, value, dimension)?;
            T::prepare_step(1.0 / units.from_si(value, dimension))
        };
        Error::check_positive("rise_time", self.rise_time)?;
        Error::check_positive("fall_time", self.fall_time)?;
        Ok(PreparedMuscle {
            max_force: positive("max_force", self.max_force, Dimension::FORCE)?,
            per_length: reciprocal("optimal_length", self.optimal_length, Dimension::LENGTH)?,
            per_speed: reciprocal("max_speed", self.max_speed, Dimension::SPEED)?,
            rise_rate: positive("1 / rise_time", 1.0 / self.rise_time, Dimension::RATE)?,
            fall_rate: positive("1 / fall_time", 1.0 / self.fall_time, Dimension::RATE)?,
            per_passive_strain: number(1.0 / PASSIVE_STRAIN)?,
            eccentric_speed: number(ECCENTRIC_SPEED)?,
        })
    }
}

/// A [`Muscle`] in stored numbers. All that it takes and gives is in its units.
#[derive(Clone, Copy, Debug)]
pub struct PreparedMuscle<T> {
    max_force: T,
    /// As steps, which keep 30 bits in any format.
    per_length: Constant,
    per_speed: Constant,
    rise_rate: T,
    fall_rate: T,
    per_passive_strain: T,
    eccentric_speed: T,
}

/// `value`, kept from 0 to 1.
fn share<T: Real>(value: T) -> T {
    match value {
        _ if value < T::ZERO => T::ZERO,
        _ if value > T::one() => T::one(),
        _ => value,
    }
}

impl<T: Real> PreparedMuscle<T> {
    /// Its pull at an `activation` from 0 to 1, a `length`, and a `speed` of lengthening.
    pub fn tension(&self, activation: T, length: T, speed: T) -> T {
        let strain = T::change(length, self.per_length, 0) - T::one();
        let active =
            self.force_length(strain) * self.force_velocity(T::change(speed, self.per_speed, 0));
        self.max_force * (share(activation) * active + self.passive(strain))
    }

    /// How fast its `activation` follows an `excitation`, which is kept from 0 to 1.
    pub fn activation_rate(&self, excitation: T, activation: T) -> T {
        match share(excitation) - activation {
            lag if lag > T::ZERO => lag * self.rise_rate,
            lag => lag * self.fall_rate,
        }
    }

    fn force_length(&self, strain: T) -> T {
        let offset = share((strain + strain).abs());
        let parabola = T::one() - offset * offset;
        parabola * parabola
    }

    fn force_velocity(&self, speed: T) -> T {
        if speed > T::ZERO {
            return T::one() + T::halved(speed / (speed + self.eccentric_speed));
        }
        let shortening = share(-speed);
        let twice = shortening + shortening;
        (T::one() - shortening) / (T::one() + twice + twice)
    }

    fn passive(&self, strain: T) -> T {
        if strain > T::ZERO {
            let stretch = strain * self.per_passive_strain;
            stretch * stretch
        } else {
            T::ZERO
        }
    }
}
