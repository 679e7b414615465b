//! The built-in show's pendulum and controller, in SI units. After a change, prepare them again with
//! `cargo run -p pendulo-app --example prepare_show`.
//!
//! As a build script, this would have every firmware build compile the core for the desktop too.

use pendulo_app::{KICK_SPEED, TICK_MICROS};
use pendulo_core::control::{Controller, Pid};
use pendulo_core::model::{Model, Pendulum, Ranges, Viscous};
use pendulo_core::number::{Fixed, Range};
use std::error::Error;

/// Let go from level, 100 g on a 50 cm arm peaks at 60° in 0.17 s, which an SG90 can follow.
const MASS: f64 = 0.1;
const LENGTH: f64 = 0.5;
const DAMPING: f64 = 0.3;

/// About twice what holds the pendulum level.
const TORQUE_LIMIT: f64 = 1.0;

/// With the weight cancelled, these gains give 8 rad/s and a damping ratio of 0.9.
const KP: f64 = 1.6;
const KD: f64 = 0.36;
const FILTER_TIME: f64 = 0.004;

/// Only a run of kicks goes past it, and the speed then saturates.
const TOP_SPEED: f64 = 20.0;

/// Where the firmware reads them from.
pub const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/config/show_words.rs");

fn main() -> Result<(), Box<dyn Error>> {
    Ok(std::fs::write(FILE, source()?)?)
}

fn bytes(words: impl Iterator<Item = u64>) -> Vec<u8> {
    words.flat_map(u64::to_le_bytes).collect()
}

/// What the file should hold.
pub fn source() -> Result<String, Box<dyn Error>> {
    let step = f64::from(TICK_MICROS) / 1e6;
    let pendulum =
        (Pendulum::point_mass(MASS, LENGTH).with_friction(Viscous(DAMPING))).with_torque();
    let pd = Pid::new(KP, KD)
        .with_filter(FILTER_TIME)
        .with_limit(TORQUE_LIMIT)
        .wrapping()
        .with_gravity_torque(pendulum.gravity_torque())
        .prepare::<Fixed>(step, [Range::ANGLE; 2])?;
    let ranges = Ranges::new()
        .with_velocity([TOP_SPEED])
        .with_input([TORQUE_LIMIT]);
    let pendulum = pendulum.prepare::<Fixed>(step, ranges)?;
    let kick: Fixed = pendulum.velocity_ranges()[0].encode("a kick", KICK_SPEED)?;

    // From this, a desktop prepares the same controller with other gains.
    let scenario = format!(
        "scenario = \"servo\"\nnumeric = \"fixed\"\ndt = {step:?}\nmass = {MASS:?}\n\
         length = {LENGTH:?}\ndamping = {DAMPING:?}\nkp = {KP:?}\nkd = {KD:?}\n\
         filter_time = {FILTER_TIME:?}\ntorque_limit = {TORQUE_LIMIT:?}\nwrap_error = true\n"
    );
    Ok(format!(
        "// Written by `cargo run -p pendulo-app --example prepare_show`.\n\
         const PENDULUM: &[u8] = &{:?};\nconst PD: &[u8] = &{:?};\nconst KICK: i32 = {};\n\
         const TORQUE_LIMIT: f64 = {TORQUE_LIMIT:?};\nconst SCENARIO: &str = {scenario:?};\n",
        bytes(pendulum.words()),
        bytes(pd.words()),
        kick.to_bits(),
    ))
}
