//! Streams rows as CSV. They hold only bare names and numbers, so nothing needs quoting.

use pendulo_io::csv::write_numbers;
use pendulo_sim::Run;
use std::io::{self, Write};

pub(crate) fn write_header(out: &mut impl Write, run: &Run) -> io::Result<()> {
    let names: Vec<_> = run.columns().iter().map(|column| column.name()).collect();
    writeln!(out, "t,{}", names.join(","))
}

pub(crate) fn write_row(out: &mut impl Write, run: &Run) -> io::Result<()> {
    write_numbers(out, run.time(), run.row())
}
