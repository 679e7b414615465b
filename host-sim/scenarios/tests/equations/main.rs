//! Equation files, through the library.

mod blocks;
mod drawing;
mod gallery;
mod language;
mod mistakes;
mod random;
mod spread;
mod writing;

use pendulo_sim::{Check, Error, Run, Settings};

/// With `changes` as `key=value`, with spaces between.
fn file(text: &str, changes: &str) -> Result<Settings, Error> {
    let assignments = Vec::from_iter(changes.split(' ').flat_map(|it| it.split_once('=')));
    let mut settings = Settings::parse_for(text, "own.toml", &[], &assignments)?;
    settings.set_changes(changes).map(|()| settings)
}

fn plant(lines: &str, changes: &str) -> Result<Settings, Error> {
    file(
        &format!("[plant]\nequations = \"\"\"\n{lines}\n\"\"\"\n"),
        changes,
    )
}

/// A whole run, as `pendulo run` makes it.
struct Finished {
    run: Run,
    rows: Vec<Vec<f64>>,
    /// With a line for chaos.
    warnings: Vec<String>,
}

fn finish(settings: &Settings) -> Result<Finished, Error> {
    let mut run = Run::start(settings)?;
    let (mut check, mut rows) = (Check::new(&run), Vec::new());
    loop {
        check.record(&run);
        rows.push(run.row().to_vec());
        if !run.step()? {
            break;
        }
    }
    let (verdict, mut warnings) = (check.verdict(&run, &mut |_| {}), run.warnings());
    warnings.extend(verdict.warning);
    warnings.extend(verdict.chaotic_from.map(|_| "chaotic".into()));
    Ok(Finished {
        run,
        rows,
        warnings,
    })
}

impl Finished {
    #[track_caller]
    fn column(&self, name: &str) -> Vec<f64> {
        let index = self.run.columns().iter().position(|it| it.name() == name);
        let index = index.unwrap_or_else(|| panic!("no {name} in {:?}", self.run.columns()));
        self.rows.iter().map(|row| row[index]).collect()
    }

    #[track_caller]
    fn assert_ends_at(&self, name: &str, expected: f64, tolerance: f64) {
        let found = *self.column(name).last().unwrap();
        let text = self.run.settings().to_toml();
        assert!(
            (found - expected).abs() <= tolerance,
            "{name} is {found}, not {expected}, in\n{text}"
        );
        assert!(self.warnings.is_empty(), "{:?} in\n{text}", self.warnings);
    }
}

#[track_caller]
fn ran(settings: Result<Settings, Error>) -> Finished {
    let finished = settings.and_then(|settings| finish(&settings));
    finished.unwrap_or_else(|error| panic!("{error:#}"))
}

fn largest(values: impl IntoIterator<Item = f64>) -> f64 {
    values
        .into_iter()
        .fold(0.0, |most, value| value.abs().max(most))
}
