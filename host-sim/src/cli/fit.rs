//! `pendulo fit`

use super::source::check_outputs;
use pendulo_analysis::data::{self, Kind};
use pendulo_analysis::fit::{Job, Signals, Subject, Target};
use pendulo_analysis::plot::picture::Picture;
use pendulo_device::Overrides;
use pendulo_io::destination::{Destination, check_apart, is_stdout, print};
use pendulo_sim::scenario::Entry;
use pendulo_sim::{Error, Key, Settings, Unit};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
// The scenario's options also apply to the one that is saved when --into names none.
#[command(mut_group("Overrides", |_| clap::ArgGroup::new("Overrides").multiple(true)))]
pub(super) struct Arguments {
    model: Subject,
    /// A table of measurements (text, .xlsx, .xls or .zip), or - for standard input
    data: PathBuf,
    /// The mass that moves, as in 50g, which no motion reveals
    #[arg(long, value_name = "KG", allow_hyphen_values = true)]
    mass: Option<String>,
    /// Hold gravity at this, in m/s², and do not fit it
    #[arg(long, value_name = "G", allow_hyphen_values = true)]
    gravity: Option<String>,
    /// Fit every row: glitches too, and those in the hand or at rest
    #[arg(long)]
    all_rows: bool,
    #[command(flatten)]
    signals: Signals,
    #[command(flatten)]
    reading: data::Options,
    /// Plot the data, the fit and the residuals, to FILE.svg or FILE.png
    #[arg(long, value_name = "FILE", help_heading = "Outputs")]
    plot: Option<PathBuf>,
    /// Print the parameters, the rows used and the warnings as JSON
    #[arg(long, help_heading = "Outputs")]
    json: bool,
    /// Write a scenario with the fitted values to FILE.toml
    #[arg(long, value_name = "FILE", help_heading = "Outputs")]
    save: Option<PathBuf>,
    /// Save this scenario, a name or a TOML file, with only the fitted keys changed
    #[arg(
        long = "into",
        value_name = "SCENARIO",
        requires = "save",
        help_heading = "Outputs"
    )]
    scenario: Option<PathBuf>,
    #[command(flatten, next_help_heading = "The saved scenario")]
    overrides: Overrides,
}

pub(super) fn execute(arguments: &Arguments, scenarios: &[Entry]) -> Result<(), Error> {
    let number = |name, unit, text: &Option<String>| {
        let parse = |text| Key::positive(name, unit).parse_number(text);
        text.as_deref().map(parse).transpose()
    };
    let mut mass = number("--mass", Unit::MASS, &arguments.mass)?;
    let mut gravity = number("--gravity", Unit::ACCELERATION, &arguments.gravity)?;
    let target = target(arguments, scenarios, &mut mass, &mut gravity)?;

    let (plot, save) = (arguments.plot.as_deref(), arguments.save.as_deref());
    let picture = plot.map(Picture::for_path).transpose()?;
    // Saving over the scenario is allowed, so that one file can carry a rig through every step.
    check_outputs(&arguments.data, &[("--plot", plot), ("--save", save)])?;
    check_apart(&[("--into", target.settings.file()), ("--plot", plot)])?;
    let saves_to_stdout = save.is_some_and(is_stdout);
    if arguments.json && saves_to_stdout {
        let message = "--json and --save - both need standard output; give --save a file";
        return Err(Error::Input(message.into()));
    }
    let mut plot = plot.map(Destination::open).transpose()?;
    let mut save = save.map(Destination::open).transpose()?;

    let model = arguments.model;
    let series = (arguments.signals).read(model, &arguments.data, &arguments.reading)?;
    let needs_metres = save.is_some() && model.is_flight();
    if let Some(unit) = &series.unit
        && needs_metres
        && unit.kind == Kind::Other
    {
        return Err(Error::Input(format!(
            "--save needs metres, but the values are in {}; give the size of one with --unit, as in 0.4mm",
            unit.symbol
        )));
    }
    let read = series.remarks.clone();
    let fitted = Job::new(model, series, gravity, mass, arguments.all_rows).fit();
    // How the file was read may be why there is no fit.
    let mut report = fitted.inspect_err(|_| {
        read.tell_notes();
        read.tell_warnings();
    })?;
    if let Some((plot, picture)) = plot.as_mut().zip(picture) {
        plot.put(picture.render(&report.comparison)?)?;
    }
    if let Some((save, path)) = save.as_mut().zip(arguments.save.as_deref()) {
        save.put(target.fill(&mut report, path)?)?;
    }
    Destination::commit(save.into_iter().chain(plot).collect())?;

    report.remarks.tell_notes();
    if arguments.json {
        print(&report.json())?;
    } else if !saves_to_stdout {
        print(&report.summary())?;
    }
    report.remarks.tell_warnings();
    Ok(())
}

/// The scenario to save. It takes a stated `mass` and `gravity`, or else gives its user's own.
fn target(
    arguments: &Arguments,
    scenarios: &[Entry],
    mass: &mut Option<f64>,
    gravity: &mut Option<f64>,
) -> Result<Target, Error> {
    let (model, overrides) = (arguments.model, &arguments.overrides);
    let name = arguments
        .scenario
        .as_deref()
        .unwrap_or(Path::new(model.scenario()));
    let mut settings = overrides.load(name, scenarios)?;
    let is_file = settings.file().is_some();
    // A file's gravity stands, unless the model is one that measures it.
    let is_given = [is_file, is_file && !model.is_flight()];
    for ((key, value), is_given) in [("mass", &mut *mass), ("gravity", gravity)]
        .into_iter()
        .zip(is_given)
    {
        match (*value, settings.find(key)) {
            (Some(stated), Some(_)) => settings.set_number(key, stated)?,
            (None, own) if is_given || overrides.sets(key) => *value = own,
            _ => {}
        }
    }
    let default = Settings::load(settings.scenario().name, scenarios)?;
    let mass_is_default = (settings.find("mass")).is_some_and(|own| own == default.number("mass"));
    let target = Target {
        doubts_mass: mass_is_default && arguments.mass.is_none() && !overrides.sets("mass"),
        settings,
        is_replica: arguments.scenario.is_none(),
        knows_mass: mass.is_some(),
        knows_length: is_file || overrides.sets("length"),
    };
    if arguments.save.is_some() {
        target.check(model)?;
    }
    Ok(target)
}
