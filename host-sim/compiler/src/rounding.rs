//! What each operation of `Fixed` adds to an error, and how it passes its operands' errors on.
//!
//! The core's kernels state their own bounds, and its tests hold them to those.

use crate::node::{Node, Operation};
use pendulo_core::internal::{Function, Interval};
use std::f64::consts::TAU;

/// The most that an operation's own rounding changes its result by, in SI units.
///
/// The result has this `unit` and `size`. Any sum that it takes has a `sum_unit`, and the rounding of
/// that sum's terms is not counted here.
pub(crate) fn added(
    operation: Operation,
    is_controller: bool,
    [unit, sum_unit]: [f64; 2],
    size: f64,
) -> f64 {
    use Operation::*;
    match operation {
        // An input that is at the very end of its range is a whole last place out.
        Variable | Bound(..) | Magnitude | MakeRoom(_) | Accumulate(_) | Drift(_) | Root => unit,
        Clamp(..) | Limit(..) | Keep(_) => sum_unit.max(unit),
        // A slew limit of over the output's limit in a step is not applied, though a swing can be twice that.
        Govern(it) if it.most_change / it.limit > 1.0 - 1e-9 => {
            3.0 * sum_unit + (2.0 * it.limit - it.most_change).max(0.0)
        }
        Govern(_) => 3.0 * sum_unit,
        Multiply if is_controller => 3.5 * unit,
        Multiply | Oscillation(_) | Elapsed(_) => 2.0 * unit,
        Divide if is_controller => unit,
        // A quick quotient is within 2 last places before it is shifted up by six bits at most.
        Divide => 1e-7 * size + 128.0 * unit,
        Decay(_) => 8.0 * unit,
        Sine | Cosine if is_controller => 3e-8,
        Sine | Cosine => 1.4e-5,
        Arctangent => 4e-8,
        Function(function) => match function {
            self::Function::Exp => 1.5 * unit,
            self::Function::Ln => 2e-9 + unit,
            self::Function::Tanh => 3.5 * unit,
            self::Function::Tan => 4.3e-8 * (1.0 + size * size) + unit,
        },
        _ => 0.0,
    }
}

/// The most that the `errors` of its operands change the result of `node` by.
///
/// The `ranges` hold both the exact and the rounded values, as its `own` does. Where the result jumps,
/// both are taken to be on the same side.
pub(crate) fn passed_on(node: &Node, own: Interval, ranges: &[Interval], errors: &[f64]) -> f64 {
    use Operation::*;
    let error = |place: usize| node.operands.get(place).map_or(0.0, |&id| errors[id]);
    let range = |place: usize| ranges[node.operands[place]];
    let size = own.largest_magnitude();
    match node.operation {
        Term(factor) | Scale(factor) | Decay(factor) => factor.abs() * error(0),
        Add | Subtract | AddAngles | SubtractAngles | Difference | Approach => error(0) + error(1),
        Accumulate(_) => error(0) + error(2),
        Drift(factor) => error(0) + factor * error(2),
        Govern(_) => error(0) + error(4),
        Choose => error(1).max(error(2)),
        Extreme(_) | Start => error(0).max(error(1)),
        Positive | Sign | Part(_) => 0.0,
        Multiply => {
            range(0).largest_magnitude() * error(1) + range(1).largest_magnitude() * error(0)
        }
        Divide => (error(0) + size * error(1)) / range(1).least_magnitude(),
        Root => libm::sqrt(error(0)).min(error(0) / (2.0 * libm::sqrt(range(0).low.max(0.0)))),
        Arctangent => {
            let nearest = libm::hypot(range(0).least_magnitude(), range(1).least_magnitude());
            (libm::hypot(error(0), error(1)) / nearest).min(TAU)
        }
        Function(self::Function::Exp) => size * error(0),
        Function(self::Function::Ln) => error(0) / range(0).least_magnitude(),
        Function(self::Function::Tan) => (1.0 + size * size) * error(0),
        _ => error(0),
    }
}
