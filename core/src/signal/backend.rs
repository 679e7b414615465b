//! The operations that every equation comes down to.
//!
//! The planners implement them to fill slots, and `Evaluator` to read the slots back in the same order.
//! Every `f64` argument is for the planners alone, and for `Tangent`, which has no slots.

use crate::Error;
use crate::number::engine::Function;
use crate::time::Time;

/// What a remembered value's limit is called in errors.
pub(super) const MEMORY_LIMIT: &str = "a memory's limit";

/// A handle to a planner or to an evaluator.
#[allow(missing_docs)] // It is hidden, and some names say it all.
pub trait Backend: Copy {
    /// Whether it reads the `f64` arguments.
    const READS_PARAMETERS: bool = true;

    /// A signal or an angle.
    type Value: Copy;
    /// A sum.
    type Total: Copy;

    /// Makes preparing fail.
    #[inline(always)]
    fn fail(self, _: Error) {}
    /// Makes preparing fail, for a mistake in the equation.
    #[inline(always)]
    fn refuse(self, cause: &'static str) {
        self.fail(Error::Equation { cause });
    }
    /// Zero, as an angle.
    fn zero(self) -> Self::Value;

    /// `factor × signal`. One slot.
    fn term(self, factor: f64, signal: Self::Value) -> Self::Total;
    /// One slot.
    fn constant(self, value: f64) -> Self::Total;
    /// Multiplies the coefficients of `sum`, so it does nothing at run time.
    fn scale(self, factor: f64, sum: Self::Total) -> Self::Total;
    fn add(self, a: Self::Total, b: Self::Total) -> Self::Total;
    fn subtract(self, a: Self::Total, b: Self::Total) -> Self::Total;

