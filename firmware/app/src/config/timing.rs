//! The tick.

/// The time from one tick to the next, in µs. Control periods, frames and presses count in ticks.
pub const TICK_MICROS: u32 = 1000;
