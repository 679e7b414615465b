//! Runs a model's equation on dual numbers, which differentiates it exactly along one direction.
//!
//! At a corner or a jump, each operation takes the side that the direction leads to. So an equation is
//! smooth there if the opposite direction gives the same value and the opposite slope.

use super::backend::{Backend, Governed};
use crate::number::Range;
use crate::number::engine::Function;
use crate::time::Time;
use core::f64::consts::PI;

/// A value in SI units, and its rate of change.
#[derive(Clone, Copy)]
pub(crate) struct Dual {
    pub(crate) value: f64,
    /// Infinite or NaN where the value is continuous but first derivatives cannot give its slope.
    pub(crate) slope: f64,
}

impl Dual {
    pub(crate) const fn new(value: f64, slope: f64) -> Self {
        Self { value, slope }
    }

    const fn still(value: f64) -> Self {
        Self::new(value, 0.0)
    }

    /// Above zero if it is beyond `edge` or about to be, and NaN if that cannot be told.
    fn side_of(self, edge: f64) -> f64 {
        match self.value == edge {
            true => self.slope,
            false => self.value - edge,
        }
    }

    /// What `self` adds to the slope of its product with `other`. If `other` is passing smoothly
    /// through zero, that is nothing, even where `self` has no slope: drag is |v| × v.
    fn share(self, other: Self) -> f64 {
        match other.value == 0.0 && other.slope.is_finite() {
            true => 0.0,
            false => self.slope * other.value,
        }
    }

    /// The sine and the cosine. The `f64` nearest to a quarter turn stands for that turn itself.
    fn sine_and_cosine(self) -> (f64, f64) {
        let rounding = f64::EPSILON * self.value.abs();
        let exact = |value: f64| if value.abs() < rounding { 0.0 } else { value };
        (exact(libm::sin(self.value)), exact(libm::cos(self.value)))
    }
}

/// For an equation that preparing has accepted.
#[derive(Clone, Copy)]
pub(crate) struct Tangent;

impl Backend for Tangent {
    type Value = Dual;
    type Total = Dual;

    fn zero(self) -> Dual {
        Dual::still(0.0)
    }

    fn term(self, factor: f64, signal: Dual) -> Dual {
        self.multiply(Dual::still(factor), signal)
    }

    fn constant(self, value: f64) -> Dual {
        Dual::still(value)
    }

    fn scale(self, factor: f64, sum: Dual) -> Dual {
        self.term(factor, sum)
    }

    fn add(self, a: Dual, b: Dual) -> Dual {
        Dual::new(a.value + b.value, a.slope + b.slope)
    }

    fn subtract(self, a: Dual, b: Dual) -> Dual {
        Dual::new(a.value - b.value, a.slope - b.slope)
    }

    fn to_signal(self, sum: Dual) -> Dual {
        sum
    }

    fn to_angle(self, sum: Dual) -> Dual {
        sum
    }

    fn clamp(self, sum: Dual, low: f64, high: f64) -> Dual {
        if sum.side_of(low) < 0.0 {
            Dual::still(low)
        } else if sum.side_of(high) > 0.0 {
            Dual::still(high)
        } else {
            sum
        }
    }

    fn positive(self, sum: Dual) -> Dual {
        match sum.side_of(0.0) {
            side if side.is_nan() => Dual::still(side),
            side => Dual::still((side > 0.0).into()),
        }
    }

    fn arctangent(self, y: Dual, x: Dual) -> Dual {
        let square = x.value * x.value + y.value * y.value;
        match square == 0.0 {
            true => Dual::still(libm::atan2(y.slope, x.slope + 0.0)),
            false => Dual::new(
                libm::atan2(y.value, x.value),
                (y.share(x) - x.share(y)) / square,
            ),
        }
    }

    fn multiply(self, a: Dual, b: Dual) -> Dual {
        Dual::new(a.value * b.value, a.share(b) + b.share(a))
    }

    fn divide(self, a: Dual, b: Dual) -> Dual {
        let slope = (a.share(b) - b.share(a)) / b.value / b.value;
        Dual::new(a.value / b.value, slope)
    }

