//! What the integrators and the signals need from a number type. Users cannot name any of it.

use crate::Error;
use crate::time::Time;
use core::cell::Cell;

/// One prepared constant. Each number type decides what the two words mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Constant(pub u32, pub u32);

impl Constant {
    /// What an operation that needs no constant is given.
    pub const EMPTY: Self = Self(0, 0);

    #[inline(always)]
    pub(crate) const fn from_word(word: u64) -> Self {
        Self(word as u32, (word >> 32) as u32)
    }

    /// Both halves, with the first as the low one.
    #[inline(always)]
    pub const fn word(self) -> u64 {
        self.0 as u64 | (self.1 as u64) << 32
    }
}

macro_rules! shifts {
    ($($name:ident)*) => {
        /// A shift of 0 to 31 bits. As an enum its range is known, which saves masking it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u32)]
        pub(crate) enum Shift { $($name),* }

        const SHIFTS: [Shift; 32] = [$(Shift::$name),*];
    };
}
shifts!(S0 S1 S2 S3 S4 S5 S6 S7 S8 S9 S10 S11 S12 S13 S14 S15
    S16 S17 S18 S19 S20 S21 S22 S23 S24 S25 S26 S27 S28 S29 S30 S31);

/// How a rate becomes a change over one step: the step, with the scales folded in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)] // Of the orders tried, this one needs the fewest registers in a tuned step.
pub(crate) struct Stride {
    /// The slot's second word, for the tuned path.
    pub(crate) shift: Shift,
    pub(crate) slot: Constant,
}

impl Stride {
    pub(crate) const EMPTY: Self = Self::new(Constant::EMPTY);

    pub(crate) const fn new(slot: Constant) -> Self {
        Self {
            shift: SHIFTS[slot.1 as usize % 32],
            slot,
        }
    }

    /// For `Fixed`: it drops this many `bits`, and rounds to nearest.
    pub(crate) const fn rounding(bits: u32) -> Self {
        Self::new(Constant(1u32.wrapping_shl(bits) >> 1, bits))
    }

    /// For `Fixed`: it first adds this `share` of the last place that is left, in 2⁻³².
    #[inline(always)]
    pub(crate) const fn dithered(shift: Shift, share: u32) -> Self {
        let slot = Constant(share >> 1 >> (31 - shift as u32), shift as u32);
        Self { shift, slot }
    }
}

/// A function of one sum. Stored words and programs hold these numbers, so none may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    /// e to the power of the sum.
    Exp = 0,
    /// The natural logarithm.
    Ln = 1,
    /// The hyperbolic tangent.
    Tanh = 2,
    /// The tangent of an angle in rad.
    Tan = 3,
}

/// Counts saturations. Calling it marks a branch as rare.
#[inline(always)]
pub(crate) fn count_saturation(count: &Cell<u32>) {
    core::hint::cold_path();
    count.set(count.get().saturating_add(1));
}

/// The whole of a number type's part in the library.
pub(crate) trait Engine: Storage + Stepping + Signals {}

impl<N: Storage + Stepping + Signals> Engine for N {}

/// A number as stored: SI for a `Real`, a fraction of its range for `Fixed`.
pub(crate) trait Storage: Copy {
    /// Tells the number types apart in prepared words.
    const ID: u32;
    /// Whether values are fractions of a range, on scales that preparing picks.
    const SCALED: bool;
    /// A model of up to this many axes is inlined in every stage of a step, because passing these numbers
    /// to a function costs much beside its arithmetic. Otherwise the optimiser decides.
    const INLINED_AXES: usize = 0;

    fn widen(value: Self) -> f64;
    /// The nearest value that fits.
    fn narrow(value: f64) -> Self;
    /// The largest magnitude.
    fn largest() -> f64;
    /// About the gap between `value` and its neighbours.
    fn spacing(value: f64) -> f64;
    /// The bits, with one pattern for every NaN, since processors differ there.
    fn to_constant(value: Self) -> Constant;
    fn from_constant(slot: Constant) -> Self;
    fn finite(value: Self) -> bool;
}

/// Integration. `halvings` shortens the step to 2^-halvings of itself, and is at most 24.
///
/// A *probe* finds a trial point inside a step. It may round coarsely, and counts nothing.
pub(crate) trait Stepping: Copy {
    /// The stride for a `step` in s between SI values. `Fixed` gets its strides from its scales.
    fn stride(step: f64) -> Result<Stride, Error>;

    fn probe_velocity(velocity: Self, acceleration: Self, by: &Stride, halvings: u32) -> Self;
    fn probe_position(position: Self, velocity: Self, by: &Stride, halvings: u32) -> Self;
    fn probe_angle(angle: Self, velocity: Self, by: &Stride, halvings: u32) -> Self;

