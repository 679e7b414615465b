//! A user's own equations, on the command line. The language's own tests are with the scenarios.

use crate::{assert_ends_at, assert_near, json, pendulo, pendulo_in};
use serde_json::Value;
use std::fs;

#[test]
fn lines_and_names_come_from_the_command_line() {
    let exact = 0.5 * 2f64.exp() - 3.0;
    assert_ends_at("-e y'=t+y --set y=-0.5 --duration 2", "y", exact, 1e-10);
    let pair = "-e x'=v -e -v'=k*x --set k=4 --set x=1 --duration 1 --numeric fixed";
    assert_ends_at(pair, "x", 2f64.cos(), 1e-5);
    assert_eq!(
        json(pair)["derived_ranges"]["v"],
        serde_json::json!([-4.0, 4.0])
    );
    assert!(
        pendulo(&format!("run {pair}"))
            .result()
            .contains("Ranges, from a run in f64: x ±2, v ±4")
    );
}

#[test]
fn a_mistake_shows_its_line_and_a_stray_name_is_refused() {
    let outcome = pendulo("run -e x'=1 -e angle'=-angel");
    outcome.assert_error(2, &["-e, line 2", "did you mean `angle`?"]);
    assert!(
        outcome
            .stderr
            .ends_with("  2 | angle'=-angel\n    |         ^^^^^\n")
    );
    pendulo("run -e speed'=1 --set sped=1").assert_error(2, &["did you mean `speed`?"]);
    assert_eq!(pendulo("run pendulum -e x'=1").status, Some(2));
}

#[test]
fn a_users_file_wins_over_the_gallery() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("heater"), "scenario = 'spring'").unwrap();
    assert!(
        pendulo_in(&folder, "run heater")
            .result()
            .starts_with("spring")
    );
}

#[test]
fn list_shows_what_was_derived_and_each_signal() {
    let listing = pendulo("list double-swing").result();
    assert!(listing.contains("m2*l1*l2*cos(a - b)*a'' + m2*l2^2*b'' = "));
    let row = listing.lines().find(|line| line.ends_with("  a")).unwrap();
    let numbers = Vec::from_iter(row.split(' ').flat_map(str::parse::<f64>));
    assert_near(numbers[1], std::f64::consts::PI, 1e-3);
    assert_near(numbers[2], std::f64::consts::TAU / 2f64.powi(32), 1e-10);
}

#[test]
fn compare_measures_each_type_and_marks_its_costs_as_estimates() {
    let line = "compare -e x''=-x --set x=1 --duration 1 --method euler --numeric f64,fixed";
    assert!(pendulo(line).result().contains("~ marks an estimate"));
    let report: Value = serde_json::from_str(&pendulo(&format!("{line} --json")).result()).unwrap();
    for row in report["rows"].as_array().unwrap() {
        // Euler's amplitude grows by dt / 2 in a second, and t cos t peaks at 0.5611.
        assert_near(row["worst_error"].as_f64().unwrap(), 0.5611 * 5e-4, 2e-6);
        assert_eq!(row["cost_is_estimate"], true);
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let text = "# Café\nduration = 1\n[parameters]\nµ = \"30°\"\n[plant]\nequations = \"\"\"\nx’’ = -µ · x² # “mine”\n\"\"\"\nstart = { x = 1 }\n";
    let wide =
        |text: &str, bytes: fn(u16) -> [u8; 2]| Vec::from_iter(text.encode_utf16().flat_map(bytes));
    let windows_1252 = |letter: char| match letter {
        '’' => 0x92,
        '“' => 0x93,
        '”' => 0x94,
        _ => letter as u8,
    };
    let folder = tempfile::tempdir().unwrap();
    let run = |bytes: &[u8]| {
        fs::write(folder.path().join("own.toml"), bytes).unwrap();
        pendulo_in(&folder, "run own.toml --json").result()
    };
    let expected = run(text.as_bytes());
    for end in ["\n", "\r\n", "\r"] {
        let text = text.replace('\n', end);
        let marked = format!("\u{feff}{text}");
        for bytes in [
            marked.clone().into(),
            text.replace(' ', "\u{a0}").trim_end().into(),
            wide(&marked, u16::to_le_bytes),
            wide(&marked, u16::to_be_bytes),
            wide(&text, u16::to_le_bytes),
            text.chars().map(windows_1252).collect(),
        ] {
            assert_eq!(run(&bytes), expected);
        }
    }
}

#[test]
fn a_late_command_and_a_plant_that_is_not_as_assumed_are_run_and_fitted() {
    let folder = crate::folder::Folder::with(
        "dt = 0.1\nduration = 4\n[parameters]\nk = 2\n[plant]\nequations = \"x' = u / k\"
        [controller]\nequations = 'u = if(t > 0.95, k, 0)'",
    );
    let end = &folder.json(
        "run",
        "--set plant_k=4 --set extra_delay=0.25 --csv log.csv",
    )["final"];
    assert_near(end["x"].as_f64().unwrap(), 0.5 * (4.0 - 1.25), 1e-6);
    let fit = folder.json("fit", "log.csv --free k --set extra_delay=0.25");
    assert_near(fit["parameters"]["k"]["value"].as_f64().unwrap(), 4.0, 1e-5);
    folder
        .pendulo("fit", "log.csv --free k --set plant_k=3")
        .assert_error(2, &["plant_k=none"]);
}
