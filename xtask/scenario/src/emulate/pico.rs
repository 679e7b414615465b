//! The virtual Pico and its rig, behind their USB port.

use super::Machine;
use super::input::{self, Action};
use crate::Rig;
use anyhow::{Result, bail};
use pendulo_device::virtual_rig::virtual_rig;
use pendulo_sim::Settings;
use xtask::board::{Board, Command, Event, Port};
use xtask::image::Image;

/// A Pico that is plugged in.
pub struct Pico {
    rig: Rig,
    /// Ticks until the button is let go.
    press_left: u32,
    /// The names of the plant's states.
    states: Vec<String>,
}

impl Pico {
    /// If the scenario is a rig, its plant is wired to the pins.
    pub fn boot(image: &Image, settings: Option<&Settings>) -> Result<Self> {
        let bench = settings.map(virtual_rig).transpose()?.flatten();
        let mut rig = Rig::new(Board::boot(image)?, bench);
        rig.board.send(Command::Usb { reading: true })?;
        // So that an image which does not start is reported before its port is.
        rig.tick()?;
        Ok(Self {
            rig,
            press_left: 0,
            states: settings.map(Settings::state_names).unwrap_or_default(),
        })
    }
}

impl Machine for Pico {
    fn tick(&mut self, bytes: Vec<u8>) -> Result<Vec<u8>> {
        let (board, port) = (&mut self.rig.board, Port::Usb);
        if !bytes.is_empty() {
            board.send(Command::Serial { port, bytes })?;
        }
        if self.press_left == 1 {
            board.send(Command::Button { pressed: false })?;
        }
        self.press_left = self.press_left.saturating_sub(1);
        let sent = self.rig.tick()?.into_iter().flat_map(|event| match event {
            Event::Serial {
                port: Port::Usb,
                bytes,
            } => bytes,
            _ => Vec::new(),
        });
        Ok(sent.collect())
    }

    fn obey(&mut self, line: &str) -> Result<()> {
        let rig = &mut self.rig;
        match (input::parse(line)?, &mut rig.bench) {
            (None, _) => {}
            (Some(Action::Press(ticks)), _) => {
                self.press_left = ticks;
                rig.board.send(Command::Button { pressed: true })?;
            }
            (Some(_), None) => {
                bail!("this board simulates its own pendulum, so it has only a button")
            }
            (Some(Action::Hold(angle)), Some(bench)) => {
                rig.wiring.lets_go = false;
                bench.hold(angle);
            }
            (Some(Action::HoldState(state, value)), Some(bench)) => {
                let Some(column) = self.states.iter().position(|it| it == state) else {
                    bail!(
                        "name one of an equation file's states: {}",
                        self.states.join(", ")
                    );
                };
                rig.wiring.lets_go = false;
                bench.hold_column(column, value);
            }
            (Some(Action::Release), Some(bench)) => bench.release()?,
            (Some(Action::Kick(velocity)), Some(bench)) => bench.kick(velocity),
            (Some(Action::Trouble(trouble)), _) => rig.board.send(Command::Trouble(trouble))?,
        }
        Ok(())
    }
}