    /// The change of velocity that an acceleration makes.
    fn impulse(acceleration: Self, by: &Stride, halvings: u32) -> Self;
    /// Half of the `impulse` of that acceleration, with no saturation mark.
    fn half_kick(impulse: Self, acceleration: Self, by: &Stride, halvings: u32) -> Self;
    fn kick(velocity: Self, impulse: Self, saturations: &Cell<u32>) -> Self;
    fn drift(
        position: Self,
        velocity: Self,
        by: &Stride,
        halvings: u32,
        saturations: &Cell<u32>,
    ) -> Self;
    /// As `drift`, but wrapping into ±π. It also returns the whole turns taken off.
    fn turn(angle: Self, velocity: Self, by: &Stride, halvings: u32) -> (Self, i32);
    /// Adds to a velocity from outside a step.
    fn push(velocity: Self, change: Self, saturations: &Cell<u32>) -> Self;

    /// A sixth of the sum of up to six accelerations.
    fn sixth_of_sum<const TERMS: usize>(accelerations: [Self; TERMS]) -> Self;

    /// `value` without a Q format's saturation mark, which is counted.
    fn counted(value: Self, saturations: &Cell<u32>) -> Self;
    /// `value` without a Q format's saturation mark.
    fn unmarked(value: Self) -> Self;
    /// `value` with the saturation mark of `source` added.
    fn marked_as(value: Self, source: Self) -> Self;
}

/// The run-time half of signal arithmetic; `signal::backend` describes each operation.
///
/// With `SYMMETRIC`, negating the operand negates the result exactly.
pub(crate) trait Signals: Copy {
    /// Whether the equation `is_long` affects only the speed.
    fn term<const SYMMETRIC: bool>(coefficient: Constant, signal: Self, is_long: bool) -> Self;
    fn add_sums(a: Self, b: Self) -> Self;
    fn subtract_sums(a: Self, b: Self) -> Self;
    fn sum_to_signal(sum: Self) -> Self;
    fn sum_to_angle(scale: Constant, sum: Self) -> Self;
    fn clamp_sum(low: Constant, high: Constant, sum: Self) -> Self;
    /// `None` if the sum is not finite. It sets `overran` if it takes more than rounding off the sum.
    fn limit_sum(
        limit: Constant,
        sum: Self,
        saturations: &Cell<u32>,
        overran: &Cell<bool>,
    ) -> Option<Self>;

    /// What rounding took from `term`. A loss may be on a finer scale than a sum, and adds as one does.
    fn lost_in_term(coefficient: Constant, signal: Self, term: Self) -> Self;
    /// What rounding takes from `a + b`.
    fn lost_in_sum(a: Self, b: Self) -> Self;
    /// Whether a loss is over a sixteenth of a `change` in a sum.
    fn is_much_of(lost: Self, change: Self) -> bool;

    /// The sum that `limit_sum` would turn into `output`.
    fn output_to_sum(limit: Constant, output: Self) -> Self;
    /// Splits `remainder + increment` into a part on a sum's coarser scale, and a new remainder.
    fn carry(finer: Constant, remainder: Self, increment: Self) -> (Self, Self);
    /// Whether `value` is outside ±`bound`, which is not negative.
    fn exceeds(value: Self, bound: Self) -> bool;
    /// `sum`, or NaN if `witness` is not finite. One check then serves for both.
    fn spoiled_by(sum: Self, witness: Self) -> Self;
    /// `signal` for a mask of −1, and zero for a mask of 0.
    fn masked(signal: Self, mask: i32) -> Self;

    fn multiply<const SYMMETRIC: bool>(a: Self, b: Self) -> Self;
    fn divide<const SYMMETRIC: bool>(scale: Constant, a: Self, b: Self) -> Self;
    fn difference(a: Self, b: Self, saturations: &Cell<u32>) -> Self;
    /// The slot for a `decay` by a factor from 0 to 0.9999.
    fn decay_constant(factor: f64) -> Constant;
    fn decay(factor: Constant, signal: Self) -> Self;
    fn magnitude(signal: Self) -> Self;
    fn root(signal: Self) -> Self;
    fn function(function: Function, slot: Constant, sum: Self) -> Self;

    fn fill(factor: Constant, signal: Self) -> Self;
    fn make_room(shift: Constant, signal: Self) -> Self;
    /// Adds to a value and its remainder, which is what the value is too coarse to hold.
    fn add_carrying(
        finer: Constant,
        held: [Self; 2],
        increment: Self,
        wraps: bool,
        saturations: &Cell<u32>,
    ) -> [Self; 2];

    /// The slot for `elapsed`, from a `step` as stored.
    fn elapsed_constant(step: f64) -> Constant;
    fn elapsed(step: Constant, time: Time, saturations: &Cell<u32>) -> Self;

    fn sine<const SYMMETRIC: bool>(angle: Self) -> Self;
    fn cosine<const SYMMETRIC: bool>(angle: Self) -> Self;
    fn arctangent(y: Self, x: Self) -> Self;
    fn add_angles(a: Self, b: Self) -> Self;
    fn subtract_angles(a: Self, b: Self) -> Self;
    /// Into ±π.
    fn wrap(angle: Self) -> Self;
    /// From units of 2⁻⁶⁴ turn.
    fn from_phase(phase: i64) -> Self;
}

