//! A controller's program, and its memory.

use super::parts::{Inputs, Program, count};
use crate::simulation::Word;
use crate::{Error, Health, Settings, Unit};
use pendulo_compiler::internal::{Heap, MOST_REGISTERS};
use pendulo_core::control::Memory;
use pendulo_core::internal::hash_bits;
use pendulo_core::number::{Number, Range};
use pendulo_core::program::ControllerProgram;
use pendulo_equations::{Compiled, Instance, MOST_CELLS, MOST_OUTPUTS, MOST_READINGS, Name};
use std::hash::Hasher;

struct Controller<N> {
    program: ControllerProgram<
        N,
        MOST_READINGS,
        MOST_OUTPUTS,
        MOST_CELLS,
        0,
        MOST_REGISTERS,
        Heap<N, MOST_REGISTERS>,
    >,
    memory: Memory<N, MOST_OUTPUTS, MOST_CELLS>,
    inputs: Inputs,
    compiled: Compiled,
}

/// With a new memory. `inputs` are the names that it reads.
pub(crate) fn controller<N: Number + 'static>(
    instance: &Instance,
    compiled: Compiled,
    inputs: &[usize],
    settings: &Settings,
) -> Result<Box<dyn Program>, Error> {
    let program = ControllerProgram::from_words(&compiled.words);
    Ok(Box::new(Controller::<N> {
        program: program.map_err(|refusal| settings.refusal(refusal, ""))?,
        memory: Memory::new(),
        inputs: Inputs::new(instance, inputs),
        compiled,
    }))
}

impl<N: Number> Program for Controller<N> {
    fn advance(&mut self, _: u32, values: &mut [f64], health: &mut Health) {
        let inputs = self
            .inputs
            .read(self.program.input_ranges(), values, health);
        let before = self.memory.saturations();
        let outputs = self.program.update(&mut self.memory, inputs);
        count(
            health,
            self.memory.saturations() - before,
            || "the controller",
        );
        let mut outputs = self.program.output_ranges().iter().zip(outputs);
        // After a fault the core repeats its last outputs, which would hide it.
        let fault = if self.memory.faults() > 0 {
            f64::NAN
        } else {
            1.0
        };
        let commands = self.program.output_ranges().len();
        for &(name, ..) in &self.compiled.definitions[..commands] {
            let output = outputs.next().map(|(range, output)| range.decode(output));
            values[name] = fault * output.unwrap_or(0.0);
        }
        for &(name, place, factor) in &self.compiled.definitions[commands..] {
            let read =
                |(stored, range): (usize, Range)| range.decode(self.program.register(stored));
            values[name] = fault * factor * place.map_or(1.0, read);
        }
    }

    fn register(&mut self, stored: usize) -> f64 {
        Range::UNBOUNDED.decode(self.program.register(stored))
    }

    /// Its outputs, and then its inputs.
    fn words(&self, names: &[Name], values: &[f64]) -> Vec<Word> {
        let outputs = self.compiled.definitions.iter().map(|it| it.0);
        let inputs = self.inputs.names().zip(self.program.input_ranges());
        let word = |(name, &range): (usize, &Range)| {
            let Name { text, unit, .. } = &names[name];
            Word::nearest::<N>((text, *unit, range), values[name], None)
        };
        let signals = outputs.zip(self.program.output_ranges()).chain(inputs);
        signals.filter_map(word).collect()
    }

    /// An output is spoilt for one step. An input has already been used.
    fn flip(&mut self, word: usize, bit: u32, values: &mut [f64]) -> bool {
        let Some(&range) = self.program.output_ranges().get(word) else {
            return false;
        };
        let value = &mut values[self.compiled.definitions[word].0];
        let flipped = Word::nearest::<N>(("", Unit::NONE, range), *value, Some(bit));
        flipped.map(|it| *value = it.value).is_some()
    }

    fn hash(&self, mut hasher: &mut dyn Hasher) {
        let used = self.program.output_ranges().len();
        hash_bits(&self.memory.outputs()[..used], &mut hasher);
    }
}
