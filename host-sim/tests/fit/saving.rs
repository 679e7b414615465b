//! A saved scenario runs, and moves as the log did.

use crate::logs::{self, csv, times};
use crate::{Outcome, assert_near, pendulo};
use pendulo::Settings;
use pendulo::scenario::BUILT_IN;
use std::f64::consts::TAU;

const FRICTIONS: [f64; 3] = [0.1, 0.05, 0.02];
/// Of small swings, in 1/s².
const SQUARED_RATE: f64 = (TAU / 1.2) * (TAU / 1.2);

fn swing() -> String {
    let times = times(50.0, 6.0);
    csv(
        "t,angle (rad)",
        &[&times, &logs::swing(1.2, FRICTIONS, [1.0, 0.5], &times)],
    )
}

/// Fits the swing into a scenario, which `rig.toml` may hold.
fn saved(options: &str, rig: &str) -> Settings {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rig.toml");
    std::fs::write(&path, rig).unwrap();
    Outcome::of(
        &folder,
        &format!("fit pendulum - --save rig.toml {options}"),
        swing(),
    )
    .result();
    Outcome::of(&folder, "run rig.toml --duration 0.1", "").result();
    Settings::load(path, BUILT_IN).unwrap()
}

#[test]
fn each_saved_scenario_ends_where_its_log_did() {
    let times = times(50.0, 2.0);
    let [across, up] = logs::throw(15.0, 1.0, 0.04, &times);
    let one = |header, values: Vec<f64>| csv(header, &[&times, &values]);
    for (model, column, log) in [
        ("pendulum", "angle", swing()),
        (
            "spring --mass 200g",
            "position",
            one("t,x", logs::damped_sine(0.7, 0.3, 0.1, &times)),
        ),
        ("fall", "height", one("t,y", logs::fall(false, 3.0, &times))),
        (
            "bounce",
            "height",
            one("t,y", logs::bounce(9.6, 0.85, &times)),
        ),
        (
            "projectile",
            "height",
            csv("t,x,y", &[&times, &across, &up]),
        ),
    ] {
        let folder = tempfile::tempdir().unwrap();
        Outcome::of(
            &folder,
            &format!("fit {model} - --save a.toml --plot a.png"),
            &log,
        )
        .result();
        assert!(
            std::fs::read(folder.path().join("a.png"))
                .unwrap()
                .starts_with(b"\x89PNG")
        );
        let run = Outcome::of(&folder, "run a.toml --json", "");
        let run: serde_json::Value = serde_json::from_str(&run.result()).unwrap();
        let last = log.trim_end().rsplit(',').next().unwrap().parse().unwrap();
        assert_near(run["final"][column].as_f64().unwrap(), last, 1e-3);
    }
}

#[test]
fn only_the_fitted_keys_of_a_rig_change() {
    let (before, after) = (
        Settings::load("anti-sway", BUILT_IN).unwrap(),
        saved("--into anti-sway", ""),
    );
    let (before_text, after_text) = (before.to_toml(), after.to_toml());
    let changed = before_text
        .lines()
        .zip(after_text.lines())
        .filter(|(old, new)| old != new);
    let changed: Vec<_> = changed
        .filter_map(|(old, _)| old.split(' ').next())
        .collect();
    assert_eq!(
        changed,
        ["length", "damping", "dry_friction", "quadratic_friction"]
    );
    assert_near(after.number("length"), 9.81 / SQUARED_RATE, 1e-5);
    assert_near(after.number("dry_friction"), FRICTIONS[1], 1e-3);
}

#[test]
fn a_file_keeps_its_shape_and_its_gravity() {
    let rod = saved(
        "--into rig.toml",
        "scenario = 'log'\nshape = 'rod'\ngravity = 9.7",
    );
    assert_near(rod.number("length"), 1.5 * 9.7 / SQUARED_RATE, 1e-5);
    let body = saved(
        "--into rig.toml",
        "scenario = 'servo'\nmass = 0.1\nlength = 0.2\ninertia = 0.005",
    );
    assert_near(
        body.number("inertia"),
        0.1 * 9.81 * 0.2 / SQUARED_RATE,
        1e-7,
    );
    assert_eq!(body.number("length"), 0.2);
}

#[test]
fn a_motors_rotor_is_not_counted_twice() {
    let file = "scenario = 'motor-servo'\nmass = 0.1\nlength = 0.3";
    for options in ["--into rig.toml", "--into motor-servo --mass 100g"] {
        let rig = saved(options, file);
        let (length, number) = (rig.number("length"), |key| rig.number(key));
        let own = 0.1 * length * length;
        let total = own + number("motor_inertia");
        assert_near(0.1 * 9.81 * length / total, SQUARED_RATE, 1e-3);
        assert_near(number("damping") * own / total, FRICTIONS[0], 1e-3);
        assert_near(
            (number("dry_friction") * own + number("motor_friction")) / total,
            FRICTIONS[1],
            1e-3,
        );
    }
}

#[test]
fn mass_is_asked_for_where_it_matters() {
    for command in ["spring", "pendulum --into swing-up"] {
        pendulo(&format!("fit {command} - --save -"), "").assert_error(2, &["--mass"]);
    }
    pendulo("fit fall - --into anti-sway --save -", "").assert_error(2, &["--into", "anti-sway"]);
    let spring = pendulo("fit spring - --save - --set mass=2", swing());
    assert!(spring.result().contains("mass = 2.0"));
}

#[test]
fn a_users_file_keeps_its_text_and_holds_only_the_latest_warnings() {
    let times = times(25.0, 16.0);
    let sine = logs::damped_sine(1.5, 0.175, 2.2, &times);
    let poor = csv("t,angle (rad)", &[&times, &sine]);
    let rig = "# My rig\nscenario = 'anti-sway'\nlength = \"25cm\" # to the bob\nmass = \"80g\"\n";
    for (rig, output) in [
        (rig.to_owned(), "rig.toml"),
        (rig.to_owned(), "new.toml"),
        (format!("\u{feff}{}", rig.replace('\n', "\r\n")), "rig.toml"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("rig.toml"), &rig).unwrap();
        let save = |log: &str| {
            let command = format!("fit pendulum - --into rig.toml --save {output}");
            Outcome::of(&folder, &command, log).result();
            Settings::load(folder.path().join(output), BUILT_IN).unwrap();
            std::fs::read_to_string(folder.path().join(output)).unwrap()
        };
        let first = save(&poor);
        assert!(
            first.contains("# pendulo fit warned: the fit is poor"),
            "{first}"
        );
        assert_eq!(
            save(&poor).matches("warned").count(),
            first.matches("warned").count()
        );

        let sound = save(&swing());
        assert!(!sound.contains("warned"), "{sound}");
        let (start, rest) = rig.split_once("25cm").unwrap();
        let (length, added) = (sound.strip_prefix(start).unwrap().split_once("cm")).unwrap();
        assert_near(length.parse().unwrap(), 981.0 / SQUARED_RATE, 1e-3);
        let added = added.strip_prefix(rest).unwrap().lines();
        let keys: Vec<_> = added.filter_map(|line| line.split(' ').next()).collect();
        assert_eq!(keys, ["damping", "dry_friction", "quadratic_friction"]);
    }
    let replica = pendulo("fit pendulum - --save -", &poor).result();
    assert!(replica.starts_with("# pendulo fit warned: the fit is poor"));
}
