//! Turns planned nodes into a program's instructions. It joins some, and changes no result's bits.

use crate::equation::{Equation, Shape};
use crate::node::{Id, Operation};
use crate::plan::Planned;
use pendulo_core::internal::{
    Constant, Instruction, Listing, Opcode, controller_words, is_scaled, model_words,
};
use pendulo_core::model::Axis;
use pendulo_core::number::{Number, Range};
use pendulo_message::Error;

/// What making a signal of a sum multiplies its bits by, in `Fixed`.
const SIGNAL_FACTOR: u32 = 4;

/// An instruction whose operands are still places in a list of lines.
#[derive(Clone)]
#[allow(missing_docs)]
pub struct Line {
    /// `None` for a variable, or once it has been joined to another.
    pub opcode: Option<Opcode>,
    pub option: u8,
    factor: u8,
    pub operands: Vec<usize>,
    pub slot: Constant,
}

/// A program's words, and the register that is left holding each of the `probes`.
pub(crate) fn words<N: Number>(
    equation: &Equation,
    planned: &Planned<'_>,
    probes: &[Id],
) -> Result<(Vec<u64>, Vec<usize>), Error> {
    let (mut lines, places) = lower::<N>(equation, planned);
    let results = Vec::from_iter(equation.results.iter().chain(probes).map(|&id| places[id]));
    join(&mut lines, &results);

    let (variables, mut instructions) = (equation.variables(), Vec::new());
    let mut registers: Vec<usize> = (0..variables).collect();
    for line in &lines[variables..] {
        registers.push(variables + instructions.len());
        let operand = |place: usize| {
            line.operands
                .get(place)
                .map_or(0, |&it| registers[it] as u16)
        };
        instructions.extend(line.opcode.map(|opcode| Instruction {
            opcode,
            option: line.option,
            factor: line.factor,
            operands: std::array::from_fn(operand),
            slot: line.slot,
        }));
    }
    let (needed, most) = (variables + instructions.len(), u16::MAX);
    if needed > usize::from(most) {
        let cause =
            format!("the equation needs {needed} registers, but a program has at most {most}");
        return Err(Error::Input(cause));
    }
    let (results, probes) = results.split_at(equation.results.len());
    let results = Vec::from_iter(results.iter().map(|&it| registers[it] as u16));
    let listing = Listing {
        instructions: &instructions,
        results: &results,
    };
    let words = match (&equation.shape, &planned.plan) {
        (Shape::Model { problem, inputs }, Some(plan)) => {
            model_words::<N, _, _>(problem, *inputs, plan, listing).collect()
        }
        (
            Shape::Controller {
                inputs,
                outputs,
                cells,
                step,
            },
            _,
        ) => controller_words::<N>([inputs, outputs], *cells, *step, listing).collect(),
        (Shape::Model { .. }, None) => unreachable!("planning a model gives its plan"),
    };
    Ok((words, probes.iter().map(|&it| registers[it]).collect()))
}

/// The range that each of the first variables is held within.
fn held_ranges(equation: &Equation, planned: &Planned<'_>) -> Vec<Range> {
    match &equation.shape {
        Shape::Controller { inputs, .. } => inputs.clone(),
        Shape::Model { problem, inputs } => {
            let ranges = Vec::from_iter(planned.plan.iter().flat_map(|plan| plan.ranges()));
            let (axes, input) = ranges.split_at(2 * problem.axes.len());
            let positions = (0..problem.used).map(|i| match problem.axes[i] {
                Axis::FirstOrder => Range::UNBOUNDED,
                _ => axes[2 * i],
            });
            let velocities = (0..problem.used).map(|i| axes[2 * i + 1]);
            (positions
                .chain(velocities)
                .chain(input[..*inputs].iter().copied()))
            .collect()
        }
    }
}

