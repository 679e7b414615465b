//! A micro:bit's image, as the Intel HEX file that its USB drive takes.

use crate::elf::flash_contents;
use anyhow::Result;
use ihex::Record;

const RECORD_BYTES: usize = 16;
const ERASED: u8 = 0xff;

pub(crate) fn from_elf(elf: &[u8]) -> Result<String> {
    text(&flash_contents(elf)?)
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
