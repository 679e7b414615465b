//! The defmt log, as a debug probe reads it.

use anyhow::{Context, Result};
use object::{Object, ObjectSymbol};

pub(super) struct Log {
    /// Where the RTT control block is in RAM.
    pub(super) address: u64,
    decoder: pendulo_io::log::Log,
}

impl Log {
    pub(super) fn new(elf: &[u8]) -> Result<Self> {
        let file = object::File::parse(elf)?;
        let block = file.symbol_by_name("_SEGGER_RTT");
        Ok(Self {
            address: block.context("the image has no RTT buffer")?.address(),
            decoder: pendulo_io::log::Log::new(elf).context("the image has no log")?,
        })
    }

    /// The lines that `bytes` complete.
    pub(super) fn decode(&mut self, bytes: &[u8]) -> Vec<String> {
        let lines = self.decoder.decode(bytes).into_iter();
        (lines.map(|line| line.unwrap_or_else(|| "(a damaged line)".into()))).collect()
    }
}
