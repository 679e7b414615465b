//! A geared DC motor, alone or turning a pendulum.

use crate::Error;
use crate::model::form_with;
use crate::model::{Axis, Friction, Model, Motion, Pendulum};
use crate::signal::{Arithmetic, Signal, Sum};

/// A brushed DC motor whose inductance is too small to matter. Its input is a voltage.
///
/// torque = stall torque × (volts / rated voltage − speed / free speed), less dry friction.
///
/// ```
/// use pendulo_core::actuator::DcMotor;
///
/// let motor = DcMotor::new(12.0, 0.02, 1000.0).with_inertia(4e-7).geared(50.0);
/// // The gears raise the stall torque to 1 N·m, and lower the free speed to 20 rad/s.
/// assert!((motor.damping() - 1.0 / 20.0).abs() < 1e-15);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct DcMotor {
    voltage: f64,
    stall_torque: f64,
    free_speed: f64,
    voltage_limit: f64,
    dry_friction: f64,
    inertia: f64,
}

impl DcMotor {
    /// From its rated `voltage` in V, and at that voltage its `stall_torque` in N·m and its
    /// `free_speed` in rad/s, both before friction. It has no friction and no inertia.
    pub const fn new(voltage: f64, stall_torque: f64, free_speed: f64) -> Self {
        Self {
            voltage,
            stall_torque,
            free_speed,
            voltage_limit: voltage,
            dry_friction: 0.0,
            inertia: 0.0,
        }
    }

    /// Sets the supply in V, if that is not the rated voltage.
    pub const fn with_voltage_limit(mut self, limit: f64) -> Self {
        self.voltage_limit = limit;
        self
    }

    /// Sets a constant torque against the motion, in N·m. At rest it holds up to as much.
    pub const fn with_dry_friction(mut self, torque: f64) -> Self {
        self.dry_friction = torque;
        self
    }

    /// Sets the rotor's moment of inertia, in kg·m².
    pub const fn with_inertia(mut self, inertia: f64) -> Self {
        self.inertia = inertia;
        self
    }

    /// The motor so far, as seen from the output of a lossless gearbox that slows it `ratio` times.
    pub const fn geared(mut self, ratio: f64) -> Self {
        self.stall_torque *= ratio;
        self.free_speed /= ratio;
        self.dry_friction *= ratio;
        self.inertia *= ratio * ratio;
        self
    }

    /// The torque at rest for each volt, in N·m/V.
    #[inline(always)]
    pub const fn torque_per_volt(&self) -> f64 {
        self.stall_torque / self.voltage
    }

    /// The torque that back-EMF takes away for each rad/s, in N·m·s/rad.
    #[inline(always)]
    pub const fn damping(&self) -> f64 {
        self.stall_torque / self.free_speed
    }

    /// The torque in N·m before dry friction, at a `speed` in rad/s, for a model of your own.
    #[inline(always)]
    pub fn torque<A: Arithmetic>(&self, volts: Signal<A>, speed: Signal<A>) -> Sum<A> {
        let volts = volts.clamp(-self.voltage_limit, self.voltage_limit);
        self.torque_per_volt() * volts - self.damping() * speed
    }

    /// Refuses parameters that are out of range.
    pub fn check(&self) -> Result<(), Error> {
        Error::check_positive("voltage", self.voltage)?;
        Error::check_positive("stall_torque", self.stall_torque)?;
        Error::check_positive("free_speed", self.free_speed)?;
        Error::check_positive("voltage_limit", self.voltage_limit)?;
        Error::check_not_negative("the motor's dry friction", self.dry_friction)?;
        Error::check_not_negative("the motor's inertia", self.inertia)
    }

    /// The model of this motor with a `pendulum` on its shaft.
    pub const fn turning<F: Friction>(self, pendulum: Pendulum<F>) -> Motorised<F> {
        Motorised {
            motor: self,
            pendulum,
        }
    }
}

/// A [`Pendulum`] on the shaft of a [`DcMotor`]. Its input is the voltage.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Motorised<F = ()> {
    motor: DcMotor,
    pendulum: Pendulum<F>,
}

impl<F: Friction> Motorised<F> {
    /// The moment of inertia of the pendulum and the rotor together, in kg·m².
    #[inline(always)]
    pub const fn inertia(&self) -> f64 {
        self.pendulum.inertia() + self.motor.inertia
    }
}

impl<F: Friction> Model<1, 1> for Motorised<F> {
    const FORM: u16 = form_with::<F>("Motorised");
    const AXES: [Axis; 1] = [Axis::Rotary];

    #[inline(always)]
    fn acceleration<A: Arithmetic>(&self, now: &Motion<A, 1, 1>) -> [Sum<A>; 1] {
        let [alone] = self.pendulum.acceleration(&now.without_inputs());
        let torque = self.motor.torque(now.input(0), now.velocity(0));
        [alone * (self.pendulum.inertia() / self.inertia()) + torque / self.inertia()]
    }

    #[inline(always)]
    fn dry_friction(&self) -> Option<[f64; 1]> {
        let [at_pivot] = self.pendulum.dry_friction().unwrap_or([0.0]);
        Some([(at_pivot * self.pendulum.inertia() + self.motor.dry_friction) / self.inertia()])
    }

    fn check(&self) -> Result<(), Error> {
        self.pendulum.check().and(self.motor.check())
    }
}
