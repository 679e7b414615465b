//! The types that `rp2040-hal` takes from `pio`, without the assembler that `pio` always builds.

#![no_std]

pub use pio_core::*;
