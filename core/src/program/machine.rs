//! Runs instructions, on the arithmetic that a compiled equation uses.

use super::instruction::{Instruction, Opcode};
use crate::number::engine::{Constant, Function};
use crate::number::{Number, range};
use crate::signal::backend::{Backend, Governed};
use crate::signal::evaluator::{Evaluator, Total};
use crate::time::Time;
use core::cell::Cell;
use core::slice::Iter;

/// What a few instructions read or report, beside their registers.
pub(super) trait Context {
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

/// The opcodes that the loop itself works out. With no gaps, choosing among them needs no test.
#[derive(Clone, Copy, Debug)]
enum Handler {
    Term,
    AddTerm,
    SubtractTerm,
    Product,
    AddProduct,
    SubtractProduct,
    Add,
    Subtract,
    Multiply,
    Divide,
    Fill,
    Sine,
    Cosine,
    Other,
}

/// An instruction as it is loaded.
#[derive(Clone, Copy, Debug)]
pub struct Operation {
    handler: Handler,
    opcode: Opcode,
    option: u8,
    factor: u8,
    result: u16,
    operands: [u16; 3],
    slot: Constant,
}

impl Operation {
    /// Before it is loaded.
    pub const EMPTY: Self = Self {
        handler: Handler::Other,
        opcode: Opcode::More,
        option: 0,
        factor: 0,
        result: 0,
        operands: [0; 3],
        slot: Constant::EMPTY,
    };

    /// With the register of its `result`.
    pub(super) fn new(instruction: Instruction, result: u16) -> Self {
        macro_rules! handler {
            ($($name:ident)*) => {
                match instruction.opcode {
                    $(Opcode::$name => Handler::$name,)*
                    _ => Handler::Other,
                }
            };
        }
        Self {
            handler: handler!(
                Term AddTerm SubtractTerm Product AddProduct SubtractProduct Add Subtract Multiply
                Divide Fill Sine Cosine
            ),
            opcode: instruction.opcode,
            option: instruction.option,
            factor: instruction.factor,
            result,
            operands: instruction.operands,
            slot: instruction.slot,
        }
    }
}

/// Where a program keeps its operations and its registers. The desktop puts them on the heap.
pub trait Storage<N, const REGISTERS: usize> {
    /// Before loading.
    fn empty() -> Self;

    /// How many operations are in use, the room for them, and the registers.
    fn places(&mut self) -> (&mut usize, &mut [Operation], &mut [N; REGISTERS]);
}

/// Storage within the program itself.
#[derive(Clone, Debug)]
pub struct Machine<N, const OPERATIONS: usize, const REGISTERS: usize> {
    length: usize,
    operations: [Operation; OPERATIONS],
    registers: [N; REGISTERS],
}

impl<N: Number, const OPERATIONS: usize, const REGISTERS: usize> Storage<N, REGISTERS>
    for Machine<N, OPERATIONS, REGISTERS>
{
    #[inline(always)]
    fn empty() -> Self {
        const {
            Self {
                length: 0,
                operations: [Operation::EMPTY; OPERATIONS],
                registers: [N::ZERO; REGISTERS],
            }
        }
    }

    #[inline(always)]
    fn places(&mut self) -> (&mut usize, &mut [Operation], &mut [N; REGISTERS]) {
        (&mut self.length, &mut self.operations, &mut self.registers)
    }
}

/// What [`run`] takes.
#[inline(always)]
pub(super) fn parts<N, const REGISTERS: usize>(
    storage: &mut impl Storage<N, REGISTERS>,
) -> (Iter<'_, Operation>, Registers<'_, N, REGISTERS>) {
    const {
        let fits = REGISTERS.is_power_of_two() && REGISTERS <= 1 << 16;
        assert!(fits, "REGISTERS must be a power of two, up to 65,536");
    }
    let (length, operations, registers) = storage.places();
    let operations = operations.get(..*length).unwrap_or(operations);
    let registers = Cell::from_mut(registers).as_array_of_cells();
    (operations.iter(), Registers(registers))
}

/// Loading has checked each index. Taking its remainder only spares a check here, and for 256 is free.
#[derive(Clone, Copy)]
pub(super) struct Registers<'a, N, const REGISTERS: usize>(&'a [Cell<N>; REGISTERS]);

impl<N: Copy, const REGISTERS: usize> Registers<'_, N, REGISTERS> {
    #[inline(always)]
    pub(super) fn get(self, index: impl Into<usize>) -> N {
        self.0[index.into() % REGISTERS].get()
    }

    #[inline(always)]
    pub(super) fn set(self, index: impl Into<usize>, value: N) {
        self.0[index.into() % REGISTERS].set(value);
    }
}