    fn to_signal(self, sum: Self::Total) -> Self::Value;
    /// One slot.
    fn to_angle(self, sum: Self::Total) -> Self::Value;
    /// Two slots.
    fn clamp(self, sum: Self::Total, low: f64, high: f64) -> Self::Value;
    /// The sum within ±`limit`, stored as a value of that range; `None` if not finite. One slot.
    fn limit(self, sum: Self::Total, name: &'static str, limit: f64) -> Option<Self::Value>;
    /// As `limit`, with an integral and a slew limit. Gives the output and the integral. Two slots,
    /// and two more for any bounds.
    fn govern(self, output: Governed<Self>) -> Option<(Self::Value, [Self::Value; 2])>;
    /// Whether a remembered value that becomes `sum` changes so little in a step that rounding can
    /// stop it. Only a planner can tell, and only before the sum is kept.
    #[inline(always)]
    fn is_slow(self, _sum: Self::Total, _limit: f64) -> bool {
        false
    }
    /// As `limit`, for a value that is remembered, which should not need it. If it is not finite, then
    /// [`Self::kept_all`] says so.
    #[inline(always)]
    fn keep(self, sum: Self::Total, limit: f64) -> Self::Value {
        (self.limit(sum, MEMORY_LIMIT, limit)).unwrap_or_else(|| self.zero())
    }
    #[inline(always)]
    fn kept_all(self) -> bool {
        true
    }
    /// Whether rounding took much of the change from `last` to `sum`, which was just kept.
    #[inline(always)]
    fn swallows(self, _sum: Self::Total, _last: Self::Value) -> bool {
        false
    }
    /// In `Fixed`, the range of the sum that was last limited, over its limit.
    fn last_limit_gain(self) -> u32 {
        1
    }
    /// 1 if the sum is above zero, and otherwise 0. One slot.
    fn positive(self, sum: Self::Total) -> Self::Value;
    /// What an earlier `limit` gave.
    fn recall(self, value: Self::Value, limit: f64) -> Self::Value;
    /// A remembered value that has the scale and range of `like`.
    fn recall_as(self, value: Self::Value, like: Self::Value) -> Self::Value;
    /// `sum`, or NaN if `witness` is not finite.
    fn spoiled_by(self, sum: Self::Total, _witness: Self::Value) -> Self::Total {
        sum
    }
    /// `signal` for a mask of −1, and zero for a mask of 0.
    fn masked(self, signal: Self::Value, _mask: i32) -> Self::Value {
        signal
    }
    fn arctangent(self, y: Self::Total, x: Self::Total) -> Self::Value;

    fn multiply(self, a: Self::Value, b: Self::Value) -> Self::Value;
    /// One slot.
    fn divide(self, a: Self::Value, b: Self::Value) -> Self::Value;
    /// `a − b` for values on one scale. It saturates.
    fn difference(self, a: Self::Value, b: Self::Value) -> Self::Value;
    /// `signal × factor` on the signal's own scale, for a factor from 0 to 0.9999. One slot.
    fn decay(self, factor: f64, signal: Self::Value) -> Self::Value;
    /// `signal − lag`, which lies between two values of the signal and so cannot overflow.
    fn approach(self, signal: Self::Value, lag: Self::Value) -> Self::Value;
    fn magnitude(self, signal: Self::Value) -> Self::Value;
    fn root(self, signal: Self::Value) -> Self::Value;

    fn sine(self, angle: Self::Value) -> Self::Value;
    fn cosine(self, angle: Self::Value) -> Self::Value;
    fn add_angles(self, a: Self::Value, b: Self::Value) -> Self::Value;
    fn subtract_angles(self, a: Self::Value, b: Self::Value) -> Self::Value;
    /// An angle as a signal within ±π.
    fn wrap(self, angle: Self::Value) -> Self::Value;
    /// `frequency` (rad/s) × `time`, as an angle. One slot.
    fn oscillation(self, frequency: f64, time: Time) -> Self::Value;
    /// The time, which is at most `longest`. One slot.
    fn elapsed(self, longest: f64, time: Time) -> Self::Value;

    /// One slot.
    fn function(self, function: Function, sum: Self::Total) -> Self::Value;
    /// One slot.
    fn sign(self, sum: Self::Total) -> Self::Value;
    /// The greater of two sums, or the lesser.
    fn extreme(self, a: Self::Total, b: Self::Total, is_greater: bool) -> Self::Value;
    /// `then` if `test` is above zero, and else `otherwise`.
    fn choose(self, test: Self::Total, then: Self::Total, otherwise: Self::Total) -> Self::Total;
    /// As `clamp`, on the signal's own scale and so with no rounding. Two slots.
    fn bound(self, signal: Self::Value, low: f64, high: f64) -> Self::Value;

    // These change no value, only how `Fixed` holds it.

    /// On the finest scale that holds it. One slot.
    fn fill(self, signal: Self::Value) -> Self::Value;
    /// On a scale that holds `gain` times as much. One slot.
    fn make_room(self, signal: Self::Value, gain: f64) -> Self::Value;
    /// A value on the scale of `like`, which the caller knows to be within `gain` times its magnitude.
    #[inline(always)]
    fn claim(self, value: Self::Value, _like: Self::Value, _gain: f64) -> Self::Value {
        value
    }

    /// `first` for a `started` mask of 0, and `cell`, which has its scale and range, for one of −1.
    fn start(self, cell: Self::Value, first: Self::Value, started: i32) -> Self::Value;
    /// Adds to a value and its remainder, so that no part of an increment is lost. Unless the value
    /// `wraps` as an angle does, its scale must hold the increment, and it saturates. One slot.
    fn accumulate(
        self,
        held: [Self::Value; 2],
        increment: Self::Total,
        wraps: bool,
    ) -> [Self::Value; 2];
    /// As `accumulate`, for `factor × signal`, with no multiply in `Fixed`. The factor is a power of two
    /// up to 1, and the signal fills at most half of a word on the value's scale. One slot.
    fn drift(self, held: [Self::Value; 2], factor: f64, signal: Self::Value) -> [Self::Value; 2];

    /// Names `factor × signal`.
    #[inline(always)]
    fn name_signal(self, _factor: f64, _signal: Self::Value, _name: &'static str) {}
    #[inline(always)]
    fn name_sum(self, _sum: Self::Total, _name: &'static str) {}
}

/// An output that depends on its own past.
pub struct Governed<B: Backend> {
    /// Every term but the integral.
    pub sum: B::Total,
    /// What the integral gains, if there is one.
    pub increment: Option<B::Total>,
    /// Whether the integral never moves, so that taking over must not leave an offset in it.
    pub is_idle: bool,
    /// On the scale of `sum`, and a remainder on the scale of `increment`.
    pub integral: [B::Value; 2],
    /// The last output.
    pub last: B::Value,
    /// The largest magnitude.
    pub limit: f64,
    /// The least and the greatest output, if they are not ±`limit`.
    pub bounds: Option<[f64; 2]>,
    /// In one step. It may be infinite.
    pub most_change: f64,
    /// The output that the integral must be made to give.
    pub take_over: Option<B::Value>,
}
