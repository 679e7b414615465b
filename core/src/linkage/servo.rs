//! A PD servo in a joint.

use super::pose::{angle_past, of_body};
use crate::number::Real;
use crate::number::engine::Constant;
use crate::signal::{Angle, Arithmetic, Signal, Sum};
use crate::{Dimension, Error, Units};
use core::f64::consts::TAU;

const ROTARY_DAMPING: Dimension = Dimension::new(2, 1, -1);

/// A torque between a joint's bodies: kp × (target − angle) − kd × spin, and a steady part.
///
/// The angle is the second body's less the first's. The servo takes the shorter way round, and acts
/// all through a step, as a spring would.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Servo {
    target: f64,
    kp: f64,
    kd: f64,
    torque: f64,
    limit: Option<f64>,
}

impl Servo {
    /// `target` is in rad, `kp` in N·m/rad and `kd` in N·m·s/rad. With only `kd`, it is a damper.
    pub const fn new(target: f64, kp: f64, kd: f64) -> Self {
        Self {
            target,
            kp,
            kd,
            torque: 0.0,
            limit: None,
        }
    }

    /// Adds a steady `torque` in N·m, such as the one that carries a weight.
    pub const fn with_torque(self, torque: f64) -> Self {
        Self { torque, ..self }
    }

    /// Keeps the whole torque within ±`limit` N·m.
    pub const fn with_limit(self, limit: f64) -> Self {
        let limit = Some(limit);
        Self { limit, ..self }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        Error::check_finite("target", self.target)?;
        Error::check_not_negative("kp", self.kp)?;
        Error::check_not_negative("kd", self.kd)?;
        Error::check_finite("torque", self.torque)?;
        Error::check_not_negative("torque_limit", self.limit.unwrap_or(0.0))
    }

    /// The torque in a model's equation, from the joint's `angle` and `spin`.
    #[inline(always)]
    pub(crate) fn signal<A: Arithmetic>(&self, angle: Angle<A>, spin: Sum<A>) -> Signal<A> {
        let torque = self.torque - self.kp * (angle - self.target).signal() - self.kd * spin;
        match self.limit {
            Some(limit) => torque.clamp(-limit, limit),
            None => torque.signal(),
        }
    }

    /// For a joint whose bodies' 1 / inertia sum to `mobility`, and a `step`, in SI units.
    pub(super) fn prepare<T: Real>(
        self,
        units: Units,
        mobility: f64,
        step: f64,
    ) -> Result<Drive<T>, Error> {
        self.check()?;
        // A limit that the number type cannot reach is none.
        let stored = |limit| T::narrow(units.from_si(limit, Dimension::TORQUE).min(T::largest()));
        Ok(Drive {
            target: T::narrow(libm::remainder(self.target, TAU)),
            kp: units.coefficient("kp", self.kp, Dimension::TORQUE)?,
            kd: units.coefficient("kd", self.kd, ROTARY_DAMPING)?,
            torque: units.encode("torque", self.torque, Dimension::TORQUE)?,
            limit: stored(self.limit.unwrap_or(f64::INFINITY)),
            give: T::prepare_weight(1.0 / (1.0 + mobility * step * (self.kd + step * self.kp))),
        })
    }
}

/// A [`Servo`] in stored numbers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Drive<T> {
    pub(super) target: T,
    kp: T,
    kd: T,
    pub(super) torque: T,
    pub(super) limit: T,
    /// The share of its torque that is left once the joint has answered to it, in a quick step.
    pub(super) give: Constant,
}

impl<T: Real> Drive<T> {
    /// Its torque if the joint is still, before the limit.
    pub(super) fn still_torque(&self, bodies: [usize; 2], position: &[T]) -> T {
        self.torque - self.kp * angle_past(position, bodies, self.target)
    }

    /// On the second of `bodies`. The first gets the opposite.
    pub(super) fn torque(&self, bodies: [usize; 2], position: &[T], velocity: &[T]) -> T {
        let past = angle_past(position, bodies, self.target);
        let spin = of_body(velocity, bodies[1])[2] - of_body(velocity, bodies[0])[2];
        let torque = self.torque - T::dot([self.kp, self.kd], [past, spin]);
        match self.limit {
            limit if torque > limit => limit,
            limit if torque < -limit => -limit,
            _ => torque,
        }
    }
}
