//! The tasks behind `cargo xtask`. They are a library so that the firmware tests build and boot the
//! image exactly as the commands do.

mod archive;
mod background;
mod bench;
pub mod board;
pub mod budget;
pub mod c;
pub mod call_graph;
pub mod checks;
mod cli;
mod demo;
mod elf;
pub mod image;
mod lab;
pub mod lessons;
#[cfg(unix)]
pub mod microbit;
pub mod node;
mod python;
mod qemu;
mod reproducible;
pub mod setup;
pub mod target;
pub mod tools;
mod verify;

pub use cli::{Task, exit_code, main};
