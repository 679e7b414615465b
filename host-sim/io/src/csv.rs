//! A row of CSV. It holds only numbers, so nothing needs quoting.

use std::io::{self, Write};

/// Each number is the shortest that reads back as the same `f64`.
pub fn write_numbers(out: &mut impl Write, time: f64, row: &[f64]) -> io::Result<()> {
    let mut digits = ryu::Buffer::new();
    out.write_all(digits.format(time).as_bytes())?;
    for &value in row {
        out.write_all(b",")?;
        out.write_all(digits.format(value).as_bytes())?;
    }
    out.write_all(b"\n")
}
