//! Sets up what the emulator and the lab need: Node, and the packages in their lock files.

use crate::{setup, tools};
use anyhow::{Context, Result, ensure};
use std::fs;
use std::process::Command;
use std::sync::{Mutex, PoisonError};

/// The virtual Pico's package.
pub const EMULATOR: &str = "firmware/emulator";
pub(crate) const LAB: &str = "host-sim/lab";

const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };
const OLDEST_NODE: u32 = 20;

/// npm, ready to run one of a `package`'s scripts.
pub(crate) fn script(package: &str, name: &str) -> Command {
    let mut npm = tools::command(NPM, package);
    npm.args(["run", "--silent", name, "--"]);
    npm
}

/// Installs what a `package` depends on, unless that of this very lock file is there.
pub fn ensure_packages(package: &str) -> Result<()> {
    // Tests boot their boards from several threads.
    static INSTALLING: Mutex<()> = Mutex::new(());
    let _turn = INSTALLING.lock().unwrap_or_else(PoisonError::into_inner);

    let folder = tools::root().join(package);
    let wanted = fs::read(folder.join("package-lock.json")).context("no package-lock.json")?;
    let receipt = folder.join("node_modules/.installed-lock.json");
    let is_installed = fs::read(&receipt).is_ok_and(|installed| installed == wanted);
    // npm is slow to start, so it is looked for only if it is needed.
    let programs: &[_] = if is_installed {
        &[setup::NODE]
    } else {
        &[setup::NODE, setup::NPM]
    };
    (setup::programs(programs).and_then(|()| check_version()))
        .context("the virtual board and the lab need Node.js")?;
    if is_installed {
        return Ok(());
    }
    let install = [
        "ci",
        "--include=dev",
        "--ignore-scripts",
        "--no-audit",
        "--no-fund",
    ];
    tools::run(
        tools::command(NPM, package)
            .args(install)
            .stdout(std::io::stderr()),
    )?;
    fs::write(&receipt, wanted).with_context(|| format!("cannot write {}", receipt.display()))
}

fn check_version() -> Result<()> {
    let version = tools::output(Command::new("node").arg("--version"))?;
    let version = version.trim();
    let major = version.trim_start_matches('v').split('.').next();
    ensure!(
        major.and_then(|major| major.parse().ok()) >= Some(OLDEST_NODE),
        "it needs version {OLDEST_NODE} or later, not {version}: see https://nodejs.org"
    );
    Ok(())
}
