//! Equations written in ordinary arithmetic, for any [`Real`].

use super::system::Scales;
use super::{Adaptive, Axes, Integrator, State, Timing};
use crate::Error;
use crate::number::Real;

/// x″ = f(t, x, x′), for a function of the time in s, the positions and the velocities.
///
/// The time is an `f64` made from the count of steps. It costs nothing if the function ignores it.
///
/// ```
/// use pendulo_core::integrate::{Rk4, SecondOrder};
/// use pendulo_core::number::{Q16_16, Real};
///
/// let gravity = Q16_16::from_f64(-9.81);
/// let fall = SecondOrder::new(0.01, |_time, _height, _velocity| [gravity])?;
/// let mut state = fall.state([Q16_16::from_f64(80.0)], [Q16_16::from_f64(0.0)]);
/// for _ in 0..200 {
///     fall.step(Rk4, &mut state);
/// }
/// assert!((state.position()[0].to_f64() - 60.38).abs() < 0.01);
/// # Ok::<(), pendulo_core::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct SecondOrder<T, F, const AXES: usize> {
    timing: Timing<T>,
    acceleration: F,
}

impl<T, F, const AXES: usize> SecondOrder<T, F, AXES>
where
    T: Real,
    F: Fn(f64, [T; AXES], [T; AXES]) -> [T; AXES],
{
    /// The equation with a `step` in s. Even a Q format keeps the step to 30 bits.
    pub fn new(step: f64, acceleration: F) -> Result<Self, Error> {
        Ok(Self {
            timing: Timing::new(step)?,
            acceleration,
        })
    }

    /// A state at time zero.
    pub fn state(&self, position: [T; AXES], velocity: [T; AXES]) -> State<T, AXES> {
        State::moving(position, velocity)
    }

    /// Takes one step.
    #[inline]
    pub fn step<I: Integrator>(&self, method: I, state: &mut State<T, AXES>) -> I::Outcome {
        let status = self.timing.step(
            method,
            state,
            Axes::SecondOrder(AXES),
            |now, [x, v], result| {
                *result = (self.acceleration)(now.time(), *x, *v);
            },
        );
        status.into()
    }

    /// The adaptive method, allowing each substep an error of `tolerance` in each value.
    pub fn adaptive(&self, tolerance: f64) -> Result<Adaptive, Error> {
        Adaptive::new::<T>(tolerance, &[Scales::UNBOUNDED])
    }
}

/// y′ = f(t, y), for a function of the time in s and the values.
///
/// With no positions to treat apart, [`SemiImplicitEuler`](super::SemiImplicitEuler) is Euler's
/// method here, and [`Verlet`](super::Verlet) a midpoint method that reuses the last slope.
#[derive(Clone, Copy)]
pub struct FirstOrder<T, F, const LEN: usize> {
    timing: Timing<T>,
    rate: F,
}

impl<T: Real, F: Fn(f64, [T; LEN]) -> [T; LEN], const LEN: usize> FirstOrder<T, F, LEN> {
    /// The equation with a `step` in s.
    pub fn new(step: f64, rate: F) -> Result<Self, Error> {
        let timing = Timing::new(step)?;
        Ok(Self { timing, rate })
    }

    /// A state at time zero.
    pub fn state(&self, value: [T; LEN]) -> State<T, LEN> {
        State::moving([T::ZERO; LEN], value)
    }

    /// The values of a state.
    #[inline]
    pub fn value(&self, state: &State<T, LEN>) -> [T; LEN] {
        state.velocity()
    }

    /// Takes one step.
    #[inline]
    pub fn step<I: Integrator>(&self, method: I, state: &mut State<T, LEN>) -> I::Outcome {
        let status = self.timing.step(
            method,
            state,
            Axes::FirstOrder { after: 0 },
            |now, [_, value], result| {
                *result = (self.rate)(now.time(), *value);
            },
        );
        status.into()
    }

    /// The adaptive method, allowing each substep an error of `tolerance` in each value.
    pub fn adaptive(&self, tolerance: f64) -> Result<Adaptive, Error> {
        Adaptive::new::<T>(tolerance, &[Scales::UNBOUNDED])
    }
}
