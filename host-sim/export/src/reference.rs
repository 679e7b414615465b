//! Runs a part on the core's interpreter, for its ranges, its start and what its self-test must give.

use pendulo_compiler::internal::{Heap, Listed, MOST_REGISTERS, Part};
use pendulo_core::control::Memory;
use pendulo_core::exported::{fixed, float, mix_word};
use pendulo_core::integrate::{Method, State};
use pendulo_core::model::Axis;
use pendulo_core::number::{Fixed, Number, Range};
use pendulo_core::program::{ControllerProgram, ModelProgram};
use pendulo_message::Error;
use std::array::from_fn;

/// A number type that can be exported: [`Fixed`] or `f32`.
#[expect(private_bounds)] // A private supertrait seals it.
pub trait Exportable: Number + Word {}

impl Exportable for Fixed {}
impl Exportable for f32 {}

pub(crate) trait Word {
    fn bits(self) -> u32;
    fn mix(self, hash: u32) -> u32;
    fn jitter(self, hash: u32) -> Self;
}

impl Word for Fixed {
    fn bits(self) -> u32 {
        self.to_bits() as u32
    }

    fn mix(self, hash: u32) -> u32 {
        fixed::mix(hash, self.to_bits())
    }

    fn jitter(self, hash: u32) -> Self {
        Self::from_bits(fixed::jitter(self.to_bits(), hash))
    }
}

impl Word for f32 {
    fn bits(self) -> u32 {
        self.to_bits()
    }

    fn mix(self, hash: u32) -> u32 {
        float::mix(hash, self)
    }

    fn jitter(self, hash: u32) -> Self {
        float::jitter(self, hash)
    }
}

/// A port, as the number type holds it.
#[derive(Clone, Copy)]
pub(crate) struct Stored {
    pub(crate) range: Range,
    /// Its bits at the start.
    pub(crate) start: u32,
    /// An angle's whole turns at the start.
    pub(crate) turns: i32,
}

pub(crate) struct Reference {
    /// In the order of the ports.
    pub(crate) stored: Vec<Stored>,
    /// In s.
    pub(crate) step: f64,
    pub(crate) inputs: usize,
    /// The self-test's last hash.
    pub(crate) digest: u32,
}

/// Of a self-test.
pub(crate) const STEPS: u32 = 100;
/// Of a plant's axes and inputs, and of a controller's outputs.
const MOST: usize = 32;
const MOST_INPUTS: usize = 96;
const MOST_CELLS: usize = 256;

fn refused(refusal: pendulo_core::Error) -> Error {
    Error::Input(refusal.to_string())
}

impl Reference {
    pub(crate) fn new<N: Exportable>(part: &Part, listed: &Listed) -> Result<Self, Error> {
        match part.method {
            Some((method, substeps)) => Self::of_plant::<N>(part, listed, method, substeps),
            None => Self::of_controller::<N>(part, listed),
        }
    }

    fn of_plant<N: Exportable>(
        part: &Part,
        listed: &Listed,
        method: Method,
        substeps: u32,
    ) -> Result<Self, Error> {
        type Program<N> = ModelProgram<N, MOST, MOST, 0, MOST_REGISTERS, Heap<N, MOST_REGISTERS>>;
        let mut program = Program::<N>::from_words(&listed.words).map_err(refused)?;
        // Each state's axis, and whether it is the velocity.
        let states = Vec::from_iter(listed.axes.iter().enumerate().flat_map(|(index, it)| {
            (0..if it.axis == Axis::FirstOrder { 1 } else { 2 }).map(move |order| (index, order))
        }));
        let mut start = [[0.0; MOST]; 2];
        for (&(axis, order), port) in states.iter().zip(&part.ports) {
            start[order][axis] = port.value;
        }
        let mut state = program.state(start[0], start[1]).map_err(refused)?;
        let read = |state: &State<N, MOST>, (axis, order): (usize, usize)| {
            [state.position(), state.velocity()][order][axis]
        };
        let ranges = [program.position_ranges(), program.velocity_ranges()];
        let mut stored = Vec::from_iter(states.iter().map(|&(axis, order)| Stored {
            range: ranges[order][axis],
            start: read(&state, (axis, order)).bits(),
            turns: state.turns()[axis],
        }));
        let inputs = first_inputs::<N>(program.input_ranges(), part, &mut stored);
        let mut hash = 0;
        for _ in 0..STEPS {
            let inputs = jittered(&inputs, &mut hash);
            for _ in 0..substeps {
                let _ = program.step(method, &mut state, inputs);
            }
            hash = states
                .iter()
                .fold(hash, |hash, &it| read(&state, it).mix(hash));
        }
        Ok(Self {
            stored,
            step: program.step_length() * f64::from(substeps),
            inputs: inputs.len(),
            digest: mix_word(hash, state.saturations()),
        })
    }

    fn of_controller<N: Exportable>(part: &Part, listed: &Listed) -> Result<Self, Error> {
        type Program<N> = ControllerProgram<
            N,
            MOST_INPUTS,
            MOST,
            MOST_CELLS,
            0,
            MOST_REGISTERS,
            Heap<N, MOST_REGISTERS>,
        >;
        let mut program = Program::<N>::from_words(&listed.words).map_err(refused)?;
        let (mut stored, mut memory, mut hash) = (Vec::new(), Memory::new(), 0);
        let inputs = first_inputs::<N>(program.input_ranges(), part, &mut stored);
        let outputs = program.output_ranges().iter();
        stored.extend(outputs.map(|&range| Stored {
            range,
            start: 0,
            turns: 0,
        }));
        for _ in 0..STEPS {
            let outputs = program.update(&mut memory, jittered(&inputs, &mut hash));
            hash = outputs[..stored.len() - inputs.len()]
                .iter()
                .fold(hash, |hash, it| it.mix(hash));
        }
        Ok(Self {
            stored,
            step: program.step_length(),
            inputs: inputs.len(),
            digest: mix_word(hash, memory.saturations()),
        })
    }
}

/// The inputs at the start. Their ports follow those that are `stored` so far, to which it adds them.
fn first_inputs<N: Exportable>(ranges: &[Range], part: &Part, stored: &mut Vec<Stored>) -> Vec<N> {
    let mut inputs = Vec::new();
    for (&range, port) in ranges.iter().zip(&part.ports[stored.len()..]) {
        let input: N = range.encode_saturating(port.value);
        stored.push(Stored {
            range,
            start: input.bits(),
            turns: 0,
        });
        inputs.push(input);
    }
    inputs
}

fn jittered<N: Exportable, const ROOM: usize>(inputs: &[N], hash: &mut u32) -> [N; ROOM] {
    from_fn(|index| {
        inputs.get(index).map_or(N::ZERO, |input| {
            let input = input.jitter(*hash);
            *hash = input.mix(*hash);
            input
        })
    })
}
