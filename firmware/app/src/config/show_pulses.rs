//! It imports nothing, so that `cargo xtask demo` can read it without building the core.

/// The pulses for −90° and +90° when a servo follows a simulated pendulum, in µs. Servos differ, and
/// this is the cautious choice. Swap them to reverse it.
pub const SHOW_PULSES: [u16; 2] = [1000, 2000];
