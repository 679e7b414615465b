//! `pendulo fit` on equation files.

mod coverage;
mod logs;
mod reading;
mod search;
mod trouble;

use crate::{Fitted, Outcome};
use tempfile::TempDir;

/// A folder with `plant.toml` in it.
struct Bench(TempDir);

impl Bench {
    fn new(file: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("plant.toml"), file).unwrap();
        Self(folder)
    }

    fn run(&self, line: &str, input: &str) -> Outcome {
        Outcome::of(&self.0, line, input)
    }

    fn try_fit(&self, options: &str, log: &str) -> Outcome {
        self.run(&format!("fit plant.toml - --json {options}"), log)
    }

    #[track_caller]
    fn fit(&self, options: &str, log: &str) -> Fitted {
        Fitted(serde_json::from_str(&self.try_fit(options, log).result()).unwrap())
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}

impl Fitted {
    /// With no warning, each is within `share` of the truth, and within 4.5 of its own uncertainties.
    #[track_caller]
    fn assert_finds(&self, truth: &[(&str, f64)], share: f64) {
        assert_eq!(self.said("warnings"), "", "{:#}", self.0);
        for &(name, value) in truth {
            self.assert_has(name, value, share);
            let score = (self.part(name, "value") - value) / self.part(name, "uncertainty");
            assert!(score.abs() < 4.5, "{name} is off by {score}: {:#}", self.0);
        }
    }

    #[track_caller]
    fn assert_said(&self, field: &str, words: &str) {
        assert!(
            self.said(field).contains(words),
            "no `{words}` in {:#}",
            self.0
        );
    }
}
