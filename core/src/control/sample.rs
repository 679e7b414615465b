//! What a controller's equation can read and remember.

use super::memory::Registers;
use crate::number::Range;
use crate::signal::backend::Governed;
use crate::signal::{Angle, Arithmetic, Signal, Sum, pick};
use crate::{Error, each};

/// Parts of the first output's sum that a controller offers for reading.
pub(super) type Notes<T> = [Option<T>; 4];

/// A bit for each cell. The last one serves for all the cells beyond it too.
pub type CellSet = u16;

/// An output's lower limit if it has one, and its limit, which is then the upper one.
pub(super) type Limits = (Option<f64>, f64);

/// The inputs of one update, and the blocks that remember. Each call takes the next `MEMORY` cells.
///
/// An index out of range, or too few cells, is refused when preparing.
pub struct Sample<A: Arithmetic, const INPUTS: usize, const MEMORY: usize = 0> {
    pub(super) backend: A,
    pub(super) inputs: [A::Value; INPUTS],
    pub(super) ranges: [Range; INPUTS],
    pub(super) step: f64,
    pub(super) cells: [A::Value; MEMORY],
    pub(super) cells_used: usize,
    /// Whether any of those is a block's.
    has_blocks: bool,
    /// 0 at the first update, so that a filter starts on its input; −1 after it.
    pub(super) started: i32,
    /// Whether `keep` has checked each cell to be finite.
    pub(super) is_checked: [bool; MEMORY],
    /// What a planner finds to be slow.
    pub(super) slow: CellSet,
    /// What an audit finds that rounding has held back.
    pub(super) swallowed: CellSet,
    /// What the first output's integral gains in this step, if it has one.
    pub(super) increment: Option<A::Total>,
    /// Whether the integral never moves, so that taking over must not leave an offset in it.
    pub(super) integral_is_idle: bool,
    /// For the first output, in a second.
    pub(super) slew_limit: Option<f64>,
    pub(super) notes: Notes<A::Total>,
    /// Whether a block's output is not finite.
    pub(super) has_failed: bool,
}

impl<A: Arithmetic, const INPUTS: usize, const MEMORY: usize> Sample<A, INPUTS, MEMORY> {
    #[inline(always)]
    pub(super) fn new<const OUTPUTS: usize>(
        backend: A,
        inputs: [A::Value; INPUTS],
        ranges: [Range; INPUTS],
        step: f64,
        registers: &Registers<A::Value, OUTPUTS, MEMORY>,
    ) -> Self {
        Self {
            backend,
            inputs,
            ranges,
            step,
            cells: registers.cells,
            cells_used: 0,
            has_blocks: false,
            started: registers.started,
            is_checked: [false; MEMORY],
            slow: 0,
            swallowed: 0,
            increment: None,
            integral_is_idle: false,
            slew_limit: None,
            notes: [None; 4],
            has_failed: false,
        }
    }

    /// For an equation that is recorded a piece at a time, and reads its inputs by other means.
    #[doc(hidden)]
    pub fn recording(backend: A, step: f64, cells: [A::Value; MEMORY]) -> Self {
        let zero = backend.zero();
        let registers = Registers::<_, 0, MEMORY> {
            cells,
            started: -1,
            ..Registers::new(zero)
        };
        Self::new(
            backend,
            [zero; INPUTS],
            [Range::ANGLE; INPUTS],
            step,
            &registers,
        )
    }

    /// The cells as they now are, and how many the blocks have asked for.
    #[doc(hidden)]
    pub fn cells(&mut self) -> (&mut [A::Value; MEMORY], &mut usize) {
        (&mut self.cells, &mut self.cells_used)
    }

    /// The control period, in s.
    #[inline(always)]
    pub fn step_length(&self) -> f64 {
        self.step
    }

    /// An input, in SI units.
    #[inline(always)]
    pub fn input(&self, index: usize) -> Signal<A> {
        Signal::new(self.backend, pick(self.backend, &self.inputs, index))
    }

    /// An input whose range is [`Range::ANGLE`].
    #[inline(always)]
    pub fn angle(&self, index: usize) -> Angle<A> {
        if matches!(self.ranges.get(index), Some(range) if !range.wraps()) {
            let cause = "an input that is used as an angle needs `Range::ANGLE`";
            self.backend.refuse(cause);
        }
        Angle::new(self.backend, self.input(index).value)
    }

