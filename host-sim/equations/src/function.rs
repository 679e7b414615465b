//! The functions that an equation may call.

use std::f64::consts::TAU;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Function {
    Sin,
    Cos,
    Tan,
    Atan2,
    Sqrt,
    Exp,
    Ln,
    Tanh,
    Abs,
    Sign,
    Min,
    Max,
    Clamp,
    Wrap,
    /// The second operand if the first is above zero, and otherwise the third.
    If,
    /// Of the argument, then the inputs, and then the outputs.
    Table,
    /// For an exponent that is not known to be a multiple of a half.
    Power,
    Previous,
    Rate,
    Integral,
    Lowpass,
    Notch,
    Lead,
    Slew,
    Profile,
    /// As an operation, it takes the other terms, the integral's rate, and the limits.
    Pid,
}
use Function::*;

/// Each as a user calls it.
const FORMS: [(Function, &str); 25] = [
    (Sin, "sin(angle)"),
    (Cos, "cos(angle)"),
    (Tan, "tan(angle)"),
    (Atan2, "atan2(y, x)"),
    (Sqrt, "sqrt(x)"),
    (Exp, "exp(x)"),
    (Ln, "ln(x)"),
    (Tanh, "tanh(x)"),
    (Abs, "abs(x)"),
    (Sign, "sign(x)"),
    (Min, "min(a, b)"),
    (Max, "max(a, b)"),
    (Clamp, "clamp(x, low, high)"),
    (Wrap, "wrap(angle)"),
    (If, "if(a < b, then, else)"),
    (Table, "table(x, [x0, x1, …], [y0, y1, …])"),
    (Previous, "previous(x)"),
    (Rate, "rate(x, filter_time)"),
    (Integral, "integral(x, low, high)"),
    (Lowpass, "lowpass(x, frequency)"),
    (Notch, "notch(x, frequency, q)"),
    (Lead, "lead(x, zero, pole)"),
    (Slew, "slew(x, rate)"),
    (Profile, "profile(target, speed, acceleration)"),
    (Pid, "pid(target, measured, kp, ki, kd, low, high)"),
];

impl Function {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        FORMS.iter().map(|it| it.0)
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::all().find(|function| function.name() == name)
    }

    pub(crate) fn form(self) -> &'static str {
        FORMS.iter().find(|it| it.0 == self).map_or("", |it| it.1)
    }

    pub(crate) fn name(self) -> &'static str {
        self.form().split('(').next().unwrap_or_default()
    }

    pub(crate) fn arguments(self) -> usize {
        match self {
            Table => 3,
            _ => self.form().split(',').count(),
        }
    }

    /// Whether it has a memory, and so belongs in a controller.
    pub(crate) fn is_block(self) -> bool {
        self as u8 >= Previous as u8
    }

    /// Whether whole turns of its argument make no difference.
    pub(crate) fn is_periodic(self) -> bool {
        matches!(self, Sin | Cos | Wrap)
    }

    /// As the core works it out in `f64`, so the root of a negative number is zero. A block has no value.
    pub(crate) fn of(self, operands: &[f64]) -> f64 {
        let [a, b, c] = [0, 1, 2].map(|place| operands.get(place).copied().unwrap_or(0.0));
        match self {
            If if a > 0.0 => b,
            If => c,
            _ if operands.iter().any(|it| it.is_nan()) => f64::NAN,
            Sin => libm::sin(a),
            Cos => libm::cos(a),
            Tan => libm::tan(a),
            Atan2 => libm::atan2(a, b),
            Sqrt => libm::sqrt(a.max(0.0)),
            Exp => libm::exp(a),
            Ln => libm::log(a),
            Tanh => libm::tanh(a),
            Abs => a.abs(),
            Sign => f64::from(a > 0.0) - f64::from(a < 0.0),
            Min => a.min(b),
            Max => a.max(b),
            Clamp => a.max(b).min(c),
            Wrap => a - TAU * libm::round(a / TAU),
            Power => libm::pow(a, b),
            Table => {
                let (xs, ys) = operands[1..].split_at(operands.len() / 2);
                match xs.partition_point(|&x| x < a) {
                    0 => ys[0],
                    i if i == xs.len() => ys[i - 1],
                    i => ys[i - 1] + (a - xs[i - 1]) * (ys[i] - ys[i - 1]) / (xs[i] - xs[i - 1]),
                }
            }
            _ => f64::NAN,
        }
    }

    /// How quickly it starts to change as its `operands` move at these `rates`. A jump adds the same
    /// whichever way they move, so that it looks like a corner.
    pub(crate) fn rate(self, operands: &[f64], rates: &[f64]) -> f64 {
        /// A corner is met if it is within this move of a name, which allows for rounding.
        const NEAR: f64 = 1e-9;
        let [[a, b, c], [da, db, dc]] = [operands, rates]
            .map(|list| [0, 1, 2].map(|place| list.get(place).copied().unwrap_or(0.0)));
        let is_met = a.abs() <= NEAR * da.abs();
        let ahead = a + NEAR * da;
        let value = self.of(operands);
        match self {
            Sin => libm::cos(a) * da,
            Cos => -libm::sin(a) * da,
            Tan => (1.0 + value * value) * da,
            Atan2 => (b * da - a * db) / (a * a + b * b),
            Sqrt if a < 0.0 => 0.0,
            Sqrt => da / (2.0 * value),
            Exp => value * da,
            Ln => da / a,
            Tanh => (1.0 - value * value) * da,
            Abs => ahead.signum() * da,
            Sign => f64::from(is_met) * da.abs(),
            Min | Max if (ahead > b + NEAR * db) == (self == Max) => da,
            Min | Max => db,
            Clamp if ahead > c + NEAR * dc => dc,
            Clamp if ahead < b + NEAR * db => db,
            Clamp | Wrap => da,
            If => {
                let jump = is_met && (b - c).abs() > NEAR * (db - dc).abs() && da != 0.0;
                f64::from(jump) + if ahead > 0.0 { db } else { dc }
            }
            Power if db == 0.0 => b * libm::pow(a, b - 1.0) * da,
            Power => value * (b * da / a + libm::log(a) * db),
            Table => {
                let (xs, ys) = operands[1..].split_at(operands.len() / 2);
                // It is linear in its outputs, and moving its inputs is like moving the argument back.
                let (dxs, dys) = rates[1..].split_at(xs.len());
                let at = |entries: &[f64]| Table.of(&[&[a], xs, entries].concat());
                let slope = match xs.partition_point(|&x| x < ahead) {
                    i if i == 0 || i == xs.len() => 0.0,
                    i => (ys[i] - ys[i - 1]) / (xs[i] - xs[i - 1]),
                };
                slope * (da - at(dxs)) + at(dys)
            }
            _ => f64::NAN,
        }
    }
}
