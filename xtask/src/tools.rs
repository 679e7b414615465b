//! Runs other programs.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, de::DeserializeOwned};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Where the examples and the measuring programs are built, so that they share dependencies.
pub const PROGRAMS: &str = "target/programs";

/// The top of the checkout.
pub fn root() -> &'static Path {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().unwrap_or(xtask)
}

/// `program`, ready to run in `folder`, which is relative to the top of the checkout.
pub fn command(program: impl AsRef<OsStr>, folder: &str) -> Command {
    let mut command = Command::new(program);
    command.current_dir(root().join(folder));
    command
}

/// The Cargo that started this task, with `arguments` split at spaces, ready to run in `folder`.
pub fn cargo(folder: &str, arguments: &str) -> Command {
    let program = std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into());
    let mut cargo = command(program, folder);
    cargo.args(arguments.split_whitespace());
    cargo
}

/// Shows `command` on standard error and runs it. Anything but success is an error.
pub fn run(command: &mut Command) -> Result<()> {
    let line = describe(command);
    eprintln!("$ {line}");
    let status = (command.status()).with_context(|| format!("cannot start `{line}`"))?;
    ensure!(status.success(), "`{line}` failed ({status})");
    Ok(())
}

/// Runs `command` quietly, and returns its standard output. An error quotes its standard error.
pub fn output(command: &mut Command) -> Result<String> {
    let line = describe(command);
    let output = (command.output()).with_context(|| format!("cannot start `{line}`"))?;
    let (status, complaint) = (output.status, String::from_utf8_lossy(&output.stderr));
    ensure!(status.success(), "`{line}` failed ({status})\n{complaint}");
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Runs a `cargo build` quietly, and gives those of its messages that have the fields of `T`.
fn messages<T: DeserializeOwned>(cargo: &mut Command) -> Result<Vec<T>> {
    let lines = output(cargo.arg("--message-format=json-render-diagnostics"))?;
    Ok(lines.lines().flat_map(serde_json::from_str).collect())
}

/// Runs a `cargo build` quietly, and gives the folder that each build script wrote to.
pub(crate) fn out_dirs(cargo: &mut Command) -> Result<Vec<PathBuf>> {
    #[derive(Deserialize)]
    struct BuildScript {
        out_dir: PathBuf,
    }

    let scripts = messages::<BuildScript>(cargo)?;
    Ok(scripts.into_iter().map(|script| script.out_dir).collect())
}

/// Runs a `cargo build`, and gives the folder of each of other people's crates that it compiles for `target`.
pub(crate) fn build(cargo: &mut Command, target: &str) -> Result<Vec<PathBuf>> {
    #[derive(Deserialize)]
    struct Artifact {
        package_id: String,
        manifest_path: PathBuf,
        filenames: Vec<PathBuf>,
    }

    eprintln!("$ {}", describe(cargo));
    let artifacts = messages::<Artifact>(cargo.stderr(Stdio::inherit()))?;
    // Macros and build scripts are in the host's folder.
    let is_for_target = |file: &PathBuf| file.iter().any(|part| part == target);
    Ok((artifacts.iter())
        .filter(|artifact| !artifact.package_id.starts_with("path+"))
        .filter(|artifact| artifact.filenames.iter().any(is_for_target))
        .map(|artifact| artifact.manifest_path.with_file_name(""))
        .collect())
}

/// As a user would type it.
pub(crate) fn describe(command: &Command) -> String {
    let program = Path::new(command.get_program()).file_stem();
    let words = program.into_iter().chain(command.get_args());
    let words: Vec<_> = words.map(OsStr::to_string_lossy).collect();
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failing_command_is_quoted() {
        let error = output(&mut cargo(".", "--no-such-flag")).unwrap_err();
        assert!(error.to_string().contains("`cargo --no-such-flag` failed"));
    }
}
