//! Standard error.

use std::fmt::Display;
use std::io::{self, Write};

/// Writes a line to standard error. `eprintln!` would panic on a closed pipe.
pub fn tell(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}

pub fn warn(text: impl Display) {
    tell(&format!("warning: {text}"));
}
