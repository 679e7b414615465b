//! A micro:bit v1 in QEMU, run a millisecond at a time from the HEX file that users flash.

mod event;
mod process;
mod trace;

pub use event::Event;

use crate::image::Image;
use anyhow::{Context, Result};
use process::Process;
use std::collections::VecDeque;
use trace::Trace;

/// At 115,200 baud. QEMU's UART has no speed of its own.
const BYTES_PER_SECOND: usize = 11_520;
/// As in a serial port's driver. More is lost.
const MOST_WAITING_BYTES: usize = 4096;

/// The two buttons, with the chip's pin for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    /// On the left.
    A = 17,
    /// On the right.
    B = 26,
}

/// A running board. QEMU ends when this is dropped, or when the process dies.
pub struct Board {
    process: Process,
    trace: Trace,
    events: Vec<Event>,
    millis: u64,
    waiting: VecDeque<u8>,
    /// What the wire could have carried, in thousandths of a byte.
    allowance: usize,
}

impl Board {
    /// Powers it up.
    pub fn boot(image: &Image) -> Result<Self> {
        Ok(Self {
            process: Process::start(&image.file)?,
            trace: Trace::default(),
            events: Vec::new(),
            millis: 0,
            waiting: VecDeque::new(),
            allowance: 0,
        })
    }

    /// Queues `input` for the UART, runs for a millisecond, and returns all that is new.
    pub fn tick(&mut self, input: &[u8]) -> Result<Vec<Event>> {
        self.waiting.extend(input);
        self.waiting.truncate(MOST_WAITING_BYTES);
        self.allowance = self.allowance % 1000 + BYTES_PER_SECOND;
        let count = self.waiting.len().min(self.allowance / 1000);
        if count > 0 && !self.process.is_uart_behind() {
            let arriving: Vec<u8> = self.waiting.drain(..count).collect();
            self.process.give_uart(&arriving);
        }

        // Ticks are due half way through each millisecond.
        while self.trace.now < 1000 * self.millis + 500 {
            self.read_trace()?;
        }
        self.millis += 1;
        let sent = self.process.take_uart();
        (self.events).extend((!sent.is_empty()).then_some(Event::Serial(sent)));
        Ok(std::mem::take(&mut self.events))
    }

    /// Presses a button, or lets it go.
    pub fn set_button(&mut self, button: Button, pressed: bool) -> Result<()> {
        let (pin, level) = (button as u8, u8::from(!pressed));
        let command = format!("set_irq_in /machine/nrf51 unnamed-gpio-in {pin} {level}");
        self.control(&command).map(drop)
    }

    /// Resets the chip and leaves its RAM, as the reset button does.
    pub fn reset(&mut self) -> Result<()> {
        const AIRCR: u32 = 0xe000_ed0c;
        const SYSRESETREQ: u32 = 0x05fa_0004;
        self.write(AIRCR, &SYSRESETREQ.to_le_bytes())
    }

    /// Writes memory or a register, as a debugger would.
    pub fn write(&mut self, address: u32, bytes: &[u8]) -> Result<()> {
        let digits: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        let command = format!("write {address:#x} {} 0x{digits}", bytes.len());
        self.control(&command).map(drop)
    }

    /// Reads memory, as a debugger would.
    pub fn read(&mut self, address: u32, count: u32) -> Result<Vec<u8>> {
        let answer = self.control(&format!("read {address:#x} {count:#x}"))?;
        let pairs = answer.trim_start_matches("0x").as_bytes().chunks(2);
        (pairs.map(|pair| Ok(u8::from_str_radix(str::from_utf8(pair)?, 16)?))).collect()
    }

    fn control(&mut self, command: &str) -> Result<String> {
        self.process.ask(command)?;
        let answer = loop {
            match self.process.answer()? {
                Some(answer) => break answer,
                None => self.read_trace()?,
            }
        };
        let result = answer.strip_prefix("OK").map(|result| result.trim().into());
        result.with_context(|| format!("QEMU refused `{command}`: {answer}"))
    }

    fn read_trace(&mut self) -> Result<()> {
        self.events.extend(self.trace.read(self.process.trace()?));
        Ok(())
    }
}
