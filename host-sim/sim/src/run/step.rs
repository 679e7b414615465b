//! What sets a run's step: how to run it at another, and which to advise.

use crate::settings::Numeric;
use crate::{Settings, rig};
use pendulo_core::integrate::{Integrator, Method};
use pendulo_message::text::{brief, rounded_down};

/// The share of the run's work that the check may take. The rest is for starting its runs.
const BUDGET: f64 = 0.9;
/// The control periods for which a loop is followed after its last event, whatever the budget.
const ANSWER_STEPS: f64 = 1e4;
/// The error that an advised step aims for, as a share of the motion's size.
const GOAL: f64 = 0.004;
/// Whatever has parted at once is far beyond where errors follow a power of the step.
const MOST_REFINEMENT: f64 = 200.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stepping {
    /// `dt` is only the integrator's.
    Free,
    /// `dt` is a control period, in which the plant takes this many steps.
    Substeps(u32),
    /// `dt` is a control period and the plant's one step, so only the method can change.
    Fixed,
}

impl Stepping {
    /// `None` if a shorter step is no cure: `adaptive` picks its own, and a scheme smears more.
    pub(super) fn of(settings: &Settings) -> Option<Self> {
        let scenario = settings.scenario();
        if scenario.scheme.is_some() || settings.stepped_by() == "adaptive" {
            None
        } else if settings.capabilities().substeps {
            let count = rig::substeps(settings).ok()?;
            Some(match count {
                1 => Self::Fixed,
                _ => Self::Substeps(count),
            })
        } else if scenario.control.is_some() {
            Some(Self::Fixed)
        } else {
            Some(Self::Free)
        }
    }

    /// A rig's plant is in `f64` already, and its controller's rounding is part of the problem.
    pub(super) fn reruns_in_f64(self, settings: &Settings) -> bool {
        settings.numeric() != Numeric::F64 && !settings.capabilities().substeps
    }

    /// The same problem with its step about `factor` times as long, if it can be had.
    pub(super) fn scaled(self, settings: &Settings, factor: f64) -> Option<Settings> {
        let (mut scaled, dt) = (settings.clone(), settings.number("dt"));
        if self.reruns_in_f64(settings) {
            scaled.set("numeric", "f64").ok()?;
        }
        let changed = match self {
            Self::Free => scaled.set_number("dt", dt * factor),
            Self::Substeps(count) => {
                scaled.set_number("substep", dt / (f64::from(count) / factor).floor())
            }
            Self::Fixed if factor > 1.0 => return None,
            Self::Fixed if settings.choice("method") == "rk4" => scaled.set("method", "adaptive"),
            Self::Fixed => scaled.set("method", "rk4"),
        };
        changed.ok().map(|()| scaled)
    }

    /// How many of the run's `rows` the finer run may take, after the coarser has taken `used`.
    pub(super) fn affordable(self, settings: &Settings, used: usize, rows: usize) -> usize {
        // From what a row costs in each, against the run's own. A rig's controller costs the same in all.
        let budgeted =
            |coarse: f64, fine: f64| (BUDGET * rows as f64 - coarse * used as f64) / fine;
        match self {
            Self::Free => budgeted(0.5, 2.0) as usize,
            Self::Substeps(_) => budgeted(0.7, 1.7) as usize,
            // With no coarser run to watch the rest, it must see the loop answer every event.
            Self::Fixed => {
                let answered = settings.last_event() + ANSWER_STEPS * settings.number("dt");
                let needed = rows as f64 * answered / settings.number("duration");
                rows.min(budgeted(0.0, 2.0).max(needed).ceil() as usize)
            }
        }
    }

    /// The share of the error that the finer run still has.
    pub(super) fn share_left(self, settings: &Settings) -> f64 {
        match self {
            Self::Fixed => 0.0,
            _ => (-order(settings)).exp2(),
        }
    }

    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Substeps(_) => "substep",
            _ => "step",
        }
    }

    /// The option that mends an `error`, which is a share of the motion's size, within a `safe_step` in s.
    pub(super) fn advice(self, error: f64, settings: &Settings, safe_step: f64) -> String {
        let dt = settings.number("dt");
        let shorter = |step: f64| {
            let step = step / refinement(error, settings).clamp(2.0, MOST_REFINEMENT);
            brief(rounded_down(step.min(safe_step)))
        };
        let option = match self {
            Self::Free => format!("--dt {}", shorter(dt)),
            Self::Substeps(count) => format!("--set substep={}", shorter(dt / f64::from(count))),
            Self::Fixed => return "--method adaptive".into(),
        };
        match order(settings) > 1.0 || !settings.scenario().takes_method() {
            true => option,
            false => option + ", or --method verlet",
        }
    }
}

/// The power of the step that the error is trusted to follow. Impacts and whips spoil any above 2.
fn order(settings: &Settings) -> f64 {
    let mut methods = Method::FIXED_STEP.iter();
    let method = methods.find(|method| method.name() == settings.stepped_by());
    method.map_or(2, |method| method.order().min(2)).into()
}

/// How many times shorter the step must be, to bring an `error` down to the goal.
pub(super) fn refinement(error: f64, settings: &Settings) -> f64 {
    (error / GOAL).powf(order(settings).recip())
}
