//! What any system's step costs on a chip: the work in its program, at prices fitted to real counts.

mod prices;
mod program;
#[cfg(test)]
mod tests;
mod work;

use super::cost::{self, Cost};
use pendulo_core::number::Fixed;
use pendulo_sim::{Numeric, Settings};
use program::{Program, Shape};
use work::Work;

#[derive(Clone, Copy)]
pub(super) struct Estimate {
    /// At `opt-level = 3`.
    pub(super) compiled: Cost,
    /// Only in `fixed`.
    pub(super) interpreted: Option<Cost>,
    /// Whether it is of a controller's update, and not of a model's step.
    pub(super) is_update: bool,
}

/// For a step, and whether the benchmark counted them. Any scenario that can be exported has an estimate.
pub fn instructions_on_m0(settings: &Settings) -> Option<(f64, bool)> {
    let counted = cost::measured(settings).map(|cost| (cost[0], true));
    let estimate = || Estimate::of(settings).or_else(|| Estimate::of_export(settings));
    counted.or_else(|| Some((estimate()?.compiled[0], false)))
}

impl Estimate {
    /// `None` if the scenario has no program, or if its work varies from step to step.
    pub(super) fn of(settings: &Settings) -> Option<Self> {
        let words = settings.scenario().program.as_ref()?(settings).ok()?;
        Self::from_words(&words, settings.numeric(), settings.stepped_by())
    }

    /// Every number type but `fixed` has the operations of `f32`.
    fn of_export(settings: &Settings) -> Option<Self> {
        let words = match settings.numeric() {
            Numeric::Fixed => settings.part().ok()?.graph.program::<Fixed>(),
            _ => (settings.with("numeric", "f32").ok()?.part().ok()?.graph).program::<f32>(),
        };
        Self::from_words(&words.ok()?, settings.numeric(), settings.stepped_by())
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
