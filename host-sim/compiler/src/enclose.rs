//! Each operation on intervals of real numbers.

use crate::node::{Node, Operation};
use pendulo_core::internal::{Function, Interval};
use std::f64::consts::{FRAC_PI_2, PI, TAU};

const EVERYTHING: Interval = Interval {
    low: -f64::MAX,
    high: f64::MAX,
};
const HALF_TURNS: Interval = Interval { low: -PI, high: PI };

/// Whether its range is what the planner says, and does not follow from its operands' values.
pub(crate) fn is_free(operation: Operation) -> bool {
    use Operation::*;
    matches!(
        operation,
        Variable
            | Govern(_)
            | Part(_)
            | Oscillation(_)
            | Elapsed(_)
            | Recall(_)
            | RecallAs
            | Claim(_)
            | Start
    )
}

/// All that `node` can give in exact arithmetic, for operands within these `ranges`. An angle keeps its
/// whole turns. `whole` holds the ranges over every input.
pub(crate) fn enclose(node: &Node, ranges: &[Interval], whole: &[Interval]) -> Interval {
    use Operation::*;
    let operand = |place: usize| ranges[node.operands[place]];
    let point = |value| Interval::between(value, value);
    match node.operation {
        Zero => point(0.0),
        Constant(value) => point(value),
        Term(factor) | Scale(factor) | Decay(factor) => operand(0).scaled(factor),
        Add | AddAngles => operand(0).plus(operand(1)),
        Subtract | SubtractAngles | Approach => operand(0).minus(operand(1)),
        Accumulate(_) => operand(0).plus(operand(2)),
        Drift(factor) => operand(0).plus(operand(2).scaled(factor)),
        Difference => {
            // It saturates at the end of its word, which is no nearer than its operands reach.
            let word = Interval::around_zero(whole[node.operands[0]].largest_magnitude());
            let exact = operand(0).minus(operand(1));
            exact.hull(exact.kept_within(word))
        }
        Choose if operand(0).low > 0.0 => operand(1),
        Choose if operand(0).high <= 0.0 => operand(2),
        Choose => operand(1).hull(operand(2)),
        Clamp(low, high) | Bound(low, high) => operand(0).kept_within(Interval { low, high }),
        Limit(_, limit) | Keep(limit) => operand(0).kept_within(Interval::around_zero(limit)),
        Positive => operand(0).map(|x| (x > 0.0).into()),
        Sign => operand(0).map(|x| f64::from(x > 0.0) - f64::from(x < 0.0)),
        Extreme(is_greater) => operand(0).extreme(operand(1), is_greater),
        Function(function) => of_function(function, operand(0)),
        Arctangent => arctangent(operand(0), operand(1)),
        Multiply if node.operands[0] == node.operands[1] => operand(0).magnitudes().map(|x| x * x),
        Multiply => operand(0).times(operand(1)),
        Divide if operand(1).least_magnitude() == 0.0 => EVERYTHING,
        Divide => operand(0).times(operand(1).map(|x| 1.0 / x)),
        Magnitude => operand(0).magnitudes(),
        Root => operand(0).map(|x| libm::sqrt(x.max(0.0))),
        Sine => sine(operand(0)),
        Cosine => sine(operand(0).plus(point(FRAC_PI_2))),
        Wrap => match operand(0).widened(1e-9).map(|x| libm::round(x / TAU)) {
            turns if turns.low == turns.high => operand(0).minus(turns.scaled(TAU)),
            _ => HALF_TURNS,
        },
        Guard(guard) => guard.enclose(operand(0)),
        Masked(_) => operand(0).hull(point(0.0)),
        _ => operand(0),
    }
}

fn of_function(function: Function, argument: Interval) -> Interval {
    let is_monotonic = match function {
        Function::Exp | Function::Tanh => true,
        Function::Ln => argument.low > 0.0,
        Function::Tan => !holds(argument, FRAC_PI_2, PI),
    };
    match is_monotonic {
        true => argument.map(|x| function.of_f64(x)),
        false => EVERYTHING,
    }
}

/// Whether it holds `phase` plus some whole number of `period`s.
fn holds(interval: Interval, phase: f64, period: f64) -> bool {
    libm::ceil((interval.low - phase) / period) <= (interval.high - phase) / period
}

fn sine(angle: Interval) -> Interval {
    let ends = angle.map(libm::sin);
    let or_peak = |end, peak: f64| match holds(angle, peak * FRAC_PI_2, TAU) {
        true => peak,
        false => end,
    };
    Interval::between(or_peak(ends.low, -1.0), or_peak(ends.high, 1.0))
}

/// Away from the jump along the negative x axis, the extremes are at the corners.
fn arctangent(y: Interval, x: Interval) -> Interval {
    if x.low <= 0.0 && y.least_magnitude() == 0.0 {
        return HALF_TURNS;
    }
    let [left, right] = [x.low, x.high].map(|x| y.map(|y| libm::atan2(y, x)));
    left.hull(right)
}
