//! Prints a line for each case, on a desktop or on a Cortex-M under QEMU.

#![cfg_attr(target_os = "none", no_std, no_main)]

#[cfg(not(target_os = "none"))]
fn main() -> Result<(), pendulo_core::Error> {
    pendulo_checks::run(&mut |outcome| println!("{outcome}"))
}

#[cfg(target_os = "none")]
#[path = "shared/exit.rs"]
mod exit;

#[cfg(target_os = "none")]
#[cortex_m_rt::entry]
fn main() -> ! {
    use cortex_m_semihosting::hprintln;
    exit::exit(pendulo_checks::run(&mut |outcome| hprintln!("{}", outcome)))
}
