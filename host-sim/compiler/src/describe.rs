//! What a node is called in messages: its name, or else its expression.

use crate::equation::{Equation, Shape};
use crate::node::{Id, Operation};
use pendulo_core::model::Axis;
use pendulo_message::text::significant;

/// Deeper operands are left out.
const DEPTH: usize = 6;

pub(crate) fn node(equation: &Equation, id: Id) -> String {
    let (factor, text, _) = product(equation, id, DEPTH);
    times(factor, text)
}

/// What a node is worked out from, whether or not it has a name.
pub(crate) fn definition(equation: &Equation, id: Id) -> String {
    let (factor, text, _) = expression(equation, id, DEPTH);
    times(
        factor * equation.names.get(&id).map_or(1.0, |name| name.factor),
        text,
    )
}

/// As [`node`], but by its own name even if that stands for a multiple of it.
pub(crate) fn quantity(equation: &Equation, id: Id) -> String {
    let name = equation.names.get(&id);
    name.map_or_else(|| node(equation, id), |name| name.text.clone())
}

pub(crate) fn output(equation: &Equation, index: usize) -> String {
    match &equation.shape {
        Shape::Controller { .. } => format!("output {index}"),
        Shape::Model { problem, .. } if problem.axes[index] == Axis::FirstOrder => {
            format!("rate {index}")
        }
        Shape::Model { .. } => format!("acceleration {index}"),
    }
}

/// `None` for one that a user cannot read.
pub(crate) fn variable(equation: &Equation, id: Id) -> Option<String> {
    let (kind, index) = match &equation.shape {
        Shape::Controller { inputs, .. } => (id < inputs.len()).then_some(("input", id))?,
        Shape::Model { problem, .. } => {
            match (id / problem.used, problem.axes[id % problem.used]) {
                (0, Axis::FirstOrder) => return None,
                (0, _) => ("position", id),
                (1, Axis::FirstOrder) => ("value", id - problem.used),
                (1, _) => ("velocity", id - problem.used),
                _ => ("input", id - 2 * problem.used),
            }
        }
    };
    Some(format!("{kind}({index})"))
}

fn times(factor: f64, text: String) -> String {
    match significant(factor, 4).as_str() {
        "1" => text,
        "-1" => format!("-{text}"),
        factor => format!("{factor} * {text}"),
    }
}

/// The node as a factor times some text, and whether that text is a bare sum.
fn product(equation: &Equation, id: Id, depth: usize) -> (f64, String, bool) {
    match equation.names.get(&id).filter(|name| name.factor != 0.0) {
        Some(name) => (1.0 / name.factor, name.text.clone(), false),
        None => expression(equation, id, depth),
    }
}

/// As [`product`], with any name of its own ignored.
fn expression(equation: &Equation, id: Id, depth: usize) -> (f64, String, bool) {
    use Operation::*;
    let node = &equation.nodes[id];
    let same = |place: usize| product(equation, node.operands[place], depth);
    let deeper = |place: usize| match depth.checked_sub(1) {
        Some(depth) => product(equation, node.operands[place], depth),
        None => (1.0, "…".into(), false),
    };
    let bracketed = |(factor, text, is_sum): (f64, String, bool)| match is_sum {
        true => (factor, format!("({text})")),
        false => (factor, text),
    };
    let text = |place: usize| match deeper(place) {
        (1.0, text, _) => text,
        part => {
            let (factor, text) = bracketed(part);
            times(factor, text)
        }
    };
    let call = |name: &str, count: usize| {
        let arguments = Vec::from_iter((0..count).map(text));
        (1.0, format!("{name}({})", arguments.join(", ")), false)
    };
    let plain = |text: String| (1.0, text, false);
    match node.operation {
        Variable => plain(variable(equation, id).unwrap_or("a remembered value".into())),
        Zero => plain("0".into()),
        Constant(value) => (value.signum(), significant(value.abs(), 4), false),
        Term(by) | Scale(by) | Decay(by) => {
            let (factor, text) = bracketed(same(0));
            (by * factor, text, false)
        }
        Add | AddAngles | Subtract | SubtractAngles | Difference | Approach => {
            let (factor, right) = bracketed(deeper(1));
            let sign = match matches!(node.operation, Add | AddAngles) == (factor >= 0.0) {
                true => '+',
                false => '-',
            };
            (
                1.0,
                format!("{} {sign} {}", text(0), times(factor.abs(), right)),
                true,
            )
        }
        Multiply => {
            let [(a, left), (b, right)] = [0, 1].map(deeper).map(bracketed);
            (a * b, format!("{left} * {right}"), false)
        }
        Divide => {
            let ((a, left), (b, right, _)) = (bracketed(deeper(0)), deeper(1));
            match right.contains(' ') {
                true => (a / b, format!("{left} / ({right})"), false),
                false => (a / b, format!("{left} / {right}"), false),
            }
        }
        Choose => call("if_positive", 3),
        Clamp(..) | Bound(..) | Limit(..) | Govern(_) => call("clamp", 1),
        Positive => call("is_positive", 1),
        Sign => call("sign", 1),
        Extreme(is_greater) => call(if is_greater { "max" } else { "min" }, 2),
        Function(function) => call(&format!("{function:?}").to_lowercase(), 1),
        Arctangent => call("atan2", 2),
        Magnitude => call("abs", 1),
        Root => call("sqrt", 1),
        Sine => call("sin", 1),
        Cosine => call("cos", 1),
        Oscillation(frequency) => (frequency, "t".into(), false),
        Elapsed(_) => plain("t".into()),
        Keep(_) | Accumulate(_) | Drift(_) | Part(_) | Start => plain("a remembered value".into()),
        ToSignal | ToAngle | Wrap | Recall(_) | RecallAs | Claim(_) | Masked(_) | SpoiledBy
        | Fill | MakeRoom(_) | Guard(_) => same(0),
    }
}
