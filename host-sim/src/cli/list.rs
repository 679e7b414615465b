//! `pendulo list`

use super::subject::Subject;
use pendulo_device::Overrides;
use pendulo_io::destination::print;
use pendulo_sim::scenario::Entry;
use pendulo_sim::{Error, Run};

#[derive(clap::Args)]
#[command(mut_group("scenario", |group| group.required(false)))]
pub(super) struct Arguments {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    overrides: Overrides,
}

pub(super) fn execute(arguments: &Arguments, scenarios: &[Entry]) -> Result<(), Error> {
    if !arguments.subject.is_given() {
        let widths = scenarios.iter().map(|entry| entry.name().len());
        let width = widths.max().unwrap_or(0);
        let line =
            |entry: &Entry| format!("{:width$}  {}\n", entry.name(), entry.definition().about);
        return print(&Entry::offered(scenarios).map(line).collect::<String>());
    }
    let settings = (arguments.overrides).apply(|set| arguments.subject.load(scenarios, set))?;
    // Print no file that `run` would refuse.
    Run::start(&settings)?;
    let text = settings.scenario().text.as_ref();
    let derivation = text.map(|text| text.derivation(&settings));
    print(&(settings.to_toml() + &derivation.unwrap_or_default()))
}
