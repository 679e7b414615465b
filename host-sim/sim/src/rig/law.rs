//! A controller with its number type hidden, so that the rest of a rig is compiled once.

use super::plant::NEAR_LIMIT;
use crate::Error;
use crate::settings::Unit;
use crate::simulation::{Health, Nearest, Word};
use pendulo_app::config::controller_id;
use pendulo_compiler::Graph;
use pendulo_core::control::{Controller, Memory, PreparedController};
use pendulo_core::number::{Number, Range};
use std::array::from_fn;

/// The most outputs that a law may have.
const MOST_ACTUATORS: usize = 4;

/// One for each actuator, and then zeros.
pub type Commands = [f64; MOST_ACTUATORS];

/// A controller with its memory, on the desktop or on a board. It takes and gives SI values.
pub struct Law {
    program: Program,
    engine: Box<dyn Engine>,
    tally: Tally,
    /// The saturations that are not yet reported.
    news: Health,
    commands: Commands,
    source: Option<Source>,
    /// In its number type, if that is known.
    nearest: Option<Nearest>,
}

/// What `tune --rust` cannot work out from a prepared controller. Paths start with a module of
/// `pendulo_core`, such as `control::Pid`.
#[derive(Clone, Debug)]
pub struct Source {
    /// The controller's type.
    pub type_name: String,
    /// A const expression for the controller.
    pub expression: String,
    /// What its inputs and outputs are, for the doc comment.
    pub about: &'static str,
}

/// All that a board needs to run the same controller.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Program {
    pub kind: &'static str,
    /// The `MEMORY` and the `SLOTS` of its type.
    pub sizes: [usize; 2],
    pub words: Vec<u64>,
    pub inputs: Vec<Signal>,
    pub outputs: Vec<Signal>,
    /// Whether an input whose name starts with `target_` is a target. Recordings of a law from
    /// [`Law::new`] have it as a sensor.
    has_named_targets: bool,
    /// An equation file's inputs that no sensor gives.
    given: Vec<&'static str>,
    /// The size from which each output is at its limit.
    largest_outputs: Vec<f64>,
}

impl Program {
    /// Whether an input is the user's to set, and not a sensor's.
    pub fn is_target(&self, input: &Signal) -> bool {
        match self.kind {
            controller_id::PROGRAM => self.given.contains(&input.name),
            _ => {
                input.name == "target"
                    || self.has_named_targets && input.name.starts_with("target_")
            }
        }
    }
}

/// An input or an output.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Signal {
    pub name: &'static str,
    pub unit: Unit,
    pub range: Range,
}

/// What a controller says of itself after an update.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    /// How often a fixed-point value has overflowed so far, with inputs beyond their ranges.
    pub saturations: u32,
    /// How many updates have met NaN or infinity so far.
    pub faults: u32,
    /// Of its memory.
    pub digest: u32,
}

/// Where the updates are worked out.
pub trait Engine {
    /// The commands for one sample of the inputs.
    fn update(&mut self, inputs: &[f64]) -> (Commands, Tally);

    /// Replaces the memory with one from `Memory::words`, and says whether that fitted.
    fn restore(&mut self, words: &[u64]) -> bool;

    /// The last sample as it arrived, if it can be spoiled on its way.
    fn received(&self) -> Option<Vec<f64>> {
        None
    }

    /// Its equation, if that is at hand.
    fn graph(&self) -> Option<Result<Graph, Error>> {
        None
    }
}

