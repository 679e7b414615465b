//! Prepares an equation for `Fixed`: follows each value's range, and picks each sum's scale.

use super::backend::{Backend, Governed, MEMORY_LIMIT};
use super::interval::{Interval, floor_log2};
use super::pool::{COEFFICIENT, ConstantPool, LONGEST_TIME, Part};
use super::scaled_functions;
use super::scaled_value::{Total, Value};
use crate::Error;
use crate::kernel::{CHORD_GAIN, PHASE_UNIT, SINE_ONE};
use crate::number::engine::{Constant, Function, Signals};
use crate::number::{FULL, Fixed, Range, carry_constant, coefficient_constant, divisor_constant};
use crate::time::Time;
use core::cell::Cell;

/// In bits: 1.5 from a product's truncation, and the rest from rounding its coefficient.
const TERM_ERROR: f64 = 2.0;
/// The most low bits that an angle or an output may lose to the size of its terms.
pub(super) const MOST_LOST_BITS: i32 = 22;
/// The most low bits that a model's quotient may lose to being quick.
const MOST_LOST_QUOTIENT_BITS: i32 = 6;
/// In bits: 1e-7 of a word, and 2 before those bits are made up.
const MOST_QUOTIENT_ERROR: f64 = 512.0;
/// In bits: more than rounding can take a filter's memory beyond its input.
pub const FILTER_MARGIN: f64 = 64.0;
/// A value that would need more has lost most of its bits already.
const MOST_FILL: u32 = 1 << 24;

/// The least n that makes `unit × 2ⁿ` at least `needed`. `None` if that loses too many bits.
pub(super) fn shift_to_reach(unit: f64, needed: f64) -> Option<u32> {
    let shift = (-floor_log2(unit / needed)).max(0);
    (shift <= MOST_LOST_BITS).then_some(shift as u32)
}

/// The backend that prepares for `Fixed`.
pub struct ScaledPlanner<'a, 'b> {
    pub(super) pool: &'a ConstantPool<'b>,
    symmetric: bool,
    values: Cell<u32>,
    /// It must come out as the `Evaluator`'s does.
    pub(crate) has_products: Cell<bool>,
    /// The units of the last two sums to be settled, with the newer last.
    pub settled: Cell<[f64; 2]>,
    /// Whether a plain output's sum may be any whole number of times coarser than the output, which
    /// saves up to a bit. Otherwise that is a power of two, as released controllers have it.
    pub has_fine_outputs: bool,
}

impl<'a, 'b> ScaledPlanner<'a, 'b> {
    /// `symmetric` is as for the `Evaluator` that will read the slots.
    pub fn new(pool: &'a ConstantPool<'b>, symmetric: bool) -> Self {
        Self {
            pool,
            symmetric,
            values: Cell::new(0),
            has_products: Cell::new(false),
            settled: Cell::new([0.0; 2]),
            has_fine_outputs: false,
        }
    }

    /// Whether preparing is already bound to fail.
    pub fn has_failed(&self) -> bool {
        self.pool.has_failed()
    }

    fn value(&self, unit: f64, bits: Interval) -> Value {
        let id = self.values.replace(self.values.get().wrapping_add(1));
        let bits = bits.kept_within(Interval::around_zero(FULL));
        Value { unit, bits, id }
    }

    /// A stored number that is held between its range's ends, or else reaches the given share of it.
    pub fn stored(&self, range: Range, share: f64) -> Value {
        let bits = match range.stored_ends() {
            Some([low, high]) => Interval::between(low.into(), high.into()),
            None => Interval::around_zero(share * FULL),
        };
        self.value(range.limit() / FULL, bits)
    }

    fn angle(&self) -> Value {
        self.stored(Range::ANGLE, 1.0)
    }

    pub(crate) fn settle(&self, sum: Total, unit: f64) {
        self.pool.settle(sum.id, |part| match part {
            Part::Term(weight) => coefficient_constant(weight / unit),
            Part::Constant(value) => Constant(libm::round(value / unit) as i32 as u32, 0),
        });
        self.pool.accept(Error::check_finite(COEFFICIENT, unit));
        self.settled.set([self.settled.get()[1], unit]);
    }

    fn join(&self, a: Total, b: Total, span: Interval) -> Total {
        Total {
            id: self.pool.merge(a.id, b.id),
            span,
            finest_unit: a.finest_unit.max(b.finest_unit),
            error: a.error + b.error,
        }
    }
}

