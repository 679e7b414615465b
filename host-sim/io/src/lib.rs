//! Output files, the terminal, Ctrl-C and a board's log. It knows no physics.
//!
//! It serves the `pendulo` crate, and may change in any release.

#![allow(missing_docs)] // None of it is a public API.

pub mod csv;
pub mod destination;
#[cfg_attr(target_os = "wasi", path = "wasi/log.rs")]
pub mod log;
#[cfg_attr(target_os = "wasi", path = "wasi/signals.rs")]
pub mod signals;
mod stderr;
pub mod terminal;

pub use stderr::{tell, warn};