/// A line for each variable and each operation that does anything, and the place of each node.
pub(crate) fn lower<N: Number>(
    equation: &Equation,
    planned: &Planned<'_>,
) -> (Vec<Line>, Vec<usize>) {
    let (variables, scaled) = (equation.variables(), is_scaled::<N>());
    let line = |opcode, operands: &[usize], slot| Line {
        opcode: Some(opcode),
        option: 0,
        factor: 1,
        operands: operands.to_vec(),
        slot,
    };
    let variable = Line {
        opcode: None,
        ..line(Opcode::More, &[], Constant::EMPTY)
    };
    let (mut lines, mut places) = (vec![variable; variables], Vec::from_iter(0..variables));
    for (id, range) in held_ranges(equation, planned).iter().enumerate() {
        if let (true, Some([low, high])) = (scaled, range.stored_ends()) {
            places[id] = lines.len();
            lines.push(line(Opcode::Hold, &[id], Constant(low as u32, high as u32)));
        }
    }

    let mut drafts = planned.drafts.iter();
    for node in &equation.nodes[variables..] {
        use Operation::*;
        let own = drafts.by_ref().take(node.operation.slots());
        let slots = Vec::from_iter(own.map(|draft| draft.slot()));
        let slot = |place: usize| slots.get(place).copied().unwrap_or(self::Constant::EMPTY);
        let mut operands = Vec::from_iter(node.operands.iter().map(|&id: &Id| places[id]));
        let (mut first, mut option, mut more) = (slot(0), 0, Vec::new());
        let factor = match node.operation {
            ToSignal if scaled => SIGNAL_FACTOR,
            ToAngle if scaled => 1 << first.0,
            Fill if scaled => first.0,
            _ => 1,
        };
        let opcode = match node.operation {
            _ if factor != 1 => {
                first = self::Constant(factor, 0);
                Some(Opcode::Fill)
            }
            Variable | Scale(_) | Recall(_) | RecallAs | Claim(_) | ToSignal | ToAngle | Fill => {
                None
            }
            Wrap | SpoiledBy if scaled => None,
            MakeRoom(_) if first.0 == 0 => None,
            Guard(_) => {
                first = self::Constant(slot(0).0, slot(1).0);
                let is_whole_word = [-i32::MAX, i32::MAX] == [first.0 as i32, first.1 as i32];
                (scaled && !is_whole_word).then_some(Opcode::Hold)
            }
            AddAngles if scaled => Some(Opcode::Add),
            SubtractAngles if scaled => Some(Opcode::Subtract),
            Part(part) => {
                places.push(operands[0] + 1 + part);
                continue;
            }
            Multiply => {
                first = self::Constant(1, 0);
                Some(Opcode::Multiply)
            }
            Clamp(..) | Bound(..) => {
                more.push(line(Opcode::More, &[], slot(1)));
                Some(Opcode::Clamp)
            }
            Accumulate(_) | Drift(_) => {
                if matches!(node.operation, Drift(_)) && !scaled {
                    lines.push(line(Opcode::Term, &operands[2..], first));
                    operands[2] = lines.len() - 1;
                }
                option = (node.operation == Accumulate(true)).into();
                more.push(line(Opcode::More, &[], self::Constant::EMPTY));
                Some(Opcode::Accumulate)
            }
            Govern(governor) => {
                let flags = [
                    (operands.len() > 4, Instruction::HAS_INCREMENT),
                    (governor.is_idle, Instruction::IS_IDLE),
                    (governor.bounds.is_some(), Instruction::HAS_BOUNDS),
                    (governor.takes_over, Instruction::TAKES_OVER),
                ];
                option = flags.iter().map(|&(has, flag)| u8::from(has) * flag).sum();
                more.push(line(
                    Opcode::More,
                    &[operands[2], operands[3], variables - 1],
                    slot(1),
                ));
                let rest = 2..slots.len().max(3);
                more.extend(rest.map(|place| line(Opcode::More, &[], slot(place))));
                operands = vec![operands[0], *operands.get(4).unwrap_or(&0), operands[1]];
                Some(Opcode::Govern)
            }
            Extreme(is_set) | Masked(is_set) => {
                option = is_set.into();
                let is_extreme = matches!(node.operation, Extreme(_));
                Some(if is_extreme {
                    Opcode::Extreme
                } else {
                    Opcode::Masked
                })
            }
            Function(function) => {
                option = function as u8;
                Some(Opcode::Function)
            }
            other => Some(plain_opcode(other)),
        };
        places.push(match opcode {
            Some(_) => lines.len(),
            None => operands[0],
        });
        lines.extend(opcode.map(|opcode| Line {
            option,
            ..line(opcode, &operands, first)
        }));
        lines.extend(more);
    }
    (lines, places)
}

/// For an operation that keeps its operands and its slot.
fn plain_opcode(operation: Operation) -> Opcode {
    macro_rules! same_names {
        ($($name:ident)*) => {
            match operation {
                $(Operation::$name { .. } => Opcode::$name,)*
                Operation::Approach => Opcode::Subtract,
                _ => Opcode::Constant,
            }
        };
    }
    same_names!(
        Term Add Subtract Choose Limit Keep Positive Sign Arctangent Divide Difference Decay Magnitude Root
        Sine Cosine AddAngles SubtractAngles Wrap Oscillation Elapsed Start SpoiledBy MakeRoom
    )
}

/// Joins each line to the one that takes its result, where one instruction can do both. The interpreter
/// spends about as long on reaching an instruction as on a term.
fn join(lines: &mut [Line], results: &[usize]) {
    let mut uses = vec![0; lines.len()];
    for &place in lines.iter().flat_map(|line| &line.operands).chain(results) {
        uses[place] += 1;
    }
    for here in 0..lines.len() {
        let operands = lines[here].operands.clone();
        for (place, &from) in operands.iter().enumerate().rev() {
            if let (1, Some(both)) = (uses[from], joined(&lines[from], &lines[here], place)) {
                (lines[here], lines[from].opcode) = (both, None);
                break;
            }
        }
    }
}

/// One line for both, if there is one. The `first` is the operand at `place` of the `second`.
fn joined(first: &Line, second: &Line, place: usize) -> Option<Line> {
    use Opcode::*;
    let mut both = first.clone();
    match (first.opcode?, second.opcode?) {
        (Multiply, Term) => {
            (both.opcode, both.option) = (Some(Product), first.slot.0.try_into().ok()?);
            both.slot = second.slot;
        }
        (part @ (Term | Product), sum @ (Add | Subtract)) if first.factor == 1 => {
            both.opcode = Some(match (part, sum, place) {
                (Term, Add, _) => AddTerm,
                (Product, Add, _) => AddProduct,
                (Term, _, 1) => SubtractTerm,
                (Product, _, 1) => SubtractProduct,
                _ => return None,
            });
            both.operands.resize(2, 0);
            both.operands.push(second.operands[1 - place]);
        }
        (Fill | Multiply, Fill) => both.slot.0 = first.slot.0.wrapping_mul(second.slot.0),
        (
            Term | AddTerm | SubtractTerm | Product | AddProduct | SubtractProduct | Add | Subtract,
            Fill,
        ) => {
            both.factor = first.factor.checked_mul(second.slot.0.try_into().ok()?)?;
        }
        _ => return None,
    }
    Some(both)
}
