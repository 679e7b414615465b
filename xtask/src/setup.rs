//! Installs what a task needs, all in one go.

use crate::tools::{command, describe, output, run};
use anyhow::{Context, Result, bail, ensure};
use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::{Command, Stdio};

/// A program, and the package that has it on each system.
#[derive(Clone, Copy, Debug)]
pub struct Program {
    /// A command that succeeds if it is there.
    probe: &'static str,
    apt: &'static str,
    brew: &'static str,
    winget: &'static str,
}

const fn program(probe: &'static str, [apt, brew, winget]: [&'static str; 3]) -> Program {
    Program {
        probe,
        apt,
        brew,
        winget,
    }
}

pub(crate) const NODE: Program = program("node --version", ["nodejs", "node", "OpenJS.NodeJS.LTS"]);
pub(crate) const NPM: Program = program(
    if cfg!(windows) {
        "npm.cmd --version"
    } else {
        "npm --version"
    },
    ["npm", "node", "OpenJS.NodeJS.LTS"],
);
pub(crate) const PYTHON: Program = program(
    if cfg!(windows) {
        "python -m ensurepip --version"
    } else {
        "python3 -m ensurepip --version"
    },
    ["python3-venv", "python", "Python.Python.3.13"],
);
pub(crate) const QEMU: Program = program(
    "qemu-system-arm --version",
    ["qemu-system-arm", "qemu", "SoftwareFreedomConservancy.QEMU"],
);
pub(crate) const CHROMIUM: Program = program(
    "chromium --version",
    ["chromium", "chromium", "Hibbiki.Chromium"],
);
pub(crate) const SHELLCHECK: Program = program(
    "shellcheck --version",
    ["shellcheck", "shellcheck", "koalaman.shellcheck"],
);
/// Debian has no package of it.
pub(crate) const ACTIONLINT: Program = program(
    "actionlint --version",
    ["", "actionlint", "rhysd.actionlint"],
);
/// For Linux alone.
pub(crate) const AARCH64: [Program; 2] = [
    program("qemu-aarch64 --version", ["qemu-user", "", ""]),
    program(
        "aarch64-linux-gnu-gcc -E -include stdio.h -x c /dev/null",
        ["gcc-aarch64-linux-gnu libc6-dev-arm64-cross", "", ""],
    ),
];

/// What builds exported C for a Cortex-M0, and builds and runs it for an AVR.
pub(crate) const SMALL_CORES: [Program; 3] = [
    program(
        "arm-none-eabi-gcc --version",
        [
            "gcc-arm-none-eabi",
            "arm-none-eabi-gcc",
            "Arm.GnuArmEmbeddedToolchain",
        ],
    ),
    program(
        "avr-gcc -mmcu=atmega328p -include avr/io.h -E -x c -",
        [
            "gcc-avr avr-libc",
            "osx-cross/avr/avr-gcc",
            "ZakKemble.avr-gcc",
        ],
    ),
    // It has no option that succeeds.
    program("which simavr", ["simavr", "osx-cross/avr/simavr", ""]),
];
/// The rest of what the tests of exported C need. For Linux alone.
pub(crate) const C_TESTS: [Program; 4] = [
    program("g++ --version", ["g++", "", ""]),
    program(
        "riscv64-unknown-elf-gcc --version",
        ["gcc-riscv64-unknown-elf", "", ""],
    ),
    program(
        "arduino-builder -version",
        ["arduino-builder arduino-core-avr", "", ""],
    ),
    program(
        "gcc -E -include simavr/sim_elf.h -x c /dev/null",
        ["libsimavr-dev", "", ""],
    ),
];
pub(crate) const CPPCHECK: Program = program(
    "cppcheck --version",
    ["cppcheck", "cppcheck", "Cppcheck.Cppcheck"],
);

impl Program {
    pub(crate) fn is_present(&self) -> bool {
        succeeds(self.probe)
    }
}

fn words(line: &str) -> Command {
    let mut words = line.split(' ');
    let mut command = Command::new(words.next().unwrap_or_default());
    command.args(words);
    command
}

fn succeeds(line: &str) -> bool {
    output(words(line).stdin(Stdio::null())).is_ok()
}

