//! ∂²u/∂t² = c² ∂²u/∂x² − damping × ∂u/∂t.

use super::ends::Ends;
use super::grid::{Grid, at, sweep};
use super::leapfrog::Leapfrog;
use crate::integrate::{Adaptive, Axes, Integrator, Shortcut, State, Status, Timing};
use crate::number::Real;
use crate::number::engine::Constant;
use crate::{Dimension, Error, Units};
use core::hash::{Hash, Hasher};

/// A string of up to `POINTS` points. A step's cost and its stack grow with that capacity.
///
/// With [`Verlet`](crate::integrate::Verlet) this is the leapfrog scheme, in place, with the damping at
/// the mean of the old and new velocities. It is stable up to a Courant number of 1. At 1 the heights are
/// exact, but a sharp kink gives large velocities, so stay under 0.9 to [pluck](Self::pluck) it in fixed
/// point.
#[derive(Clone, Debug)]
pub struct Wave<T, const POINTS: usize> {
    /// The unit of time is the step times a power of two, in which a wave crosses from a half to one
    /// spacing. So a step is a shift, and an acceleration fits wherever the heights do.
    state: State<T, POINTS>,
    timing: Timing<T>,
    /// The spacings that a wave crosses in that unit.
    speed: f64,
    /// Its square.
    stiffness: Constant,
    damping: T,
    /// `None` for a step that is longer than that unit, or than twice the time that damping takes.
    leapfrog: Option<Leapfrog>,
    ends: Ends,
    /// That unit, in s.
    time_unit: f64,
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
        let too_far = Error::Parameter {
            name: "the Courant number",
            value: courant,
            allowed: "nearer to 1 in this number type",
        };
        Timing::<T>::new(courant).map_err(|_| too_far)?;
        let step = libm::scalbn(1.0, libm::ilogb(courant.next_down()).saturating_add(1));
        let wave = Self {
            state: State::at_rest([T::ZERO; POINTS]),
            timing: Timing::new(step).map_err(|_| too_far)?,
            speed: courant / step,
            stiffness: T::prepare_weight((courant / step) * (courant / step)),
            damping: T::ZERO,
            leapfrog: None,
            ends,
            time_unit: courant / step * grid.spacing() / speed,
            grid,
            units,
        };
        wave.with_damping(0.0)
    }

    /// Slows each point by `damping` in 1/s × its velocity. Amplitudes decay at half that rate.
    pub fn with_damping(mut self, damping: f64) -> Result<Self, Error> {
        const NAME: &str = "damping × spacing / speed";
        Error::check_not_negative("damping", damping)?;
        let (damping, step) = (damping * self.time_unit, self.timing.step);
        Units::SI.coefficient::<T>(NAME, damping / self.speed, Dimension::NUMBER)?;
        self.damping = T::narrow(damping);
        self.leapfrog = Leapfrog::new::<T>(self.speed * self.speed, damping, step);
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

    /// Takes one step.
    pub fn step<I: Integrator>(&mut self, method: I) -> I::Outcome {
        if let Some(leapfrog) = self
            .leapfrog
            .as_mut()
            .filter(|_| method.shortcut() == Some(Shortcut::Verlet))
        {
            leapfrog.step(&mut self.state, self.grid.points(), self.ends);
            return Status::Converged.into();
        }
        self.integrate(method).into()
    }

    #[inline(never)] // Its arrays must not be on the stack of the leapfrog step.
    fn integrate(&mut self, method: impl Integrator) -> Status {
        let (points, ends) = (self.grid.points(), self.ends);
        let (stiffness, damping) = (T::weight(self.stiffness), self.damping);
        let axes = Axes::SecondOrder(points);
        let status = self.timing.step(
            method,
            &mut self.state,
            axes,
            |_, [heights, rates], accelerations| {
                let heights = heights.get(..points).unwrap_or(&[]);
                sweep(
                    heights,
                    ends.beyond(points, |i| at(heights, i)),
                    accelerations,
                    |[left, here, right]| T::weigh([stiffness], [(right - here) - (here - left)]),
                );
                if damping != T::ZERO {
                    for (acceleration, &rate) in accelerations.iter_mut().zip(rates) {
                        *acceleration = *acceleration - damping * rate;
                    }
                }
                ends.hold(accelerations, points);
            },
        );
        self.note_change();
        status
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
        let mut squares = 0.0;
        for (index, &rate) in (0..self.grid.points()).zip(&self.state.point.velocity) {
            let rate = self.units.decode(rate, Dimension::LENGTH) / self.speed;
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
