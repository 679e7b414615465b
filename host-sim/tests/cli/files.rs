//! Scenario files.

use crate::{Outcome, is_mechanics, pendulo, pendulo_in, scenario_names};

const RIG: &str = "# Released at 30°\nscenario = \"pendulum\"\nlength = \"50 cm\"\nangle = \"30°\"\nduration = 1\n";

fn run_file(content: impl AsRef<[u8]>, options: &str) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("rig.toml"), content).unwrap();
    pendulo_in(&folder, format!("run rig.toml --json {options}").trim_end())
}

#[test]
fn list_names_every_scenario() {
    let listing = pendulo("list").result();
    let names: Vec<_> = listing
        .lines()
        .filter_map(|line| line.split(' ').next())
        .collect();
    assert_eq!(names, scenario_names().collect::<Vec<_>>());
}

#[test]
fn a_listed_scenario_is_a_file_that_runs_the_same() {
    for scenario in scenario_names() {
        let changed = match is_mechanics(scenario) {
            true => "--numeric fixed --method rk4 --dt 0.3ms --duration 0.03",
            false => {
                "--numeric q16.16 --method adaptive --tolerance 0.001 --dt 0.3ms --duration 0.3"
            }
        };
        for options in ["--duration 0.5", changed] {
            let listing = pendulo(&format!("list {scenario} {options}")).result();
            assert!(listing.contains("# Columns: t (s), "));
            let by_name = pendulo(&format!("run {scenario} {options} --json")).result();
            // An equation file is called by its own name.
            let by_file = run_file(listing, "").result();
            assert_eq!(
                by_file.replacen("\"rig\"", &format!("{scenario:?}"), 1),
                by_name
            );
        }
    }
}

#[test]
fn options_win_over_set_which_wins_over_the_file() {
    let expected =
        pendulo("run pendulum --set length=0.5 --set angle=1 --duration 3 --json").result();
    assert_eq!(
        run_file(RIG, "--duration 3 --set duration=2 --set angle=1").result(),
        expected
    );
}

#[test]
fn files_are_read_however_they_were_saved() {
    let expected =
        pendulo("run pendulum --set length=0.5 --set angle=30deg --duration 1 --json").result();
    let text = RIG.replace('\n', "\r\n");
    let marked = format!("\u{feff}{text}");
    let forms: [Vec<u8>; 7] = [
        RIG.replace(' ', "\u{a0}")
            .replace("pendulum", "Pendulum")
            .into(),
        text.clone().into(),
        marked.clone().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.chars().map(|letter| letter as u8).collect(), // Windows-1252
    ];
    for bytes in forms {
        assert_eq!(run_file(bytes, "").result(), expected);
    }
}

#[test]
fn a_fault_is_given_with_its_line() {
    let cases: &[(&str, &[&str])] = &[
        ("gravity = = 3", &["not valid TOML"]),
        ("mass = 100g", &["in quotes"]),
        ("mass = 0,5", &["decimal point"]),
        ("length = 1", &["duplicate"]),
        ("gravty = 3", &["did you mean `gravity`"]),
        ("mass = -1", &["mass", "above zero"]),
        ("mass = nan", &["mass", "NaN"]),
        ("mass = true", &["mass", "a number"]),
        ("mass = [1]", &["`mass`", "array"]),
        ("[parameters]", &["`parameters`", "table"]),
        ("version = 0", &["whole number from 1"]),
    ];
    for (line, words) in cases {
        run_file(format!("{RIG}{line}\n"), "")
            .assert_error(2, &[&["rig.toml, line 6: "], *words].concat());
    }
    run_file("scenario = \"sprng\"", "").assert_error(2, &["line 1", "did you mean `spring`"]);
    run_file("", "").assert_error(2, &["rig.toml", "scenario = "]);
}

#[test]
fn a_newer_format_is_refused_before_its_keys_are() {
    run_file("scenario = \"rocket\"\nfuel = 3\nversion = 3\n", "")
        .assert_error(2, &["format version 3"]);
}

#[test]
fn the_size_limit_is_one_mebibyte() {
    let padded = |size: usize| RIG.to_string() + &"#".repeat(size - RIG.len());
    assert_eq!(run_file(padded(1 << 20), "").status, Some(0));
    run_file(padded((1 << 20) + 1), "").assert_error(2, &["1 MiB"]);
}
