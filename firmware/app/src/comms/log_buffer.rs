//! The newest lines of the defmt log, kept for a desktop that may come later.

use heapless::{Deque, Vec};
use pendulo_link::MOST_TEXT;

/// Encoded lines, each ended by a zero.
#[derive(Default)]
pub(crate) struct LogBuffer {
    bytes: Deque<u8, 256>,
    leaving: Vec<u8, MOST_TEXT>,
}

impl LogBuffer {
    pub(crate) fn push(&mut self, byte: u8) {
        if self.bytes.is_full() {
            // The oldest line goes whole. Its zero stays, to end any part of it that has been sent.
            self.bytes.pop_front();
            while self.bytes.pop_front_if(|byte| *byte != 0).is_some() {}
        }
        let _ = self.bytes.push_back(byte);
    }

    /// The oldest bytes, if there are any.
    pub(crate) fn take(&mut self) -> Option<&[u8]> {
        self.leaving.clear();
        while !self.leaving.is_full()
            && let Some(byte) = self.bytes.pop_front()
        {
            let _ = self.leaving.push(byte);
        }
        (!self.leaving.is_empty()).then_some(&self.leaving)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_lines_are_dropped_and_the_newest_are_kept() {
        let mut log_buffer = LogBuffer::default();
        for line in 1..=100 {
            [line; 6]
                .into_iter()
                .chain([0])
                .for_each(|byte| log_buffer.push(byte));
        }
        let mut bytes = std::vec::Vec::new();
        while let Some(part) = log_buffer.take() {
            bytes.extend_from_slice(part);
        }
        let lines = bytes
            .split(|&byte| byte == 0)
            .filter(|line| !line.is_empty());
        assert!(lines.eq((65..=100).map(|line| [line; 6])));
    }
}
