//! Euler's equations, with a quaternion for the attitude.

use super::turning::{Coasting, Gyroscopic, restored};
use super::{Inertia, Quaternion};
use crate::integrate::{Adaptive, Axes, Integrator, Shortcut, State, Status, Timing};
use crate::number::Real;
use crate::{Dimension, Error, Units, Vector};
use core::hash::{Hash, Hasher};

/// The turning of a body about its centre of mass, or about a pivot that its inertia is taken about.
///
/// The equations are of first order, so [`Rk4`](crate::integrate::Rk4) suits them best. The attitude is
/// brought back to unit length after every step.
///
/// ```
/// use pendulo_core::body::{Inertia, RigidBody};
/// use pendulo_core::integrate::Rk4;
/// use pendulo_core::{Units, Vector};
///
/// let mut body = RigidBody::<f32>::new(Inertia::principal([1.0, 2.0, 3.0])?, 0.01, Units::SI)?;
/// let in_world = Vector([0.5, 0.0, 1.0]);
/// for _ in 0..200 {
///     body.step(Rk4, |attitude, _spin| attitude.to_body(in_world));
/// }
/// assert!((body.angular_momentum()[2] - 2.0).abs() < 1e-4);
/// # Ok::<(), pendulo_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct RigidBody<T> {
    /// The spin in the body's frame, and then the attitude.
    pub(crate) state: State<T, 7>,
    timing: Timing<T>,
    gyroscopic: Gyroscopic,
    /// The rows of the inverse inertia.
    to_torque: [Vector<T, 3>; 3],
    coasting: Option<Coasting>,
    /// Its square is lost beside 1.
    slight: T,
    inertia: Inertia,
    units: Units,
}

#[inline(always)]
fn split<T: Real>([x, y, z, attitude @ ..]: [T; 7]) -> (Vector<T, 3>, Quaternion<T>) {
    (Vector([x, y, z]), Quaternion(attitude))
}

#[inline(always)]
fn join<T: Real>(Vector([x, y, z]): Vector<T, 3>, [w, i, j, k]: [T; 4]) -> [T; 7] {
    [x, y, z, w, i, j, k]
}

impl<T: Real> RigidBody<T> {
    /// At rest and lined up with the world, with a `step` in s. A point or a thin rod is refused, since
    /// its inertia is singular. For fixed point, see [`Inertia::fitting_units`].
    pub fn new(inertia: Inertia, step: f64, units: Units) -> Result<Self, Error> {
        Error::check_fits("the length of a quaternion", 1.0, T::largest())?;
        let mut state = State::at_rest([T::ZERO; 7]);
        state.point.velocity = join(Vector::ZERO, Quaternion::identity().0);
        let inverse = inertia.inverse()?;
        let (name, dimension) = ("1 / inertia", Dimension::new(-2, -1, 0));
        // A body that no torque can turn must not pass for one that works.
        units.coefficient::<T>(name, 1.0 / inertia.principal_moments()[0], dimension)?;
        let [x, y, z] = inverse.map(|row| units.encode_vector(name, row.0, dimension));
        let (to_torque, timing) = ([x?, y?, z?], Timing::in_units(step, units)?);
        Ok(Self {
            state,
            timing,
            gyroscopic: Gyroscopic::new::<T>(inertia, inverse),
            to_torque,
            coasting: Coasting::new::<T>(T::step_taken(timing.step)),
            slight: T::narrow(libm::sqrt(T::spacing(1.0)) / 2.0),
            inertia,
            units,
        })
    }

    /// Sets the angular velocity in the body's frame, in rad/s.
    pub fn set_spin(&mut self, spin: [f64; 3]) -> Result<(), Error> {
        let spin = self.units.encode_vector("spin", spin, Dimension::RATE)?;
        self.restart(spin, self.attitude());
        Ok(())
    }

    /// Sets the attitude. The spin in the body's frame stays as it is.
    pub fn set_attitude(&mut self, attitude: Quaternion<T>) {
        self.restart(self.stored_spin(), attitude);
    }

    fn restart(&mut self, spin: Vector<T, 3>, attitude: Quaternion<T>) {
        self.state.point.velocity = self.state.counted(join(spin, attitude.0));
        self.state.point.half_kick = [T::ZERO; 7];
    }

    /// Takes one step. `torque` gives a stored torque in the body's frame, from the attitude and the
    /// stored spin. It may be called several times, on trial states.
    pub fn step<I: Integrator>(
        &mut self,
        method: I,
        torque: impl Fn(Quaternion<T>, Vector<T, 3>) -> Vector<T, 3>,
    ) -> I::Outcome {
        let axes = Axes::FirstOrder { after: 0 };
        let status = self.timing.step(
            method,
            &mut self.state,
            axes,
            #[inline(always)]
            |_, [_, &values], rates| {
                *rates = self.gyroscopic.rates(values);
                let (spin, attitude) = split(values);
                let torque = torque(attitude, spin);
                if torque != Vector::ZERO {
                    for (rate, row) in rates.iter_mut().zip(self.to_torque) {
                        *rate = *rate + row.dot(torque);
                    }
                }
            },
        );
        let [_, _, _, attitude @ ..] = &mut self.state.point.velocity;
        *attitude = restored(*attitude, T::one(), self.slight)
            .unwrap_or_else(|| Quaternion::new(*attitude).0);
        status.into()
    }

    /// Takes one step with no torque. In a Q format of 32 bits, [`Rk4`](crate::integrate::Rk4) is then over twice as quick, as
    /// long as the body turns slowly enough for it to be accurate.
    pub fn coast<I: Integrator>(&mut self, method: I) -> I::Outcome {
        let values = &mut self.state.point.velocity;
        if let (Some(Shortcut::Rk4), Some(coasting)) = (method.shortcut(), &self.coasting)
            && let Some(next) = coasting.step(&self.gyroscopic, values)
        {
            *values = next;
            return Status::Converged.into();
        }
        self.step(method, |_, _| Vector::ZERO)
    }

    /// The adaptive method, allowing each substep an error of `tolerance` in rad/s and in the quaternion.
    pub fn adaptive(&self, tolerance: f64) -> Result<Adaptive, Error> {
        Adaptive::in_units::<T>(tolerance, self.units)
    }

    /// The turn from the body's frame to the world's.
    pub fn attitude(&self) -> Quaternion<T> {
        split(self.state.velocity()).1
    }

    /// The angular velocity in the body's frame, as stored. It needs no floating point.
    pub fn stored_spin(&self) -> Vector<T, 3> {
        split(self.state.velocity()).0
    }

    /// The angular velocity in the body's frame, in rad/s.
    pub fn spin(&self) -> [f64; 3] {
        self.units
            .decode_vector(self.stored_spin(), Dimension::RATE)
    }

    /// In the world's frame, in kg·m²/s.
    pub fn angular_momentum(&self) -> [f64; 3] {
        let attitude = Quaternion::new(Vector(self.attitude().0).to_f64());
        let in_body = Vector(self.inertia.angular_momentum(self.spin()));
        attitude.to_world(in_body).0
    }

    /// That of its turning, in J.
    pub fn energy(&self) -> f64 {
        self.inertia.energy(self.spin())
    }

    /// How often a fixed-point value has been held at the end of its range.
    pub const fn saturations(&self) -> u32 {
        self.state.saturations
    }
}

/// The same bytes on every processor.
impl<T: Real> Hash for RigidBody<T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.state.hash(hasher);
    }
}
