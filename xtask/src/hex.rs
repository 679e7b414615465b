//! A micro:bit's image, as the Intel HEX file that its USB drive takes.

use crate::elf::{fill_slot, flash_contents};
use crate::image::{link, products};
use crate::target::Board;
use anyhow::Result;
use ihex::Record;
use std::path::PathBuf;

const RECORD_BYTES: usize = 16;
const ERASED: u8 = 0xff;

/// One build of the firmware for a micro:bit.
#[derive(Clone, Debug)]
pub struct HexImage {
    /// The linker's output, which has the symbols and the log's strings.
    pub elf: Vec<u8>,
    /// Where the linker left that, before any scenario was put in.
    pub linked: PathBuf,
    /// The file to copy to a board.
    pub hex: PathBuf,
}

impl HexImage {
    /// Builds the firmware, after adding the Rust target if that is missing.
    pub fn firmware(board: Board) -> Result<Self> {
        let (elf, linked) = link(board, "--bin", "pendulo-microbit", "")?;
        let hex = products().join(format!("pendulo-{}.hex", board.name()));
        Self::write(elf, linked, hex)
    }

    /// A copy with its scenario's slot filled in.
    pub fn with_slot(&self, slot: &[u8]) -> Result<Self> {
        let (elf, tag) = fill_slot(&self.elf, slot)?;
        let hex = (self.hex).with_extension(format!("{tag}.hex"));
        Self::write(elf, self.linked.clone(), hex)
    }

    fn write(elf: Vec<u8>, linked: PathBuf, hex: PathBuf) -> Result<Self> {
        pendulo_io::destination::replace(&hex, text(&flash_contents(&elf)?)?)?;
        Ok(Self { elf, linked, hex })
    }
}

/// One run of records from address zero, so that none is out of order or crosses a 64 KiB line.
fn text(contents: &[(u32, &[u8])]) -> Result<String> {
    let mut flash = Vec::new();
    for &(address, bytes) in contents {
        flash.resize(address as usize, ERASED);
        flash.extend(bytes);
    }
    let mut records = Vec::new();
    for (bytes, address) in flash
        .chunks(RECORD_BYTES)
        .zip((0u32..).step_by(RECORD_BYTES))
    {
        let (offset, value) = (address as u16, bytes.to_vec());
        if offset == 0 {
            records.push(Record::ExtendedLinearAddress((address >> 16) as u16));
        }
        records.push(Record::Data { offset, value });
    }
    records.push(Record::EndOfFile);
    Ok(ihex::create_object_file_representation(&records)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gap_is_filled_and_each_64_kib_is_announced() {
        let text = text(&[(0, &[1]), (0x1_0001, &[2])]).unwrap();
        let lines: Vec<_> = text.lines().collect();
        assert_eq!(lines[0], ":020000040000FA");
        assert!(lines[1].starts_with(":1000000001FFFF"));
        let last = [":020000040001F9", ":02000000FF02FD", ":00000001FF"];
        assert_eq!(lines[4097..], last);
    }
}
