//! `pendulo run`

use super::outputs::Outputs;
use pendulo_device::Overrides;
use pendulo_sim::scenario::Entry;
use pendulo_sim::{Error, Run};
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A scenario's name (see `pendulo list`), or a TOML file
    scenario: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    outputs: Outputs,
}

pub(super) fn execute(arguments: &Arguments, scenarios: &[Entry]) -> Result<(), Error> {
    let settings = arguments.overrides.load(&arguments.scenario, scenarios)?;
    let run = Run::start(&settings)?;
    (arguments.outputs).write(&settings, None, || Ok((run, None)))
}
