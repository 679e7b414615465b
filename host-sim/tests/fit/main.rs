//! `pendulo fit` and `pendulo motion`, run as a user runs them.

mod coverage;
mod files;
mod frictions;
mod logs;
mod long;
mod models;
mod motion;
mod motors;
#[path = "../shared/outcome.rs"]
mod outcome;
mod packed;
mod saving;
mod sensors;
mod system;
mod trouble;

use outcome::{Outcome, assert_near};
use serde_json::Value;

fn pendulo(line: &str, input: impl AsRef<[u8]>) -> Outcome {
    Outcome::of(env!("CARGO_TARGET_TMPDIR"), line, input)
}

/// The JSON of a fit.
#[derive(Debug)]
struct Fitted(Value);

#[track_caller]
fn fit(model_and_options: &str, log: impl AsRef<[u8]>) -> Fitted {
    let outcome = pendulo(&format!("fit {model_and_options} - --json"), log);
    Fitted(serde_json::from_str(&outcome.result()).unwrap())
}

impl Fitted {
    /// NaN for `null`.
    fn part(&self, name: &str, part: &str) -> f64 {
        self.0["parameters"][name][part]
            .as_f64()
            .unwrap_or(f64::NAN)
    }

    #[track_caller]
    fn assert_has(&self, name: &str, expected: f64, share: f64) {
        let found = self.part(name, "value");
        let is_near = (found - expected).abs() <= share * expected.abs();
        assert!(is_near, "{name} is {found}, not {expected}: {:#}", self.0);
    }

    /// Checks that the truth is within 4.5 uncertainties.
    #[track_caller]
    fn assert_covers(&self, name: &str, truth: f64) {
        let error = (self.part(name, "value") - truth).abs();
        let is_near = error <= 4.5 * self.part(name, "uncertainty");
        assert!(is_near, "{name} is not {truth}: {:#}", self.0);
    }

    #[track_caller]
    fn number(&self, field: &str) -> f64 {
        self.0[field].as_f64().unwrap()
    }

    /// The `notes` or the `warnings`, as one text.
    fn said(&self, field: &str) -> String {
        let texts = self.0[field].as_array().unwrap().iter();
        texts
            .flat_map(|text| [text.as_str().unwrap(), "\n"])
            .collect()
    }
}
