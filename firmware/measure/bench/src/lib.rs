//! The benchmark's cases.
//!
//! Each is one function, exported under the case's name so that it can also be linked alone and its
//! flash measured. It is called through a pointer, on coefficients that the compiler cannot see.

#![no_std]

mod block_list;
mod blocks;
mod case;
mod full_pid;
mod inputs;
mod meter;
mod problem;
mod product;
mod programs;
mod recorded;
mod servo;
mod sine;
mod swing;
mod whole_loop;

use cortex_m_semihosting::{debug, hprintln};

/// Runs every case, and prints a line for each.
#[cortex_m_rt::entry]
fn main() -> ! {
    let meter = meter::Meter::calibrated();
    swing::run(&meter);
    servo::run(&meter);
    full_pid::run(&meter);
    sine::run(&meter);
    product::run(&meter);
    whole_loop::run(&meter);
    blocks::run(&meter);
    programs::run(&meter);
    loop {
        debug::exit(debug::EXIT_SUCCESS);
    }
}

/// It only stops, so that a case which can panic is not charged for formatting a message.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    hprintln!("panicked");
    debug::exit(debug::EXIT_FAILURE);
    loop {
        core::hint::spin_loop();
    }
}
