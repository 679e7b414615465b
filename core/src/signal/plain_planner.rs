//! Prepares an equation for a number type that holds SI values: each slot is just its constant.

use super::backend::{Backend, Governed};
use super::pool::{COEFFICIENT, ConstantPool, LOWER_LIMIT, Part, SLEW, SumId, UPPER_LIMIT};
use crate::Error;
use crate::number::Number;
use crate::number::engine::{Constant, Function};
use crate::number::range::{check_holds_angles, exact};
use crate::time::Time;

/// It holds its number type as values, so that an equation is compiled once for them all.
pub struct PlainPlanner<'a, 'b> {
    pool: &'a ConstantPool<'b>,
    encode: fn(&'static str, f64) -> Result<Constant, Error>,
    decay_constant: fn(f64) -> Constant,
    elapsed_constant: fn(f64) -> Constant,
    holds_angles: fn() -> Result<(), Error>,
    largest: f64,
    /// Whether it has fewer digits than `f64`.
    is_coarse: bool,
}

impl<'a, 'b> PlainPlanner<'a, 'b> {
    /// For the number type `N`.
    pub fn new<N: Number>(pool: &'a ConstantPool<'b>) -> Self {
        Self {
            pool,
            encode: |name, value| exact::<N>(name, value).map(N::to_constant),
            decay_constant: N::decay_constant,
            elapsed_constant: N::elapsed_constant,
            holds_angles: check_holds_angles::<N>,
            largest: N::largest(),
            is_coarse: N::spacing(1.0) > f64::EPSILON,
        }
    }

    pub(crate) fn slot(&self, name: &'static str, value: f64) -> Constant {
        let slot = self.pool.accept((self.encode)(name, value));
        slot.unwrap_or(Constant::EMPTY)
    }

    pub(crate) fn settle(&self, sum: SumId) {
        self.pool
            .settle(sum, |(Part::Term(value) | Part::Constant(value))| {
                self.slot(COEFFICIENT, value)
            });
    }

    fn needs_angles(&self) {
        self.pool.accept((self.holds_angles)());
    }
}

impl Backend for &PlainPlanner<'_, '_> {
    type Value = ();
    type Total = SumId;

    fn fail(self, error: Error) {
        self.pool.fail(error);
    }

    fn zero(self) {}

    fn term(self, factor: f64, (): ()) -> SumId {
        self.pool.open(Part::Term(factor))
    }

    fn constant(self, value: f64) -> SumId {
        self.pool.open(Part::Constant(value))
    }

    fn scale(self, factor: f64, sum: SumId) -> SumId {
        self.pool.scale(sum, factor);
        sum
    }

    fn add(self, a: SumId, b: SumId) -> SumId {
        self.pool.merge(a, b)
    }

    fn subtract(self, a: SumId, b: SumId) -> SumId {
        self.pool.merge(a, b)
    }

    fn to_signal(self, sum: SumId) {
        self.settle(sum);
    }

    fn to_angle(self, sum: SumId) {
        self.needs_angles();
        self.settle(sum);
        self.pool.push(Constant::EMPTY);
    }

    fn clamp(self, sum: SumId, low: f64, high: f64) {
        self.settle(sum);
        self.pool.push(self.slot("a clamp's lower bound", low));
        self.pool.push(self.slot("a clamp's upper bound", high));
    }

    fn limit(self, sum: SumId, name: &'static str, limit: f64) -> Option<()> {
        self.settle(sum);
        let limit = if limit == f64::INFINITY {
            self.largest
        } else {
            limit
        };
        self.pool.accept(Error::check_positive(name, limit));
        self.pool.push(self.slot(name, limit));
        Some(())
    }

    fn govern(self, output: Governed<Self>) -> Option<((), [(); 2])> {
        let increment = output.increment.unwrap_or(output.sum);
        self.limit(
            self.pool.merge(output.sum, increment),
            Error::OUTPUT_LIMIT,
            output.limit,
        );
        let most_change = output.most_change.min(self.largest);
        self.pool.check_slew(output.most_change);
        self.pool.push(self.slot(SLEW, most_change));
        if let Some([low, high]) = output.bounds {
            self.bound((), low, high);
        }
        Some(((), [(); 2]))
    }

    fn is_slow(self, sum: SumId, limit: f64) -> bool {
        self.is_coarse && self.pool.is_slow(sum, 1.0, limit.min(self.largest))
    }

    fn positive(self, sum: SumId) {
        self.settle(sum);
        self.pool.push(self.slot("one", 1.0));
    }

    fn recall(self, (): (), _: f64) {}

    fn recall_as(self, (): (), (): ()) {}

    fn arctangent(self, y: SumId, x: SumId) {
        self.needs_angles();
        self.settle(self.pool.merge(y, x));
    }

    fn multiply(self, (): (), (): ()) {}

    fn divide(self, (): (), (): ()) {
        self.pool.push(Constant::EMPTY);
    }

    fn difference(self, (): (), (): ()) {}

    fn decay(self, factor: f64, (): ()) {
        self.pool.push((self.decay_constant)(factor));
    }

    fn approach(self, (): (), (): ()) {}

    fn magnitude(self, (): ()) {}

    fn root(self, (): ()) {}

    fn sine(self, (): ()) {}

    fn cosine(self, (): ()) {}

    fn add_angles(self, (): (), (): ()) {}

    fn subtract_angles(self, (): (), (): ()) {}

    fn wrap(self, (): ()) {}

    fn oscillation(self, frequency: f64, _: Time) {
        self.needs_angles();
        self.pool.push_oscillation(frequency);
    }

    fn elapsed(self, _: f64, _: Time) {
        self.pool.push((self.elapsed_constant)(self.pool.step));
    }

    fn function(self, _: Function, sum: SumId) {
        self.settle(sum);
        self.pool.push(Constant::EMPTY);
    }

    fn sign(self, sum: SumId) {
        self.positive(sum);
    }

    fn extreme(self, a: SumId, b: SumId, _: bool) {
        self.settle(self.pool.merge(a, b));
    }

    fn choose(self, test: SumId, then: SumId, otherwise: SumId) -> SumId {
        self.settle(test);
        self.pool.merge(then, otherwise)
    }

    fn bound(self, (): (), low: f64, high: f64) {
        let [low, high] = [low, high].map(|end| match end.is_infinite() {
            true => self.largest.copysign(end),
            false => end,
        });
        self.pool.check_bounds(low, high);
        self.pool.push(self.slot(LOWER_LIMIT, low));
        self.pool.push(self.slot(UPPER_LIMIT, high));
    }

    fn fill(self, (): ()) {
        self.pool.push(Constant::EMPTY);
    }

    fn make_room(self, (): (), _: f64) {
        self.pool.push(Constant::EMPTY);
    }

    fn start(self, (): (), (): (), _: i32) {}

    fn accumulate(self, held: [(); 2], increment: SumId, _: bool) -> [(); 2] {
        self.settle(increment);
        self.pool.push(Constant::EMPTY);
        held
    }

    fn drift(self, held: [(); 2], factor: f64, (): ()) -> [(); 2] {
        self.settle(self.term(factor, ()));
        held
    }
}
