//! `stack` against closed forms, and `biped` against its targets.

use crate::{assert_ends_at, assert_near, json, pendulo, rows};
use pendulo::scenario::{BUILT_IN, Hand};
use pendulo::{Run, Settings};
use serde_json::Value;

const GRAVITY: f64 = 9.81;

fn figure(report: &Value, name: &str) -> f64 {
    report["figures"][name].as_f64().unwrap()
}

#[track_caller]
fn unwarned(line: &str) -> Value {
    let report = json(line);
    assert_eq!(report["warnings"].to_string(), "[]", "{line}");
    report
}

/// The last row, if there is a kick along x after a second.
fn kicked(name: &str, direction: f64, duration: &str) -> Vec<f64> {
    let mut settings = Settings::load(name, BUILT_IN).unwrap();
    settings.set("duration", duration).unwrap();
    let mut run = Run::start(&settings).unwrap();
    while run.step().unwrap() {
        if run.steps() == 250 {
            assert!(run.handle(Hand::Kick([direction, 0.0])));
        }
    }
    run.row().into()
}

#[test]
fn a_tower_stands_and_falls_asleep() {
    for options in ["--numeric f64", "--numeric f32", "--numeric fixed"] {
        let report = unwarned(&format!("stack --duration 3 {options}"));
        // The top's centre is nine and a half boxes up.
        assert_near(report["final"]["top_y"].as_f64().unwrap(), 4.75, 0.025);
        assert_eq!(figure(&report, "bodies_awake"), 0.0, "{options}");
    }
}

#[test]
fn compare_does_not_take_a_tower_at_rest_for_chaos() {
    let outcome = pendulo("compare stack --set count=3 --duration 0.1 --numeric f64");
    assert!(!outcome.result().contains("parts") && outcome.stderr.is_empty());
}

#[test]
fn on_a_slope_a_box_sticks_or_slides_and_a_disc_rolls() {
    let (sine, cosine) = 20f64.to_radians().sin_cos();
    for (options, acceleration) in [
        ("--set friction=0.4", 0.0),
        ("--set friction=0.1", GRAVITY * (sine - 0.1 * cosine)),
        ("--set shape=discs", GRAVITY * sine * 2.0 / 3.0),
    ] {
        let line = format!("stack --duration 1 --set count=1 --set slope=20deg {options}");
        let x = -0.25 * sine - acceleration / 2.0 * cosine;
        assert_ends_at(&line, "top_x", x, 0.002 + 0.005 * acceleration);
    }
}

#[test]
fn a_dropped_disc_rises_to_the_square_of_its_restitution() {
    let options = "--set count=1 --set shape=discs --set layout=pile --set size=4";
    let rows = rows(&format!(
        "stack --duration 1.2 {options} --set restitution=0.8"
    ));
    let heights = Vec::from_iter(rows.iter().map(|row| row[2] - 2.0));
    let landing = heights.windows(2).position(|it| it[1] > it[0]).unwrap();
    let peak = heights[landing..].iter().copied().fold(0.0, f64::max);
    assert_near(peak / heights[0], 0.64, 0.02);
}

#[test]
fn a_pile_comes_to_rest_in_its_pit_and_follows_its_seed() {
    let line = "stack --set layout=pile --set shape=mixed --set step_height=0.1 --numeric fixed";
    let [first, second] = [1, 2].map(|seed| json(&format!("{line} --set seed={seed}")));
    assert_ne!(first["final"]["top_x"], second["final"]["top_x"]);
    for report in [first, second] {
        let last = |name: &str| report["final"][name].as_f64().unwrap();
        // The pit is four cells of 0.8 m wide.
        assert!(
            last("top_x").abs() < 1.6 && last("top_y") > -0.2,
            "{report}"
        );
        assert!(last("kinetic_energy") < 1e-3 * last("energy"), "{report}");
        assert_eq!(report["saturations"], 0);
    }
}

#[test]
fn a_solver_that_is_overwhelmed_says_so() {
    let line = "run stack --duration 1 --set top_mass=1000 --set sweeps=1 --dt 20ms";
    pendulo(line).assert_says(&["bodies overlapped by", "should stand moved", "--dt 0.002"]);
}

#[test]
fn a_kick_topples_the_tower_and_shoves_the_walker() {
    for direction in [-1.0, 1.0] {
        let row = kicked("stack", direction, "4");
        assert!(row[1] < 1.0 && row[2] * direction > 1.0, "{row:?}");
    }
    let [back, none, forth] = [-1.0, 0.0, 1.0].map(|it| kicked("biped", it, "1.5")[0]);
    assert!(back + 0.05 < none && none + 0.05 < forth);
}

#[test]
fn the_walker_keeps_its_pace_with_its_joints_closed() {
    for options in ["--duration 60", "--numeric f32", "--numeric fixed"] {
        let report = unwarned(&format!("biped {options}"));
        assert!(figure(&report, "mean_speed") >= 0.7, "{report}");
        assert!(figure(&report, "worst_joint_error") < 0.01, "{report}");
    }
}

#[test]
fn the_walkers_height_is_in_the_worlds_frame() {
    for slope in [-0.05f64, 0.05] {
        let last = &unwarned(&format!("biped --set slope={slope}"))["final"];
        let [x, height] = ["x", "height"].map(|name| last[name].as_f64().unwrap());
        assert!(x > 4.0, "{last}");
        assert_near(height - x * slope.tan(), 0.9, 0.1);
    }
}

#[test]
fn the_walker_survives_400_newtons_and_says_when_more_fells_it() {
    let line = "biped --numeric fixed --duration 6 --set push_time=2";
    let plain = rows(line);
    for push in [-400.0, 400.0] {
        let line = format!("{line} --set push={push}");
        unwarned(&line);
        let pushed = rows(&line);
        assert_eq!(pushed[500], plain[500]);
        assert!((pushed[525][3] - plain[525][3]) * push > 0.0, "it leans");
    }
    let felled = pendulo(&format!("run {line} --set push=8000"));
    felled.assert_says(&["the walker fell at t = 2.", "a smaller push"]);
}

#[test]
fn a_long_step_opens_the_walkers_joints_and_says_so() {
    let words = ["too long for the gait", "a joint opened", "--dt 0.004"];
    pendulo("run biped --duration 2 --dt 20ms").assert_says(&words);
}

#[test]
fn another_method_changes_nothing_and_is_warned_of() {
    for name in ["stack", "biped"] {
        let line = format!("{name} --duration 0.2");
        let (own, other) = (unwarned(&line), json(&format!("{line} --method rk4")));
        assert_eq!(own["hash"], other["hash"]);
        assert_eq!(other["method"], "semi-implicit-euler");
        assert!(other["warnings"].to_string().contains("rk4 does not apply"));
        let table = pendulo(&format!("compare {line} --numeric f64")).result();
        assert!(
            !table.contains("rk4") && !table.contains("verlet"),
            "{table}"
        );
    }
}

#[test]
fn mistakes_are_named_by_their_keys() {
    for (line, words) in [
        ("stack --set count=31", ["count", "1 to 30"]),
        ("stack --set sweeps=2.5", ["sweeps", "whole number"]),
        ("stack --set slope=70deg", ["slope", "60°"]),
        ("stack --set restitution=2", ["restitution", "0 to 1"]),
        ("biped --set slope=90deg", ["slope", "must be"]),
        ("biped --set push=1e9 --numeric fixed", ["push", "fixed"]),
    ] {
        pendulo(&format!("run {line}")).assert_error(2, &words);
    }
}
