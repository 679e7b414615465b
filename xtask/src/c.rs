//! Lints our C, and builds and runs a program on each chip that exported C is checked on.

use crate::qemu::{CORES, MEASURE};
use crate::tools::{command, output, root, run};
use anyhow::{Context, Result, ensure};
use std::path::Path;
use std::process::Command;

const WARNINGS: &str = "-Wall -Wextra -Werror -Wshadow -ffp-contract=off";

/// Where a program runs, and as which language.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Chip {
    /// Under the undefined-behaviour sanitiser.
    Desktop,
    /// Likewise, as C++.
    DesktopCpp,
    /// With no C library.
    CortexM0,
    /// RV32IMAC, with no C library.
    RiscV,
    /// An ATmega328P at 16 MHz, optimised for size as Arduino does.
    Avr,
}

impl Chip {
    /// Every one.
    pub const ALL: [Self; 5] = [
        Self::Desktop,
        Self::DesktopCpp,
        Self::CortexM0,
        Self::RiscV,
        Self::Avr,
    ];

    fn compiler(self) -> &'static str {
        match self {
            Self::Desktop => {
                "gcc -std=c99 -pedantic -Wconversion -O1 -fsanitize=undefined,float-cast-overflow -fno-sanitize-recover"
            }
            Self::DesktopCpp => {
                "g++ -x c++ -std=c++11 -pedantic -O2 -fsanitize=undefined -fno-sanitize-recover"
            }
            Self::CortexM0 => {
                "arm-none-eabi-gcc -std=c99 -O2 -mcpu=cortex-m0 -mthumb -ffreestanding -nostdlib \
                 -Wl,--section-start=.vectors=0,-Ttext=0x100"
            }
            Self::RiscV => {
                "riscv64-unknown-elf-gcc -std=c99 -O2 -march=rv32imac -mabi=ilp32 -mno-relax -ffreestanding -nostdlib"
            }
            Self::Avr => "avr-gcc -std=c99 -Os -mmcu=atmega328p",
        }
    }

    /// The numbers that the program in `source` prints through `chip.h`. It is built in `folder`, which
    /// holds its other headers.
    pub fn run(self, source: &Path, folder: &Path) -> Result<Vec<u32>> {
        let (program, mut words) = (
            folder.join(format!("{self:?}.elf")),
            self.compiler().split_whitespace(),
        );
        let mut build = Command::new(words.next().unwrap_or_default());
        build.args(words).args(WARNINGS.split(' '));
        for included in [&root().join(MEASURE).join("exported/c"), folder] {
            build.arg("-I").arg(included);
        }
        output(build.arg(source).arg("-lgcc").arg("-o").arg(&program))?;
        let printed = match self {
            Self::Desktop | Self::DesktopCpp => output(&mut Command::new(program))?,
            Self::CortexM0 => CORES[0].run_image(&program)?,
            Self::RiscV => output(Command::new("qemu-riscv32").arg(program))?,
            Self::Avr => serial_output(&program)?,
        };
        let numbers = printed.lines().map(|line| {
            line.parse()
                .with_context(|| format!("{self:?} printed `{line}`"))
        });
        numbers.collect()
    }
}

/// Runs cppcheck on all of our C, and has a compiler check the kernels' types. The rest of it is compiled,
/// with warnings as errors, where it is run.
pub(crate) fn lint() -> Result<()> {
    // Exported C says that it needs an arithmetic shift, and it may call no library.
    let checks = "--quiet --force --error-exitcode=1 --enable=warning,style,portability,performance \
        --suppress=shiftNegativeLHS --suppress=shiftTooManyBitsSigned --suppress=useStandardLibrary";
    let kernels = ["host-sim/export/c/fixed.h", "host-sim/export/c/float.h"];
    let programs = [
        "firmware/measure/exported/c/avr.c",
        "tests/tests/export/uno.c",
    ];
    for (language, files) in [
        ("c", &[kernels, programs].concat()[..]),
        ("c++", &["host-sim/export/arduino/timer.h"]),
    ] {
        let mut cppcheck = command("cppcheck", ".");
        run(cppcheck
            .args(checks.split_whitespace())
            .arg(format!("--language={language}"))
            .args(files))?;
    }
    let options = "-std=c99 -pedantic -Wconversion -ffreestanding -fsyntax-only";
    run(command("arm-none-eabi-gcc", ".")
        .args(options.split(' ').chain(WARNINGS.split(' ')))
        .args(kernels))
}

/// simavr shows each line on standard error, in colour and with a full stop for its end.
fn serial_output(program: &Path) -> Result<String> {
    let mut simavr = Command::new("simavr");
    let ran = (simavr
        .args(["-m", "atmega328p", "-f", "16000000"])
        .arg(program)
        .output())
    .context("cannot start simavr")?;
    let shown = String::from_utf8_lossy(&ran.stderr);
    ensure!(
        ran.status.success(),
        "simavr failed ({})\n{shown}",
        ran.status
    );
    Ok(shown
        .replace("\x1b[32m", "")
        .replace("\x1b[0m", "")
        .replace(".\n", "\n"))
}
