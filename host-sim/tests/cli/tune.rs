//! `pendulo tune`: its gains, its margins and its refusals.

use crate::{assert_near, pendulo, pendulo_in};
use serde_json::Value;
use std::f64::consts::PI;
use std::fs;

#[track_caller]
fn tune(arguments: &str) -> Value {
    serde_json::from_str(&pendulo(&format!("tune {arguments} --json")).result()).unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn a_pd_overshoots_as_its_damping_ratio_says_despite_its_filter() {
    for ratio in [0.3f64, 0.5, 0.7] {
        let line =
            format!("servo --settling-time 2 --damping-ratio {ratio} --set filter_time=15ms");
        let overshoot = (-PI * ratio / (1.0 - ratio * ratio).sqrt()).exp();
        assert_near(
            number(&tune(&line)["figures"]["overshoot"]),
            overshoot,
            0.004,
        );
    }
}

#[test]
fn a_pid_gets_the_gains_of_its_poles() {
    // The band is so wide that the first design meets the goal.
    let report = tune(
        "motor-servo --settling-time 2 --damping-ratio 0.5 --set filter_time=0 --set damping=0 \
         --set settling_band=0.3",
    );
    // 0.0135 s³ + (0.05 + kd / 12) s² + kp / 12 s + ki / 12 = 0.0135 (s² + 4 s + 16)(s + 2)
    for (key, expected) in [("kd", 0.372), ("kp", 3.888), ("ki", 5.184)] {
        assert_near(number(&report["gains"][key]), expected, 1e-5);
    }
}

#[test]
fn the_saved_file_meets_the_goal_and_keeps_its_events() {
    let folder = tempfile::tempdir().unwrap();
    let rig = "scenario = \"motor-servo\"\n[[event]]\ntime = 3\nkick = 4";
    for options in ["--numeric fixed", "--numeric f32", "--set controller=pd"] {
        fs::write(folder.path().join("rig.toml"), rig).unwrap();
        let line = format!("tune rig.toml {options} --settling-time 700ms --save rig.toml");
        assert!(pendulo_in(&folder, &line).result().contains("kp (V/rad)"));

        let run = pendulo_in(&folder, "run rig.toml --json").result();
        let run: Value = serde_json::from_str(&run).unwrap();
        assert!((0.3..=0.7).contains(&number(&run["figures"]["settling_time"])));
        let saved = fs::read_to_string(folder.path().join("rig.toml")).unwrap();
        assert!(saved.contains("[[event]]\ntime = 3\nkick = 4"));
    }
}

#[test]
fn a_margin_lies_between_a_run_that_settles_and_one_that_does_not() {
    let report = tune("servo --settling-time 0.3");
    let gains = report["gains"].as_object().unwrap().iter();
    let gains: String = gains
        .map(|(key, gain)| format!(" --set {key}={gain}"))
        .collect();
    let settles = |key, value: &Value| {
        let run = pendulo(&format!("run servo{gains} --set {key}={value} --json"));
        let run = serde_json::from_str(&run.stdout).unwrap_or(Value::Null);
        (run["figures"]["settling_time"].as_f64()).is_some_and(|time| time <= 0.9)
    };
    for key in ["plant_length", "plant_mass", "extra_delay"] {
        let margin = &report["margins"][key];
        assert!(number(&margin["highest"]) > number(&margin["nominal"]));
        assert!(settles(key, &margin["highest"]) && settles(key, &margin["lowest"]));
        assert!(number(&margin["fails_above"]) > number(&margin["highest"]));
        assert!(!settles(key, &margin["fails_above"]), "{key}");
    }
    // A weight that is not cancelled leaves an error of weight × sin 1 / kp, which must be under 1°.
    let spare = number(&report["gains"]["kp"]) * PI / 180.0 / (9.81 * 0.25 * 1f64.sin());
    let mass = &report["margins"]["plant_mass"];
    assert!((number(&mass["fails_below"])..number(&mass["lowest"])).contains(&(0.5 - spare)));
}

#[test]
fn a_goal_out_of_reach_is_named_and_nothing_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old.toml"), "kept").unwrap();
    for (arguments, cause) in [
        ("motor-servo --settling-time 0.1", "actuator cannot reach"),
        (
            "motor-servo --set stall_torque=0.2",
            "actuator cannot reach",
        ),
        ("servo --set torque_limit=0.5", "actuator cannot reach"),
        ("motor-servo --set sensor_offset=5deg", "sensor error"),
        ("servo --settling-time 1e-9", "every run diverged"),
    ] {
        let line = format!("tune {arguments} --save old.toml --rust new.rs");
        pendulo_in(&folder, &line).assert_error(1, &[cause]);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        assert_eq!(fs::read(folder.path().join("old.toml")).unwrap(), b"kept");
    }
}

#[test]
fn mistakes_in_tuning_are_named() {
    let cases: &[(&str, &[&str])] = &[
        ("spring", &["no gains", "motor-servo"]),
        (
            "servo --settling-time -1",
            &["--settling-time", "above zero"],
        ),
        ("servo --settling-time 1cm", &["--settling-time", "ms"]),
        ("servo --settling-time 1e9", &["10^6 steps"]),
        ("servo --settling-time 1e-300", &["too extreme"]),
        ("servo --damping-ratio nan", &["--damping-ratio", "finite"]),
        ("motor-servo --damping-ratio 1e6", &["gains for this goal"]),
        (
            "motor-servo --set sensor_counts=1",
            &["error: sensor_counts"],
        ),
        ("servo --set target=0", &["never leaves settling_band"]),
        ("servo --numeric q16.16 --rust a.rs", &["--rust", "q16.16"]),
        ("servo --save a --rust ./a", &["the same file"]),
        ("servo --save - --json", &["standard output"]),
        ("servo --save missing/a.toml", &["cannot write"]),
    ];
    for (arguments, words) in cases {
        pendulo(&format!("tune {arguments}")).assert_error(2, words);
    }
}
