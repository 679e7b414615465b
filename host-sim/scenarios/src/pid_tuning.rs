//! PD and PID gains for a pendulum, by placing the poles of its linear model.

use crate::pendulum::AnyFriction;
use pendulo_core::model::Pendulum;
use pendulo_message::text::significant;
use pendulo_sim::rig::Source;
use pendulo_sim::scenario::Goal;
use pendulo_sim::{Error, Settings};

/// A transient is at 2 % after this many of its time constants.
const TIME_CONSTANTS: f64 = 4.0;
/// The most that the filter's time may be, times the sum of the poles. Its own pole then stays at
/// least three times faster than any of them.
const MOST_LAG: f64 = 0.25;

/// What drives the pendulum, as seen at its pivot.
pub(super) struct Drive {
    /// In N·m for each unit of the controller's output.
    pub(super) torque: f64,
    /// In N·m·s/rad.
    pub(super) damping: f64,
    /// Of the pendulum and the drive together, in kg·m².
    pub(super) inertia: f64,
}

/// Sets `kp`, `kd`, `ki` if there is an `integral`, and `filter_time` if that is too long.
///
/// Two poles get the goal's damping ratio, and the integral's decays as fast as the slower of them.
pub(super) fn design(
    settings: &mut Settings,
    pendulum: &Pendulum<AnyFriction>,
    drive: Drive,
    integral: bool,
    goal: Goal,
) -> Result<(), Error> {
    // Near the target, θ″ + damping θ′ + stiffness θ = gain × output.
    let gain = drive.torque / drive.inertia;
    let damping = (settings.number("damping") * pendulum.inertia() + drive.damping) / drive.inertia;
    let stiffness = match settings.switch("gravity_compensation") {
        true => 0.0,
        false => pendulum.gravity_torque() * settings.number("target").cos() / drive.inertia,
    };

    let (decay, ratio) = (TIME_CONSTANTS / goal.settling_time, goal.damping_ratio);
    let frequency = match ratio < 1.0 {
        true => decay / ratio,
        false => decay * (ratio + (ratio * ratio - 1.0).sqrt()),
    };
    // (s² + 2ζω s + ω²)(s + third) = s³ + a2 s² + a1 s + a0
    let third = if integral { decay } else { 0.0 };
    let a2 = 2.0 * ratio * frequency + third;
    let a1 = frequency * (frequency + 2.0 * ratio * third);
    let a0 = frequency * frequency * third;

    // The filter adds the factor (filter s + rest). Matching each power of s then gives one gain.
    let filter = settings.number("filter_time").min(MOST_LAG / a2);
    let rest = 1.0 + filter * (damping - a2);
    let ki = rest * a0 / gain;
    let kp = (rest * a1 + filter * a0 - stiffness) / gain - filter * ki;
    let kd = (rest * a2 + filter * (a1 - stiffness) - damping) / gain - filter * kp;

    let tuned = settings
        .scenario()
        .tuner
        .map_or(&[][..], |tuner| tuner.gains);
    let gains = [("kp", kp), ("kd", kd), ("filter_time", filter), ("ki", ki)];
    for (key, value) in gains {
        if !value.is_finite() {
            let cause = "the goal or the plant is too extreme: a gain for it is not finite";
            return Err(Error::Input(cause.into()));
        }
        // Below zero, the plant alone is stiffer or better damped than the goal asks.
        if tuned.contains(&key) {
            settings.set(key, &significant(value.max(0.0), 6))?;
        }
    }
    Ok(())
}

/// What a `Pid` has beside the keys `kp`, `kd` and `filter_time`.
#[derive(Clone, Copy)]
pub(super) struct Options {
    pub(super) limit: f64,
    pub(super) wraps: bool,
    pub(super) gravity_torque: Option<f64>,
    pub(super) ki: Option<f64>,
}

/// A `Pid` as source.
pub(super) fn source(settings: &Settings, options: Options, about: &'static str) -> Source {
    let Options {
        limit,
        wraps,
        gravity_torque,
        ki,
    } = options;
    let (kp, kd) = (settings.number("kp"), settings.number("kd"));
    let mut calls = vec![format!("control::Pid::new({kp:?}, {kd:?})")];
    for (method, value) in [
        ("with_integral", ki),
        ("with_filter", Some(settings.number("filter_time"))),
        ("with_limit", Some(limit).filter(|limit| limit.is_finite())),
        ("with_gravity_torque", gravity_torque),
    ] {
        calls.extend(value.map(|value| format!("{method}({value:?})")));
    }
    calls.extend(wraps.then(|| "wrapping()".into()));
    Source {
        type_name: format!(
            "control::Pid<{wraps}, {}, {}>",
            gravity_torque.is_some(),
            ki.is_some()
        ),
        expression: calls.join("\n            ."),
        about,
    }
}
