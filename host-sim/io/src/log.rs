//! Decodes a board's defmt log, with the strings in its ELF file.

use defmt_decoder::Table;
use pendulo_message::Error;

/// In bytes. A longer line is cut, and so cannot be read.
const LONGEST_LINE: usize = 4096;

/// Turns the bytes of a board's log notices, or of an RTT buffer, into lines.
pub struct Log {
    table: Table,
    /// `None` while the rest of a line is being left out.
    unfinished: Option<Vec<u8>>,
}

impl Log {
    /// From the contents of the firmware's ELF file.
    pub fn new(elf: &[u8]) -> Result<Self, Error> {
        let cause = match Table::parse(elf) {
            _ if !elf.starts_with(b"\x7fELF") => "it is not an ELF file".into(),
            Ok(Some(table)) if table.encoding().can_recover() => {
                let unfinished = Some(Vec::new());
                return Ok(Self { table, unfinished });
            }
            Ok(Some(_)) => "its log is in defmt's raw encoding, and rzcobs is needed".into(),
            Ok(None) => "it has no defmt strings".into(),
            Err(cause) => format!("its defmt strings cannot be read: {cause}"),
        };
        Err(Error::Input(cause))
    }

    /// Drops what there is of the present line, and the rest of it. Call it when bytes were lost.
    pub fn skip_line(&mut self) {
        self.unfinished = None;
    }

    /// The lines that `bytes` complete, which may hold any character. One that is damaged, or from
    /// another image, is `None`.
    pub fn decode(&mut self, bytes: &[u8]) -> Vec<Option<String>> {
        let mut lines = Vec::new();
        for &byte in bytes {
            // A zero ends each frame, and one more comes before the first.
            if byte == 0 {
                let frame = self.unfinished.replace(Vec::new());
                let frame = frame.filter(|frame| !frame.is_empty());
                lines.extend(frame.map(|frame| self.line(&frame)));
            } else if let Some(frame) = &mut self.unfinished
                && frame.len() < LONGEST_LINE
            {
                frame.push(byte);
            }
        }
        lines
    }

    fn line(&self, frame: &[u8]) -> Option<String> {
        let mut decoder = self.table.new_stream_decoder();
        decoder.received(frame);
        decoder.received(&[0]);
        Some(decoder.decode().ok()?.display(false).to_string())
    }
}
