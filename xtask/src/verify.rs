//! `cargo xtask verify`: the pinned bits on every processor, and no path to a panic.

use crate::qemu::{self, CORES, MEASURE, built, measure_cargo};
use crate::setup::{self, Program};
use crate::tools::{output, root, run};
use anyhow::{Context, Result, bail, ensure};
use std::fs;
use std::process::Command;

pub(crate) const RISCV: &str = "riscv32imac-unknown-none-elf";
/// Each emulator of qemu-user, and the target that it runs.
const EMULATED: [(&str, &str); 2] = [("aarch64", "aarch64-unknown-linux-gnu"), ("riscv32", RISCV)];
const OPTIMISED: &str = "--config optimised.toml --target host-tuple";
const HAS_QEMU_USER: bool = cfg!(all(target_os = "linux", not(target_arch = "aarch64")));

/// Runs both checks.
pub fn verify() -> Result<()> {
    ensure_installed(&[])?;
    // What keeps only one core busy comes first, where the other checks can run beside it.
    run(&mut measure_cargo("build --bin same-bits --bin scenes"))?;
    no_panic()?;
    build_everywhere()?;
    let cases = same_bits("same-bits")?;
    for corner in ["saturated", "subnormal"] {
        ensure!(
            cases.contains(&format!(" {corner}\n")),
            "no case was {corner}"
        );
    }
    same_bits("scenes").map(drop)
}

fn no_panic() -> Result<()> {
    let link = |program| {
        let target = CORES[0].target;
        measure_cargo(&format!(
            "build --release --config no-panic.toml --target {target} --bin {program}"
        ))
    };
    // The cases are slow to compile, so this core's `same-bits` shares them.
    run(link("no-panic").args(["--bin", "scenes-no-panic", "--bin", "same-bits"]))?;
    let Err(failure) = output(&mut link("planted-panic")) else {
        bail!("the no-panic check missed a planted panic");
    };
    ensure!(
        failure
            .to_string()
            .contains("undefined symbol: a_panic_is_reachable"),
        "the planted panic failed for another reason: {failure}"
    );
    println!("No panic: every case links without a panic handler, and a planted panic does not.");
    Ok(())
}

/// Many targets to a call, since each program keeps only one core busy.
fn build_everywhere() -> Result<()> {
    let mut others = measure_cargo(&format!("build {OPTIMISED} --bin same-bits --bin scenes"));
    if HAS_QEMU_USER {
        others.args(EMULATED.map(|(_, target)| format!("--target={target}")));
    }
    run(&mut others)?;
    // The first core's `same-bits` comes from `no_panic`.
    let cores = CORES[1..].iter().flat_map(|core| ["--target", core.target]);
    run(measure_cargo("build --release --bin same-bits").args(cores))?;
    qemu::build_for_cores("build --release --bin scenes")
}

/// Runs `program` everywhere, and gives its pinned lines, which all must print.
fn same_bits(program: &str) -> Result<String> {
    let on_host = |options| {
        let command = format!("run --quiet {options} --bin {program}");
        output(&mut measure_cargo(&command))
    };
    eprintln!("Running {program}");
    let pinned = format!("{MEASURE}/pinned/{program}.txt");
    let expected = fs::read_to_string(root().join(&pinned))
        .with_context(|| format!("cannot read {pinned}"))?;
    let found = on_host("--profile dev")?;
    let path = built(format!("{program}.txt"));
    fs::write(&path, &found)?;
    if let Err(change) = compare("host debug", &expected, &found) {
        bail!(
            "{change}\nIf that is meant, copy {} over {pinned}",
            path.display()
        );
    }
    let mut places = vec![("host release", on_host(OPTIMISED)?)];
    if HAS_QEMU_USER {
        for (name, target) in EMULATED {
            let program = built(target).join("debug").join(program);
            let mut qemu = Command::new(format!("qemu-{name}"));
            places.push((name, output(qemu.arg(program))?));
        }
    } else {
        eprintln!(
            "Not run on AArch64 or RISC-V under qemu-user, which needs Linux on a processor other than AArch64"
        );
    }
    for core in &CORES {
        places.push((core.name, core.run(program)?));
    }

    for (place, found) in &places {
        compare(place, &expected, found)?;
    }
    let names: Vec<_> = places.iter().map(|(place, _)| *place).collect();
    let (cases, names) = (expected.lines().count(), names.join(", "));
    println!(
        "Same bits: {cases} cases of {program} have their pinned hashes on host debug, {names}."
    );
    Ok(expected)
}

/// Makes sure of the emulators, the linker for AArch64, the Rust targets, and any `others`.
pub(crate) fn ensure_installed(others: &[Program]) -> Result<()> {
    let (mut programs, mut targets) = (
        [others, &[setup::QEMU]].concat(),
        CORES.map(|core| core.target).to_vec(),
    );
    if HAS_QEMU_USER {
        programs.extend(setup::AARCH64);
        targets.extend(EMULATED.map(|(_, target)| target));
    }
    setup::programs(&programs)?;
    setup::targets(&targets)
}

/// A Cortex-M may follow a line's words with its instruction counts.
fn agrees(expected: &str, found: &str) -> bool {
    let rest = found.strip_prefix(expected);
    rest.is_some_and(|rest| {
        rest.is_empty()
            || rest.starts_with(' ')
                && rest
                    .split_whitespace()
                    .all(|word| word.parse::<u32>().is_ok())
    })
}

fn compare(place: &str, expected: &str, found: &str) -> Result<()> {
    let pairs = expected.lines().zip(found.lines());
    let differing: Vec<_> = pairs
        .filter(|(expected, found)| !agrees(expected, found))
        .collect();
    if let [(expected, found), ..] = differing[..] {
        let count = differing.len();
        bail!("{count} cases differ on {place}. The first is\n  {found}\nand not\n  {expected}");
    }
    let [expected, found] = [expected, found].map(|lines| lines.lines().count());
    ensure!(
        expected == found,
        "{place} ran {found} cases, not {expected}"
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::compare;

    #[test]
    fn a_different_or_missing_line_fails() {
        assert!(compare("m0", "a 1\nb 2\n", "a 1\r\nb 2\r\n").is_ok());
        let message = compare("m0", "a 1\nb 2\n", "a 1\nb 3\n")
            .unwrap_err()
            .to_string();
        assert!(message.contains("m0") && message.contains("b 3"));
        assert!(compare("m0", "a 1\nb 2\n", "a 1\n").is_err());
        assert!(compare("m0", "a 1\n", "a 1 70 73\n").is_ok());
        assert!(compare("m0", "a 1\n", "a 12\n").is_err());
        assert!(compare("m0", "a 1\n", "a 1 saturated\n").is_err());
    }
}
