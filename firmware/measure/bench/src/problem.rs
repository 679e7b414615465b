//! The work that every case does. SI units throughout.

use pendulo_core::control::Pid;
use pendulo_core::model::{GRAVITY, Pendulum, Viscous};

/// How often each case is called: 10 s of steps.
pub const CALLS: usize = 10_000;
pub const STEP: f64 = 0.001;

// The standard pendulum: θ″ = −STIFFNESS sin θ − DAMPING θ′, let go at RELEASE.
pub const LENGTH: f64 = 0.25;
pub const STIFFNESS: f64 = GRAVITY / LENGTH;
pub const DAMPING: f64 = 0.1;
pub const RELEASE: f64 = 2.0;
pub const TOP_SPEED: f64 = 15.0;
pub const PENDULUM: Pendulum<Viscous> =
    Pendulum::point_mass(0.1, LENGTH).with_friction(Viscous(DAMPING));

pub const KP: f64 = 2.0;
pub const KD: f64 = 0.1;
pub const FILTER_TIME: f64 = 0.004;
pub const LIMIT: f64 = 1.0;
pub const PD: Pid = Pid::new(KP, KD).with_filter(FILTER_TIME).with_limit(LIMIT);

/// Of the output of a controller that is one block.
pub const BLOCK_LIMIT: f64 = 4.0;
