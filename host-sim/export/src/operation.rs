//! One operation, as an expression.

use crate::code::{Style, call};
use pendulo_compiler::internal::Line;
use pendulo_core::internal::{Constant, Instruction, Opcode};

/// The expressions that a few operations read or report to, beside their operands.
#[derive(Default)]
pub(crate) struct Reports {
    pub(crate) is_controller: bool,
    /// The address of the count of saturations.
    pub(crate) count: String,
    /// The addresses of a controller's flags.
    pub(crate) overran: String,
    pub(crate) failed: String,
    pub(crate) started: String,
    /// The whole steps so far, and then the halves of this one.
    pub(crate) time: String,
}

/// Whether it can count or flag something, so that it must run even if nothing reads it.
pub(crate) fn reports(line: &Line, is_float: bool) -> bool {
    match line.opcode {
        Some(Opcode::Keep) => true,
        Some(Opcode::Limit | Opcode::Govern) => is_float,
        Some(Opcode::Hold | Opcode::Elapsed | Opcode::Difference) => !is_float,
        Some(Opcode::Accumulate) => !is_float && line.option == 0,
        _ => false,
    }
}

/// The place and the name of each operand that it changes, in the order of its further results.
pub(crate) fn changed(line: &Line, is_float: bool) -> &'static [(usize, &'static str)] {
    match line.opcode {
        Some(Opcode::Govern) if is_float => &[(3, "integral")],
        Some(Opcode::Govern) => &[(3, "integral"), (4, "remainder")],
        Some(Opcode::Accumulate) => &[(1, "remainder")],
        _ => &[],
    }
}

/// The first of the `lines` on these `operands`, and a word for its result. It takes each that it
/// [`changed`] as an address.
pub(crate) fn expression(
    lines: &[Line],
    operands: &[String],
    reports: &Reports,
    style: &Style,
) -> (String, &'static str) {
    use Opcode::*;
    let (opcode, option) = (lines[0].opcode.unwrap_or(More), lines[0].option);
    let [a, b, c] = [0, 1, 2].map(|place| operands.get(place).map_or("", String::as_str));
    let first = style.number(lines[0].slot.0);
    let kernel = |for_controller, for_model| {
        if reports.is_controller {
            for_controller
        } else {
            for_model
        }
    };
    let text = match opcode {
        Constant => first,
        Sine => call!(style, kernel("sin", "quick_sin"), a),
        Cosine => call!(style, kernel("cos", "quick_cos"), a),
        Arctangent => call!(style, "atan2", a, b),
        Magnitude => call!(style, "abs", a),
        Root => call!(style, "sqrt", a),
        Positive => call!(style, "positive", a, first),
        Sign => call!(style, "sign", a, first),
        Extreme => call!(style, ["min", "max"][usize::from(option)], a, b),
        Choose => call!(style, "choose", a, b, c),
        Oscillation => call!(
            style,
            "oscillation",
            style.long(lines[0].slot.word()),
            reports.time
        ),
        Start => call!(style, "start", a, b, reports.started),
        Masked => {
            let not = if option == 1 {
                style.either("~", "!")
            } else {
                ""
            };
            call!(style, "masked", a, format!("{not}{}", reports.started))
        }
        _ if style.is_float => in_float(lines, operands, reports, style),
        _ => in_fixed(lines, operands, reports, style),
    };
    let noun = match opcode {
        Add | Subtract => "sum",
        Multiply => "product",
        Divide => "quotient",
        Sine => "sine",
        Cosine => "cosine",
        Root => "root",
        Hold | Clamp | Limit | Keep => "held",
        Difference => "change",
        _ => "value",
    };
    (text, noun)
}

