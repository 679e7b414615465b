//! The core's interpreter, with its number type and its capacities hidden.
//!
//! Both programs read and write SI values in one list, by the index of each name.

use crate::rig::fitted;
use crate::settings::intern;
use crate::{Error, Health, Settings};
use pendulo_core::control::Memory;
use pendulo_core::integrate::{Method, State, Status};
use pendulo_core::internal::{Operation, Storage, hash_bits};
use pendulo_core::number::{Number, Range};
use pendulo_core::program::{ControllerProgram, ModelProgram};
use pendulo_equations::{
    Compiled, Coordinate, Instance, MOST_CELLS, MOST_INPUTS, MOST_OUTPUTS, MOST_READINGS,
    MOST_STATES,
};
use pendulo_message::text::brief;
use std::array::from_fn;
use std::hash::Hasher;

const MOST_REGISTERS: usize = 1 << 16;
/// Most plants are within this many axes, and this many inputs, and are quicker for it.
const FEW: usize = 4;

pub(super) trait Program {
    /// Takes `count` steps with the inputs held.
    fn advance(&mut self, count: u32, values: &mut [f64], health: &mut Health);
    /// What the last evaluation left there, if it is not in `Fixed`.
    fn register(&mut self, stored: usize) -> f64;
    /// Adds to the first velocity, and says whether there is one.
    fn kick(&mut self, _change: f64) -> bool {
        false
    }
    fn hash(&self, hasher: &mut dyn Hasher);
}

struct Heap<N, const REGISTERS: usize> {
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
            registers: registers.ok().expect("that is its length"),
        }
    }

    #[inline(always)]
    fn places(&mut self) -> (&mut usize, &mut [Operation], &mut [N; REGISTERS]) {
        (&mut self.length, &mut self.operations, &mut self.registers)
    }
}

/// The index and the text of each name that a program reads.
struct Inputs(Vec<(usize, &'static str)>);

impl Inputs {
    fn new(instance: &Instance, names: &[usize]) -> Self {
        let named = |&name: &usize| (name, intern(&instance.system.names[name].text));
        Self(names.iter().map(named).collect())
    }

    #[inline]
    fn read<N: Number, const ROOM: usize>(
        &self,
        ranges: &[Range],
        values: &[f64],
        health: &mut Health,
    ) -> [N; ROOM] {
        let mut numbers = [N::ZERO; ROOM];
        for ((number, &range), &(name, text)) in numbers.iter_mut().zip(ranges).zip(&self.0) {
            let mut clipped = 0;
            *number = fitted(range, values[name], &mut clipped);
            // A value that is not finite ends the run, and is no saturation.
            let clipped = clipped * u32::from(values[name].is_finite());
            health.clipped += clipped;
            count(health, clipped, || text);
        }
        numbers
    }
}

#[inline]
fn count(health: &mut Health, saturations: u32, name: impl FnOnce() -> &'static str) {
    if health.saturations == 0 && saturations > 0 {
        health.saturated = name();
    }
    health.saturations = health.saturations.saturating_add(saturations);
}

struct Plant<N, const ROOM: usize, const REGISTERS: usize> {
    program: ModelProgram<N, ROOM, ROOM, 0, REGISTERS, Heap<N, REGISTERS>>,
    state: State<N, ROOM>,
    method: Method,
    coordinates: Vec<Coordinate>,
    /// Of each one's position and velocity.
    texts: Vec<[&'static str; 2]>,
    inputs: Inputs,
}

/// At the instance's start. `inputs` are the names that its `words` read.
pub(super) fn plant<N: Number + 'static>(
    instance: &Instance,
    words: &[u64],
    inputs: &[usize],
    settings: &Settings,
) -> Result<Box<dyn Program>, Error> {
    const { assert!(MOST_INPUTS == MOST_STATES) };
    let inputs = Inputs::new(instance, inputs);
    match ModelProgram::from_words(words) {
        Ok(program) => Plant::<N, FEW, 256>::start(program, instance, inputs, settings),
        Err(_) => {
            let program = ModelProgram::from_words(words).map_err(|it| settings.refusal(it, ""))?;
            Plant::<N, MOST_STATES, MOST_REGISTERS>::start(program, instance, inputs, settings)
        }
    }
}

impl<N: Number + 'static, const ROOM: usize, const REGISTERS: usize> Plant<N, ROOM, REGISTERS> {
    fn start(
        program: ModelProgram<N, ROOM, ROOM, 0, REGISTERS, Heap<N, REGISTERS>>,
        instance: &Instance,
        inputs: Inputs,
        settings: &Settings,
    ) -> Result<Box<dyn Program>, Error> {
        let (coordinates, names) = (&instance.coordinates, &instance.system.names);
        let value = |name: Option<usize>| name.map_or(0.0, |name| instance.values[name]);
        let position = from_fn(|axis| value(coordinates.get(axis).map(|it| it.position)));
        let velocity = from_fn(|axis| value(coordinates.get(axis).and_then(|it| it.velocity)));
        let state = (program.state(position, velocity))
            .map_err(|refusal| settings.refusal(refusal, "").at("at the start"))?;
        let texts = |it: &Coordinate| {
            [it.position, it.velocity.unwrap_or(it.position)].map(|it| intern(&names[it].text))
        };
        let plant = Self {
            method: settings.method(|tolerance| program.adaptive(tolerance))?,
            texts: coordinates.iter().map(texts).collect(),
            coordinates: coordinates.clone(),
            program,
            state,
            inputs,
        };
        let mut stored = instance.values.clone();
        plant.write(&mut stored);
        let mut pairs = stored.iter().zip(&instance.values);
        match pairs.position(|(&stored, &given)| stored == 0.0 && given != 0.0) {
            Some(name) => Err(Error::Input(format!(
                "{} starts at {}, which {} rounds to zero. Try a larger start, a shorter --duration or a finer number type",
                names[name].text,
                brief(instance.values[name]),
                settings.numeric()
            ))),
            None => Ok(Box::new(plant)),
        }
    }

    #[inline]
    fn write(&self, values: &mut [f64]) {
        let position = self.program.position(&self.state);
        let velocity = self.program.velocity(&self.state);
        for ((coordinate, position), velocity) in
            self.coordinates.iter().zip(position).zip(velocity)
        {
            values[coordinate.position] = position;
            if let Some(name) = coordinate.velocity {
                values[name] = velocity;
            }
        }
    }

    /// A state that is at an end of its range, or else the equation as a whole.
    #[cold]
    fn saturated(&self) -> &'static str {
        let ranges = [
            self.program.position_ranges(),
            self.program.velocity_ranges(),
        ];
        let state = [
            &self.program.position(&self.state),
            &self.program.velocity(&self.state),
        ];
        for (axis, coordinate) in self.coordinates.iter().enumerate() {
            for part in 0..1 + usize::from(coordinate.velocity.is_some()) {
                // A velocity or a first-order state has half of its range.
                let (range, value) = (ranges[part][axis], state[part][axis]);
                let is_halved =
                    range.limit().is_finite() && (part == 1 || coordinate.velocity.is_none());
                let beyond = value * if is_halved { 2.002 } else { 1.001 };
                if !range.wraps() && range.encode::<N>("", beyond).is_err() {
                    return self.texts[axis][part];
                }
            }
        }
        "the plant's equations"
    }
}

