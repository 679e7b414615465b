//! What any system's step costs on a chip: the work in its program, at prices fitted to real counts.

mod prices;
mod program;
#[cfg(test)]
mod tests;
mod work;

use super::cost::Cost;
use pendulo_sim::{Numeric, Settings};
use program::{Program, Shape};
use work::Work;

#[derive(Clone, Copy)]
pub struct Estimate {
    /// At `opt-level = 3`.
    pub(super) compiled: Cost,
    /// Only in `fixed`.
    pub(super) interpreted: Option<Cost>,
    /// Whether it is of a controller's update, and not of a model's step.
    pub(super) is_update: bool,
}

impl Estimate {
    /// `None` if the scenario has no program, or if its work varies from step to step.
    pub(super) fn of(settings: &Settings) -> Option<Self> {
        let words = settings.scenario().program.as_ref()?(settings).ok()?;
        Self::from_words(&words, settings.numeric(), settings.stepped_by())
    }

    fn from_words(words: &[u64], numeric: Numeric, method: &str) -> Option<Self> {
        let program = Program::read(words)?;
        let cost = |column| {
            let work = Work::of(&program, method, column == prices::INTERPRETED)?;
            prices::cost(&work, column)
        };
        Some(Self {
            compiled: cost(prices::column(numeric))?,
            interpreted: cost(prices::INTERPRETED).filter(|_| numeric == Numeric::Fixed),
            is_update: matches!(program.shape, Shape::Controller { .. }),
        })
    }
}
