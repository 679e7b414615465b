//! Splits a line into cells.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder, Terminator};

pub(super) struct Splitter {
    /// A space stands for any run of spaces and tabs.
    pub(super) separator: char,
    quoted: Reader,
    unquoted: Vec<u8>,
}

impl Splitter {
    /// `separator` is ASCII.
    pub(super) fn new(separator: char) -> Self {
        let mut builder = ReaderBuilder::new();
        // Lines come one at a time, and never hold a carriage return.
        builder
            .delimiter(separator as u8)
            .terminator(Terminator::Any(b'\r'));
        Self {
            separator,
            quoted: builder.build(),
            unquoted: Vec::new(),
        }
    }

    /// Gives `take` each cell in turn, with no quotes or spaces round it.
    pub(super) fn split(&mut self, line: &str, mut take: impl FnMut(&str)) {
        if !line.contains('"') {
            return match self.separator {
                ' ' => line.split_ascii_whitespace().for_each(take),
                separator => line.split(separator).map(str::trim).for_each(take),
            };
        }
        self.quoted.reset();
        self.unquoted.resize(line.len() + 1, 0);
        let (mut rest, mut length) = (line.as_bytes(), 0);
        loop {
            let (result, read, written) =
                self.quoted.read_field(rest, &mut self.unquoted[length..]);
            (rest, length) = (&rest[read..], length + written);
            match result {
                ReadFieldResult::InputEmpty => {}
                ReadFieldResult::OutputFull | ReadFieldResult::End => return,
                ReadFieldResult::Field { .. } => {
                    let cell = String::from_utf8_lossy(&self.unquoted[..length]);
                    // Quotes that follow a space are still there.
                    let cell = cell.trim().trim_matches('"').trim();
                    if self.separator != ' ' || !cell.is_empty() {
                        take(cell);
                    }
                    length = 0;
                }
            }
        }
    }

    pub(super) fn cells(&mut self, line: &str) -> Vec<String> {
        let mut cells = Vec::new();
        self.split(line, |cell| cells.push(cell.to_owned()));
        cells
    }
}
