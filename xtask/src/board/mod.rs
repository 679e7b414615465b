//! The virtual Pico: starts `firmware/emulator` on an image, and reports what its pins do.
//!
//! Board time moves only in [`Board::run_until`], so a run is the same on any machine. Times are in
//! nanoseconds since power-up.

mod log;
mod protocol;
mod timing;

pub use protocol::{Command, Event, Frame, MILLISECOND, Port, Pulse, SECOND, Tick, Trouble};
pub use timing::Timing;

use crate::image::Image;
use crate::node;
use crate::tools;
use anyhow::{Context, Result, anyhow};
use log::Log;

use std::io::{BufRead, BufReader, BufWriter, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};

/// Builds the firmware, and times its tick over 10 s, which hold every scene of the show.
pub fn measure_tick() -> Result<Timing> {
    let mut board = Board::boot(&Image::firmware(crate::target::Board::Pico)?)?;
    Ok(Timing::of(&board.run_until(10 * SECOND)?))
}

/// A running emulator. Dropping it ends the process.
pub struct Board {
    process: Child,
    /// Flushed by each run, so that the emulator wakes only then.
    commands: BufWriter<ChildStdin>,
    events: BufReader<ChildStdout>,
    log: Log,
    now: u64,
}

impl Board {
    /// Powers up a board with the image's UF2 file in its flash. It installs rp2040js if need be.
    pub fn boot(image: &Image) -> Result<Self> {
        Self::boot_with_timer(image, 0)
    }

    /// As [`Self::boot`], with the chip's microsecond timer already at `micros`.
    pub fn boot_with_timer(image: &Image, micros: u32) -> Result<Self> {
        node::ensure_packages(node::EMULATOR)?;
        let log = Log::new(&image.elf)?;
        let mut process = tools::command("node", node::EMULATOR)
            .args(["src/main.js", "--timer", &micros.to_string()])
            .args(["--rtt", &log.address.to_string(), "--uf2"])
            .arg(&image.file)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .context("cannot start node")?;
        Ok(Self {
            commands: BufWriter::new(process.stdin.take().context("node has no input")?),
            events: BufReader::new(process.stdout.take().context("node has no output")?),
            process,
            log,
            now: 0,
        })
    }

    /// The board time.
    pub fn now(&self) -> u64 {
        self.now
    }

    /// Runs up to a board time, and returns all that happened on the way.
    pub fn run_until(&mut self, until: u64) -> Result<Vec<Event>> {
        self.send(Command::Run { until })?;
        (self.commands.flush()).map_err(|_| self.last_words())?;
        let mut events = Vec::new();
        loop {
            match self.receive()? {
                Event::Paused { at } => {
                    self.now = at;
                    return Ok(events);
                }
                Event::Log { bytes } => {
                    events.extend(self.log.decode(&bytes).into_iter().map(Event::Line));
                }
                event => events.push(event),
            }
        }
    }

    /// Does something to it, between two runs.
    pub fn send(&mut self, command: impl serde::Serialize) -> Result<()> {
        let line = serde_json::to_string(&command)? + "\n";
        (self.commands.write_all(line.as_bytes())).map_err(|_| self.last_words())
    }

    fn receive(&mut self) -> Result<Event> {
        let mut line = String::new();
        if self.events.read_line(&mut line)? == 0 {
            return Err(self.last_words());
        }
        serde_json::from_str(&line).with_context(|| format!("the emulator said `{}`", line.trim()))
    }

    fn last_words(&mut self) -> anyhow::Error {
        let mut complaint = String::new();
        if let Some(mut errors) = self.process.stderr.take() {
            let _ = errors.read_to_string(&mut complaint);
        }
        match complaint.trim() {
            "" => anyhow!("the virtual board stopped, and gave no reason"),
            reason => anyhow!("the virtual board stopped: {reason}"),
        }
    }
}

impl Drop for Board {
    fn drop(&mut self) {
        // These fail only if it has ended already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
