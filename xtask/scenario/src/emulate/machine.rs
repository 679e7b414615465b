//! What every virtual board does.

use anyhow::Result;

/// A board in an emulator.
pub trait Machine {
    /// Gives its serial port `input`, runs it for a millisecond, and returns what it sent.
    fn tick(&mut self, input: Vec<u8>) -> Result<Vec<u8>>;

    /// Does what a line of the user's says to the board or its rig. The error is for them to read.
    fn obey(&mut self, line: &str) -> Result<()>;
}