impl Backend for &ScaledPlanner<'_, '_> {
    type Value = Value;
    type Total = Total;

    fn fail(self, error: Error) {
        self.pool.fail(error);
    }

    fn zero(self) -> Value {
        self.angle()
    }

    fn term(self, factor: f64, signal: Value) -> Total {
        self.pool.accept(Error::check_finite(COEFFICIENT, factor));
        let weight = factor * signal.unit;
        Total {
            id: self.pool.open(Part::Term(weight)),
            span: signal.bits.scaled(weight),
            finest_unit: 4.0 * weight.abs(),
            error: TERM_ERROR,
        }
    }

    fn constant(self, value: f64) -> Total {
        Total {
            id: self.pool.open(Part::Constant(value)),
            span: Interval::between(value, value),
            finest_unit: 2.0 * value.abs() / FULL,
            error: 0.5,
        }
    }

    fn scale(self, factor: f64, sum: Total) -> Total {
        self.pool.scale(sum.id, factor);
        Total {
            span: sum.span.scaled(factor),
            finest_unit: sum.finest_unit * factor.abs(),
            ..sum
        }
    }

    fn add(self, a: Total, b: Total) -> Total {
        self.join(a, b, a.span.plus(b.span))
    }

    fn subtract(self, a: Total, b: Total) -> Total {
        self.join(a, b, a.span.minus(b.span))
    }

    fn to_signal(self, sum: Total) -> Value {
        let unit = sum.unit_to_fit(FULL / 4.0, 0.0);
        self.settle(sum, unit);
        self.value(unit / 4.0, sum.bits(unit).scaled(4.0))
    }

    /// The sum itself may overflow, since that drops only whole turns.
    fn to_angle(self, sum: Total) -> Value {
        let shift = shift_to_reach(PHASE_UNIT, sum.finest_unit).unwrap_or_else(|| {
            self.refuse("an angle spans too many turns for fixed point; narrow the ranges");
            0
        });
        self.settle(sum, libm::ldexp(PHASE_UNIT, shift as i32));
        self.pool.push(Constant(shift, 0));
        self.angle()
    }

    fn clamp(self, sum: Total, low: f64, high: f64) -> Value {
        // A bound that the sum cannot reach must not cost it precision.
        let reached = sum.span.kept_within(Interval::between(low, high));
        let unit = sum.unit_to_fit(FULL, 0.0);
        let unit = unit.max(reached.largest_magnitude() / (FULL - 1.0));
        self.settle(sum, unit);
        let bounds = reached.map(|bound| libm::round(bound / unit));
        let shift = floor_log2((FULL - 1.0) / bounds.largest_magnitude()).clamp(0, 30);
        self.pool.push(Constant(bounds.low as i32 as u32, 0));
        self.pool
            .push(Constant(bounds.high as i32 as u32, shift as u32));
        let gain = libm::ldexp(1.0, shift);
        self.value(unit / gain, bounds.scaled(gain))
    }

    fn limit(self, sum: Total, name: &'static str, limit: f64) -> Option<Value> {
        self.settle_for_limit(sum, name, limit, self.has_fine_outputs);
        Some(self.stored(Range::within(limit), 1.0))
    }

    fn keep(self, sum: Total, limit: f64) -> Value {
        self.settle_for_limit(sum, MEMORY_LIMIT, limit, false);
        self.stored(Range::within(limit), 1.0)
    }

    fn govern(self, output: Governed<Self>) -> Option<(Value, [Value; 2])> {
        Some(self.governed(output))
    }

    fn is_slow(self, sum: Total, limit: f64) -> bool {
        self.pool.is_slow(sum.id, limit / FULL, limit)
    }

    fn positive(self, sum: Total) -> Value {
        self.settle(sum, sum.unit_to_fit(FULL, 0.0));
        self.pool.push(Constant(SINE_ONE as u32, 0));
        self.value(
            1.0 / f64::from(SINE_ONE),
            Interval::between(0.0, SINE_ONE.into()),
        )
    }

    fn recall(self, _: Value, limit: f64) -> Value {
        let range = Range::within(limit);
        self.pool.accept(range.check::<Fixed>(MEMORY_LIMIT));
        self.stored(range, 1.0)
    }

    fn recall_as(self, _: Value, like: Value) -> Value {
        self.value(like.unit, like.bits)
    }

    fn masked(self, signal: Value, _: i32) -> Value {
        let bits = signal.bits.hull(Interval::around_zero(0.0));
        Value { bits, ..signal }
    }

