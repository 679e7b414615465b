//! Output files, the terminal, Ctrl-C and a board's log. It knows no physics.
//!
//! It serves the `pendulo` crate, and may change in any release.

#![allow(missing_docs)] // None of it is a public API.

pub mod csv;
pub mod destination;
pub mod log;
#[cfg_attr(target_os = "wasi", path = "no_signals.rs")]
pub mod signals;
mod stderr;
pub mod terminal;

pub use stderr::{tell, warn};
