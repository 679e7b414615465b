//! The gallery against SciPy and SymPy. `tests/reference/gallery.py` prints the expected values.

use crate::{Finished, file, largest, ran};
use pendulo_scenarios::BUILT_IN;
use pendulo_sim::Settings;

const EXPECTED: &str = include_str!("gallery.txt");

pub fn gallery() -> impl Iterator<Item = Settings> {
    let all = BUILT_IN
        .iter()
        .map(|it| Settings::named(it.name(), BUILT_IN).unwrap());
    all.filter(|settings| settings.scenario().text.is_some())
}

/// The worst gap of any state, as a share of that state's largest size.
fn error(finished: &Finished, name: &str) -> f64 {
    let lines = EXPECTED
        .lines()
        .filter_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
    let mut gaps = Vec::new();
    for line in lines {
        let numbers = Vec::from_iter(line.split(' ').map(|it| it.parse::<f64>().unwrap()));
        let step = (numbers[0] / finished.run.settings().number("dt")).round() as usize;
        for (column, expected) in numbers[1..].iter().enumerate() {
            let size = largest(finished.rows.iter().map(|row| row[column]));
            gaps.push((finished.rows[step][column] - expected) / size);
        }
    }
    assert!(gaps.len() >= 4, "{name} has no expected values");
    largest(gaps)
}

#[test]
fn each_file_agrees_with_scipy_in_f64() {
    assert_eq!(gallery().count(), 12);
    for settings in gallery() {
        let (name, finished) = (
            settings.scenario().name,
            ran(settings.with("numeric", "f64")),
        );
        let error = error(&finished, name);
        println!("{name} f64 {error:.1e}");
        assert!(
            error < 1e-6 && finished.warnings.is_empty(),
            "{name}: {error}, {:?}",
            finished.warnings
        );
    }
}

#[test]
fn each_file_runs_in_fixed_with_no_stated_range_and_no_saturation() {
    for settings in gallery() {
        assert!(!settings.to_toml().contains("[ranges]"));
        let (name, finished) = (
            settings.scenario().name,
            ran(settings.with("numeric", "fixed")),
        );
        let error = error(&finished, name);
        println!("{name} fixed {error:.1e}");
        // A loop's sensor may round the other way, after which the two hunt differently.
        let allowed = if settings.capabilities().substeps {
            2e-2
        } else {
            1e-3
        };
        assert!(
            error < allowed && finished.warnings.is_empty(),
            "{name}: {error}, {:?}",
            finished.warnings
        );
        assert_eq!(finished.run.saturations(), 0, "{name}");
        assert!(!finished.run.derived_ranges().is_empty(), "{name}");
    }
}

#[test]
fn the_listed_equations_of_the_double_pendulum_are_sympys() {
    let settings = Settings::named("double-swing", BUILT_IN).unwrap();
    let listed = settings
        .scenario()
        .text
        .as_ref()
        .unwrap()
        .derivation(&settings);
    let lines = listed
        .lines()
        .skip_while(|line| *line != "# The plant:")
        .skip(1);
    let lines = Vec::from_iter(lines.map_while(|line| line.strip_prefix("#   ")));
    let text = format!("[plant]\nequations = {lines:?}");
    let finished = ran(file(&text, "m1=1 m2=0.5 l1=1 l2=0.7 a=50deg"));
    assert!(error(&finished, "double-swing") < 1e-6, "{text}");
}
