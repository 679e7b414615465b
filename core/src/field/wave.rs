//! ∂²u/∂t² = c² ∂²u/∂x² − damping × ∂u/∂t.

use super::ends::Ends;
use super::grid::{Grid, at, sweep};
use super::leapfrog::Leapfrog;
use crate::integrate::{Adaptive, Axes, Integrator, Shortcut, State, Status, Timing};
use crate::number::Real;
use crate::number::engine::Constant;
use crate::{Dimension, Error, Units};
use core::cell::Cell;
use core::hash::{Hash, Hasher};

/// A string of up to `POINTS` points. Except by Verlet, a step's stack grows with that capacity.
///
/// With [`Verlet`](crate::integrate::Verlet) this is the leapfrog scheme, in place, with the damping at
/// the mean of the old and new velocities. It is stable up to a Courant number of 1. At 1 the heights are
/// exact, but a sharp kink gives large velocities, so stay under 0.9 to [pluck](Self::pluck) it in fixed
/// point.
#[derive(Clone, Debug)]
pub struct Wave<T, const POINTS: usize> {
    /// Time is in crossings of one spacing. So the step is the Courant number, and an acceleration is a
    /// second difference with no coefficient, which fits wherever the heights do.
    pub(crate) state: State<T, POINTS>,
    /// Whether the velocities are instead in the leapfrog's unit of time. That makes a step a power of
    /// two, at which the other methods would round too many ties.
    is_rescaled: bool,
    /// The share of itself that a velocity gains on leaving that unit, and on entering it.
    rescalings: [Constant; 2],
    timing: Timing<T>,
    damping: T,
    /// `None` for a step that is longer than a crossing, or than twice the time that damping takes.
    leapfrog: Option<Leapfrog>,
    ends: Ends,
    /// In s.
    crossing: f64,
    grid: Grid,
    units: Units,
}

impl<T: Real, const POINTS: usize> Wave<T, POINTS> {
    /// Flat and at rest, with waves of `speed` m/s. An unstable Courant number is not refused.
    ///
    /// For fixed point, give `Units::fitting(greatest_height, 0.0, 0.0)`.
    pub fn new(grid: Grid, speed: f64, ends: Ends, units: Units) -> Result<Self, Error> {
        grid.check_capacity(POINTS)?;
        Error::check_positive("speed", speed)?;
        let courant = grid.courant_number(speed);
        let timing = Timing::new(courant).map_err(|_| Error::Parameter {
            name: "the Courant number",
            value: courant,
            allowed: "nearer to 1 in this number type",
        })?;
        let unit = Leapfrog::time_unit::<T>(courant);
        let wave = Self {
            state: State::at_rest([T::ZERO; POINTS]),
            is_rescaled: true,
            rescalings: [1.0 / unit - 1.0, unit - 1.0].map(T::prepare_weight),
            timing,
            damping: T::ZERO,
            leapfrog: None,
            ends,
            crossing: grid.spacing() / speed,
            grid,
            units,
        };
        wave.with_damping(0.0)
    }

    /// Slows each point by `damping` in 1/s × its velocity. Amplitudes decay at half that rate.
    pub fn with_damping(mut self, damping: f64) -> Result<Self, Error> {
        const NAME: &str = "damping × spacing / speed";
        Error::check_not_negative("damping", damping)?;
        let damping = damping * self.crossing;
        self.damping = Units::SI.coefficient(NAME, damping, Dimension::NUMBER)?;
        self.leapfrog = Leapfrog::new::<T>(self.timing.step, damping);
        self.note_change();
        Ok(self)
    }

    /// Sets each height in m from its place in m, and brings the string to rest. Fixed ends stay at zero.
    pub fn set_shape(&mut self, shape: impl Fn(f64) -> f64) -> Result<(), Error> {
        let mut heights = self.grid.sample(shape, self.units)?;
        self.ends.hold(&mut heights, self.grid.points());
        self.state = State {
            saturations: self.state.saturations,
            ..State::at_rest(heights)
        };
        self.note_change();
        Ok(())
    }

    /// Adds a stored height to one point, unless it is fixed or absent. It needs no floating point.
    pub fn pluck(&mut self, index: usize, by: T) {
        let points = self.grid.points();
        let heights = &mut self.state.point.position;
        if let Some(height) = heights.get_mut(index).filter(|_| index < points) {
            let saturated;
            (*height, saturated) = T::take_mark(*height + by);
            self.state.saturations = self.state.saturations.saturating_add(saturated.into());
        }
        self.ends.hold(heights, points);
        self.note_change();
    }

