//! A program's words, and the checks on loading them.
//!
//! | Words | Hold |
//! |---|---|
//! | 1 | A tag for the version, the number type, and whether it is a model or a controller |
//! | 1 | Three sizes and the number of instructions, in 16 bits each from the lowest |
//! | 1 | The step |
//! | Some | What the model or the controller needs beside its equation |
//! | 3 each | The instructions. Their registers count the variables first, and then the instructions |
//! | 1 each | The registers of the results |
//! | 1 | The checksum |

use super::instruction::{Instruction, Opcode};
use super::machine::{Operation, Storage};
use crate::Error;
use crate::number::{Number, Range};
use crate::words::{self, checksummed};

/// Raise it whenever the meaning of a word changes, and keep the earlier ones loading.
const VERSION: usize = 1;

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Model,
    Controller,
}

const fn tag<N: Number>(kind: Kind) -> u64 {
    // No prepared words have a shape this short.
    words::tag(N::ID, &[VERSION, kind as usize])
}

/// The instructions, and the registers of their results.
#[derive(Clone, Copy)]
pub struct Listing<'a> {
    /// There are under 65,536 of these and of the variables together.
    pub instructions: &'a [Instruction],
    /// A model's accelerations; or a controller's outputs, cells, integral and remainder.
    pub results: &'a [u16],
}

impl Listing<'_> {
    pub(super) fn words<N: Number>(
        self,
        kind: Kind,
        sizes: [usize; 3],
        step: f64,
        header: impl Iterator<Item = u64> + Clone,
    ) -> impl Iterator<Item = u64> {
        let sizes = sizes.into_iter().chain([self.instructions.len()]);
        let sizes = sizes.rfold(0, |word, size| word << 16 | u64::from(size as u16));
        let words = [tag::<N>(kind), sizes, step.to_bits()]
            .into_iter()
            .chain(header);
        let code = self.instructions.iter().flat_map(|it| it.words());
        checksummed(
            words
                .chain(code)
                .chain(self.results.iter().map(|&it| it.into())),
        )
    }
}

pub(super) fn range_words(range: Range) -> [u64; 2] {
    [range.word(), range.ends_word()]
}

/// One kind of variable: how many the program has, and how many there is room for.
pub(super) type Segment = (usize, usize);

/// Reads a program's words in their order.
pub(super) struct Loader<'a> {
    words: &'a [u64],
    instructions: usize,
    pub(super) sizes: [usize; 3],
    /// In s.
    pub(super) step: f64,
}

impl<'a> Loader<'a> {
    pub(super) fn open<N: Number>(kind: Kind, words: &'a [u64]) -> Result<Self, Error> {
        let (found, body) = words::unseal(words)?;
        let (true, &[sizes, step, ref words @ ..]) = (found == tag::<N>(kind), body) else {
            return Err(Error::ForeignWords);
        };
        let size = |place: u32| usize::from(sizes.wrapping_shr(place << 4) as u16);
        let step = f64::from_bits(step);
        // In integers, so that loading links no floating point.
        require((1..f64::INFINITY.to_bits()).contains(&step.to_bits()))?;
        Ok(Self {
            words,
            instructions: size(3),
            sizes: [size(0), size(1), size(2)],
            step,
        })
    }

    pub(super) fn word(&mut self) -> Result<u64, Error> {
        (self.words.split_off_first().copied()).ok_or(Error::DamagedProgram)
    }

    pub(super) fn range(&mut self) -> Result<Range, Error> {
        Ok(Range::from_word(self.word()?).with_ends_word(self.word()?))
    }

    /// Reads the instructions into a `machine`, and then each of the `results`, which end the words.
    pub(super) fn finish<'r, N: Number, const REGISTERS: usize>(
        mut self,
        segments: &[Segment],
        machine: &mut impl Storage<N, REGISTERS>,
        results: impl Iterator<Item = &'r mut u16>,
    ) -> Result<(), Error> {
        let variables = (segments.iter()).fold(0usize, |sum, it| sum.saturating_add(it.1));
        let registers = variables.saturating_add(self.instructions);
        check_room("registers", (registers, REGISTERS))?;
        let (length, operations, values) = machine.places();
        for (done, result) in (variables..registers).enumerate() {
            let instruction = Instruction::from_words([self.word()?, self.word()?, self.word()?]);
            let mut instruction = instruction.ok_or(Error::DamagedProgram)?;
            for operand in &mut instruction.operands {
                *operand = register(segments, done, (*operand).into())?;
            }
            if let (Opcode::Constant, Some(it)) = (instruction.opcode, values.get_mut(result)) {
                *it = N::from_constant(instruction.slot);
                continue;
            }
            if let Some(operation) = operations.get_mut(*length) {
                *operation = Operation::new(instruction, result as u16);
            }
            *length = length.saturating_add(1);
        }
        check_room("operations", (*length, operations.len()))?;
        for result in results {
            let stored = self.word()?.try_into().unwrap_or(usize::MAX);
            *result = register(segments, self.instructions, stored)?;
        }
        require(self.words.is_empty())
    }
}

/// Where a `stored` register is, now that each kind of variable has room for its capacity. It must be a
/// variable, or the result of one of the instructions that are `done`.
fn register(segments: &[Segment], done: usize, mut stored: usize) -> Result<u16, Error> {
    let mut start = 0usize;
    for &(count, capacity) in segments.iter().chain(&[(done, done)]) {
        match stored.checked_sub(count) {
            Some(later) => (stored, start) = (later, start.wrapping_add(capacity)),
            None => return Ok(start.wrapping_add(stored) as u16),
        }
    }
    Err(Error::DamagedProgram)
}

/// The value in a `stored` register, or zero if there is no such register.
pub(super) fn read<N: Number, const REGISTERS: usize>(
    segments: &[Segment],
    machine: &mut impl Storage<N, REGISTERS>,
    stored: usize,
) -> N {
    let place = register(segments, REGISTERS, stored).ok();
    let value = place.and_then(|place| machine.places().2.get(usize::from(place)));
    value.copied().unwrap_or(N::ZERO)
}

pub(super) fn check_room(name: &'static str, (needed, capacity): Segment) -> Result<(), Error> {
    if needed > capacity {
        return Err(Error::ProgramTooLarge {
            name,
            needed,
            capacity,
        });
    }
    Ok(())
}

pub(super) fn require(holds: bool) -> Result<(), Error> {
    holds.then_some(()).ok_or(Error::DamagedProgram)
}
