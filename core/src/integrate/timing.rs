//! The step of an equation in ordinary arithmetic, which is the same for all of its axes.

use super::system::{Scales, Strides, Substep, System, Travel};
use super::{Integrator, State, Status};
use crate::number::engine::Stride;
use crate::number::{Fixed, Number, Real};
use crate::time::Time;
use crate::units::scaled;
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

/// What the axes of a state are.
#[derive(Clone, Copy)]
pub(crate) enum Axes {
    /// This many have a position and a velocity, and the rest are spare.
    SecondOrder(usize),
    /// All but the first few have only a value, which stands in place of the velocity.
    FirstOrder { after: usize },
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
        self.time_in(Units::SI)
    }

    /// In s, for an equation in `units`.
    #[inline(always)]
    pub(crate) fn time_in(self, units: Units) -> f64 {
        let Time { steps, fraction } = self.at;
        // In software, a conversion costs far less than a sum or a product.
        let (count, bits) = match steps >> (64 - Time::FRACTION_BITS) {
            0 => (steps << Time::FRACTION_BITS, Time::FRACTION_BITS),
            _ => (steps, 0),
        };
        let count = count.wrapping_add((fraction >> (Time::FRACTION_BITS - bits)).into());
        count as f64 * units.to_si(scaled(self.step, -(bits as i32)), Dimension::TIME)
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

    /// One whose [`Self::change`] divides by this step.
    pub(crate) fn inverse(&self) -> Self {
        // A Q format takes no step outside these.
        let step = (1.0 / self.step).clamp(2e-10, 5e8);
        let strides = T::stride(step).map_or(self.strides, Strides::both);
        Self {
            step,
            strides,
            ..*self
        }
    }

    /// What a `rate` comes to over one step.
    #[inline(always)]
    pub(crate) fn change(&self, rate: T) -> T {
        T::change(rate, self.strides.kick.slot, 0)
    }
}

impl Timing<Fixed> {
    /// A step in which a value changes by half of its rate.
    pub(crate) const HALF: Self = Self {
        step: 0.5,
        strides: Strides::both(Stride::rounding(1)),
        number: PhantomData,
    };
}

impl<T: Number> Timing<T> {
    /// Takes one step. `function` sets the accelerations, which start as zero, from the positions and
    /// the velocities.
    #[inline(always)]
    pub(crate) fn step<const AXES: usize>(
        &self,
        method: impl Integrator,
        state: &mut State<T, AXES>,
        axes: Axes,
        function: impl Fn(Moment, [&[T; AXES]; 2], &mut [T; AXES]),
    ) -> Status {
        let system = DuringStep {
            timing: self,
            function,
            axes,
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
    axes: Axes,
    steps: u64,
    saturations: &'a Cell<u32>,
}

impl<T, F, const AXES: usize> System<T, AXES> for DuringStep<'_, T, F>
where
    T: Number,
    F: Fn(Moment, [&[T; AXES]; 2], &mut [T; AXES]),
{
    #[inline(always)]
    fn evaluate(&self, at: [&[T; AXES]; 2], fraction: u32, result: &mut [T; AXES]) {
        let (steps, step) = (self.steps, self.timing.step);
        let time = Time { steps, fraction };
        (self.function)(Moment { at: time, step }, at, result);
    }

    #[inline(always)]
    fn travel(&self, axis: usize) -> Travel {
        match self.axes {
            Axes::SecondOrder(_) => Travel::Linear,
            Axes::FirstOrder { after } if axis < after => Travel::Linear,
            Axes::FirstOrder { .. } => Travel::Still,
        }
    }

    #[inline(always)]
    fn used(&self) -> usize {
        match self.axes {
            Axes::SecondOrder(used) => used,
            Axes::FirstOrder { .. } => AXES,
        }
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