fn in_fixed(lines: &[Line], operands: &[String], reports: &Reports, style: &Style) -> String {
    use Opcode::*;
    let (slot @ self::Constant(low, high), option) = (lines[0].slot, lines[0].option);
    let [a, b, c, d, e] =
        [0, 1, 2, 3, 4].map(|place| operands.get(place).map_or("", String::as_str));
    let (first, second, count) = (style.number(low), style.number(high), &reports.count);
    let coefficient = style.number((low << 16).wrapping_add(high));
    let times = |value: String, factor: u32| match factor {
        1 => value,
        _ => call!(style, "times", value, style.number(factor)),
    };
    match lines[0].opcode.unwrap_or(More) {
        // A power of two in the high half alone is a shift.
        Term if high == 0 && low.is_power_of_two() && low <= 1 << 14 => {
            call!(
                style,
                if reports.is_controller {
                    "odd_shr"
                } else {
                    "shr"
                },
                a,
                16 - low.ilog2()
            )
        }
        Term if reports.is_controller => call!(style, "odd_term", a, coefficient),
        Term => call!(style, "term", a, coefficient),
        Decay => times(call!(style, "odd_term", a, coefficient), 4),
        Add => call!(style, "add", a, b),
        Subtract => call!(style, "sub", a, b),
        Multiply if reports.is_controller => call!(style, "odd_product", a, b),
        Multiply => call!(style, "product", a, b),
        Divide if high == 0 => call!(style, "divide", a, b, low % 64),
        Divide => call!(
            style,
            "quick_divide",
            a,
            b,
            low % 64,
            high.trailing_zeros(),
            low >> 27
        ),
        Fill => times(a.into(), low),
        MakeRoom => call!(style, "odd_shr", a, low),
        Clamp => {
            let self::Constant(top, shift) = lines[1].slot;
            times(
                call!(style, "clamp", a, first, style.number(top)),
                1u32.wrapping_shl(shift),
            )
        }
        Hold => call!(style, "hold", a, first, second, count),
        Function => match option {
            0 => call!(style, "exp", a, first, high % 64),
            1 => call!(style, "ln", a, first, high % 32),
            2 => call!(style, "tanh", a, high % 64),
            _ => call!(style, "tan", a, low % 32, high % 33),
        },
        Elapsed => call!(
            style,
            "elapsed",
            style.long(slot.word()),
            reports.time,
            count
        ),
        Difference => call!(style, "difference", a, b, count),
        Limit => call!(style, "limit", a, first, second),
        Keep => call!(style, "keep", a, first, second, reports.overran),
        Govern => {
            let self::Constant(most_change, finer) = lines[1].slot;
            let [most_change, bottom, top] = match option & Instruction::HAS_BOUNDS {
                0 => [most_change, i32::MIN as u32, i32::MAX as u32],
                _ => [most_change, lines[2].slot.0, lines[3].slot.0],
            }
            .map(|it| style.number(it));
            call!(
                style,
                "govern",
                a,
                c,
                b,
                d,
                e,
                first,
                second,
                finer,
                most_change,
                bottom,
                top
            )
        }
        Accumulate if option == 1 => call!(
            style,
            "accumulate_angle",
            a,
            times(c.into(), high >> 8),
            b,
            high % 32
        ),
        Accumulate => call!(
            style,
            "accumulate",
            a,
            times(c.into(), high >> 8),
            b,
            high % 32,
            count
        ),
        other => unreachable!("no line in `fixed` is {other:?}"),
    }
}

fn in_float(lines: &[Line], operands: &[String], reports: &Reports, style: &Style) -> String {
    use Opcode::*;
    let (slot, option) = (lines[0].slot.0, lines[0].option);
    let [a, b, c, d] = [0, 1, 2, 3].map(|place| operands.get(place).map_or("", String::as_str));
    let (first, failed) = (style.number(slot), &reports.failed);
    match lines[0].opcode.unwrap_or(More) {
        Term | Decay if f32::from_bits(slot) == 1.0 => a.into(),
        Term | Decay => infix(&first, '*', a),
        Add | AddAngles => infix(a, '+', b),
        Subtract | SubtractAngles | Difference => infix(a, '-', b),
        Multiply => infix(a, '*', b),
        Divide => infix(a, '/', b),
        MakeRoom => a.into(),
        Wrap => call!(style, "wrap", a),
        Clamp => call!(style, "clamp", a, first, style.number(lines[1].slot.0)),
        Function => call!(style, ["exp", "ln", "tanh", "tan"][usize::from(option)], a),
        Elapsed => call!(style, "elapsed", first, reports.time),
        SpoiledBy => call!(style, "spoiled_by", a, b),
        Limit => call!(style, "limit", a, first, failed),
        Keep => call!(style, "keep", a, first, reports.overran, failed),
        Govern => {
            let [most_change, bottom, top] = match option & Instruction::HAS_BOUNDS {
                0 => [lines[1].slot.0, slot ^ 1 << 31, slot],
                _ => [1, 2, 3].map(|place| lines[place].slot.0),
            }
            .map(|it| style.number(it));
            call!(
                style,
                "govern",
                a,
                c,
                b,
                d,
                first,
                most_change,
                bottom,
                top,
                failed
            )
        }
        Accumulate => call!(style, "accumulate", a, c, b),
        other => unreachable!("no line in `f32` is {other:?}"),
    }
}

/// With the brackets that keep the order of rounding.
pub(crate) fn infix(left: &str, operator: char, right: &str) -> String {
    let rank = |operator: char| if "+-".contains(operator) { 1 } else { 2 };
    // That of the loosest operator outside any brackets. Each has a space on both sides.
    let loosest = |text: &str| {
        let mut depth = 0;
        let ranks = text.as_bytes().windows(3).filter_map(|it| {
            depth += i32::from(it[0] == b'(') - i32::from(it[0] == b')');
            matches!(it, [b' ', b'+' | b'-' | b'*' | b'/', b' '] if depth == 0)
                .then(|| rank(it[1].into()))
        });
        ranks.min().unwrap_or(3)
    };
    let bracketed = |text: &str, is_needed| {
        if is_needed {
            format!("({text})")
        } else {
            text.into()
        }
    };
    let left = bracketed(left, loosest(left) < rank(operator));
    let right = bracketed(right, loosest(right) <= rank(operator));
    match (operator, right.strip_prefix('-')) {
        // Negating is exact.
        ('+', Some(size)) => format!("{left} - {size}"),
        ('-', Some(size)) => format!("{left} + {size}"),
        _ => format!("{left} {operator} {right}"),
    }
}
