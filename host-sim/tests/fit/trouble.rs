//! Data that cannot be fitted, or not well, get a refusal or a warning.

use crate::logs::{self, Noise, csv, times};
use crate::{Outcome, fit, pendulo};

const MODELS: [&str; 5] = ["pendulum", "spring", "fall", "bounce", "projectile"];

fn log_for(model: &str, times: &[f64], values: &[f64], others: &[f64]) -> String {
    match model {
        "projectile" => csv("t,x,y", &[times, values, others]),
        _ => csv("t,reading", &[times, values]),
    }
}

#[test]
fn a_constant_and_three_rows_are_refused() {
    let times = times(50.0, 2.0);
    let (level, few) = (vec![0.5; times.len()], [0.1, 0.4, 0.2]);
    for model in MODELS {
        let command = format!("fit {model} -");
        pendulo(&command, log_for(model, &times, &level, &level)).assert_error(1, &["constant"]);
        pendulo(&command, log_for(model, &times[..3], &few, &few))
            .assert_error(2, &["too few rows"]);
    }
}

#[test]
fn pure_noise_never_passes_for_a_fit() {
    for (seed, model) in (0..30).zip(MODELS.iter().cycle()) {
        let times = times(50.0, [0.6, 6.0][seed as usize % 2]);
        let mut noise = Noise::new(seed, 0.3, [0.0, 0.75, 0.95][seed as usize % 3]);
        let zeros = vec![0.0; times.len()];
        let outcome = pendulo(
            &format!("fit {model} -"),
            log_for(model, &times, &noise.onto(&zeros), &noise.onto(&zeros)),
        );
        assert!(!outcome.stderr.contains("too low"), "{outcome:?}");
        match outcome.status {
            Some(0) => outcome.assert_says(&["warning: "]),
            _ => outcome.assert_error(1, &["no fit"]),
        }
    }
}

#[test]
fn the_wrong_model_and_the_wrong_unit_get_warnings() {
    let times = times(50.0, 15.0);
    let angles = logs::swing(1.0, [0.15, 0.0, 0.0], [1.6, 0.0], &times);
    let found = fit("spring", csv("t,angle", &[&times, &angles]));
    assert!(
        found.said("warnings").contains("the fit is poor"),
        "{found:?}"
    );

    // Each of these units is 2°.
    let halves: Vec<_> = angles
        .iter()
        .map(|angle| angle.to_degrees() / 2.0)
        .collect();
    let found = fit("pendulum", csv("t,angle", &[&times, &halves]));
    assert!(found.said("warnings").contains("about 2°"), "{found:?}");
    pendulo("fit pendulum -", csv("t,x", &[&times, &halves])).assert_error(2, &["fit spring"]);
}

#[test]
fn too_short_a_swing_does_not_determine_the_friction() {
    let times = times(50.0, 2.0);
    let angles =
        Noise::new(1, 0.01, 0.0).onto(&logs::swing(1.0, [0.05, 0.0, 0.0], [0.5, 0.0], &times));
    let found = fit("pendulum", csv("t,angle (rad)", &[&times, &angles]));
    found.assert_has("period", 1.0, 0.01);
    assert!(
        found.said("warnings").contains("damping is not determined"),
        "{found:?}"
    );
}

#[test]
fn from_to_and_all_rows_choose_the_rows() {
    let times = times(50.0, 10.0);
    let mut values = Noise::new(1, 0.01, 0.0).onto(&logs::damped_sine(1.0, 0.1, 1.0, &times));
    values[200] += 0.5;
    let log = csv("t,x", &[&times, &values]);
    for (options, rows) in [
        ("", 500),
        ("--all-rows", 501),
        ("--from 2 --to 6000ms", 200),
    ] {
        assert_eq!(
            fit(&format!("spring {options}"), &log).0["rows"],
            rows,
            "{options}"
        );
    }
    pendulo("fit spring - --from 11", &log).assert_error(2, &["--from", "0 to 10 s"]);
}

