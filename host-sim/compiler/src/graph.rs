//! A recorded equation, and what can be made of it.

use crate::equation::{Equation, Shape};
use crate::plan::{Analyse, Planned, plan};
use crate::report::{Report, report};
use crate::{assemble, record};
use pendulo_core::control::{Controller, PreparedController};
use pendulo_core::internal::Plan;
use pendulo_core::model::{Model, PreparedModel, Ranges};
use pendulo_core::number::{Fixed, Number, Range};
use pendulo_message::Error;
use std::array::from_fn;

/// The operations of a model or a controller, with its parameters, its step and its ranges.
///
/// As it is recorded, it has the bits that `prepare` gives. [`Self::tightened`] and [`Self::rescaled`]
/// give others, in `Fixed` alone.
#[derive(Clone)]
#[must_use]
pub struct Graph {
    pub(crate) equation: Equation,
    pub(crate) analyse: Analyse,
}

fn refused(refusal: pendulo_core::Error) -> Error {
    Error::Input(refusal.to_string())
}

impl Graph {
    /// Takes what [`Model::prepare`] does. The model may have up to 32 axes and 32 inputs.
    pub fn of_model<const AXES: usize, const INPUTS: usize, const SLOTS: usize>(
        model: &impl Model<AXES, INPUTS, SLOTS>,
        step: f64,
        ranges: Ranges<AXES, INPUTS>,
    ) -> Result<Self, Error> {
        const { assert!(AXES > 0, "a program needs an axis") };
        Self::new(record::model(model, step, ranges))
    }

    /// Takes what [`Controller::prepare`] does.
    pub fn of_controller<
        const INPUTS: usize,
        const OUTPUTS: usize,
        const MEMORY: usize,
        const SLOTS: usize,
    >(
        controller: &impl Controller<INPUTS, OUTPUTS, MEMORY, SLOTS>,
        step: f64,
        inputs: [Range; INPUTS],
    ) -> Result<Self, Error> {
        Self::new(record::controller(controller, step, inputs))
    }

    pub(crate) fn new(recorded: Result<Equation, pendulo_core::Error>) -> Result<Self, Error> {
        Ok(Self {
            equation: recorded.map_err(refused)?,
            analyse: Analyse::Never,
        })
    }

    /// With each range followed tightly, even where a value is used twice.
    ///
    /// A divisor such as x² − x + 1 is then not refused, and no bits go to values that cannot occur.
    /// The operations stay the same, so the compiled equation can run on this plan too.
    pub fn tightened(self) -> Self {
        let analyse = Analyse::Tighten;
        Self { analyse, ..self }
    }

    /// As [`Self::tightened`], and with each factor of a product brought to the finest scale that holds it.
    ///
    /// Otherwise every product of signals loses a bit. Only a program can run on this plan.
    pub fn rescaled(self) -> Self {
        let equation = self.equation.filled();
        Self { equation, ..self }.tightened()
    }

    /// The words of a program for the number type `N`, which
    /// [`ModelProgram`](pendulo_core::program::ModelProgram) or
    /// [`ControllerProgram`](pendulo_core::program::ControllerProgram) loads.
    pub fn program<N: Number>(&self) -> Result<Vec<u64>, Error> {
        let planned = plan::<N>(&self.equation, self.analyse)?;
        assemble::words::<N>(&self.equation, &planned, &[]).map(|(words, _)| words)
    }

    /// Each signal's range and resolution in `Fixed`, and a proved bound on each output's error.
    pub fn rounding(&self) -> Result<Report, Error> {
        let analyse = match self.analyse {
            Analyse::Never => Analyse::Beside,
            other => other,
        };
        let Planned { analysis, slow, .. } = plan::<Fixed>(&self.equation, analyse)?;
        let analysis = analysis.expect("a plan for `Fixed` that was analysed has its analysis");
        Ok(report(&self.equation, &analysis, &slow))
    }

    /// The `model` that was recorded, prepared for `Fixed` on this plan. Its words load on a chip as any do.
    pub fn prepare_model<M, const AXES: usize, const INPUTS: usize, const SLOTS: usize>(
        &self,
        model: M,
    ) -> Result<PreparedModel<M, Fixed, AXES, INPUTS, SLOTS>, Error>
    where
        M: Model<AXES, INPUTS, SLOTS>,
    {
        let Shape::Model { problem, .. } = &self.equation.shape else {
            return Err(another());
        };
        let ranges = Ranges {
            position: from_fn(|i| problem.ranges.position[i]),
            velocity: from_fn(|i| problem.ranges.velocity[i]),
            input: from_fn(|i| problem.ranges.input[i]),
        };
        let planned = self.plan_for(record::model(&model, problem.step, ranges), SLOTS)?;
        let plan = Plan::from_parts(&*planned.plan.ok_or_else(another)?, &planned.drafts);
        Ok(PreparedModel::from_parts(model, plan))
    }

    /// As [`Self::prepare_model`], for a `controller`.
    pub fn prepare_controller<
        C,
        const INPUTS: usize,
        const OUTPUTS: usize,
        const MEMORY: usize,
        const SLOTS: usize,
    >(
        &self,
        controller: C,
    ) -> Result<PreparedController<C, Fixed, INPUTS, OUTPUTS, MEMORY, SLOTS>, Error>
    where
        C: Controller<INPUTS, OUTPUTS, MEMORY, SLOTS>,
    {
        let Shape::Controller { inputs, step, .. } = &self.equation.shape else {
            return Err(another());
        };
        let inputs = inputs[..].try_into().map_err(|_| another())?;
        let planned = self.plan_for(record::controller(&controller, *step, inputs), SLOTS)?;
        let cells = self.equation.results[OUTPUTS..].iter().enumerate();
        let slow = cells.filter(|(_, id)| planned.slow.contains(id));
        let slow = slow.fold(0, |set, (cell, _)| set | 1 << cell.min(15));
        Ok(PreparedController::from_parts(
            controller,
            *step,
            inputs,
            &planned.drafts,
            slow,
        ))
    }

    /// The plan in `Fixed`, if `again` is this equation and has enough `slots`.
    fn plan_for(
        &self,
        again: Result<Equation, pendulo_core::Error>,
        slots: usize,
    ) -> Result<Planned<'_>, Error> {
        if again.map_err(refused)? != self.equation {
            return Err(another());
        }
        let planned = plan::<Fixed>(&self.equation, self.analyse)?;
        match planned.drafts.len() {
            needed if needed > slots => Err(Error::Input(format!(
                "the equation needs {needed} slots, but has {slots}; raise its SLOTS parameter"
            ))),
            _ => Ok(planned),
        }
    }
}

fn another() -> Error {
    Error::Input(
        "the graph is of another equation or other parameters, or has been rescaled".into(),
    )
}
