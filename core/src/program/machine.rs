//! Runs instructions, on the arithmetic that a compiled equation uses.

use super::instruction::{Instruction, Opcode};
use crate::number::engine::{Constant, Function};
use crate::number::{Number, range};
use crate::signal::backend::{Backend, Governed};
use crate::signal::evaluator::{Evaluator, Total};
use crate::time::Time;
use core::cell::Cell;

/// What a few instructions read or report, beside their registers.
pub(super) trait Context {
    /// Whether it is a controller, whose arithmetic is symmetric.
    const IS_CONTROLLER: bool;

    fn saturations(&self) -> &Cell<u32>;

    fn time(&self) -> Time {
        Time::START
    }

    /// As in a `Sample`.
    fn started(&self) -> i32 {
        -1
    }

    fn takes_over(&self) -> bool {
        false
    }

    /// A value to be kept is not finite.
    fn fail(&self) {}

    /// A remembered value was held at its limit.
    fn overrun(&self) {}
}

/// Loading has checked each operand. The remainder only spares a check here.
#[inline(always)]
pub(super) fn register<N, const REGISTERS: usize>(
    registers: &[Cell<N>; REGISTERS],
    index: usize,
) -> &Cell<N> {
    const {
        let fits = REGISTERS.is_power_of_two() && REGISTERS <= 1 << 16;
        assert!(fits, "REGISTERS must be a power of two, up to 65,536");
    }
    &registers[index % REGISTERS]
}

/// Runs `code`, whose results go to the registers from `first` on.
#[inline(always)]
pub(super) fn run<N: Number, C: Context, const REGISTERS: usize, const SYMMETRIC: bool>(
    code: &[Instruction],
    registers: &[Cell<N>; REGISTERS],
    first: usize,
    context: &C,
) {
    let results = registers.get(first..).unwrap_or(&[]);
    for (index, (instruction, result)) in code.iter().zip(results).enumerate() {
        let operand = |place: usize| register(registers, instruction.operands[place].into()).get();
        let slot = instruction.slot;
        let term = || N::term::<SYMMETRIC>(slot, operand(0), 1);
        let filled = |sum| N::fill(Constant(instruction.option.into(), 0), sum);
        result.set(match instruction.opcode {
            Opcode::Term => filled(term()),
            Opcode::AddTerm => filled(N::add_sums(operand(1), term())),
            Opcode::SubtractTerm => filled(N::subtract_sums(operand(1), term())),
            Opcode::Constant => N::from_constant(slot),
            Opcode::Add => N::add_sums(operand(0), operand(1)),
            Opcode::Subtract => N::subtract_sums(operand(0), operand(1)),
            Opcode::Multiply => N::fill(slot, N::multiply::<SYMMETRIC>(operand(0), operand(1))),
            Opcode::Divide => N::divide::<SYMMETRIC>(slot, operand(0), operand(1)),
            Opcode::Fill => N::fill(slot, operand(0)),
            Opcode::Sine => N::sine::<SYMMETRIC>(operand(0)),
            Opcode::Cosine => N::cosine::<SYMMETRIC>(operand(0)),
            Opcode::AddAngles => N::add_angles(operand(0), operand(1)),
            Opcode::SubtractAngles => N::subtract_angles(operand(0), operand(1)),
            Opcode::More => continue,
            _ => {
                let code = code.get(index..).unwrap_or(&[]);
                let place = first.wrapping_add(index);
                run_rarer::<N, C, REGISTERS, SYMMETRIC>(code, registers, place, context)
            }
        });
    }
}

