//! `pendulo list`

use pendulo_device::Overrides;
use pendulo_io::destination::print;
use pendulo_sim::scenario::Entry;
use pendulo_sim::{Error, Run};
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A scenario's name, or a TOML file
    scenario: Option<PathBuf>,
    #[command(flatten)]
    overrides: Overrides,
}

pub(super) fn execute(arguments: &Arguments, scenarios: &[Entry]) -> Result<(), Error> {
    let Some(scenario) = &arguments.scenario else {
        let widths = scenarios.iter().map(|entry| entry.name().len());
        let width = widths.max().unwrap_or(0);
        let line =
            |entry: &Entry| format!("{:width$}  {}\n", entry.name(), entry.definition().about);
        return print(&scenarios.iter().map(line).collect::<String>());
    };
    let settings = arguments.overrides.load(scenario, scenarios)?;
    // Print no file that `run` would refuse.
    Run::start(&settings)?;
    print(&settings.to_toml())
}
