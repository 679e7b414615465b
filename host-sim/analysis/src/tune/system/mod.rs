//! Tunes an equation file: `--free` and `--lqr`.

mod evolve;
mod finish;
mod free;
mod judge;
mod lqr;
mod options;
mod outcome;
mod survival;

pub use options::Options;