/// The result of the first instruction of `code`, whose register is at `place`.
#[inline(never)] // Its registers would crowd those of the loop.
fn run_rarer<N: Number, C: Context, const REGISTERS: usize, const SYMMETRIC: bool>(
    code: &[Instruction],
    registers: &[Cell<N>; REGISTERS],
    place: usize,
    context: &C,
) -> N {
    let ahead = |count: usize| code.get(count).unwrap_or(&Instruction::EMPTY);
    let operands = |count| (ahead(count).operands).map(|it| register(registers, it.into()).get());
    let set_ahead = |count, value| register(registers, place.wrapping_add(count)).set(value);
    let &Instruction {
        opcode,
        option,
        slot,
        ..
    } = ahead(0);
    let ([a, b, c], saturations) = (operands(0), context.saturations());
    let [x, y, z] = [a, b, c].map(Total::of);
    /// Calls an operation of an evaluator that has this many of the slots from here on.
    macro_rules! with_slots {
        ($count:literal, |$it:ident| $operation:expr) => {{
            let slots: [_; $count] = crate::each(slot, |count| ahead(count).slot);
            let $it = &Evaluator::<N, SYMMETRIC, 0>::new(&slots, saturations);
            $operation
        }};
    }
    let finite = |value: Option<N>| {
        value.unwrap_or_else(|| {
            context.fail();
            N::ZERO
        })
    };
    match opcode {
        Opcode::Wrap => N::wrap(a),
        Opcode::Magnitude => N::magnitude(a),
        Opcode::Root => N::root(a),
        Opcode::Arctangent => N::arctangent(a, b),
        Opcode::Clamp => N::clamp_sum(slot, ahead(1).slot, a),
        Opcode::Hold if N::SCALED => range::hold([slot.0 as i32, slot.1 as i32], a, saturations),
        Opcode::Positive => with_slots!(1, |it| it.positive(x)),
        Opcode::Sign => with_slots!(1, |it| it.sign(x)),
        Opcode::Extreme => with_slots!(0, |it| it.extreme(x, y, option == 1)),
        Opcode::Choose => with_slots!(0, |it| it.choose(x, y, z).sum),
        Opcode::Function => N::function(Function::ALL[usize::from(option) % 4], slot, a),
        // A model has the time, and a controller has the rest.
        Opcode::Oscillation if !C::IS_CONTROLLER => {
            with_slots!(1, |it| it.oscillation(0.0, context.time()))
        }
        Opcode::Elapsed if !C::IS_CONTROLLER => N::elapsed(slot, context.time(), saturations),
        Opcode::Difference => N::difference(a, b, saturations),
        _ if !C::IS_CONTROLLER => N::ZERO,
        Opcode::Limit | Opcode::Keep => {
            let overran = Cell::new(false);
            let limited = N::limit_sum(slot, a, saturations, &overran);
            if overran.get() && opcode == Opcode::Keep {
                context.overrun();
            }
            finite(limited)
        }
        Opcode::Govern => {
            let ([integral, remainder, output], has) = (operands(1), |flag| option & flag != 0);
            let governed = with_slots!(4, |it| it.govern(Governed {
                sum: x,
                increment: has(Instruction::HAS_INCREMENT).then_some(y),
                is_idle: has(Instruction::IS_IDLE),
                integral: [integral, remainder],
                last: c,
                limit: 0.0,
                bounds: has(Instruction::HAS_BOUNDS).then_some([0.0; 2]),
                most_change: 0.0,
                take_over: (has(Instruction::TAKES_OVER) && context.takes_over()).then_some(output),
            }));
            if let Some((_, [integral, remainder])) = governed {
                set_ahead(1, integral);
                set_ahead(2, remainder);
            }
            finite(governed.map(|(output, _)| output))
        }
        Opcode::SpoiledBy => N::spoiled_by(a, b),
        Opcode::Masked => N::masked(a, context.started() ^ -i32::from(option == 1)),
        Opcode::Start => with_slots!(0, |it| it.start(a, b, context.started())),
        Opcode::Decay => N::decay(slot, a),
        Opcode::MakeRoom => N::make_room(slot, a),
        Opcode::Accumulate => {
            let [value, remainder] = N::add_carrying(slot, [a, b], c, saturations);
            set_ahead(1, remainder);
            value
        }
        _ => N::ZERO,
    }
}
