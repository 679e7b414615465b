//! `pendulo run`

use super::outputs::Outputs;
use super::subject::Subject;
use pendulo_device::Overrides;
use pendulo_sim::scenario::Entry;
use pendulo_sim::{Error, Run};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    outputs: Outputs,
}

pub(super) fn execute(arguments: &Arguments, scenarios: &[Entry]) -> Result<(), Error> {
    let settings = (arguments.overrides).apply(|set| arguments.subject.load(scenarios, set))?;
    let run = Run::start(&settings)?;
    (arguments.outputs).write(&settings, None, || Ok((run, None)))
}
