//! A folder with one equation file in it, called `own.toml`.

use crate::{Outcome, pendulo_in};
use serde_json::Value;
use std::fs;

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn with(text: &str) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::write(folder.0.path().join("own.toml"), text).unwrap();
        folder
    }

    pub fn pendulo(&self, command: &str, options: &str) -> Outcome {
        pendulo_in(&self.0, &format!("{command} own.toml {options}"))
    }

    #[track_caller]
    pub fn json(&self, command: &str, options: &str) -> Value {
        serde_json::from_str(&self.pendulo(command, &format!("{options} --json")).result()).unwrap()
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// A column of a run.
    #[track_caller]
    pub fn column(&self, name: &str, options: &str) -> Vec<f64> {
        let csv = self.pendulo("run", &format!("{options} --csv -")).result();
        let mut rows = csv.lines().map(|line| line.split(','));
        let place = rows.next().unwrap().position(|it| it == name).unwrap();
        rows.map(|mut row| row.nth(place).unwrap().parse().unwrap())
            .collect()
    }
}

#[track_caller]
pub fn number(value: &Value) -> f64 {
    value
        .as_f64()
        .unwrap_or_else(|| panic!("{value} is no number"))
}