    /// A value that is carried from one update to the next, within ±`limit`. It starts at zero.
    ///
    /// `next` turns the last value into the new one, which is returned. An update in which that
    /// would pass the limit counts as a [saturation](super::Memory::saturations). To stop it on
    /// purpose, `clamp` it a little inside the limit.
    ///
    /// Rounding can stop a value that `next` changes by under 3e-5 of itself, as a filter with a time
    /// constant of over 65,536 steps does. For such a sum, in `Fixed` and in `f32`, an update that loses
    /// over a sixteenth of its change counts too. Update it less often, or in `Fixed` narrow its limit.
    #[inline(always)]
    pub fn remember(&mut self, limit: f64, next: impl FnOnce(Signal<A>) -> Sum<A>) -> Signal<A> {
        let [value] = self.remember_all(
            [limit],
            #[inline(always)]
            |[last]| [next(last)],
        );
        value
    }

    /// As [`Self::remember`], for values whose updates depend on one another.
    #[inline(always)]
    pub fn remember_all<const LEN: usize>(
        &mut self,
        limits: [f64; LEN],
        next: impl FnOnce([Signal<A>; LEN]) -> [Sum<A>; LEN],
    ) -> [Signal<A>; LEN] {
        let backend = self.backend;
        let blank = Signal::new(backend, backend.zero());
        let last = self.recall(0, limits);
        let sums = next(last);
        // Counting in `self` inside the loop would hide each index from the optimiser, which might then keep
        // all of `self` in memory, at twice the cost.
        let first = self.cells_used;
        let kept = each(
            blank,
            #[inline(always)]
            |i| {
                let index = first.saturating_add(i);
                let bit: CellSet = 1 << index.min(CellSet::BITS as usize - 1);
                if backend.is_slow(sums[i].total, limits[i]) {
                    self.slow |= bit;
                }
                let value = backend.keep(sums[i].total, limits[i]);
                if backend.swallows(sums[i].total, last[i].value) {
                    self.swallowed |= bit;
                }
                if index < MEMORY {
                    (self.cells[index], self.is_checked[index]) = (value, true);
                }
                Signal::new(backend, value)
            },
        );
        self.cells_used = first.saturating_add(LEN);
        kept
    }

    /// Adds the integral of `rate` to the first output. It needs no cell, and cannot wind up: it
    /// stands still while it would push the output further against a limit.
    #[inline(always)]
    pub fn integrate(&mut self, rate: impl Into<Sum<A>>) {
        let mut increment = (rate.into() * self.step).total;
        if let Some(earlier) = self.increment {
            increment = self.backend.add(earlier, increment);
        }
        self.increment = Some(increment);
    }

    /// Lets the first output change by at most `limit` in a second.
    #[inline(always)]
    pub fn limit_slew(&mut self, limit: f64) {
        self.slew_limit = Some(limit);
    }

    #[inline(always)]
    pub(super) fn note(&mut self, place: usize, sum: Sum<A>) -> Sum<A> {
        if let Some(note) = self.notes.get_mut(place) {
            *note = Some(sum.total);
        }
        sum
    }

    /// The rate of change of `signal`, after a low-pass filter with a `time_constant` in s.
    ///
    /// It is zero at the first update. With a time constant of zero it is the plain difference.
    #[inline(always)]
    pub fn rate(&mut self, signal: Signal<A>, time_constant: f64) -> Signal<A> {
        let backend = self.backend;
        // An unused cell is zero, so even the first difference cannot saturate.
        let filtered = backend.recall_as(self.cell(0), signal.value);
        let lead = backend.masked(backend.difference(signal.value, filtered), self.started);
        let lag = self.lag(lead, time_constant);
        self.store(backend.approach(signal.value, lag));
        Signal::new(backend, lead) * (signal.factor / (time_constant + self.step))
    }

    /// As [`Self::rate`], for an angle, which is taken to move the short way round.
    #[inline(always)]
    pub fn angle_rate(&mut self, angle: Angle<A>, time_constant: f64) -> Signal<A> {
        let backend = self.backend;
        let lead = backend.wrap(backend.subtract_angles(angle.value, self.cell(0)));
        let lead = backend.masked(lead, self.started);
        let lag = self.lag(lead, time_constant);
        self.store(backend.subtract_angles(angle.value, lag));
        Signal::new(backend, lead) / (time_constant + self.step)
    }

