//! The Cortex-M cores that QEMU runs, and the programs in `firmware/measure` built for them.

use crate::setup;
use crate::tools::{self, cargo};
use anyhow::Result;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The workspace of the programs.
pub(crate) const MEASURE: &str = "firmware/measure";

pub(crate) struct Core {
    pub(crate) name: &'static str,
    pub(crate) target: &'static str,
    machine: &'static str,
}

pub(crate) const CORES: [Core; 3] = [
    Core {
        name: "m0",
        target: "thumbv6m-none-eabi",
        // The programs do not fit the real board's 256 KiB of flash and 16 KiB of RAM.
        machine: "microbit -global nrf51-soc.flash-size=0x400000 -global nrf51-soc.sram-size=0x100000",
    },
    Core {
        name: "m3",
        target: "thumbv7m-none-eabi",
        machine: "mps2-an385",
    },
    Core {
        name: "m4f",
        target: "thumbv7em-none-eabihf",
        machine: "mps2-an386",
    },
];

/// Makes sure of QEMU and of the Rust targets.
pub(crate) fn ensure_installed() -> Result<()> {
    setup::programs(&[setup::QEMU])?;
    setup::targets(&CORES.map(|core| core.target))
}

/// Cargo in the programs' workspace, building where [`built`] looks.
pub(crate) fn measure_cargo(arguments: &str) -> Command {
    let mut command = cargo(MEASURE, arguments);
    // Flags from outside would change what is measured.
    command
        .env("CARGO_TARGET_DIR", built(""))
        .env_remove("RUSTFLAGS");
    command
}

/// Runs Cargo for all three cores at once, so that they build in parallel.
pub(crate) fn build_for_cores(arguments: &str) -> Result<()> {
    let targets = CORES.iter().flat_map(|core| ["--target", core.target]);
    tools::run(measure_cargo(arguments).args(targets))
}

/// A path under the workspace's build folder.
pub(crate) fn built(path: impl AsRef<Path>) -> PathBuf {
    tools::root().join(tools::PROGRAMS).join(path)
}

impl Core {
    /// What `program` prints. Every instruction takes the same virtual time.
    pub(crate) fn run(&self, program: &str) -> Result<String> {
        self.run_image(&self.built(program))
    }

    pub(crate) fn run_image(&self, image: &Path) -> Result<String> {
        let options = "-icount shift=8 -display none -monitor none -serial none -chardev stdio,id=out \
            -semihosting-config enable=on,target=native,chardev=out -machine";
        let mut qemu = Command::new("qemu-system-arm");
        qemu.args(
            options
                .split_whitespace()
                .chain(self.machine.split_whitespace()),
        );
        tools::output(qemu.arg("-kernel").arg(image))
    }

    /// One of its release build's products.
    pub(crate) fn built(&self, name: &str) -> PathBuf {
        built(self.target).join("release").join(name)
    }
}
