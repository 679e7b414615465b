//! What every image has, whichever chip it is for.

#![no_std]

mod log_tap;
pub mod memo;

pub use log_tap::LogTap;

use pendulo_app::config::{BLANK, SLOT_BYTES};

#[allow(unsafe_code)]
#[unsafe(no_mangle)]
static PENDULO_SCENARIO: [u8; SLOT_BYTES] = [BLANK; SLOT_BYTES];

/// The slot that `cargo xtask flash` fills in after linking.
pub fn scenario_slot() -> &'static [u8; SLOT_BYTES] {
    // Or the compiler would take it to be blank.
    core::hint::black_box(&PENDULO_SCENARIO)
}
