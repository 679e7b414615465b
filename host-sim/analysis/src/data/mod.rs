//! Reads measured data, as people save it.
//!
//! Text becomes [`lines`], whose [`layout`] is worked out from a sample of them. That gives a
//! [`table`] of numbers, from which [`choice`] and [`time`] take a [`Series`].

mod cell;
mod choice;
mod header;
mod layout;
mod lines;
mod measure;
mod name;
mod options;
mod pairs;
mod remarks;
mod series;
mod split;
mod table;
mod time;

pub use choice::Wanted;
pub use measure::{Kind, Measure};
pub use options::Options;
pub(crate) use remarks::{Remarks, left_out, list_lines};
pub(crate) use series::Series;

use pendulo_sim::Error;
use pendulo_sim::decode::read_stream;
use pendulo_sim::files::read_text;
use std::path::Path;

const MOST_MIB: u64 = 256;

/// `-` is standard input.
pub fn read(path: &Path, options: &Options, wanted: Wanted) -> Result<Series, Error> {
    let request = options.check()?;
    let (name, text) = match path == Path::new("-") {
        true => {
            let name = "standard input";
            (name.into(), read_stream(std::io::stdin(), name, MOST_MIB)?)
        }
        false => (path.display().to_string(), read_text(path, MOST_MIB)?),
    };
    let table = table::Table::parse(&text, &request);
    drop(text);
    table
        .and_then(|table| Series::take(&table, &request, wanted))
        .map_err(|error| error.at(name))
}

/// For fuzzing: the times and values that `pendulo motion` would read from a file of these bytes.
pub fn read_positions(bytes: &[u8]) -> Result<(Vec<f64>, Vec<Vec<f64>>), Error> {
    let options = Options::default();
    let request = options.check()?;
    let table = table::Table::parse(&read_stream(bytes, "the data", MOST_MIB)?, &request)?;
    let series = Series::take(&table, &request, Wanted::Positions)?;
    Ok((series.times, series.values))
}
