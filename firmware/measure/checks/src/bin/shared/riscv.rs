//! Runs `main` on a bare RISC-V as a Linux process, which qemu-user starts with a stack.

use core::arch::asm;
use core::fmt::{self, Write};

const WRITE: usize = 64;
const EXIT: usize = 93;

macro_rules! println {
    ($($text:tt)*) => { crate::riscv::print(1, format_args!($($text)*)) };
}

pub fn print(file: usize, line: fmt::Arguments) {
    // Lost text fails the comparison.
    let _ = writeln!(File(file), "{line}");
}

struct File(usize);

impl Write for File {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let (start, length) = (text.as_ptr(), text.len());
        // SAFETY: the call only reads `text`.
        unsafe {
            asm!("ecall", in("a7") WRITE, inout("a0") self.0 => _, in("a1") start, in("a2") length)
        };
        Ok(())
    }
}

fn exit(outcome: Result<(), impl fmt::Display>) -> ! {
    let failed = outcome.map_err(|error| print(2, format_args!("{error}")));
    // SAFETY: the call ends the process.
    unsafe {
        asm!("ecall", in("a7") EXIT, in("a0") usize::from(failed.is_err()), options(noreturn))
    }
}

#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    exit(crate::main())
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    exit(Err(info))
}
