//! Standard error.

use std::io::{self, Write};

/// Writes a line to standard error. `eprintln!` would panic on a closed pipe.
pub fn tell(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}
