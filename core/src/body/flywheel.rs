//! A wheel on a fixed axle.

use crate::integrate::{Adaptive, Axes, Integrator, State, Timing};
use crate::number::Real;
use crate::{Dimension, Error, Units};
use core::hash::{Hash, Hasher};

/// I ω′ = torque − friction × ω.
///
/// The spin is stored as the speed of a point 1 m from the axle. So for fixed point, give
/// [`Units::fitting`] the angle turned during a spin-up, the top spin, and the top angular acceleration.
///
/// ```
/// use pendulo_core::Units;
/// use pendulo_core::body::{Flywheel, MassProperties};
/// use pendulo_core::integrate::Verlet;
///
/// let disc = MassProperties::cylinder(4.0, 0.5, 0.02)?.inertia();
/// let mut wheel = Flywheel::<f64>::new(disc.about_axis([0.0, 0.0, 1.0]), 0.0, 0.25, Units::SI)?;
/// wheel.set_torque(8.0)?;
/// wheel.step(Verlet);
/// assert_eq!((wheel.spin(), wheel.energy()), (4.0, 4.0));
/// # Ok::<(), pendulo_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Flywheel<T> {
    pub(crate) state: State<T>,
    timing: Timing<T>,
    /// The torque over the moment.
    drive: T,
    /// The friction over the moment.
    decay: T,
    /// In kg·m².
    moment: f64,
    units: Units,
}

impl<T: Real> Flywheel<T> {
    /// At rest, with a `moment` of inertia in kg·m², viscous `friction` in N·m·s and a `step` in s.
    pub fn new(moment: f64, friction: f64, step: f64, units: Units) -> Result<Self, Error> {
        Error::check_positive("the moment of inertia", moment)?;
        Error::check_not_negative("friction", friction)?;
        Ok(Self {
            state: State::at_rest([T::ZERO]),
            timing: Timing::in_units(step, units)?,
            drive: T::ZERO,
            decay: units.coefficient("friction / inertia", friction / moment, Dimension::RATE)?,
            moment,
            units,
        })
    }

    /// Sets the spin, in rad/s.
    pub fn set_spin(&mut self, spin: f64) -> Result<(), Error> {
        self.state.point.velocity = [self.units.encode("spin", spin, Dimension::SPEED)?];
        self.state.point.half_kick = [T::ZERO];
        Ok(())
    }

    /// Sets the torque in N·m, which is held until it is set again.
    pub fn set_torque(&mut self, torque: f64) -> Result<(), Error> {
        let (name, drive) = ("torque / inertia", torque / self.moment);
        self.drive = self
            .units
            .coefficient(name, drive, Dimension::ACCELERATION)?;
        Ok(())
    }

    /// Takes one step.
    pub fn step<I: Integrator>(&mut self, method: I) -> I::Outcome {
        let (drive, decay, axes) = (self.drive, self.decay, Axes::FirstOrder { after: 0 });
        let status = (self.timing).step(method, &mut self.state, axes, |_, [_, &[spin]], rate| {
            *rate = [drive - decay * spin]
        });
        status.into()
    }

    /// The adaptive method, allowing each substep an error of `tolerance` rad/s.
    pub fn adaptive(&self, tolerance: f64) -> Result<Adaptive, Error> {
        Adaptive::in_units::<T>(tolerance, self.units)
    }

    /// In rad/s.
    pub fn spin(&self) -> f64 {
        self.units
            .decode(self.state.velocity()[0], Dimension::SPEED)
    }

    /// What it stores, in J.
    pub fn energy(&self) -> f64 {
        0.5 * self.moment * self.spin() * self.spin()
    }

    /// How often a fixed-point value has been held at the end of its range.
    pub const fn saturations(&self) -> u32 {
        self.state.saturations
    }
}

/// The same bytes on every processor.
impl<T: Real> Hash for Flywheel<T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.state.hash(hasher);
    }
}
