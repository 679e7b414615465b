//! What scenarios in ordinary arithmetic share.

use pendulo_message::text::{brief, significant};
use pendulo_sim::{Error, Figure, Key, Settings, Simulation, Started, Unit};

pub(super) const GRAVITY: Key = Key::not_negative("gravity", Unit::ACCELERATION).default("9.81");

/// A simulation at time zero, or why it was refused.
pub(super) type Built = Result<Box<dyn Simulation>, Refusal>;

/// Why a scenario did not start. With `?`, it takes the core's refusals and the desktop's alike.
pub(super) enum Refusal {
    Core(pendulo_core::Error),
    Own(Error),
}

impl From<pendulo_core::Error> for Refusal {
    fn from(refusal: pendulo_core::Error) -> Self {
        Self::Core(refusal)
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Own(error)
    }
}

/// Runs `start`, and puts any refusal in the user's terms.
pub(super) fn explained(settings: &Settings, start: fn(&Settings) -> Built) -> Started {
    start(settings).map_err(|refusal| match refusal {
        Refusal::Core(refusal) => settings.refusal(refusal, ""),
        Refusal::Own(error) => error,
    })
}

/// A warning if `dt` is over the `longest` step in s at which the explicit methods are sure to be stable.
pub(super) fn stiffness_warning(longest: f64, settings: &Settings) -> Option<String> {
    step_warning("the stiffest spring", longest, settings)
}

/// As [`stiffness_warning`], where it is `cause` that sets the `longest` step.
pub(super) fn step_warning(cause: &str, longest: f64, settings: &Settings) -> Option<String> {
    let dt = settings.number("dt");
    let is_explicit = !matches!(settings.choice("method"), "implicit-euler" | "adaptive");
    (is_explicit && dt > longest).then(|| {
        // Rounding to two digits adds at most 5 %.
        let workable = significant(longest / 1.05, 2);
        format!(
            "a dt of {} s is too long for {cause}. Try --dt {workable}, or --method implicit-euler",
            brief(dt)
        )
    })
}

/// The longest step in s at which Verlet is sure to be stable on x″ = −`stiffness` x − `damping` x′.
pub(super) fn longest_step(stiffness: f64, damping: f64) -> f64 {
    1.0 / (damping + stiffness.sqrt() / 2.0)
}

/// The columns and figures of one instant.
#[derive(Default)]
pub(super) struct Reading {
    pub(super) row: Vec<f64>,
    pub(super) figures: Vec<Figure>,
}

impl Reading {
    pub(super) fn set(&mut self, row: &[f64], figures: &[(&'static str, f64, Unit)]) {
        self.row.clear();
        self.row.extend_from_slice(row);
        self.figures.clear();
        (self.figures).extend(
            figures
                .iter()
                .map(|&(name, value, unit)| Figure::new(name, value, unit)),
        );
    }
}
