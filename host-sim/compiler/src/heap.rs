//! Where the desktop keeps a loaded program.

use pendulo_core::internal::{Operation, Storage};
use pendulo_core::number::Number;

/// No program has more.
pub const MOST_REGISTERS: usize = 1 << 16;

/// Room for any program.
pub struct Heap<N, const REGISTERS: usize> {
    length: usize,
    operations: Vec<Operation>,
    registers: Box<[N; REGISTERS]>,
}

impl<N: Number, const REGISTERS: usize> Storage<N, REGISTERS> for Heap<N, REGISTERS> {
    fn empty() -> Self {
        let registers = vec![N::ZERO; REGISTERS].try_into();
        Self {
            length: 0,
            // Not every operation has a register of its own.
            operations: vec![Operation::EMPTY; 2 * REGISTERS],
            registers: registers.expect("that is its length"),
        }
    }

    #[inline(always)]
    fn places(&mut self) -> (&mut usize, &mut [Operation], &mut [N; REGISTERS]) {
        (&mut self.length, &mut self.operations, &mut self.registers)
    }
}