#[test]
fn a_files_text_stays_text() {
    let (folder, times) = (tempfile::tempdir().unwrap(), times(20.0, 5.0));
    let values = logs::damped_sine(1.0, 0.1, 1.0, &times);
    let log = csv(
        "t,=x<script>&\u{1b}]0;\u{202e} (\u{7}<b>)",
        &[&times, &values],
    );
    for command in ["fit spring", "motion --csv -"] {
        let outcome = Outcome::of(&folder, &format!("{command} - --plot a.svg"), &log);
        let svg = std::fs::read_to_string(folder.path().join("a.svg")).unwrap();
        for text in [&outcome.result(), &outcome.stderr, &svg] {
            assert!(!text.contains(['\u{1b}', '\u{7}', '\u{202e}']), "{text}");
        }
        assert!(!outcome.stdout.contains("=x"));
        let svg = roxmltree::Document::parse(&svg).unwrap();
        assert!(
            svg.descendants()
                .any(|node| node.text().is_some_and(|text| text.contains("<script>")))
        );
        assert!(!svg.descendants().any(|node| node.has_tag_name("script")));
    }
}

#[test]
fn a_file_over_the_limit_is_refused_and_the_data_are_never_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let file = std::fs::File::create(folder.path().join("log.csv")).unwrap();
    file.set_len((256 << 20) + 1).unwrap();
    Outcome::of(&folder, "fit spring log.csv", "").assert_error(2, &["256 MiB"]);
    for command in [
        "fit pendulum log.csv --save log.csv",
        "motion log.csv --csv log.csv",
    ] {
        Outcome::of(&folder, command, "").assert_error(2, &["same file"]);
    }
}

#[test]
fn data_on_standard_input_are_never_overwritten() {
    let (folder, times) = (tempfile::tempdir().unwrap(), times(20.0, 5.0));
    let log = csv(
        "t,angle",
        &[&times, &logs::damped_sine(1.0, 0.1, 0.2, &times)],
    );
    let (data, other) = (
        folder.path().join("log.svg"),
        folder.path().join("other.svg"),
    );
    for command in [
        "fit pendulum - --save",
        "fit spring - --plot",
        "motion - --csv",
        "motion - --plot",
    ] {
        let writing = |path| {
            let mut program = std::process::Command::new(env!("CARGO_BIN_EXE_pendulo"));
            let program = program.args(command.split(' ')).arg(path);
            Outcome::from(
                program
                    .stdin(std::fs::File::open(&data).unwrap())
                    .output()
                    .unwrap(),
            )
        };
        (std::fs::write(&data, &log).and(std::fs::write(&other, &log))).unwrap();
        writing(&data).assert_error(2, &["same file"]);
        assert_eq!(std::fs::read_to_string(&data).unwrap(), log);
        writing(&other).result();
    }
}

/// The pendulum's best fit to a wide sine comes to rest early.
#[test]
fn rows_that_swing_are_not_said_to_be_at_rest() {
    for rate in [12.0, 25.0, 100.0] {
        let times = times(rate, 16.0);
        let angles = Noise::new(1, 0.004, 0.0).onto(&logs::damped_sine(1.5, 0.175, 2.2, &times));
        let found = fit("pendulum", csv("t,angle (rad)", &[&times, &angles]));
        assert!(found.said("warnings").contains("poor"), "{found:?}");
        assert!(!found.said("notes").contains("at rest"), "{found:?}");
    }
}

#[test]
fn under_four_rows_a_period_gets_a_hint_about_the_rate() {
    for rows in [2.05, 2.3, 2.6, 3.0, 3.4, 3.9, 4.2, 6.0] {
        let times = times(rows, 40.0);
        let angles = logs::damped_sine(1.0, 0.03, 0.1, &times);
        let angles = Noise::new(1, 0.001, 0.0).onto(&angles);
        let log = csv("t,angle (rad)", &[&times, &angles]);
        for model in ["pendulum", "spring"] {
            let said = pendulo(&format!("fit {model} -"), &log).stderr;
            let hint = format!("rate of {rows} Hz is too low");
            assert_eq!(said.contains(&hint), rows < 4.0, "{rows}: {said}");
        }
    }
}
