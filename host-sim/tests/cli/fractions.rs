//! Numbers that are written as fractions.

use crate::{json, pendulo, pendulo_in};
use pendulo::Settings;
use pendulo::scenario::BUILT_IN;
use std::f64::consts::FRAC_PI_2;
use std::fs;

#[test]
fn a_fraction_is_a_number_with_or_without_a_unit() {
    let report = json("spring --dt 1/1024 --duration 1");
    assert_eq!(report["dt"], 0.0009765625);
    assert_eq!(report["steps"], 1024);
    let defaults = Settings::load("pendulum", BUILT_IN).unwrap();
    for (key, text, value) in [
        ("dt", "1/1024s", 0.0009765625),
        ("dt", " 1 / 4 ms", 0.00025),
        ("angle", "−1/4 turn", -FRAC_PI_2),
        ("velocity", "3/2rad/s", 1.5),
        ("gravity", "1e1/2.5 m/s^2", 4.0),
        // The unit is 1/s, whose 1 must not be taken from the number.
        ("damping", "0.1/s", 0.1),
        ("damping", "21/s", 21.0),
        ("damping", "0.5 1/s", 0.5),
        ("damping", "1/2/s", 0.5),
        ("quadratic_friction", "0.01/rad", 0.01),
    ] {
        let settings = defaults.with(key, text).unwrap();
        assert_eq!(settings.number(key), value, "{text}");
    }
}

#[test]
fn a_bad_fraction_is_refused_with_its_cause() {
    for (text, cause) in [
        ("1/0", "denominator is not zero, but is `1/0`"),
        ("0/-0ms", "denominator is not zero"),
        ("1/", "a number in s"),
        ("/2", "a number in s"),
        ("1/2/3", "a number in s"),
        ("1/inf", "a number in s"),
        ("1/2m", "a number in s"),
        ("1/-2", "dt must be"),
        ("1e300/1e-300", "dt must be"),
    ] {
        pendulo(&format!("run spring --dt {text}")).assert_error(2, &[cause]);
    }
}

#[test]
fn in_a_file_a_fraction_goes_in_quotes() {
    let folder = tempfile::tempdir().unwrap();
    let run = |dt: &str| {
        let text = format!("scenario = 'spring'\ndt = {dt}\n");
        fs::write(folder.path().join("rig.toml"), text).unwrap();
        pendulo_in(&folder, "run rig.toml --json")
    };
    assert!(run("\"1/1024\"").result().contains("0.0009765625"));
    run("1/1024").assert_error(2, &["line 2", "a fraction goes in quotes"]);
}
