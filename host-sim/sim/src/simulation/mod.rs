//! What a run needs from a scenario once it has started.

mod sketch;
mod word;

pub use sketch::{Hand, Place, Sketch};
pub(crate) use word::Nearest;
#[doc(hidden)]
pub use word::{Slots, Word, scale};

use crate::Error;
use crate::settings::{Settings, Unit};
use pendulo_compiler::internal::Part;
use pendulo_core::integrate::Status;
use std::hash::Hasher;

/// A scenario in motion, with its number type and method hidden.
pub trait Simulation {
    /// Advances by `dt`.
    fn step(&mut self) -> Health;

    /// Fills `row` with the present value of each column, in SI units.
    fn read(&self, row: &mut [f64]);

    /// Feeds `hasher` the raw state, through the core's [`Hash`] for each part of it.
    fn hash(&self, hasher: &mut dyn Hasher);

    /// What the summary says of the run up to now, which is `time` s from its start.
    fn figures(&self, time: f64) -> Vec<Figure> {
        let _ = time;
        Vec::new()
    }

    /// A field's present shape, as pairs of a place and a height in m. The chart and the plot draw it.
    fn profile(&self) -> Vec<(f64, f64)> {
        Vec::new()
    }

    /// What is known to be unwise in its settings, such as a step too long to be stable, with what to
    /// try. If the run diverges, these take the place of the usual advice.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    /// Why the last step does not count, such as a lost link. It ends the run.
    fn failure(&self) -> Option<Error> {
        None
    }

    /// Draws what its scenario's [`Look`](crate::scenario::Look) cannot tell from the row.
    fn draw(&self, sketch: &mut Sketch) {
        let _ = sketch;
    }

    /// Takes what a user does to it in `pendulo view`, or returns `false` if it cannot.
    fn handle(&mut self, hand: Hand) -> bool {
        let _ = hand;
        false
    }

    /// What its `energy` column may be held to, if that is known.
    #[doc(hidden)]
    fn supply(&self) -> Option<Supply> {
        None
    }

    /// A step in s that follows its quickest event. Errors alone cannot tell of one that is stepped over.
    #[doc(hidden)]
    fn safe_step(&self) -> f64 {
        f64::INFINITY
    }

    /// Warnings of what may be a slip of the pen. They do not explain a divergence.
    #[doc(hidden)]
    fn doubts(&self) -> Vec<String> {
        Vec::new()
    }

    /// The low and high end of each range that a run in `f64` gave it, by name.
    #[doc(hidden)]
    fn derived_ranges(&self) -> Vec<(String, [f64; 2])> {
        Vec::new()
    }

    /// How many of its first columns are its whole state, if the rest only follow from them.
    #[doc(hidden)]
    fn states(&self) -> Option<usize> {
        None
    }

    /// Its model as it starts, for `pendulo export`.
    #[doc(hidden)]
    fn part(&self, _: &Settings) -> Option<Result<Part, Error>> {
        None
    }

    /// Whether it is known to be right unless it warns, so that a run at another step would tell nothing.
    #[doc(hidden)]
    fn is_exact(&self) -> bool {
        false
    }

    /// Whether `dt` is the period of a gait's controller, and so part of the problem. Only the number
    /// type is then checked, and by the first column, since the others swing with each stride.
    #[doc(hidden)]
    fn is_gait(&self) -> bool {
        false
    }

    /// Each stored number of its state.
    #[doc(hidden)]
    fn words(&self) -> Vec<Word> {
        Vec::new()
    }

    /// Inverts one bit of one of its [`words`](Self::words), or returns `false` if it cannot.
    #[doc(hidden)]
    fn flip(&mut self, _word: usize, _bit: u32) -> bool {
        false
    }

    /// The kinetic and the potential part of its `energy` column, in J.
    #[doc(hidden)]
    fn energies(&self) -> Option<[f64; 2]> {
        None
    }
}

/// Where a scenario's energy comes from, in J.
#[derive(Clone, Copy, Debug)]
pub struct Supply {
    /// The most that drives have put in so far.
    pub work: f64,
    /// What a gain is compared with: the energy of the motion. The largest so far counts.
    pub scale: f64,
}

impl Supply {
    /// For a motion that nothing drives.
    pub const fn none(scale: f64) -> Option<Self> {
        Some(Self { work: 0.0, scale })
    }
}

/// How one step went. The default is a step with nothing wrong.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Health {
    /// How many fixed-point values were held at the end of their range.
    pub saturations: u32,
    /// Whether an implicit or adaptive step ran out of work before it met its goal.
    pub unconverged: bool,
    /// How many steps, ending with this one, are newly known to have been frozen by rounding.
    pub frozen_steps: u32,
    /// Whether a pendulum that should be balanced has fallen, in this step or before.
    pub fallen: bool,
    /// The size of the motion over the largest that the physics allows, or zero if that is unknown.
    ///
    /// Above √2 the run warns. It stops above 100, or above √2 in a step that saturates.
    pub excess: f64,
    /// What saturated, such as "velocity". It is blank if that is unknown.
    #[doc(hidden)]
    pub saturated: &'static str,
    /// How many of the saturations were of a controller's inputs, beyond their stated ranges.
    #[doc(hidden)]
    pub clipped: u32,
}

#[doc(hidden)]
impl Health {
    /// That of a step which ended in `status`.
    pub fn new(status: Status, saturations: u32, excess: f64) -> Self {
        Self {
            unconverged: status == Status::Unconverged,
            saturations,
            excess,
            ..Self::default()
        }
    }

    /// If anything saturated, asks for its `name`.
    pub fn naming(mut self, name: impl FnOnce() -> &'static str) -> Self {
        if self.saturations > 0 {
            self.saturated = name();
        }
        self
    }
}

/// A quantity that is recorded at every step.
#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    name: String,
    unit: Unit,
}

impl Column {
    /// `name` is snake_case, since it goes into CSV unquoted. Columns of one unit share a plot.
    pub fn new(name: impl Into<String>, unit: Unit) -> Self {
        let name = name.into();
        Self { name, unit }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its unit.
    pub fn unit(&self) -> Unit {
        self.unit
    }

    #[doc(hidden)]
    pub fn label(&self) -> String {
        match self.unit.symbol() {
            "" => self.name.clone(),
            symbol => format!("{} ({symbol})", self.name),
        }
    }
}

/// A number that sums up a run.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Figure {
    /// In snake_case.
    pub name: &'static str,
    /// In SI units.
    pub value: f64,
    /// The value's unit.
    pub unit: Unit,
}

impl Figure {
    /// A figure.
    pub const fn new(name: &'static str, value: f64, unit: Unit) -> Self {
        Self { name, value, unit }
    }
}

/// A simulation at time zero, or why it was refused.
pub type Started = Result<Box<dyn Simulation>, Error>;
