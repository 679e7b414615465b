//! `pendulo tune`

use pendulo_analysis::tune::{Request, Tuned, check_number_type};
use pendulo_device::Overrides;
use pendulo_io::destination::{Destination, check_apart, is_stdout, print};
use pendulo_io::warn;
use pendulo_sim::scenario::Entry;
use pendulo_sim::{Error, Key, Unit};
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A scenario's name (see `pendulo list`), or a TOML file
    scenario: PathBuf,
    /// The time in which the error must come within settling_band. With no goal, it is as short
    /// as sound margins allow
    #[arg(long, value_name = "S", allow_hyphen_values = true)]
    settling_time: Option<String>,
    /// 1 is critical damping, and less rings more. Each scenario has a default
    #[arg(long, value_name = "Z", allow_hyphen_values = true)]
    damping_ratio: Option<String>,
    #[command(flatten)]
    overrides: Overrides,
    /// Write the scenario to FILE.toml. In your own file, only the changed keys change
    #[arg(long, value_name = "FILE", help_heading = "Outputs")]
    save: Option<PathBuf>,
    /// Write the prepared controller as a Rust constant, for your own firmware
    #[arg(long, value_name = "FILE", help_heading = "Outputs")]
    rust: Option<PathBuf>,
    /// Print the gains, the figures and the margins as JSON
    #[arg(long, help_heading = "Outputs")]
    json: bool,
}

pub(super) fn execute(arguments: &Arguments, scenarios: &[Entry]) -> Result<(), Error> {
    let settings = arguments.overrides.load(&arguments.scenario, scenarios)?;
    let Some(tuner) = settings.scenario().tuner else {
        let cause = format!("{} has no gains to tune", settings.scenario().name);
        return Err(Entry::refusal(&cause, scenarios, |it| it.tuner.is_some()));
    };
    let number = |name, unit, text: &Option<String>| {
        let parse = |text| Key::positive(name, unit).parse_number(text);
        text.as_deref().map(parse).transpose()
    };
    let request = Request {
        settling_time: number("--settling-time", Unit::TIME, &arguments.settling_time)?,
        damping_ratio: number("--damping-ratio", Unit::new(""), &arguments.damping_ratio)?,
    };

    let (save, rust) = (arguments.save.as_deref(), arguments.rust.as_deref());
    if rust.is_some() {
        check_number_type(&settings)?;
    }
    // Saving over the scenario is allowed, so that one file can carry a rig through every step.
    check_apart(&[("the scenario", settings.file()), ("--rust", rust)])?;
    check_apart(&[("--save", save), ("--rust", rust)])?;
    let on_stdout = [save, rust]
        .into_iter()
        .flatten()
        .filter(|path| is_stdout(path));
    let on_stdout = on_stdout.count() + usize::from(arguments.json);
    if on_stdout > 1 {
        let message = "only one of --json, --save - and --rust - can have standard output";
        return Err(Error::Input(message.into()));
    }
    let mut save = save.map(Destination::open).transpose()?;
    let mut rust = rust.map(Destination::open).transpose()?;

    let tuned = Tuned::find(&settings, tuner, request)?;
    if let Some(rust) = &mut rust {
        rust.put(tuned.source()?)?;
    }
    if let Some((save, path)) = save.as_mut().zip(arguments.save.as_deref()) {
        save.put(tuned.settings.to_toml_over(path)?)?;
    }
    Destination::commit(save.into_iter().chain(rust).collect())?;

    if arguments.json {
        print(&tuned.json())?;
    } else if on_stdout == 0 {
        print(&tuned.summary())?;
    }
    tuned.warnings().iter().for_each(warn);
    Ok(())
}
