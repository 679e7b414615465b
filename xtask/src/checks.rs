//! `cargo xtask test` and `cargo xtask lint`.

use crate::node::{self, EMULATOR, LAB};
use crate::qemu::{CORES, MEASURE};
use crate::setup::{
    self, ACTIONLINT, C_TESTS, CHROMIUM, CPPCHECK, NODE, NPM, PYTHON, SHELLCHECK, SMALL_CORES,
};
use crate::target::{Board, Build};
use crate::tools::{self, cargo, command, run};
use crate::{background, bench, budget, c, image, lab, python, verify};
use anyhow::{Context, Result};
use std::path::PathBuf;
use std::process::Command;

/// The tests that take too long to run with the rest. A shorter form of each does run.
pub const OPT_IN: [&str; 4] = [
    "every_input",
    "long_sweep",
    "nineteen_times_in_twenty",
    "every_way_to_install",
];

const STM32: &str = "examples/stm32";
const OVEN: &str = "examples/oven/firmware";

/// The desktops on which nothing is run, and the program is only type-checked.
const OTHER_DESKTOPS: [&str; 2] = ["x86_64-pc-windows-msvc", "aarch64-apple-darwin"];

/// Runs every test but [`OPT_IN`], with those that `cargo test` ignores for needing more than Rust.
pub fn test() -> Result<()> {
    let mut programs = [&[NODE, NPM, PYTHON, CHROMIUM][..], &SMALL_CORES].concat();
    match cfg!(target_os = "linux") {
        true => programs.extend(C_TESTS),
        false => eprintln!("Left out, since they need Linux: the tests that run exported C"),
    }
    verify::ensure_installed(&programs)?;
    // Not left to the tests, several of which could ask rustup at once.
    setup::targets(&[lab::TARGET, Board::Pico2.rust_target()])?;
    node::ensure_packages(EMULATOR)?;
    background::run(test_and_budget, [verify::verify, bench::check])
}

fn test_and_budget() -> Result<()> {
    run(&mut node::script(EMULATOR, "test"))?;
    // First, or a test of the archive would build it while others keep time.
    lab::build(&tools::root().join(lab::PAGE))?;
    eprintln!("Left out, for their length: {}", OPT_IN.join(", "));
    let mut tests = cargo(".", "test --workspace --tests -- --include-ignored");
    run(tests.args(OPT_IN.iter().flat_map(|name| ["--skip", name])))?;
    run(&mut cargo(".", "test --workspace --doc"))?;
    run(&mut node::script(LAB, "test"))?;
    budget::run()
}

/// Checks the formatting, and runs every linter with warnings denied.
pub fn lint() -> Result<()> {
    setup::linters()?;
    // The benchmark's build script compiles C for the M0.
    let mut programs = vec![NODE, NPM, PYTHON, SHELLCHECK, CPPCHECK, SMALL_CORES[0]];
    programs.extend((!cfg!(target_os = "linux")).then_some(ACTIONLINT));
    setup::programs(&programs)?;
    setup::targets(
        &[
            &OTHER_DESKTOPS[..],
            &[verify::RISCV, lab::TARGET],
            &Board::ALL.map(Board::rust_target)[1..],
        ]
        .concat(),
    )?;
    [EMULATOR, LAB]
        .into_iter()
        .try_for_each(node::ensure_packages)?;

    for folder in [".", image::BOARDS, MEASURE, STM32, OVEN] {
        run(&mut cargo(folder, "fmt --all --check"))?;
    }
    // They share no build folder, and each alone would often leave a core idle.
    background::run(lint_desktop, [lint_scripts, lint_firmware, lint_programs])
}

fn lint_scripts() -> Result<()> {
    run(&mut node::script(EMULATOR, "lint"))?;
    run(&mut node::script(LAB, "lint"))?;
    python::lint()?;
    c::lint()?;
    run(command("shellcheck", ".").arg(".ci/run"))?;
    let workflows = ["ci", "pages", "release"].map(|it| format!(".github/workflows/{it}.yml"));
    run(command(actionlint()?, ".").args(workflows))
}

/// Where it is. Debian has no package of it, so on Linux it may come from conda-forge.
fn actionlint() -> Result<PathBuf> {
    if ACTIONLINT.is_present() {
        return Ok("actionlint".into());
    }
    let prefix = tools::root().join("target/actionlint");
    let program = prefix.join("bin/actionlint");
    if !program.exists() {
        let create = "create --quiet --yes --channel conda-forge actionlint --prefix";
        run(command("micromamba", ".")
            .args(create.split(' '))
            .arg(prefix))
        .context("actionlint is missing. Install it, or micromamba, which fetches it")?;
    }
    Ok(program)
}

fn lint_desktop() -> Result<()> {
    // With `defmt` here, and without it below.
    let features = "pendulo-core/defmt,pendulo-app/defmt,pendulo-link/defmt,pendulo-release-1/defmt,pendulo-fuzz/targets";
    let all = format!("--workspace --all-targets --features {features}");
    run(&mut clippy(".", &all))?;
    let targets = OTHER_DESKTOPS.join(" --target ");
    let programs =
        format!("--package pendulo --package xtask --package xtask-scenario --target {targets}");
    run(&mut clippy(".", &programs))?;
    run(&mut clippy(
        ".",
        &format!("--package pendulo-lab --target {}", lab::TARGET),
    ))
}

fn lint_firmware() -> Result<()> {
    for board in Board::ALL {
        let (target, packages) = (board.rust_target(), board.packages());
        // In the profile of the images, so that the two share their macros and build scripts.
        let what = format!("--release {packages} --target {target} --bins --examples");
        run(&mut clippy(image::BOARDS, &what))?;
    }
    Ok(())
}

fn lint_programs() -> Result<()> {
    let m0 = format!("--release --target {}", CORES[0].target);
    let survey = format!("{m0} --package pendulo-bench --example survey --features survey");
    // This has the desktop's `main` too.
    let riscv = format!("--bin same-bits --bin scenes --target {}", verify::RISCV);
    for (folder, what) in [
        (MEASURE, &format!("{m0} --workspace")[..]),
        (MEASURE, &survey),
        (MEASURE, &riscv),
        (STM32, "--all-targets"),
        (STM32, &format!("{m0} --features stm32g071,defmt")),
        (OVEN, &m0),
    ] {
        let products = tools::root().join(tools::PROGRAMS);
        run(clippy(folder, what).env("CARGO_TARGET_DIR", products))?;
    }
    Ok(())
}

fn clippy(folder: &str, what: &str) -> Command {
    cargo(folder, &format!("clippy {what} -- -D warnings"))
}
