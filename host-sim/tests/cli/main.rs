//! The `pendulo` command, run as a user runs it.

mod accuracy;
mod bad_input;
mod bode;
mod bodies;
mod compare;
mod contacts;
mod equations;
mod files;
mod finding;
mod folder;
mod fractions;
mod joints;
mod lqr_rigs;
#[path = "../shared/outcome.rs"]
mod outcome;
mod outputs;
mod particles;
mod physics;
mod pictures;
mod rig_path;
mod rigs;
mod rust_source;
mod saving;
#[cfg(target_os = "linux")]
mod scarcity;
#[cfg(target_os = "linux")]
mod signals;
mod swing_up;
mod trouble;
mod tune;
mod tune_free;
mod tune_lqr;
mod tune_quickest;
#[cfg(unix)]
mod view;

use outcome::{Outcome, assert_near};
use serde_json::Value;
use std::path::Path;

const NUMERICS: [&str; 7] = [
    "f64",
    "f32",
    "f32-micromath",
    "fixed",
    "q8.24",
    "q16.16",
    "q8.8",
];
const METHODS: [&str; 7] = [
    "euler",
    "semi-implicit-euler",
    "midpoint",
    "verlet",
    "rk4",
    "implicit-euler",
    "adaptive",
];

fn pendulo_in(folder: impl AsRef<Path>, line: &str) -> Outcome {
    Outcome::of(folder, line, "")
}

fn pendulo(line: &str) -> Outcome {
    pendulo_in(env!("CARGO_TARGET_TMPDIR"), line)
}

#[track_caller]
fn json(arguments: &str) -> Value {
    serde_json::from_str(&pendulo(&format!("run {arguments} --json")).result()).unwrap()
}

/// The rows of the CSV, without its header.
#[track_caller]
fn rows(arguments: &str) -> Vec<Vec<f64>> {
    let csv = pendulo(&format!("run {arguments} --csv -")).result();
    let numbers = |line: &str| {
        line.split(',')
            .map(|field| field.parse().unwrap())
            .collect()
    };
    csv.lines().skip(1).map(numbers).collect()
}

fn scenario_names() -> impl Iterator<Item = &'static str> {
    pendulo::scenario::BUILT_IN.iter().map(|entry| entry.name())
}

/// Whether it is in ordinary arithmetic, where a plain Q format may be too small for its SI values.
fn is_mechanics(scenario: &str) -> bool {
    let mut mechanics = scenario_names().skip_while(|name| *name != "growth");
    mechanics.any(|name| name == scenario)
}

/// Checks a final value, and that nothing saturated on the way to it.
#[track_caller]
fn assert_ends_at(arguments: &str, column: &str, expected: f64, tolerance: f64) {
    let report = json(arguments);
    let error = report["final"][column].as_f64().unwrap() - expected;
    assert!(
        error.abs() <= tolerance,
        "{arguments}: {column} is off by {error}"
    );
    assert_eq!(report["saturations"], 0, "{arguments}");
}
