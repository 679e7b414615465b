//! A virtual Pico with a plant on its pins.

use anyhow::Result;
use pendulo_device::virtual_rig::{Output, VirtualRig, Wiring};
use xtask::board::{Board, Event, MILLISECOND, Pulse};

/// A virtual Pico, and the rig that it is wired to, if any.
pub struct Rig {
    /// The Pico.
    pub board: Board,
    /// The plant.
    pub bench: Option<VirtualRig>,
    /// What joins the two.
    pub wiring: Wiring,
}

impl Rig {
    /// From a board that has not run yet.
    pub fn new(board: Board, bench: Option<VirtualRig>) -> Self {
        let wiring = Wiring::default();
        Self {
            board,
            bench,
            wiring,
        }
    }

    /// Runs both for a millisecond.
    pub fn tick(&mut self) -> Result<Vec<Event>> {
        let end = (self.board.now() / MILLISECOND + 1) * MILLISECOND;
        let Some(bench) = self.bench.as_deref_mut() else {
            return self.board.run_until(end);
        };
        for signal in self.wiring.signals(bench) {
            self.board.send(signal)?;
        }
        let events = self.board.run_until(end)?;
        let outputs = events.iter().filter_map(|event| match *event {
            Event::Pulse(Pulse {
                index,
                start,
                width,
            }) => Some(Output::Pulse {
                index,
                start,
                width,
            }),
            Event::Bridge { index, high, .. } => Some(Output::Bridge { index, high }),
            _ => None,
        });
        self.wiring.advance(bench, outputs, end)?;
        Ok(events)
    }
}
