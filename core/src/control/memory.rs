//! What a controller keeps between updates.

use crate::Error;
use crate::number::engine::Constant;
use crate::number::{Number, hash_bits};
use core::hash::{Hash, Hasher};

/// A controller's state. Replace it with a new one to reset the controller, and after any pause in
/// its updates, since a rate would be taken across the gap.
///
/// It stays valid when the controller is prepared again with other gains and the same ranges and
/// limits, except that an integral needs [`take_over`](super::PreparedController::take_over), and that
/// in `Fixed` a block's cells are on a scale that depends on its parameters and its input's range. Its
/// [`Hash`] feeds the hasher the same bytes on every processor.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Memory<N, const OUTPUTS: usize = 1, const MEMORY: usize = 0> {
    pub(crate) registers: Registers<N, OUTPUTS, MEMORY>,
    pub(crate) saturations: u32,
    pub(crate) faults: u32,
    /// How often remembered values were held back. Recordings pin a memory's words and hash,
    /// so it is in neither, and equality ignores it as they do.
    pub(crate) cuts: u32,
}

/// What an update reads from the last one, and leaves for the next.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Registers<V, const OUTPUTS: usize, const MEMORY: usize> {
    /// As they were limited.
    pub outputs: [V; OUTPUTS],
    /// In the order that the equation fills them.
    pub cells: [V; MEMORY],
    /// As in a `Sample`.
    pub started: i32,
    /// On the scale of the first output's sum, and what is too small for that, on its increment's.
    pub integral: [V; 2],
}

impl<V: Copy, const OUTPUTS: usize, const MEMORY: usize> Registers<V, OUTPUTS, MEMORY> {
    /// Before the first update.
    pub const fn new(zero: V) -> Self {
        Self {
            outputs: [zero; OUTPUTS],
            cells: [zero; MEMORY],
            started: 0,
            integral: [zero; 2],
        }
    }
}

impl<N: Number, const OUTPUTS: usize, const MEMORY: usize> Memory<N, OUTPUTS, MEMORY> {
    /// The state before the first sample.
    #[inline]
    pub const fn new() -> Self {
        Self {
            registers: Registers::new(N::ZERO),
            saturations: 0,
            faults: 0,
            cuts: 0,
        }
    }

    /// The outputs of the last update.
    #[inline]
    pub const fn outputs(&self) -> [N; OUTPUTS] {
        self.registers.outputs
    }

    /// How often a fixed-point value overflowed, or a [remembered](super::Sample::remember) one was
    /// stopped by its limit or by rounding. An output held at its limit does not count.
    #[inline]
    pub const fn saturations(&self) -> u32 {
        self.saturations.saturating_add(self.cuts)
    }

    /// How many updates were skipped because they met NaN or infinity.
    #[inline]
    pub const fn faults(&self) -> u32 {
        self.faults
    }

    /// All of it, for [`Self::from_words`] to carry on from on another processor. Of its
    /// [saturations](Self::saturations), only the overflows are carried over.
    pub fn words(&self) -> impl Iterator<Item = u64> {
        let registers = &self.registers;
        let counts = [
            u32::from(registers.started != 0),
            self.saturations,
            self.faults,
        ];
        let numbers = (registers.outputs.iter().chain(&registers.integral)).chain(&registers.cells);
        (counts.into_iter().map(u64::from))
            .chain(numbers.map(|&number| N::to_constant(number).word()))
    }

    /// The memory that gave these [`words`](Self::words). Too many or too few are
    /// [`Error::ForeignWords`].
    pub fn from_words(words: &[u64]) -> Result<Self, Error> {
        const FOREIGN: Error = Error::ForeignWords;
        let (&[started, saturations, faults], words) = words.split_first_chunk().ok_or(FOREIGN)?;
        let (outputs, words) = words.split_first_chunk::<OUTPUTS>().ok_or(FOREIGN)?;
        let (integral, cells) = words.split_first_chunk::<2>().ok_or(FOREIGN)?;
        let cells: &[u64; MEMORY] = cells.try_into().or(Err(FOREIGN))?;
        let number = |word| N::from_constant(Constant::from_word(word));
        Ok(Self {
            registers: Registers {
                outputs: outputs.map(number),
                cells: cells.map(number),
                started: -i32::from(started != 0),
                integral: integral.map(number),
            },
            saturations: saturations as u32,
            faults: faults as u32,
            cuts: 0,
        })
    }
}

impl<N: Number, const OUTPUTS: usize, const MEMORY: usize> Default for Memory<N, OUTPUTS, MEMORY> {
    fn default() -> Self {
        Self::new()
    }
}

impl<N: PartialEq, const OUTPUTS: usize, const MEMORY: usize> PartialEq
    for Memory<N, OUTPUTS, MEMORY>
{
    fn eq(&self, other: &Self) -> bool {
        self.registers == other.registers
            && (self.saturations, self.faults) == (other.saturations, other.faults)
    }
}

impl<N: Number, const OUTPUTS: usize, const MEMORY: usize> Hash for Memory<N, OUTPUTS, MEMORY> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hash_bits(&self.registers.cells, hasher);
        hash_bits(&self.registers.outputs, hasher);
        hash_bits(&self.registers.integral, hasher);
        hasher.write(&self.saturations.to_le_bytes());
        hasher.write(&self.faults.to_le_bytes());
    }
}
