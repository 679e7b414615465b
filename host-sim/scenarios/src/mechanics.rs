//! What scenarios in ordinary arithmetic share.

use pendulo_core::number::{Number, Range};
use pendulo_message::text::{brief, significant};
use pendulo_sim::{Error, Figure, Key, Settings, Simulation, Started, Supply, Unit};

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

/// How far the quickest event may get in a step that follows it well, in rad.
pub(super) const SAFE_TURN: f64 = 0.025;

/// What has saturated, if no part of the state is [at its end](is_at_end).
pub(super) const ACCELERATION: &str = "the acceleration or a term of it";

/// Whether a stored `number` is so large that a method's trial step from it may saturate.
pub(super) fn is_at_end<N: Number>(range: Range, number: N) -> bool {
    let value = range.decode(number).abs();
    range.decode::<N>(range.encode_saturating(2.0 * value)) < 1.02 * value
}

/// The name of what saturated, from all the stored positions and velocities.
pub(super) fn saturated<N: Number>(
    mut positions: impl Iterator<Item = N>,
    mut velocities: impl Iterator<Item = N>,
) -> &'static str {
    let is_held = |number| is_at_end(Range::UNBOUNDED, number);
    if velocities.any(is_held) {
        "a velocity"
    } else if positions.any(is_held) {
        "a position"
    } else {
        ACCELERATION
    }
}

/// The share of a scenario's natural energy under which rounding may pass for a gain.
pub(super) const LEAST_ENERGY: f64 = 1e-4;

/// The columns and figures of one instant.
#[derive(Default)]
pub(super) struct Reading {
    pub(super) row: Vec<f64>,
    pub(super) figures: Vec<Figure>,
    /// The kinetic part of the last column, if that is the energy.
    pub(super) kinetic: Option<f64>,
    pub(super) supply: Option<Supply>,
    pub(super) warning: Option<String>,
}

impl Reading {
    pub(super) fn energies(&self) -> Option<[f64; 2]> {
        Some([self.kinetic?, self.row.last()? - self.kinetic?])
    }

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
