//! The command line.

use crate::{archive, bench, budget, checks, demo, lab, lessons, tools, verify};
use anyhow::Result;
use clap::Parser;
use std::env;
use std::io::{self, ErrorKind};
use std::process::{Command, ExitCode};

/// Builds, runs, flashes and checks Pendulo.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum AnyTask {
    #[command(flatten)]
    Own(Task),
    /// Build a scenario into the firmware, and copy that to a board
    Flash,
    /// Start a virtual board, and print its port
    Emulate,
}

/// The tasks that need no scenario.
#[derive(clap::Subcommand)]
pub enum Task {
    /// Build the Pico firmware and run it on the virtual board
    Demo(demo::Options),
    /// Build the browser lab, which is one HTML file, and open it
    Lab(lab::Options),
    /// Run every test, firmware included, after installing what that needs
    Test,
    /// Count instructions, flash and error in QEMU, beside the peers
    Bench(bench::Options),
    /// Check each board's flash, RAM and worst-case stack
    Budget,
    /// Check that every processor gives the pinned bits, and that the core cannot panic
    Verify,
    /// Make the lessons' figures and tables again
    Lessons,
    /// Check the formatting, and run every linter with warnings denied
    Lint,
    /// Pack the desktop program with the lab and every board's image, as a release has it
    Archive(archive::Options),
}

impl Task {
    /// Carries it out.
    pub fn run(self) -> Result<()> {
        match self {
            Self::Demo(options) => demo::run(&options),
            Self::Lab(options) => lab::run(&options),
            Self::Test => checks::test(),
            Self::Bench(options) => bench::run(&options),
            Self::Budget => budget::run(),
            Self::Verify => verify::verify(),
            Self::Lessons => lessons::run(),
            Self::Lint => checks::lint(),
            Self::Archive(options) => archive::pack(&options),
        }
    }
}

/// Carries out the task that the process's arguments name.
pub fn main() -> ExitCode {
    let name = env::args_os().skip(1).find(|word| word != "help");
    if !name.is_some_and(|name| name == "flash" || name == "emulate")
        && let AnyTask::Own(task) = AnyTask::parse()
    {
        return exit_code(task.run());
    }
    // Those two need the scenarios, and so are a program of their own.
    let mut cargo = tools::cargo(".", "run --quiet --package xtask-scenario --manifest-path");
    cargo.arg(tools::root().join("Cargo.toml")).arg("--");
    // The user's paths start from their own folder.
    cargo.current_dir(env::current_dir().unwrap_or_default());
    hand_over(cargo.args(env::args_os().skip(1)))
        .unwrap_or_else(|error| exit_code(Err(error.into())))
}

/// It takes this process's place, so that ending the one ends the other.
#[cfg(unix)]
fn hand_over(command: &mut Command) -> io::Result<ExitCode> {
    Err(std::os::unix::process::CommandExt::exec(command))
}

#[cfg(not(unix))]
fn hand_over(command: &mut Command) -> io::Result<ExitCode> {
    Ok(ExitCode::from(command.status()?.code().unwrap_or(1) as u8))
}

/// Prints any error. A closed pipe is none.
pub fn exit_code(outcome: Result<()>) -> ExitCode {
    match outcome {
        Err(error) if !is_closed_pipe(&error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(
                error
                    .downcast_ref()
                    .map_or(1, pendulo_message::Error::exit_status),
            )
        }
        _ => ExitCode::SUCCESS,
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let cause = error.downcast_ref::<io::Error>();
    cause.is_some_and(|cause| cause.kind() == ErrorKind::BrokenPipe)
}
