//! A controller with its number type hidden, so that the rest of a rig is compiled once.

use crate::settings::Unit;
use crate::simulation::Health;
use pendulo_core::control::{Controller, Memory, PreparedController};
use pendulo_core::number::{Number, Range};
use std::array::from_fn;

/// A controller with its memory, on the desktop or on a board. It takes and gives SI values.
pub struct Law {
    program: Program,
    engine: Box<dyn Engine>,
    tally: Tally,
    /// The saturations that are not yet reported.
    news: Health,
    output: f64,
    source: Option<Source>,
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
    pub output: Signal,
    /// The output's limit, as the number type holds it.
    largest_output: f64,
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
    /// The command for one sample of the inputs.
    fn update(&mut self, inputs: &[f64]) -> (f64, Tally);

    /// Replaces the memory with one from `Memory::words`, and says whether that fitted.
    fn restore(&mut self, words: &[u64]) -> bool;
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
        let signal = |((name, unit), range)| Signal { name, unit, range };
        let [commands] = prepared.output_ranges();
        Self {
            program: Program {
                kind,
                sizes: [MEMORY, SLOTS],
                words: prepared.words().collect(),
                inputs: (inputs.into_iter().zip(prepared.input_ranges()).map(signal)).collect(),
                output: signal((output, commands)),
                largest_output: commands.decode::<N>(commands.encode_saturating(commands.limit())),
            },
            engine: Box::new(Local {
                prepared,
                commands,
                memory: Memory::new(),
                clipped: 0,
            }),
            tally: Tally::default(),
            news: Health::default(),
            output: 0.0,
            source: None,
        }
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

    /// The command for one sample of the inputs.
    pub fn update(&mut self, inputs: &[f64]) -> f64 {
        let before = self.tally.saturations;
        (self.output, self.tally) = self.engine.update(inputs);
        let count = self.tally.saturations.saturating_sub(before);
        if count > 0 {
            let mut clipped = (self.program.inputs.iter().zip(inputs))
                .filter(|(input, value)| !input.range.wraps() && value.abs() > input.range.limit());
            self.news.saturations += count;
            self.news.clipped += count.min(clipped.clone().count() as u32);
            self.news.saturated = clipped.next().map_or("the controller", |it| it.0.name);
        }
        self.output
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

    /// Whether the last command was its limit.
    pub fn at_limit(&self) -> bool {
        self.output.abs() >= self.program.largest_output
    }

    pub fn tally(&self) -> Tally {
        self.tally
    }
}

struct Local<C, N, const INPUTS: usize, const MEMORY: usize, const SLOTS: usize> {
    prepared: PreparedController<C, N, INPUTS, 1, MEMORY, SLOTS>,
    commands: Range,
    memory: Memory<N, 1, MEMORY>,
    clipped: u32,
}

impl<C, N, const INPUTS: usize, const MEMORY: usize, const SLOTS: usize> Engine
    for Local<C, N, INPUTS, MEMORY, SLOTS>
where
    C: Controller<INPUTS, 1, MEMORY, SLOTS>,
    N: Number,
{
    fn update(&mut self, inputs: &[f64]) -> (f64, Tally) {
        let ranges = self.prepared.input_ranges();
        let inputs = from_fn(|i| fitted(ranges[i], inputs[i], &mut self.clipped));
        let [command] = self.prepared.update(&mut self.memory, inputs);
        let tally = Tally {
            saturations: self.memory.saturations().saturating_add(self.clipped),
            faults: self.memory.faults(),
            digest: pendulo_link::digest(&self.memory),
        };
        (self.commands.decode(command), tally)
    }

    fn restore(&mut self, words: &[u64]) -> bool {
        Memory::from_words(words)
            .map(|memory| self.memory = memory)
            .is_ok()
    }
}

/// An input as a number. One beyond its range is held at the end, and counted.
pub fn fitted<N: Number>(range: Range, value: f64, clipped: &mut u32) -> N {
    range.encode("an input", value).unwrap_or_else(|_| {
        *clipped = clipped.saturating_add(1);
        range.encode_saturating(value)
    })
}