impl Law {
    /// From a prepared controller, and the names and units of its inputs and its output.
    ///
    /// `kind` tells a board's firmware which equation this is. An input named `target` is the user's
    /// to set, and the others come from sensors.
    pub fn new<C, N, const INPUTS: usize, const MEMORY: usize, const SLOTS: usize>(
        prepared: PreparedController<C, N, INPUTS, 1, MEMORY, SLOTS>,
        kind: &'static str,
        inputs: [(&'static str, Unit); INPUTS],
        output: (&'static str, Unit),
    ) -> Self
    where
        C: Controller<INPUTS, 1, MEMORY, SLOTS> + 'static,
        N: Number + 'static,
    {
        let [range] = prepared.output_ranges();
        let mut law = Self::mimo(prepared, kind, inputs, [output]);
        law.program.has_named_targets = false;
        // The limit, as the number type holds it.
        law.program.largest_outputs =
            vec![range.decode::<N>(range.encode_saturating(range.limit()))];
        law
    }

    /// As [`Self::new`], with up to four outputs, for a [`MimoRig`](super::MimoRig). An input is the
    /// user's to set if its name is `target`, or starts with `target_`.
    pub fn mimo<
        C,
        N,
        const INPUTS: usize,
        const OUTPUTS: usize,
        const MEMORY: usize,
        const SLOTS: usize,
    >(
        prepared: PreparedController<C, N, INPUTS, OUTPUTS, MEMORY, SLOTS>,
        kind: &'static str,
        inputs: [(&'static str, Unit); INPUTS],
        outputs: [(&'static str, Unit); OUTPUTS],
    ) -> Self
    where
        C: Controller<INPUTS, OUTPUTS, MEMORY, SLOTS> + 'static,
        N: Number + 'static,
    {
        const {
            assert!(
                matches!(OUTPUTS, 1..=MOST_ACTUATORS),
                "a law has one to four outputs"
            )
        };
        let signal = |((name, unit), range)| Signal { name, unit, range };
        let ranges = prepared.output_ranges();
        let program = Program {
            kind,
            sizes: [MEMORY, SLOTS],
            words: prepared.words().collect(),
            inputs: (inputs.into_iter().zip(prepared.input_ranges()).map(signal)).collect(),
            outputs: outputs.into_iter().zip(ranges).map(signal).collect(),
            has_named_targets: true,
            given: Vec::new(),
            largest_outputs: ranges.map(|range| NEAR_LIMIT * range.limit()).into(),
        };
        let engine = Local {
            prepared,
            ranges,
            memory: Memory::new(),
            clipped: 0,
        };
        Self {
            nearest: Some(Word::nearest::<N>),
            ..Self::of(program, Box::new(engine))
        }
    }

    /// An equation file's controller, whose `given` inputs come from no sensor.
    pub(crate) fn interpreted(
        words: Vec<u64>,
        [inputs, outputs]: [Vec<Signal>; 2],
        given: Vec<&'static str>,
        engine: Box<dyn Engine>,
    ) -> Self {
        let program = Program {
            kind: controller_id::PROGRAM,
            sizes: [0; 2],
            largest_outputs: Vec::from_iter(outputs.iter().map(|it| NEAR_LIMIT * it.range.limit())),
            has_named_targets: false,
            words,
            inputs,
            outputs,
            given,
        };
        Self::of(program, engine)
    }

    fn of(program: Program, engine: Box<dyn Engine>) -> Self {
        Self {
            program,
            engine,
            tally: Tally::default(),
            news: Health::default(),
            commands: Commands::default(),
            source: None,
            nearest: None,
        }
    }

    /// An input's or an output's `value` as it is stored, with any `bit` inverted.
    pub(crate) fn word(&self, signal: &Signal, value: f64, bit: Option<u32>) -> Option<Word> {
        self.nearest?((signal.name, signal.unit, signal.range), value, bit)
    }

    pub(crate) fn received(&self) -> Option<Vec<f64>> {
        self.engine.received()
    }
}

#[doc(hidden)]
impl Law {
    pub fn with_source(self, source: Source) -> Self {
        let source = Some(source);
        Self { source, ..self }
    }

    pub fn source(&self) -> Option<&Source> {
        self.source.as_ref()
    }

    /// The same law, worked out elsewhere.
    pub fn run_by(self, engine: Box<dyn Engine>) -> Self {
        Self { engine, ..self }
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    pub(crate) fn graph(&self) -> Option<Result<Graph, Error>> {
        self.engine.graph()
    }

    /// The commands for one sample of the inputs.
    pub fn update(&mut self, inputs: &[f64]) -> Commands {
        let before = self.tally.saturations;
        (self.commands, self.tally) = self.engine.update(inputs);
        let count = self.tally.saturations.saturating_sub(before);
        if count > 0 {
            let mut clipped = (self.program.inputs.iter().zip(inputs)).filter(|(input, value)| {
                let [low, high] = input.range.ends();
                !input.range.wraps() && (**value < low || **value > high)
            });
            self.news.saturations += count;
            self.news.clipped += count.min(clipped.clone().count() as u32);
            self.news.saturated = clipped.next().map_or("the controller", |it| it.0.name);
        }
        self.commands
    }

    /// Adds to `health` the saturations since this was last called.
    pub fn report(&mut self, health: &mut Health) {
        let news = std::mem::take(&mut self.news);
        if health.saturations == 0 {
            health.saturated = news.saturated;
        }
        health.saturations += news.saturations;
        health.clipped += news.clipped;
    }

    pub fn restore(&mut self, words: &[u64]) -> bool {
        self.engine.restore(words)
    }

    /// Whether any of the last commands was its limit.
    pub fn at_limit(&self) -> bool {
        let Program {
            outputs,
            largest_outputs,
            ..
        } = &self.program;
        let mut commands = self.commands.iter().zip(largest_outputs).zip(outputs);
        commands.any(|((&command, &largest), output)| {
            // An actuator that works only one way is at rest at its near end.
            let [low, high] = output.range.ends();
            let near = if -low < high { low } else { high };
            let has_two = low < 0.0 && high > 0.0 && -low != high;
            command.abs() >= largest || (has_two && command / near >= NEAR_LIMIT)
        })
    }

    pub fn tally(&self) -> Tally {
        self.tally
    }
}

struct Local<
    C,
    N,
    const INPUTS: usize,
    const OUTPUTS: usize,
    const MEMORY: usize,
    const SLOTS: usize,
> {
    prepared: PreparedController<C, N, INPUTS, OUTPUTS, MEMORY, SLOTS>,
    /// The outputs'.
    ranges: [Range; OUTPUTS],
    memory: Memory<N, OUTPUTS, MEMORY>,
    clipped: u32,
}

impl<C, N, const INPUTS: usize, const OUTPUTS: usize, const MEMORY: usize, const SLOTS: usize>
    Engine for Local<C, N, INPUTS, OUTPUTS, MEMORY, SLOTS>
where
    C: Controller<INPUTS, OUTPUTS, MEMORY, SLOTS>,
    N: Number,
{
    fn update(&mut self, inputs: &[f64]) -> (Commands, Tally) {
        let ranges = self.prepared.input_ranges();
        let inputs = from_fn(|i| fitted(ranges[i], inputs[i], &mut self.clipped));
        let outputs = self.prepared.update(&mut self.memory, inputs);
        let tally = Tally {
            saturations: self.memory.saturations().saturating_add(self.clipped),
            faults: self.memory.faults(),
            digest: pendulo_link::mimo_digest(&self.memory),
        };
        let command = |i: usize| outputs.get(i).map_or(0.0, |&it| self.ranges[i].decode(it));
        (from_fn(command), tally)
    }

    fn restore(&mut self, words: &[u64]) -> bool {
        Memory::from_words(words)
            .map(|memory| self.memory = memory)
            .is_ok()
    }

    fn graph(&self) -> Option<Result<Graph, Error>> {
        let it = &self.prepared;
        Some(Graph::of_controller(
            it.controller(),
            it.step_length(),
            it.input_ranges(),
        ))
    }
}

/// An input as a number. One beyond its range is held at the end, and counted.
pub fn fitted<N: Number>(range: Range, value: f64, clipped: &mut u32) -> N {
    range.encode("an input", value).unwrap_or_else(|_| {
        *clipped = clipped.saturating_add(1);
        // Or the controller would count one beyond the near end again.
        let [low, high] = range.ends();
        range.encode_saturating(match range.stored_ends().is_some() && value.is_finite() {
            true => value.max(low).min(high),
            false => value,
        })
    })
}