/// Works out each of the `operations`. `SYMMETRIC` is for a controller.
#[inline(never)] // One copy serves every stage of every method.
pub(super) fn run<N: Number, const REGISTERS: usize, const SYMMETRIC: bool>(
    mut operations: Iter<'_, Operation>,
    registers: Registers<'_, N, REGISTERS>,
    context: &impl Context,
) {
    while let Some(it) = operations.next() {
        // Macros, since a closure that is called twice is not reliably inlined.
        macro_rules! of {
            ($place:literal) => {
                registers.get(it.operands[$place])
            };
            (term) => {
                N::term::<SYMMETRIC>(it.slot, of!(0), false)
            };
            (product) => {{
                let product = N::multiply::<SYMMETRIC>(of!(0), of!(1));
                let product = N::fill(Constant(it.option.into(), 0), product);
                N::term::<SYMMETRIC>(it.slot, product, false)
            }};
        }
        macro_rules! filled {
            ($sum:expr) => {{
                let sum = $sum;
                N::fill(Constant(it.factor.into(), 0), sum)
            }};
        }
        // The sum is fetched last, when there is a register for it.
        macro_rules! join {
            ($join:ident, $part:ident) => {{
                let part = of!($part);
                filled!(N::$join(of!(2), part))
            }};
        }
        let result = match it.handler {
            Handler::Term => filled!(of!(term)),
            Handler::AddTerm => join!(add_sums, term),
            Handler::SubtractTerm => join!(subtract_sums, term),
            Handler::Product => filled!(of!(product)),
            Handler::AddProduct => join!(add_sums, product),
            Handler::SubtractProduct => join!(subtract_sums, product),
            Handler::Add => filled!(N::add_sums(of!(0), of!(1))),
            Handler::Subtract => filled!(N::subtract_sums(of!(0), of!(1))),
            Handler::Multiply => {
                let product = N::multiply::<SYMMETRIC>(of!(0), of!(1));
                N::fill(it.slot, product)
            }
            Handler::Divide => N::divide::<SYMMETRIC>(it.slot, of!(0), of!(1)),
            Handler::Fill => N::fill(it.slot, of!(0)),
            Handler::Sine => N::sine::<SYMMETRIC>(of!(0)),
            Handler::Cosine => N::cosine::<SYMMETRIC>(of!(0)),
            Handler::Other => {
                let later = operations.clone();
                other::<N, REGISTERS, SYMMETRIC>(it, later, registers, context)
            }
        };
        registers.set(it.result, result);
    }
}

/// The result of an `operation` that the loop has no handler for.
#[cold]
#[inline(never)]
fn other<N: Number, const REGISTERS: usize, const SYMMETRIC: bool>(
    operation: &Operation,
    later: Iter<'_, Operation>,
    registers: Registers<'_, N, REGISTERS>,
    context: &impl Context,
) -> N {
    let &Operation {
        opcode,
        option,
        slot,
        ..
    } = operation;
    let more = |index: usize| later.as_slice().get(index).unwrap_or(&Operation::EMPTY);
    let operands = |of: &Operation| crate::each(N::ZERO, |i| registers.get(of.operands[i]));
    let ([a, b, c], saturations) = (operands(operation), context.saturations());
    let [x, y, z] = [Total::of(a), Total::of(b), Total::of(c)];
    /// Calls an operation of an evaluator that has these slots.
    macro_rules! with_slots {
        ($slots:expr, |$it:ident| $operation:expr) => {{
            let slots = $slots;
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
        Opcode::More => registers.get(operation.result),
        Opcode::AddAngles => N::add_angles(a, b),
        Opcode::SubtractAngles => N::subtract_angles(a, b),
        Opcode::Wrap => N::wrap(a),
        Opcode::Magnitude => N::magnitude(a),
        Opcode::Root => N::root(a),
        Opcode::Arctangent => N::arctangent(a, b),
        Opcode::Clamp => N::clamp_sum(slot, more(0).slot, a),
        Opcode::Hold if N::SCALED => range::hold([slot.0 as i32, slot.1 as i32], a, saturations),
        Opcode::Positive => with_slots!([slot], |it| it.positive(x)),
        Opcode::Sign => with_slots!([slot], |it| it.sign(x)),
        Opcode::Extreme => with_slots!([], |it| it.extreme(x, y, option == 1)),
        Opcode::Choose => with_slots!([], |it| it.choose(x, y, z).sum),
        Opcode::Function => N::function(Function::ALL[usize::from(option) % 4], slot, a),
        // A model has the time, and a controller has the rest.
        Opcode::Oscillation if !SYMMETRIC => {
            with_slots!([slot], |it| it.oscillation(0.0, context.time()))
        }
        Opcode::Elapsed if !SYMMETRIC => N::elapsed(slot, context.time(), saturations),
        Opcode::Difference => N::difference(a, b, saturations),
        _ if !SYMMETRIC => N::ZERO,
        Opcode::Limit | Opcode::Keep => {
            let overran = Cell::new(false);
            let limited = N::limit_sum(slot, a, saturations, &overran);
            if overran.get() && opcode == Opcode::Keep {
                context.overrun();
            }
            finite(limited)
        }
        Opcode::Govern => {
            let ([integral, remainder, output], has) =
                (operands(more(0)), |flag| option & flag != 0);
            let governed = with_slots!([slot, more(0).slot, more(1).slot, more(2).slot], |it| it
                .govern(Governed {
                    sum: x,
                    increment: has(Instruction::HAS_INCREMENT).then_some(y),
                    is_idle: has(Instruction::IS_IDLE),
                    integral: [integral, remainder],
                    last: c,
                    limit: 0.0,
                    bounds: has(Instruction::HAS_BOUNDS).then_some([0.0; 2]),
                    most_change: 0.0,
                    take_over: (has(Instruction::TAKES_OVER) && context.takes_over())
                        .then_some(output),
                }));
            if let Some((_, [integral, remainder])) = governed {
                registers.set(more(0).result, integral);
                registers.set(more(1).result, remainder);
            }
            finite(governed.map(|(output, _)| output))
        }
        Opcode::SpoiledBy => N::spoiled_by(a, b),
        Opcode::Masked => N::masked(a, context.started() ^ -i32::from(option == 1)),
        Opcode::Start => with_slots!([], |it| it.start(a, b, context.started())),
        Opcode::Decay => N::decay(slot, a),
        Opcode::MakeRoom => N::make_room(slot, a),
        Opcode::Accumulate => {
            let [value, remainder] =
                with_slots!([slot], |it| it.accumulate([a, b], z, option == 1));
            registers.set(more(0).result, remainder);
            value
        }
        _ => N::ZERO,
    }
}
