//! The dots of a screen.

/// Rows from the top, each with its leftmost dot in the highest bit.
pub type Frame = [u8; 8];