    #[inline]
    fn note_change(&mut self) {
        if let Some(leapfrog) = &mut self.leapfrog {
            leapfrog.look_at(&self.state);
        }
    }

    /// Takes the velocities into the leapfrog's unit of time, or back out of it.
    #[cold]
    #[inline(never)]
    fn rescale(&mut self) {
        self.is_rescaled = !self.is_rescaled;
        let gain = T::weight(self.rescalings[usize::from(self.is_rescaled)]);
        let count = Cell::from_mut(&mut self.state.saturations);
        for rate in &mut self.state.point.velocity {
            *rate = T::push(*rate, T::weigh_as::<true, 1>([gain], [*rate]), count);
        }
        self.note_change();
    }

    /// Takes one step.
    pub fn step<I: Integrator>(&mut self, method: I) -> I::Outcome {
        let leaps = method.shortcut() == Some(Shortcut::Verlet) && self.leapfrog.is_some();
        if leaps != self.is_rescaled {
            self.rescale();
        }
        if leaps && let Some(leapfrog) = &mut self.leapfrog {
            leapfrog.step(&mut self.state, self.grid.points(), self.ends);
            return Status::Converged.into();
        }
        self.integrate(method).into()
    }

    #[inline(never)] // Its arrays must not be on the stack of the leapfrog step.
    fn integrate(&mut self, method: impl Integrator) -> Status {
        let (points, ends, damping) = (self.grid.points(), self.ends, self.damping);
        let axes = Axes::SecondOrder(points);
        self.timing.step(
            method,
            &mut self.state,
            axes,
            |_, [heights, rates], accelerations| {
                let heights = heights.get(..points).unwrap_or(&[]);
                sweep(
                    heights,
                    ends.beyond(points, |i| at(heights, i)),
                    accelerations,
                    |[left, here, right]| (left - here) + (right - here),
                );
                if damping != T::ZERO {
                    for (acceleration, &rate) in accelerations.iter_mut().zip(rates) {
                        *acceleration = *acceleration - damping * rate;
                    }
                }
                ends.hold(accelerations, points);
            },
        )
    }

    /// The adaptive method, allowing each substep an error of `tolerance` m in each height.
    pub fn adaptive(&self, tolerance: f64) -> Result<Adaptive, Error> {
        Adaptive::in_units::<T>(tolerance, self.units)
    }

    /// The stored heights, which need no floating point.
    pub fn stored_heights(&self) -> &[T] {
        let heights = &self.state.point.position;
        heights.get(..self.grid.points()).unwrap_or(&[])
    }

    /// In m. It is zero for an absent point.
    pub fn height(&self, index: usize) -> f64 {
        self.units
            .decode(at(self.stored_heights(), index), Dimension::LENGTH)
    }

    /// The energy in J of a string under `tension` N: that of its motion and that of its slope.
    pub fn energy(&self, tension: f64) -> f64 {
        let last = self.grid.points().wrapping_sub(1);
        let unit = match self.is_rescaled {
            true => Leapfrog::time_unit::<T>(self.timing.step),
            false => 1.0,
        };
        let mut squares = 0.0;
        for (index, &rate) in (0..self.grid.points()).zip(&self.state.point.velocity) {
            let rate = self.units.decode(rate, Dimension::LENGTH) / unit;
            let next = match index == last {
                false => index.wrapping_add(1),
                true if self.ends == Ends::Joined => 0,
                true => last,
            };
            let rise = self.height(next) - self.height(index);
            // An end stands for half as much string as any other point.
            let is_end = self.ends != Ends::Joined && (index == 0 || index == last);
            squares += if is_end { 0.5 } else { 1.0 } * rate * rate + rise * rise;
        }
        0.5 * tension * squares / self.grid.spacing()
    }

    /// How often a fixed-point value has been held at the end of its range.
    pub const fn saturations(&self) -> u32 {
        self.state.saturations
    }
}

/// The same bytes on every processor.
impl<T: Real, const POINTS: usize> Hash for Wave<T, POINTS> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.state.hash(hasher);
    }
}
