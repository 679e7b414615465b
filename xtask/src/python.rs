//! Lints the Python: the example, and the scripts that record reference numbers.

use crate::tools::{command, root, run};
use anyhow::{Context, Result};
use std::fs;
use std::path::PathBuf;

const FOLDERS: [&str; 2] = ["examples/python", "tests/reference"];
const PINS: &str = ".ci/lint-requirements.txt";

/// Runs ruff and mypy. Neither needs the packages that the scripts import.
pub fn lint() -> Result<()> {
    let python = ensure_linters()?;
    for check in [
        "ruff check --config",
        "ruff format --check --config",
        "mypy --config-file",
    ] {
        let mut linter = command(&python, ".");
        run(linter
            .arg("-m")
            .args(check.split(' '))
            .arg(".ci/pyproject.toml")
            .args(FOLDERS))?;
    }
    Ok(())
}

/// The Python of a virtual environment under `target`, which is made again when the pins change.
fn ensure_linters() -> Result<PathBuf> {
    let (system, inside) = match cfg!(windows) {
        true => ("python", "Scripts/python.exe"),
        false => ("python3", "bin/python"),
    };
    let folder = root().join("target/python-lint");
    let (python, installed) = (folder.join(inside), folder.join("installed.txt"));
    let pins = fs::read(root().join(PINS)).with_context(|| format!("cannot read {PINS}"))?;
    if python.exists() && fs::read(&installed).is_ok_and(|found| found == pins) {
        return Ok(python);
    }
    run(command(system, ".")
        .args(["-m", "venv", "--clear"])
        .arg(&folder))?;
    let install = "-m pip install --quiet --disable-pip-version-check --requirement";
    run(command(&python, ".").args(install.split(' ')).arg(PINS))?;
    fs::write(&installed, pins).with_context(|| format!("cannot write {}", installed.display()))?;
    Ok(python)
}