/// The commands that install `missing` on a `system`, named as in [`std::env::consts::OS`].
fn install_lines(missing: &[Program], system: &str, is_root: bool) -> Vec<String> {
    let packages = |package: fn(&Program) -> &'static str| {
        let mut packages = Vec::from_iter(missing.iter().map(package));
        packages.dedup();
        packages.join(" ")
    };
    let sudo = if is_root { "" } else { "sudo " };
    match system {
        "macos" => vec![format!("brew install {}", packages(|it| it.brew))],
        "windows" => vec![format!(
            "winget install --exact {}",
            packages(|it| it.winget)
        )],
        _ => vec![
            format!("{sudo}apt-get update"),
            format!(
                "{sudo}apt-get install --yes --no-install-recommends {}",
                packages(|it| it.apt)
            ),
        ],
    }
}

/// Installs those of `programs` that are missing. On a terminal it asks first. If it may not, or
/// cannot, the error has the one line that does it.
pub(crate) fn programs(programs: &[Program]) -> Result<()> {
    let missing = || Vec::from_iter(programs.iter().copied().filter(|it| !it.is_present()));
    let names = |missing: &[Program]| {
        Vec::from_iter(
            missing
                .iter()
                .filter_map(|it| it.probe.split(' ').find(|&word| word != "which")),
        )
        .join(", ")
    };
    let wanted = missing();
    if wanted.is_empty() {
        return Ok(());
    }
    let is_root = output(&mut words("id -u")).is_ok_and(|id| id.trim() == "0");
    let lines = install_lines(&wanted, std::env::consts::OS, is_root);
    let advice = format!(
        "missing: {}. To install, run\n\n    {}\n",
        names(&wanted),
        lines.join(" && ")
    );
    let may = if io::stdin().is_terminal() && io::stderr().is_terminal() {
        eprint!("{advice}\nRun that now? [y/N] ");
        let answer = io::stdin().lines().next().transpose()?.unwrap_or_default();
        ["y", "yes"].contains(&answer.trim().to_lowercase().as_str())
    } else {
        // Nobody is there to give a password.
        !lines[0].starts_with("sudo") || succeeds("sudo -n true")
    };
    ensure!(may, advice);
    for line in &lines {
        let mut install = words(line);
        install
            .env("DEBIAN_FRONTEND", "noninteractive")
            .stdout(io::stderr());
        if let Err(cause) = run(&mut install) {
            bail!("{cause:#}\n{advice}");
        }
    }
    let left = missing();
    ensure!(
        left.is_empty(),
        "installed, but not found: {}. Try a new terminal, or add to the PATH",
        names(&left)
    );
    Ok(())
}

/// Installs Rust's standard library for those of `targets` that lack it.
pub fn targets(targets: &[&str]) -> Result<()> {
    let is_missing = |target: &&&str| {
        let library =
            output(command("rustc", ".").args(["--print", "target-libdir", "--target", target]));
        !library.is_ok_and(|folder| Path::new(folder.trim()).is_dir())
    };
    rustup(
        "target",
        Vec::from_iter(targets.iter().filter(is_missing).copied()),
    )
}

/// Installs rustfmt and clippy, unless they are there.
pub(crate) fn linters() -> Result<()> {
    let missing = [
        ("rustfmt", "cargo fmt --version"),
        ("clippy", "cargo clippy --version"),
    ];
    let missing = missing.into_iter().filter(|(_, probe)| !succeeds(probe));
    rustup("component", missing.map(|(name, _)| name).collect())
}

fn rustup(kind: &str, missing: Vec<&str>) -> Result<()> {
    if missing.is_empty() {
        return Ok(());
    }
    let mut rustup = command("rustup", ".");
    rustup.args([kind, "add"]).args(missing);
    let advice = format!("part of Rust is missing: `{}`", describe(&rustup));
    run(&mut rustup).context(advice)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_line_installs_all_that_is_missing() {
        let line =
            |system, is_root| install_lines(&[NODE, NPM, QEMU], system, is_root).join(" && ");
        assert_eq!(
            line("linux", false),
            "sudo apt-get update && sudo apt-get install --yes --no-install-recommends nodejs npm qemu-system-arm"
        );
        assert!(!line("linux", true).contains("sudo"));
        assert_eq!(line("macos", false), "brew install node qemu");
        assert_eq!(
            line("windows", false),
            "winget install --exact OpenJS.NodeJS.LTS SoftwareFreedomConservancy.QEMU"
        );
    }
}