impl<N: Number + 'static, const ROOM: usize, const REGISTERS: usize> Program
    for Plant<N, ROOM, REGISTERS>
{
    fn advance(&mut self, steps: u32, values: &mut [f64], health: &mut Health) {
        let inputs = self
            .inputs
            .read(self.program.input_ranges(), values, health);
        let before = self.state.saturations();
        for _ in 0..steps {
            let status = self.program.step(self.method, &mut self.state, inputs);
            health.unconverged |= status == Status::Unconverged;
        }
        count(health, self.state.saturations() - before, || {
            self.saturated()
        });
        self.write(values);
    }

    fn register(&mut self, stored: usize) -> f64 {
        Range::UNBOUNDED.decode(self.program.register(stored))
    }

    fn kick(&mut self, change: f64) -> bool {
        let first = self.coordinates.iter().position(|it| it.velocity.is_some());
        let ranges = self.program.velocity_ranges();
        self.state
            .add_velocity(from_fn(|axis| match Some(axis) == first {
                true => ranges[axis].encode_saturating(change),
                false => N::ZERO,
            }));
        first.is_some()
    }

    /// Without the spare axes, so that the capacity makes no difference.
    fn hash(&self, mut hasher: &mut dyn Hasher) {
        let (state, used) = (&self.state, self.coordinates.len());
        hash_bits(&state.position()[..used], &mut hasher);
        hash_bits(&state.velocity()[..used], &mut hasher);
        (state.turns()[..used].iter()).for_each(|turns| hasher.write(&turns.to_le_bytes()));
    }
}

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
pub(super) fn controller<N: Number + 'static>(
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

    fn hash(&self, mut hasher: &mut dyn Hasher) {
        let used = self.program.output_ranges().len();
        hash_bits(&self.memory.outputs()[..used], &mut hasher);
    }
}
