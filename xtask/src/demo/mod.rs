//! `cargo xtask demo`: the firmware on the virtual board.

mod animation;
mod live;
mod panel;

use crate::board::{Board, Event, SECOND};
use crate::image::Image;
use crate::node;
use anyhow::{Result, bail, ensure};
use panel::Panel;
use pendulo_io::destination::replace;
use std::io::{self, IsTerminal, Write};

const HEADLESS_DURATION: u64 = 10 * SECOND;

/// How the board is shown, and for how long.
#[derive(Debug, clap::Args)]
pub struct Options {
    /// Run as fast as possible, and print the log and a summary
    #[arg(long)]
    headless: bool,
    /// Seconds of board time [default: 10 if headless, or else until you quit]
    #[arg(long, value_name = "S", value_parser = parse_duration, allow_negative_numbers = true)]
    duration: Option<u64>,
    /// Only record the show once through, as an animated FILE.svg
    #[arg(long, value_name = "FILE", conflicts_with_all = ["headless", "duration"])]
    animation: Option<std::path::PathBuf>,
}

fn parse_duration(text: &str) -> Result<u64> {
    match text.parse::<f64>() {
        Ok(seconds @ 0.1..=86_400.0) => Ok((seconds * SECOND as f64).round() as u64),
        _ => bail!("give a number of seconds from 0.1 to 86400"),
    }
}

/// Builds the firmware and runs it. A late tick or a reset is an error.
pub fn run(options: &Options) -> Result<()> {
    // Before the build, so that nobody waits for it only to hear that Node is missing.
    node::ensure_packages(node::EMULATOR)?;
    let image = Image::firmware(crate::target::Board::Pico)?;
    let mut board = Board::boot(&image)?;
    if let Some(path) = &options.animation {
        return Ok(replace(path, animation::record(&mut board)?)?);
    }
    let mut panel = Panel::default();

    let terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
    if terminal && !options.headless {
        live::show(&mut board, &mut panel, options.duration)?;
    } else {
        if !options.headless {
            eprintln!("There is no terminal, so this runs as with --headless.");
        }
        let end = options.duration.unwrap_or(HEADLESS_DURATION);
        print_log(&mut board, &mut panel, end)?;
    }

    let mut out = io::stdout().lock();
    writeln!(out, "{}\n", panel.instruments(board.now()).join("\n"))?;
    writeln!(out, "The image is {}", image.file.display())?;
    writeln!(out, "To put it on a Pico: cargo xtask flash --board pico")?;
    let timing = panel.timing;
    ensure!(timing.ticks > 0, "the firmware never ticked");
    ensure!(timing.resets == 0, "the watchdog reset the chip");
    ensure!(timing.late_ticks == 0, "the firmware missed its deadline");
    Ok(())
}

fn print_log(board: &mut Board, panel: &mut Panel, end: u64) -> Result<()> {
    let mut out = io::stdout().lock();
    while board.now() < end {
        // A second at a time, so that memory does not grow with the run.
        for event in board.run_until(end.min(board.now() + SECOND))? {
            if let Event::Line(line) = &event {
                writeln!(out, "{line}")?;
            }
            panel.record(event);
        }
    }
    Ok(writeln!(out)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_duration_is_a_bounded_number_of_seconds() {
        assert_eq!(parse_duration("2.5").unwrap(), 2_500_000_000);
        for text in ["0", "-1", "NaN", "inf", "1e9", "soon"] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
    }
}