/// The arithmetic of the mechanics' inner loops. A `Fixed` is a bare word here: nothing is checked, so
/// the caller must know that nothing overflows.
pub(crate) trait Weights: Copy {
    /// A multiplier within ±1. In fixed point it is in Q2.30, whatever the format.
    type Weight: Copy;

    /// The slot of the weight that is within a last place of `value`. A `Fixed` reads a Q format's.
    fn prepare_weight(value: f64) -> Constant;
    fn weight(slot: Constant) -> Self::Weight;
    /// Half of `value`. A Q format holds that within ±1, and a `Fixed` takes 2²⁹ for 1.
    fn half_weight(value: Self) -> Self::Weight;
    fn negated(weight: Self::Weight) -> Self::Weight;
    /// Σ weight × value, for up to three terms. In fixed point it is within ½ + `D` last places. For a
    /// `Fixed`, the sizes of the weights and of the values over 2³⁰ must sum to under 4.
    #[inline(always)]
    fn weigh<const D: usize>(weights: [Self::Weight; D], values: [Self; D]) -> Self {
        Self::weigh_as::<false, D>(weights, values)
    }
    /// As `weigh`, or if `CLOSE` within 0.501 of a last place, for one more multiply a term. Otherwise a
    /// small value sees only the top 14 bits of a weight, and that error adds up from step to step.
    fn weigh_as<const CLOSE: bool, const D: usize>(
        weights: [Self::Weight; D],
        values: [Self; D],
    ) -> Self;
    /// `a × b`. A `Fixed` takes 2²⁹ for 1, and needs `a` within ±1.
    fn product(a: Self, b: Self) -> Self;
    /// `value / 2^(halvings + 1)`, for up to 30 `halvings`. A Q format rounds to nearest, and a `Fixed` down.
    fn shifted_down(value: Self, halvings: u32) -> Self;
}

/// The few operations in which floats and Q formats differ.
pub(crate) trait RealEngine: Weights {
    /// As [`Format::stored_step`](super::Format::stored_step).
    #[inline(always)]
    fn step_taken(step: f64) -> f64 {
        step
    }

    fn prepare_step(step: f64) -> Result<Constant, Error>;
    /// `rate × step / 2^halvings`.
    fn change(rate: Self, step: Constant, halvings: u32) -> Self;
    /// Half of that `change`. A float multiplies afresh, so that its `change` can be a multiply-add.
    #[inline(always)]
    fn half_change(_change: Self, rate: Self, step: Constant, halvings: u32) -> Self {
        Self::change(rate, step, halvings.wrapping_add(1))
    }
    fn sixth<const TERMS: usize>(terms: [Self; TERMS]) -> Self;
    /// Whether `value` is within ±`limit`, which is finite.
    fn is_within(value: Self, limit: Self) -> bool;
    fn with_sign_of(magnitude: Self, sign_of: Self) -> Self;
    fn prepare_decay(factor: f64) -> Constant;
    /// `value × factor`. A Q format rounds towards zero, so that a decay ends there.
    fn decayed(value: Self, factor: Constant) -> Self;
    /// `a + b` as an angle, which may or may not be wrapped. It does not saturate.
    fn angle_sum(a: Self, b: Self) -> Self;
    /// `a + b` wrapped into ±π. Also the whole turns taken off.
    fn wrapped_sum(a: Self, b: Self) -> (Self, i32);
    fn angle_of_phase(phase: i64) -> Self;
    /// The value without its saturation mark, and whether it had one.
    fn take_mark(value: Self) -> (Self, bool);
    /// `value` with the saturation mark of `source` added.
    fn pass_mark(value: Self, source: Self) -> Self;

    /// The bits after the point, if a value is a whole word that a `Fixed` can stand in for.
    #[inline(always)]
    fn word_format() -> Option<u32> {
        None
    }

    /// 1, with no floating point. A Q format that cannot hold it saturates.
    fn one() -> Self;
    fn halved(value: Self) -> Self;
    /// As [`Vector::dot`](crate::Vector::dot).
    fn dot<const D: usize>(a: [Self; D], b: [Self; D]) -> Self;
    /// As [`Vector::polar`](crate::Vector::polar).
    fn polar<const D: usize>(vector: [Self; D]) -> (Self, [Self; D]);

    fn function_of(function: Function, value: Self) -> Self;
    /// As [`Signals::elapsed_constant`].
    fn prepare_elapsed(step: f64) -> Constant;
    fn time_at(step: Constant, time: Time) -> Self;

    /// As a model takes it. It may differ in the last bits from a controller's, which are fixed.
    fn model_sine(angle: Self) -> Self;
    fn model_cosine(angle: Self) -> Self;
    /// `*sum = *sum + more`, which leaves the mark in memory alone unless it must be set.
    fn accumulate(sum: &mut Self, more: Self);
    /// As `polar`, for forces. In `f32` it is within 5e-7, and takes no division.
    fn quick_polar<const D: usize>(vector: [Self; D]) -> (Self, [Self::Weight; D]);
}
