//! What the desktop puts into an image, and what an image runs without it.

pub mod controller_id;
pub(crate) mod script;
mod setup;
mod show;
mod timing;

pub use script::{Cue, MOST_CUES, Scene, Script};
pub(crate) use setup::words;
pub use setup::{BLANK, Plant, Program, SLOT_BYTES, SLOT_SYMBOL, Sensing, Sensor, Setup};
pub use show::{KICK_SPEED, SHOW_PULSES};
pub use timing::TICK_MICROS;
