//! Prints a line for each case, on a desktop or under QEMU.

#![cfg_attr(target_os = "none", no_std, no_main)]

#[cfg(target_arch = "riscv32")]
#[macro_use]
#[path = "shared/riscv.rs"]
mod riscv;

#[cfg(not(cortex_m))]
fn main() -> Result<(), pendulo_core::Error> {
    pendulo_checks::run(&mut |outcome| println!("{outcome}"))
}

#[cfg(cortex_m)]
#[path = "shared/exit.rs"]
mod exit;

#[cfg(cortex_m)]
#[cortex_m_rt::entry]
fn main() -> ! {
    use cortex_m_semihosting::hprintln;
    exit::exit(pendulo_checks::run(&mut |outcome| hprintln!("{}", outcome)))
}
