//! The operations of a recorded equation.

use crate::guard::Guard;
use pendulo_core::internal::Function;

/// A node's place in its list. Its operands come before it.
pub type Id = usize;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Node {
    pub(crate) operation: Operation,
    pub(crate) operands: Vec<Id>,
}

/// Most are the operation of that name in the core's `Backend`, with its parameters in their order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Operation {
    /// The first nodes are the variables, in a program's order.
    Variable,
    Zero,
    Term(f64),
    Constant(f64),
    Scale(f64),
    Add,
    Subtract,
    Choose,
    ToSignal,
    ToAngle,
    Clamp(f64, f64),
    Bound(f64, f64),
    Limit(&'static str, f64),
    Keep(f64),
    /// Of the sum, the last output, the integral and its remainder, and then any increment.
    Govern(Governor),
    Accumulate(bool),
    Drift(f64),
    /// A further result of its operand, counted from zero.
    Part(usize),
    Positive,
    Sign,
    Extreme(bool),
    Function(Function),
    Arctangent,
    Multiply,
    Divide,
    Difference,
    Decay(f64),
    Approach,
    Magnitude,
    Root,
    Sine,
    Cosine,
    AddAngles,
    SubtractAngles,
    Wrap,
    Oscillation(f64),
    Elapsed(f64),
    Recall(f64),
    RecallAs,
    Claim(f64),
    Start,
    /// Zero in the first update, or if it holds `true`, in every other.
    Masked(bool),
    SpoiledBy,
    Fill,
    MakeRoom(f64),
    Guard(Guard),
}

/// The parameters of a `Governed`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Governor {
    pub(crate) limit: f64,
    pub(crate) bounds: Option<[f64; 2]>,
    pub(crate) most_change: f64,
    pub(crate) is_idle: bool,
    pub(crate) takes_over: bool,
}

impl Operation {
    /// Whether it gives a sum whose scale is still open.
    pub(crate) fn is_sum(self) -> bool {
        use Operation::*;
        matches!(
            self,
            Term(_) | Constant(_) | Scale(_) | Add | Subtract | Choose | SpoiledBy
        )
    }

    /// Whether it gives an angle, which `Fixed` holds less its whole turns.
    pub(crate) fn is_angle(self) -> bool {
        use Operation::*;
        matches!(
            self,
            Zero | ToAngle | Arctangent | AddAngles | SubtractAngles | Oscillation(_)
        )
    }

    /// How many slots it takes.
    pub(crate) fn slots(self) -> usize {
        use Operation::*;
        match self {
            Govern(Governor {
                bounds: Some(_), ..
            }) => 4,
            Govern(_) | Clamp(..) | Bound(..) | Guard(_) => 2,
            Term(_) | Constant(_) | ToAngle | Limit(..) | Keep(_) | Accumulate(_) | Drift(_)
            | Positive | Sign | Function(_) | Divide | Decay(_) | Oscillation(_) | Elapsed(_)
            | Fill | MakeRoom(_) => 1,
            _ => 0,
        }
    }
}