    fn arctangent(self, y: Total, x: Total) -> Value {
        let larger = y.span.largest_magnitude().max(x.span.largest_magnitude());
        let both = self.join(y, x, Interval::around_zero(larger));
        self.settle(both, both.unit_to_fit(FULL, 0.0));
        self.angle()
    }

    fn multiply(self, a: Value, b: Value) -> Value {
        self.has_products.set(true);
        let product = if a.id == b.id {
            a.bits.magnitudes().map(|bits| bits * bits)
        } else {
            a.bits.times(b.bits)
        };
        let bits = product.scaled(0.5 / FULL).widened(2.0 * TERM_ERROR);
        self.value(a.unit * b.unit * 2.0 * FULL, bits)
    }

    fn divide(self, a: Value, b: Value) -> Value {
        self.has_products.set(true);
        if b.bits.least_magnitude() < 2.0 {
            self.refuse("in fixed point a divisor's range must not hold zero; clamp the divisor");
        }
        let ratio = a.bits.times(b.bits.map(|bits| 1.0 / bits));
        let capacity = FULL
            - if self.symmetric {
                2.0
            } else {
                MOST_QUOTIENT_ERROR
            };
        let scale = floor_log2(capacity / ratio.largest_magnitude()).clamp(0, 32);
        // The quick quotient needs a divisor that nearly fills its word, and drops `lost` bits.
        let filling = floor_log2((FULL - 1.0) / b.bits.high).max(0);
        let lost = scale + filling - 28;
        let is_quick =
            !self.symmetric && b.bits.low > 0.0 && (0..=MOST_LOST_QUOTIENT_BITS).contains(&lost);
        let shifts = is_quick.then_some([filling as u32, lost as u32]);
        self.pool.push(divisor_constant(scale as u32, shifts));
        let error = if is_quick { MOST_QUOTIENT_ERROR } else { 1.0 };
        let gain = libm::ldexp(1.0, scale);
        self.value(a.unit / (b.unit * gain), ratio.scaled(gain).widened(error))
    }

    fn difference(self, a: Value, b: Value) -> Value {
        if a.unit != b.unit {
            self.refuse("in fixed point, the two signals of `minus` need the same range");
        }
        self.value(a.unit, a.bits.minus(b.bits))
    }

    fn decay(self, factor: f64, signal: Value) -> Value {
        self.pool.push(Fixed::decay_constant(factor));
        self.value(signal.unit, signal.bits.times(Interval::between(0.0, 1.0)))
    }

    fn approach(self, signal: Value, _: Value) -> Value {
        self.value(signal.unit, signal.bits)
    }

    fn magnitude(self, signal: Value) -> Value {
        self.value(signal.unit, signal.bits.magnitudes())
    }

    fn root(self, signal: Value) -> Value {
        let bits = signal.bits.map(|bits| libm::sqrt(bits.max(0.0) * FULL));
        self.value(libm::sqrt(signal.unit / FULL), bits.widened(0.5))
    }

    fn sine(self, _: Value) -> Value {
        let one = f64::from(SINE_ONE);
        let gain = if self.symmetric { 1.0 } else { CHORD_GAIN };
        self.value(gain / one, Interval::around_zero(one))
    }

    fn cosine(self, angle: Value) -> Value {
        self.sine(angle)
    }

    fn add_angles(self, _: Value, _: Value) -> Value {
        self.angle()
    }

    fn subtract_angles(self, _: Value, _: Value) -> Value {
        self.angle()
    }

    fn wrap(self, angle: Value) -> Value {
        angle
    }

    fn oscillation(self, frequency: f64, _: Time) -> Value {
        self.pool.push_oscillation(frequency);
        self.angle()
    }

    fn elapsed(self, longest: f64, _: Time) -> Value {
        let range = Range::within(longest);
        self.pool.accept(range.check::<Fixed>(LONGEST_TIME));
        // The margin keeps the longest time itself from saturating.
        let limit = (longest * (1.0 + 1e-6)).max(self.pool.step);
        self.pool
            .push(Fixed::elapsed_constant(self.pool.step / limit));
        self.value(limit / FULL, Interval::between(0.0, FULL))
    }

    fn function(self, function: Function, sum: Total) -> Value {
        let finest = sum.unit_to_fit(FULL - 1.0, 0.0);
        match scaled_functions::scales(function, finest, &|unit| sum.bits(unit)) {
            Ok(scales) => {
                self.settle(sum, scales.argument_unit);
                self.pool.push(scales.slot);
                self.value(scales.unit, scales.bits)
            }
            Err(cause) => {
                self.refuse(cause);
                self.positive(sum)
            }
        }
    }

