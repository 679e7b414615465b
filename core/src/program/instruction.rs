//! The instructions of a program. Each leaves its result in a register of its own.

use crate::number::engine::Constant;

macro_rules! opcodes {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// Most are the operation of that name in `Backend`, on the operands in their order.
        ///
        /// Stored programs hold each one's place in this list, so a new one goes at the end.
        #[allow(missing_docs)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u8)]
        pub enum Opcode { $($(#[$doc])* $name,)* }

        const OPCODES: &[Opcode] = &[$(Opcode::$name,)*];
    };
}
opcodes! {
    /// Holds more operands and another slot for the instruction before it, and takes another result.
    More,
    /// Loading works it out, once.
    Constant,
    Term,
    /// The third operand, plus a term of the first.
    AddTerm,
    SubtractTerm,
    /// A term of the product of the first two operands. In `Fixed`, the option multiplies that product.
    Product,
    AddProduct,
    SubtractProduct,
    Add,
    Subtract,
    /// Its result is then filled, by its slot.
    Multiply,
    Divide,
    Fill,
    Sine,
    Cosine,
    AddAngles,
    SubtractAngles,
    Wrap,
    Magnitude,
    Root,
    Arctangent,
    Clamp,
    /// Keeps a variable between the ends of its range, which are the slot's words.
    Hold,
    Positive,
    Sign,
    /// The greater if the option is 1.
    Extreme,
    Choose,
    /// The option is the function's number.
    Function,
    Oscillation,
    Elapsed,
    Limit,
    Keep,
    /// Takes the sum, the increment and the last output, and then the integral, its remainder and the
    /// output to take over from. The option holds its flags.
    Govern,
    SpoiledBy,
    /// Zero in the first update, or if the option is 1, in every other.
    Masked,
    Start,
    Difference,
    Decay,
    MakeRoom,
    /// The value wraps if the option is 1.
    Accumulate,
}

/// One operation, on variables and on the results of earlier ones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instruction {
    /// What it does.
    pub opcode: Opcode,
    /// As the opcode says.
    pub option: u8,
    /// In `Fixed`, it multiplies the result of a term of any kind, a sum or a difference.
    pub factor: u8,
    /// Their registers. Those that it does not use are zero.
    pub operands: [u16; 3],
    /// As a planner filled it.
    pub slot: Constant,
}

impl Instruction {
    /// A flag of `Govern`, as are the next three.
    pub const HAS_INCREMENT: u8 = 1;
    /// Its integral never moves.
    pub const IS_IDLE: u8 = 2;
    /// Two more slots follow.
    pub const HAS_BOUNDS: u8 = 4;
    /// It is the controller's first output.
    pub const TAKES_OVER: u8 = 8;

    pub(super) fn words(self) -> [u64; 3] {
        let [a, b, c] = self.operands.map(u64::from);
        let head = self.opcode as u64 | u64::from(self.option) << 8 | u64::from(self.factor) << 16;
        [head, a | b << 16 | c << 32, self.slot.word()]
    }

    /// `None` unless they are an instruction's.
    pub fn from_words(words: [u64; 3]) -> Option<Self> {
        let [head, operands, slot] = words;
        let instruction = Self {
            opcode: *OPCODES.get(usize::from(head as u8))?,
            option: (head >> 8) as u8,
            factor: (head >> 16) as u8,
            operands: [
                operands as u16,
                (operands >> 16) as u16,
                (operands >> 32) as u16,
            ],
            slot: Constant::from_word(slot),
        };
        (instruction.words() == words).then_some(instruction)
    }
}
