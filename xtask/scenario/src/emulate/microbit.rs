//! The virtual micro:bit v1, behind its USB serial port.

use super::Machine;
use super::input::{self, Action};
use anyhow::{Result, bail};
use xtask::image::Image;
use xtask::microbit::{Board, Button, Event};

pub(super) const HELP: &str = "press, long-press, reset";

/// A micro:bit that is plugged in.
pub(super) struct Microbit {
    board: Board,
    /// Ticks until the button is let go.
    press_left: u32,
}

impl Microbit {
    /// Starts QEMU.
    pub(super) fn boot(image: &Image) -> Result<Self> {
        let mut board = Board::boot(image)?;
        // So that an image which does not start is reported before its port is.
        board.tick(&[])?;
        Ok(Self {
            board,
            press_left: 0,
        })
    }
}

impl Machine for Microbit {
    fn tick(&mut self, input: Vec<u8>) -> Result<Vec<u8>> {
        if self.press_left == 1 {
            self.board.set_button(Button::A, false)?;
        }
        self.press_left = self.press_left.saturating_sub(1);
        let events = self.board.tick(&input)?;
        let sent = events.into_iter().flat_map(|event| match event {
            Event::Serial(bytes) => bytes,
            _ => Vec::new(),
        });
        Ok(sent.collect())
    }

    fn obey(&mut self, line: &str) -> Result<()> {
        match input::parse(line) {
            Ok(None) => Ok(()),
            Ok(Some(Action::Press(ticks))) => {
                self.press_left = ticks;
                self.board.set_button(Button::A, true)
            }
            _ if line == "reset" => self.board.reset(),
            _ => bail!("type one of: {HELP}"),
        }
    }
}