    fn difference(self, a: Dual, b: Dual) -> Dual {
        self.subtract(a, b)
    }

    fn magnitude(self, signal: Dual) -> Dual {
        self.term(1f64.copysign(signal.side_of(0.0)), signal)
    }

    fn root(self, signal: Dual) -> Dual {
        let root = libm::sqrt(signal.value);
        match signal.side_of(0.0) < 0.0 {
            true => Dual::still(0.0),
            false => Dual::new(root, signal.slope / (2.0 * root)),
        }
    }

    fn sine(self, angle: Dual) -> Dual {
        let (sine, cosine) = angle.sine_and_cosine();
        Dual::new(sine, cosine * angle.slope)
    }

    fn cosine(self, angle: Dual) -> Dual {
        let (sine, cosine) = angle.sine_and_cosine();
        Dual::new(cosine, -sine * angle.slope)
    }

    fn add_angles(self, a: Dual, b: Dual) -> Dual {
        self.add(a, b)
    }

    fn subtract_angles(self, a: Dual, b: Dual) -> Dual {
        self.subtract(a, b)
    }

    fn wrap(self, angle: Dual) -> Dual {
        let value = Range::ANGLE.split(angle.value).0;
        let crosses = value.abs() == PI && value * angle.slope > 0.0;
        Dual::new(if crosses { -value } else { value }, angle.slope)
    }

    fn oscillation(self, _: f64, _: Time) -> Dual {
        self.zero()
    }

    fn elapsed(self, _: f64, _: Time) -> Dual {
        self.zero()
    }

    fn function(self, function: Function, sum: Dual) -> Dual {
        let value = function.of_f64(sum.value);
        let gain = match function {
            Function::Exp => value,
            Function::Ln => 1.0 / sum.value,
            Function::Tanh => 1.0 - value * value,
            Function::Tan => 1.0 + value * value,
        };
        Dual::new(value, gain * sum.slope)
    }

    fn sign(self, sum: Dual) -> Dual {
        self.subtract(self.positive(sum), self.positive(self.scale(-1.0, sum)))
    }

    fn extreme(self, a: Dual, b: Dual, is_greater: bool) -> Dual {
        match is_greater {
            true => self.choose(self.subtract(a, b), a, b),
            false => self.choose(self.subtract(a, b), b, a),
        }
    }

    fn choose(self, test: Dual, then: Dual, otherwise: Dual) -> Dual {
        match test.side_of(0.0) {
            side if side.is_nan() => Dual::still(side),
            side if side > 0.0 => then,
            _ => otherwise,
        }
    }

    fn fill(self, signal: Dual) -> Dual {
        signal
    }

    // Only a controller can reach the rest.

    fn bound(self, signal: Dual, low: f64, high: f64) -> Dual {
        self.clamp(signal, low, high)
    }

    fn make_room(self, signal: Dual, _: f64) -> Dual {
        signal
    }

    fn start(self, cell: Dual, _: Dual, _: i32) -> Dual {
        cell
    }

    fn accumulate(self, [value, remainder]: [Dual; 2], increment: Dual, _: bool) -> [Dual; 2] {
        [self.add(value, increment), remainder]
    }

    fn drift(self, held: [Dual; 2], factor: f64, signal: Dual) -> [Dual; 2] {
        self.accumulate(held, self.term(factor, signal), false)
    }

    fn limit(self, _: Dual, _: &'static str, _: f64) -> Option<Dual> {
        None
    }

    fn govern(self, _: Governed<Self>) -> Option<(Dual, [Dual; 2])> {
        None
    }

    fn recall(self, value: Dual, _: f64) -> Dual {
        value
    }

    fn recall_as(self, value: Dual, _: Dual) -> Dual {
        value
    }

    fn decay(self, factor: f64, signal: Dual) -> Dual {
        self.term(factor, signal)
    }

    fn approach(self, signal: Dual, lag: Dual) -> Dual {
        self.subtract(signal, lag)
    }
}