    /// How far the filter's new output is behind its input, which led the last one by `lead`.
    #[inline(always)]
    fn lag(&self, lead: A::Value, time_constant: f64) -> A::Value {
        if !(0.0..=9999.0 * self.step).contains(&time_constant) {
            let cause = Error::FILTER_TIME;
            self.backend.refuse(cause);
        }
        let kept = time_constant / (time_constant + self.step);
        self.backend.decay(kept, lead)
    }

    /// The remembered values with these `limits`, from the cell that many places after the next one.
    #[inline(always)]
    pub(super) fn recall<const LEN: usize>(
        &self,
        ahead: usize,
        limits: [f64; LEN],
    ) -> [Signal<A>; LEN] {
        let backend = self.backend;
        each(
            Signal::new(backend, backend.zero()),
            #[inline(always)]
            |i| {
                Signal::new(
                    backend,
                    backend.recall(self.cell(ahead.wrapping_add(i)), limits[i]),
                )
            },
        )
    }

    /// The cell that many places after the next one.
    #[inline(always)]
    pub(super) fn cell(&self, ahead: usize) -> A::Value {
        match self.cells.get(self.cells_used.wrapping_add(ahead)) {
            Some(&value) => value,
            None => self.backend.zero(),
        }
    }

    /// Fills the next cell.
    #[inline(always)]
    fn store(&mut self, value: A::Value) {
        if let Some(cell) = self.cells.get_mut(self.cells_used) {
            *cell = value;
        }
        self.cells_used = self.cells_used.saturating_add(1);
    }

    /// Fills the next cells for a block. There is no loop, since optimising for size would keep it.
    #[inline(always)]
    pub(super) fn put<const LEN: usize>(&mut self, values: [A::Value; LEN]) {
        const { assert!(LEN <= 3) };
        macro_rules! store {
            ($($index:literal)*) => {$(
                if let Some(&value) = values.get($index) {
                    self.store(value);
                }
            )*};
        }
        store!(0 1 2);
        self.has_blocks = true;
    }

    /// Refuses too few cells, once their number is known. With no block, the error stays as it was released.
    #[inline(always)]
    pub(super) fn check_room(&self) {
        let (capacity, needed) = (MEMORY, self.cells_used);
        let cause = "the controller remembers too many values; raise its MEMORY parameter";
        if needed > capacity {
            self.backend.fail(match self.has_blocks {
                true => Error::MemoryFull { capacity, needed },
                false => Error::Equation { cause },
            });
        }
    }

    /// `sum` as an output. `None` if it is not finite.
    #[inline(always)]
    pub(super) fn limited(&self, sum: A::Total, limits: Limits) -> Option<A::Value> {
        let output = (self.backend).limit(sum, Error::OUTPUT_LIMIT, magnitude(limits))?;
        Some(match limits {
            (Some(low), high) => self.backend.bound(output, low, high),
            (None, _) => output,
        })
    }

    /// As [`Self::limited`], with any integral and slew limit that were asked for. Gives the integral too.
    #[inline(always)]
    pub(super) fn governed(
        &self,
        sum: A::Total,
        limits: Limits,
        integral: [A::Value; 2],
        last: A::Value,
        take_over: Option<A::Value>,
    ) -> Option<(A::Value, [A::Value; 2])> {
        if self.increment.is_none() && self.slew_limit.is_none() {
            return Some((self.limited(sum, limits)?, integral));
        }
        self.backend.govern(Governed {
            sum,
            increment: self.increment,
            is_idle: self.integral_is_idle,
            integral,
            last,
            limit: magnitude(limits),
            bounds: limits.0.map(|low| [low, limits.1]),
            most_change: self.slew_limit.unwrap_or(f64::INFINITY) * self.step,
            take_over,
        })
    }
}

#[inline(always)]
fn magnitude((lower, limit): Limits) -> f64 {
    match lower {
        Some(lower) if lower.abs() > limit => lower.abs(),
        _ => limit,
    }
}
