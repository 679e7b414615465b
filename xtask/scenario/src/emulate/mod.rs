//! `cargo xtask emulate`: a virtual board behind a port on this computer.

mod input;
mod machine;
#[cfg(unix)]
mod microbit;
mod pico;
mod socket;

pub use machine::Machine;
pub use pico::Pico;
pub use socket::Socket;

use crate::target;
use anyhow::{Result, bail};
use pendulo_device::flash::Target;
use pendulo_scenarios::BUILT_IN;
use pendulo_sim::Error;
use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use xtask::node;
use xtask::target::Board;

/// Which board and scenario, and where it listens.
#[derive(clap::Args)]
pub(crate) struct Options {
    #[command(flatten)]
    pub(crate) target: Target,
    /// The TCP port to listen on, for this computer only [default: any that is free]
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    listen: u16,
}

/// Builds the image and runs it, until the process is ended.
pub(crate) fn run(options: &Options) -> Result<()> {
    let settings = options.target.settings(BUILT_IN)?;
    let mut socket = Socket::listen(options.listen)?;
    let (mut machine, elf, help): (Box<dyn Machine>, _, _) = match options.target.board {
        Board::Pico | Board::Pico2 => {
            node::ensure_packages(node::EMULATOR)?;
            let image = target::image(&options.target, settings.as_ref())?;
            let pico = Pico::boot(&image, settings.as_ref())?;
            (Box::new(pico), image.linked, input::HELP)
        }
        #[cfg(unix)]
        Board::MicrobitV1 => {
            let image = target::image(&options.target, settings.as_ref())?;
            let microbit = microbit::Microbit::boot(&image)?;
            (Box::new(microbit), image.linked, microbit::HELP)
        }
        #[cfg(not(unix))]
        Board::MicrobitV1 => bail!("the virtual micro:bit needs Linux, macOS or WSL"),
        Board::MicrobitV2 => bail!(Error::Input(
            "QEMU has no micro:bit v2. Try --board microbit-v1, which runs the same code".into()
        )),
    };
    writeln!(io::stdout(), "{}", socket.address())?;
    eprintln!(
        "For the log, give `pendulo monitor` --elf {}",
        elf.display()
    );
    eprintln!("Ctrl-C ends it. You can also type: {help}");
    serve(&mut *machine, &mut socket, &typed_lines(), || true)
}

/// Runs `machine` behind `socket` while `go_on` says so. It is never ahead of the wall clock, and does
/// not hurry to make up for lost time, which would set off the board's timeouts.
pub fn serve(
    machine: &mut dyn Machine,
    socket: &mut Socket,
    lines: &Receiver<String>,
    go_on: impl Fn() -> bool,
) -> Result<()> {
    const TICK: Duration = Duration::from_millis(1);
    const MOST_CATCHING_UP: Duration = Duration::from_millis(5);
    let mut due = Instant::now();
    while go_on() {
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
        due = due.max(Instant::now() - MOST_CATCHING_UP) + TICK;
        for line in lines.try_iter() {
            if let Err(error) = machine.obey(line.trim()) {
                eprintln!("error: {error:#}");
            }
        }
        let output = machine.tick(socket.receive())?;
        socket.send(&output);
    }
    Ok(())
}

fn typed_lines() -> Receiver<String> {
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        (io::stdin().lines().map_while(Result::ok)).try_for_each(|line| sender.send(line))
    });
    lines
}