    fn sign(self, sum: Total) -> Value {
        let Value { unit, bits, .. } = self.positive(sum);
        self.value(unit, Interval::around_zero(bits.high))
    }

    fn extreme(self, a: Total, b: Total, is_greater: bool) -> Value {
        // A lone constant that is never picked may saturate, so it must not cost the other precision.
        let reached = a.span.extreme(b.span, is_greater);
        let [first, second] = [a, b].map(|sum| match sum.error < 1.0 {
            true => Total {
                finest_unit: 0.0,
                ..sum.narrowed(reached)
            },
            false => sum,
        });
        let both = self.join(first, second, first.span.hull(second.span));
        let unit = both.unit_to_fit(FULL / 4.0, 0.0);
        self.settle(both, unit);
        let bits = a.bits(unit).extreme(b.bits(unit), is_greater);
        self.value(unit / 4.0, bits.scaled(4.0))
    }

    fn choose(self, test: Total, then: Total, otherwise: Total) -> Total {
        self.settle(test, test.unit_to_fit(FULL, 0.0));
        self.join(then, otherwise, then.span.hull(otherwise.span))
    }

    fn bound(self, signal: Value, low: f64, high: f64) -> Value {
        self.pool.check_bounds(low, high);
        let [low, high] = [low, high].map(|value| {
            // A bound under a last place must not become zero, which would stop a slow ramp.
            let bits = match Fixed::from_fraction(value / signal.unit / FULL).to_bits() {
                0 if value != 0.0 => value.signum() as i32,
                bits => bits,
            };
            self.pool.push(Constant(bits as u32, 0));
            f64::from(bits)
        });
        let bits = signal.bits.kept_within(Interval::between(low, high));
        self.value(signal.unit, bits)
    }

    /// A whole factor costs no more than a shift, and comes nearer to filling the word.
    fn fill(self, signal: Value) -> Value {
        let most = (FULL - 1.0) / signal.bits.largest_magnitude();
        let factor = (most as u32).clamp(1, MOST_FILL);
        self.pool.push(Constant(factor, 0));
        let factor = f64::from(factor);
        self.value(signal.unit / factor, signal.bits.scaled(factor))
    }

    fn make_room(self, signal: Value, gain: f64) -> Value {
        let size = gain * (signal.bits.largest_magnitude() + 1.0);
        let shift = (-floor_log2((FULL - 2.0 * gain * FILTER_MARGIN).max(1.0) / size)).max(0);
        if shift > MOST_LOST_BITS {
            self.refuse("a filter rings too strongly for fixed point");
        }
        self.pool.push(Constant(shift as u32, 0));
        let bits = signal.bits.scaled(libm::ldexp(1.0, -shift));
        self.value(libm::ldexp(signal.unit, shift), bits.widened(FILTER_MARGIN))
    }

    fn claim(self, _: Value, like: Value, gain: f64) -> Value {
        let size = gain * like.bits.largest_magnitude();
        self.value(like.unit, Interval::around_zero(size))
    }

    fn start(self, cell: Value, first: Value, _: i32) -> Value {
        self.recall_as(cell, first)
    }

    fn accumulate(self, [value, remainder]: [Value; 2], increment: Total, _: bool) -> [Value; 2] {
        let finer = floor_log2(value.unit / increment.unit_to_fit(FULL / 2.0, 0.0)).min(30);
        if finer < -MOST_LOST_BITS {
            self.refuse("a rate is too large for fixed point beside what it adds to");
        }
        let finer = finer.max(-MOST_LOST_BITS);
        self.settle(increment, libm::ldexp(value.unit, -finer));
        self.pool.push(carry_constant(finer));
        let change = increment.bits(libm::ldexp(value.unit, -finer));
        let change = change.scaled(libm::ldexp(1.0, -finer)).widened(1.0);
        [self.value(value.unit, value.bits.plus(change)), remainder]
    }

    fn drift(self, [value, remainder]: [Value; 2], factor: f64, signal: Value) -> [Value; 2] {
        let finer = -floor_log2(factor);
        if finer > 30 {
            self.refuse("a filter's frequency is too low for fixed point at this step");
        }
        self.pool.push(carry_constant(finer.clamp(0, 30)));
        let change = signal.bits.scaled(factor).widened(1.0);
        [self.value(value.unit, value.bits.plus(change)), remainder]
    }
}
