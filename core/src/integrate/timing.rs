//! The step of an equation in ordinary arithmetic, which is the same for all of its axes.

use super::system::{Scales, Strides, Substep, System, Travel};
use super::{Integrator, State, Status};
use crate::number::Real;
use crate::time::Time;
use crate::{Dimension, Error, Units};
use core::cell::Cell;
use core::marker::PhantomData;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Timing<T> {
    /// In the equation's own unit of time.
    pub(crate) step: f64,
    strides: Strides,
    number: PhantomData<T>,
}

/// When an equation is evaluated. It takes floating point only to read it.
#[derive(Clone, Copy)]
pub(crate) struct Moment {
    at: Time,
    step: f64,
}

impl Moment {
    #[inline(always)]
    pub(crate) fn time(self) -> f64 {
        let fraction = f64::from(self.at.fraction) / f64::from(1u32 << Time::FRACTION_BITS);
        (self.at.steps as f64 + fraction) * self.step
    }
}

impl<T: Real> Timing<T> {
    pub(crate) fn new(step: f64) -> Result<Self, Error> {
        Error::check_positive("step", step)?;
        Ok(Self {
            step,
            strides: Strides::both(T::stride(step)?),
            number: PhantomData,
        })
    }

    /// From a `step` in s, for an equation in `units`.
    pub(crate) fn in_units(step: f64, units: Units) -> Result<Self, Error> {
        Error::check_positive("step", step)?;
        Self::new(units.from_si(step, Dimension::TIME)).map_err(|_| Error::Parameter {
            name: "step",
            value: step,
            allowed: "nearer to the time that the motion takes, in this number type",
        })
    }

    /// What a `rate` comes to over one step.
    #[inline(always)]
    pub(crate) fn change(&self, rate: T) -> T {
        T::change(rate, self.strides.kick.slot, 0)
    }

    /// Takes one step. `function` gives the accelerations from the positions and the velocities.
    #[inline(always)]
    pub(crate) fn step<const AXES: usize>(
        &self,
        method: impl Integrator,
        state: &mut State<T, AXES>,
        travel: Travel,
        function: impl Fn(Moment, [T; AXES], [T; AXES]) -> [T; AXES],
    ) -> Status {
        let system = DuringStep {
            timing: self,
            function,
            travel,
            steps: state.steps,
            saturations: Cell::from_mut(&mut state.saturations),
        };
        let status = method.advance(&system, &mut state.point, Substep::WHOLE_STEP);
        state.steps = state.steps.wrapping_add(1);
        status
    }
}

struct DuringStep<'a, T, F> {
    timing: &'a Timing<T>,
    function: F,
    travel: Travel,
    steps: u64,
    saturations: &'a Cell<u32>,
}

impl<T, F, const AXES: usize> System<T, AXES> for DuringStep<'_, T, F>
where
    T: Real,
    F: Fn(Moment, [T; AXES], [T; AXES]) -> [T; AXES],
{
    #[inline(always)]
    fn acceleration(&self, position: [T; AXES], velocity: [T; AXES], fraction: u32) -> [T; AXES] {
        let (steps, step) = (self.steps, self.timing.step);
        let at = Time { steps, fraction };
        (self.function)(Moment { at, step }, position, velocity)
    }

    #[inline(always)]
    fn travel(&self) -> [Travel; AXES] {
        [self.travel; AXES]
    }

    #[inline(always)]
    fn strides(&self, _: usize) -> &Strides {
        &self.timing.strides
    }

    #[inline(always)]
    fn scales(&self) -> &[Scales; AXES] {
        &const { [Scales::UNBOUNDED; AXES] }
    }

    #[inline(always)]
    fn step(&self) -> f64 {
        self.timing.step
    }

    #[inline(always)]
    fn saturations(&self) -> &Cell<u32> {
        self.saturations
    }
}
