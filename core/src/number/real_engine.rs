//! Steps and signals for every [`Real`], in terms of its ordinary arithmetic.

use super::Real;
use super::engine::{Constant, Function, Signals, Stepping, Stride, count_saturation};
use crate::Error;
use crate::time::Time;
use core::cell::Cell;

/// [`RealEngine::dot`] for a float.
#[inline(always)]
pub(super) fn float_dot<T: Real, const D: usize>(a: [T; D], b: [T; D]) -> T {
    a.into_iter()
        .zip(b)
        .fold(-T::ZERO, |sum, (a, b)| sum + a * b)
}

/// [`RealEngine::polar`] for a float, whose squares keep all their bits from `smallest` up.
#[inline]
pub(super) fn float_polar<T: Real, const D: usize>(mut vector: [T; D], smallest: T) -> (T, [T; D]) {
    let (mut square, mut scale) = (float_dot(vector, vector), T::one());
    if square < smallest || !T::finite(square) {
        core::hint::cold_path();
        scale = vector.iter().fold(
            T::ZERO,
            |most, &part| if part.abs() <= most { most } else { part.abs() },
        );
        if scale == T::ZERO {
            return (scale, [T::ZERO; D]);
        }
        vector = crate::each(T::ZERO, |i| vector[i] / scale);
        square = float_dot(vector, vector);
    }
    let length = square.sqrt();
    (length * scale, crate::each(T::ZERO, |i| vector[i] / length))
}

impl<T: Real> Stepping for T {
    fn stride(step: f64) -> Result<Stride, Error> {
        T::prepare_step(T::step_taken(step)).map(Stride::new)
    }

    #[inline(always)]
    fn probe_velocity(velocity: T, acceleration: T, by: &Stride, halvings: u32) -> T {
        velocity + T::change(acceleration, by.slot, halvings)
    }

    #[inline(always)]
    fn probe_position(position: T, velocity: T, by: &Stride, halvings: u32) -> T {
        position + T::change(velocity, by.slot, halvings)
    }

    #[inline(always)]
    fn probe_angle(angle: T, velocity: T, by: &Stride, halvings: u32) -> T {
        T::angle_sum(angle, T::change(velocity, by.slot, halvings))
    }

    #[inline(always)]
    fn impulse(acceleration: T, by: &Stride, halvings: u32) -> T {
        T::change(acceleration, by.slot, halvings)
    }

    #[inline(always)]
    fn half_kick(impulse: T, acceleration: T, by: &Stride, halvings: u32) -> T {
        T::unmarked(T::half_change(impulse, acceleration, by.slot, halvings))
    }

    #[inline(always)]
    fn kick(velocity: T, impulse: T, count: &Cell<u32>) -> T {
        T::counted(velocity + impulse, count)
    }

    #[inline(always)]
    fn drift(position: T, velocity: T, by: &Stride, halvings: u32, count: &Cell<u32>) -> T {
        T::counted(T::probe_position(position, velocity, by, halvings), count)
    }

    #[inline(always)]
    fn turn(angle: T, velocity: T, by: &Stride, halvings: u32) -> (T, i32) {
        let (angle, turns) = T::wrapped_sum(angle, T::change(velocity, by.slot, halvings));
        // A velocity that saturated is counted by the kick.
        (T::unmarked(angle), turns)
    }

    #[inline(always)]
    fn push(velocity: T, change: T, saturations: &Cell<u32>) -> T {
        T::counted(velocity + change, saturations)
    }

    #[inline(always)]
    fn sixth_of_sum<const TERMS: usize>(accelerations: [T; TERMS]) -> T {
        T::sixth(accelerations)
    }

    #[inline(always)]
    fn counted(value: T, saturations: &Cell<u32>) -> T {
        let (value, saturated) = T::take_mark(value);
        if saturated {
            count_saturation(saturations);
        }
        value
    }

    #[inline(always)]
    fn unmarked(value: T) -> T {
        T::take_mark(value).0
    }

    #[inline(always)]
    fn marked_as(value: T, source: T) -> T {
        T::pass_mark(value, source)
    }
}

impl<T: Real> Signals for T {
    #[inline(always)]
    fn term<const SYMMETRIC: bool>(coefficient: Constant, signal: T, _: bool) -> T {
        T::from_constant(coefficient) * signal
    }

    #[inline(always)]
    fn add_sums(a: T, b: T) -> T {
        a + b
    }

    #[inline(always)]
    fn subtract_sums(a: T, b: T) -> T {
        a - b
    }

    #[inline(always)]
    fn sum_to_signal(sum: T) -> T {
        sum
    }

    #[inline(always)]
    fn sum_to_angle(_: Constant, sum: T) -> T {
        sum
    }

    #[inline(always)]
    fn clamp_sum(low: Constant, high: Constant, sum: T) -> T {
        let (low, high) = (T::from_constant(low), T::from_constant(high));
        if sum < low {
            T::pass_mark(low, sum)
        } else if sum > high {
            T::pass_mark(high, sum)
        } else {
            sum
        }
    }

