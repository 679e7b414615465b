//! How a program ends under QEMU.

// For its critical section.
use cortex_m as _;
use cortex_m_semihosting::{debug, hprintln};

/// Prints any error, and gives QEMU its exit status.
pub fn exit(outcome: Result<(), impl core::fmt::Display>) -> ! {
    let status = outcome.map_err(|error| hprintln!("{}", error));
    loop {
        debug::exit(status);
    }
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    exit(Err(info))
}
