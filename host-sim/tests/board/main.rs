//! `pendulo monitor` and `pendulo calibrate`, run as a user runs them, against boards in this process.

mod calibrate;
mod fake;
mod identify;
mod monitor;
mod outside;
mod program;
mod rig;
mod saving;
#[cfg(unix)]
mod terminal;
mod user;