    #[inline(always)]
    fn limit_sum(
        limit: Constant,
        sum: T,
        saturations: &Cell<u32>,
        overran: &Cell<bool>,
    ) -> Option<T> {
        let (sum, limit) = (T::counted(sum, saturations), T::from_constant(limit));
        if T::is_within(sum, limit) {
            return Some(sum);
        }
        core::hint::cold_path();
        overran.set(true);
        T::finite(sum).then_some(T::with_sign_of(limit, sum))
    }

    /// A float keeps a small product's digits, and a Q format has no finer scale to hold the loss.
    #[inline(always)]
    fn lost_in_term(_: Constant, _: T, _: T) -> T {
        T::ZERO
    }

    /// Knuth's two-sum, which is exact.
    #[inline(always)]
    fn lost_in_sum(a: T, b: T) -> T {
        let from_b = (a + b) - a;
        (a - ((a + b) - from_b)) + (b - from_b)
    }

    #[inline(always)]
    fn is_much_of(lost: T, change: T) -> bool {
        lost.abs() > T::halved(T::halved(T::halved(T::halved(change.abs()))))
    }

    #[inline(always)]
    fn output_to_sum(_: Constant, output: T) -> T {
        output
    }

    #[inline(always)]
    fn carry(_: Constant, remainder: T, increment: T) -> (T, T) {
        (increment, remainder)
    }

    #[inline(always)]
    fn exceeds(value: T, bound: T) -> bool {
        value.abs() > bound
    }

    #[inline(always)]
    #[allow(clippy::eq_op)] // Infinity less itself is NaN.
    fn spoiled_by(sum: T, witness: T) -> T {
        sum + (witness - witness)
    }

    #[inline(always)]
    fn masked(signal: T, mask: i32) -> T {
        if mask == 0 {
            core::hint::cold_path();
            return T::ZERO;
        }
        signal
    }

    #[inline(always)]
    fn multiply<const SYMMETRIC: bool>(a: T, b: T) -> T {
        a * b
    }

    #[inline(always)]
    fn divide<const SYMMETRIC: bool>(_: Constant, a: T, b: T) -> T {
        a / b
    }

    #[inline(always)]
    fn difference(a: T, b: T, saturations: &Cell<u32>) -> T {
        T::counted(a - b, saturations)
    }

    fn decay_constant(factor: f64) -> Constant {
        T::prepare_decay(factor)
    }

    #[inline(always)]
    fn decay(factor: Constant, signal: T) -> T {
        T::decayed(signal, factor)
    }

    #[inline(always)]
    fn magnitude(signal: T) -> T {
        signal.abs()
    }

    #[inline(always)]
    fn root(signal: T) -> T {
        if signal < T::ZERO {
            T::pass_mark(T::ZERO, signal)
        } else {
            signal.sqrt()
        }
    }

    #[inline(always)]
    fn function(function: Function, _: Constant, sum: T) -> T {
        T::function_of(function, sum)
    }

    #[inline(always)]
    fn fill(_: Constant, signal: T) -> T {
        signal
    }

    #[inline(always)]
    fn make_room(_: Constant, signal: T) -> T {
        signal
    }

    /// Kahan's summation. A Q format's sum is exact, so its remainder stays zero.
    #[inline(always)]
    fn add_carrying(
        _: Constant,
        [value, remainder]: [T; 2],
        more: T,
        _: bool,
        count: &Cell<u32>,
    ) -> [T; 2] {
        let more = more + remainder;
        let (sum, saturated) = T::take_mark(value + more);
        if saturated {
            count_saturation(count);
            return [sum, T::ZERO];
        }
        [sum, more - (sum - value)]
    }

    fn elapsed_constant(step: f64) -> Constant {
        T::prepare_elapsed(T::step_taken(step))
    }

    #[inline(always)]
    fn elapsed(step: Constant, time: Time, _: &Cell<u32>) -> T {
        T::time_at(step, time)
    }

    #[inline(always)]
    fn sine<const SYMMETRIC: bool>(angle: T) -> T {
        if SYMMETRIC {
            angle.sin()
        } else {
            T::model_sine(angle)
        }
    }

    #[inline(always)]
    fn cosine<const SYMMETRIC: bool>(angle: T) -> T {
        if SYMMETRIC {
            angle.cos()
        } else {
            T::model_cosine(angle)
        }
    }

    #[inline(always)]
    fn arctangent(y: T, x: T) -> T {
        y.atan2(x)
    }

    #[inline(always)]
    fn add_angles(a: T, b: T) -> T {
        T::angle_sum(a, b)
    }

    #[inline(always)]
    fn subtract_angles(a: T, b: T) -> T {
        T::angle_sum(a, -b)
    }

    #[inline(always)]
    fn wrap(angle: T) -> T {
        // Adding −0 changes no float, so it compiles to nothing.
        T::wrapped_sum(angle, -T::ZERO).0
    }

    #[inline(always)]
    fn from_phase(phase: i64) -> T {
        T::angle_of_phase(phase)
    }
}
