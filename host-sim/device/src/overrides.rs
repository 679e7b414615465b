//! The options of every command that takes a scenario.

use pendulo_message::text::quoted;
use pendulo_sim::scenario::Entry;
use pendulo_sim::settings::Assignment;
use pendulo_sim::{Error, Settings};
use std::path::Path;

/// Changes to a scenario. A named option wins over `--set`, which wins over the file.
#[derive(clap::Args)]
#[group(requires = "scenario")]
pub struct Overrides {
    /// Set a key, as in length=25cm. Bare numbers are SI. Repeatable
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// f64, f32, f32-micromath, fixed, or any qI.F such as q16.16
    #[arg(long, value_name = "TYPE")]
    numeric: Option<String>,
    /// euler, semi-implicit-euler, midpoint, verlet, rk4, implicit-euler or adaptive
    #[arg(long)]
    method: Option<String>,
    /// The step, as in 0.001 or 1ms
    #[arg(long, value_name = "S", allow_hyphen_values = true)]
    dt: Option<String>,
    /// How long to run for
    #[arg(long, value_name = "S", allow_hyphen_values = true)]
    duration: Option<String>,
    /// The error that the adaptive method allows in each substep, in SI units
    #[arg(long, value_name = "X", allow_hyphen_values = true)]
    tolerance: Option<String>,
}

impl Overrides {
    /// Whether `--set` or a named option is given for this key.
    pub fn sets(&self, key: &str) -> bool {
        let set = self.set.iter().filter_map(|text| text.split_once('='));
        set.chain(self.named())
            .any(|(stated, _)| stated.trim() == key)
    }

    /// Those of the named options that are given.
    fn named(&self) -> impl Iterator<Item = Assignment<'_>> {
        let options = [
            ("numeric", &self.numeric),
            ("method", &self.method),
            ("dt", &self.dt),
            ("duration", &self.duration),
            ("tolerance", &self.tolerance),
        ];
        options
            .into_iter()
            .flat_map(|(key, text)| Some((key, text.as_deref()?)))
    }

    /// As [`Settings::load`], with these changes.
    pub fn load(&self, scenario: &Path, scenarios: &[Entry]) -> Result<Settings, Error> {
        self.apply(|assignments| Settings::load_for(scenario, scenarios, assignments))
    }

    /// What `load` makes of each `--set`, with these changes.
    pub fn apply(
        &self,
        load: impl FnOnce(&[Assignment<'_>]) -> Result<Settings, Error>,
    ) -> Result<Settings, Error> {
        let mut settings = assigned(&self.set, load)?;
        for (key, text) in self.named() {
            settings.set(key, text)?;
        }
        Ok(settings)
    }
}

/// What `load` makes of each `--set`, with each carried out.
pub fn assigned(
    texts: &[String],
    load: impl FnOnce(&[Assignment<'_>]) -> Result<Settings, Error>,
) -> Result<Settings, Error> {
    let assignments = texts
        .iter()
        .map(|text| split(text))
        .collect::<Result<Vec<_>, _>>()?;
    let mut settings = load(&assignments)?;
    (assignments.iter()).try_for_each(|(key, text)| settings.set(key, text))?;
    Ok(settings)
}

fn split(assignment: &str) -> Result<Assignment<'_>, Error> {
    let (key, text) = assignment.split_once('=').ok_or_else(|| {
        Error::Input(format!(
            "--set needs KEY=VALUE, but is given {}",
            quoted(assignment)
        ))
    })?;
    Ok((key.trim(), text))
}
