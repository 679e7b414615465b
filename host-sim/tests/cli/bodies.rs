//! Turning bodies, aiming and fields. Numbers with no formula are SciPy's, by DOP853 at 1e-13.

use crate::{assert_ends_at, assert_near, json, pendulo, pendulo_in, rows};
use std::f64::consts::TAU;

const TYPES: [&str; 3] = ["f64", "f32", "fixed"];

fn figure(arguments: &str, name: &str) -> f64 {
    json(arguments)["figures"][name].as_f64().unwrap()
}

#[test]
fn a_free_body_flips() {
    for (numeric, tolerance) in [("f64", 1e-9), ("f32", 2e-4), ("fixed", 1e-4)] {
        let last = rows(&format!("tumble --numeric {numeric} --every 1000")).pop();
        let flipped = [-0.041049968, -1.999603686, 0.025067242];
        for (&found, expected) in last.unwrap()[1..].iter().zip(flipped) {
            assert_near(found, expected, tolerance);
        }
    }
    let long_run = json("tumble --duration 100");
    for name in ["energy_drift", "momentum_drift"] {
        assert_near(long_run["figures"][name].as_f64().unwrap(), 0.0, 1e-6);
        assert!(figure("tumble --method euler", name) > 1e-4);
    }
    pendulo("run tumble --set inertia_z=4").assert_error(2, &["sum of the other two"]);
}

#[test]
fn a_flywheel_spins_up_and_runs_down() {
    // A moment of ½ m r² + m d² = 0.3 kg·m² gives a time constant of 15 s.
    let fade = (-5.0f64 / 15.0).exp();
    let spin = 100.0 * (1.0 - fade) * fade;
    for (numeric, tolerance) in [("f64", 1e-3), ("f32", 1e-2), ("fixed", 1e-3)] {
        let line = format!("flywheel --set offset=10cm --numeric {numeric}");
        assert_ends_at(&line, "energy", 0.15 * spin * spin, tolerance);
    }
}

#[test]
fn a_throw_is_aimed_or_is_out_of_reach() {
    for (trajectory, angle) in [("low", 0.451610801), ("high", 0.985969678)] {
        for numeric in TYPES {
            let line = format!("aim --set trajectory={trajectory} --numeric {numeric}");
            assert_near(figure(&line, "angle"), angle, 5e-5);
        }
    }
    pendulo("run aim --set target_distance=60").assert_error(2, &["out of reach"]);
    pendulo("run aim --set terminal_speed=1e-6").assert_error(2, &["trial flight"]);
}

#[test]
fn an_advected_sine_decays_by_the_von_neumann_factor() {
    let (sin, cos) = (TAU / 80.0).sin_cos();
    let line = "advection --set shape=sine --set scheme=lax --set speed=-1";
    for name in ["growth_per_step", "amplification_factor"] {
        assert_near(figure(line, name), cos.hypot(0.8 * sin), 1e-12);
    }
}

#[test]
fn a_string_has_its_shape_again_after_a_period() {
    let line = "wave --dt 0.025 --duration 2 --numeric fixed";
    assert_ends_at(line, "quarter", 0.1, 1e-7);
}

#[test]
fn a_flywheel_has_the_inertia_of_its_shape() {
    for (keys, inertia) in [
        ("shape=ring", 0.4),
        ("shape=ring --set inner_radius=10cm", 0.25),
        ("shape=sphere", 0.16),
        ("shape=shell", 0.8 / 3.0),
        ("shape=rod --set offset=0.2", 1.6 / 3.0),
    ] {
        let line = format!("flywheel --duration 1ms --set {keys}");
        assert_near(figure(&line, "inertia"), inertia, 1e-14);
    }
}

#[test]
fn a_profile_goes_round_unchanged_at_a_courant_number_of_one() {
    for numeric in TYPES {
        for scheme in ["lax", "upwind"] {
            let rows = rows(&format!(
                "advection --set scheme={scheme} --set profile=true --dt 12.5ms --numeric {numeric}"
            ));
            let mut shifted = rows[0][4..].to_vec();
            assert_near(shifted[20], 0.1, 1e-7);
            for row in &rows {
                assert_eq!(row[4..], shifted);
                shifted.rotate_right(1);
            }
        }
    }
}

#[test]
fn a_pulse_comes_back_upside_down_only_from_fixed_ends() {
    for numeric in TYPES {
        for (ends, height) in [("fixed", -0.1), ("free", 0.1)] {
            let keys = format!("--set ends={ends} --set centre=0.5 --dt 25ms --numeric {numeric}");
            assert_ends_at(&format!("wave {keys}"), "middle", height, 1e-6);
        }
    }
}

#[test]
fn an_unstable_field_warns_and_shows_its_blow_up() {
    for (line, warning) in [
        ("advection --dt 20ms", "the Courant number is 1.6"),
        ("advection --set scheme=centred", "unstable at any Courant"),
        ("wave --dt 31.25ms", "the Courant number is 1.25"),
        ("wave --dt 25ms --set damping=90", "damping × dt is over 2"),
    ] {
        for numeric in TYPES {
            let outcome = pendulo(&format!("run {line} --numeric {numeric}"));
            assert!(outcome.stderr.contains(warning), "{outcome:?}");
            assert!(outcome.result().contains("blowing up"), "{line}");
        }
    }
    for line in [
        "advection --dt 12.5ms",
        "wave --dt 25ms",
        "wave --dt 25ms --set damping=1",
        "wave --dt 25ms --set damping=10",
    ] {
        let outcome = pendulo(&format!("run {line}"));
        assert_eq!(outcome.stderr, "");
        assert!(outcome.result().contains("against x (m) at t = 1 s\n"));
    }
    pendulo("run wave --dt 50ms --duration 100").assert_error(1, &["Courant number is 2"]);
}

#[test]
fn a_plot_shows_the_profile_at_each_quarter_of_the_run() {
    let folder = tempfile::tempdir().unwrap();
    pendulo_in(&folder, "run advection --plot ring.svg").result();
    let svg = std::fs::read_to_string(folder.path().join("ring.svg")).unwrap();
    for text in [
        "by upwind",
        "x (m)",
        "t = 0 s",
        "t = 0.25 s",
        "t = 0.75 s",
        "t = 1 s",
    ] {
        assert!(svg.contains(text), "no `{text}`");
    }
}

#[test]
fn what_cannot_be_done_is_named() {
    for (line, cause) in [
        ("tumble --set inertia_x=1e-12 --set inertia_z=2", "singular"),
        (
            "flywheel --set shape=ring --set inner_radius=1",
            "at most the radius",
        ),
        ("aim --dt 1us", "at most 200000 steps"),
        ("advection --set points=2", "at least 3"),
        ("wave --set points=66", "65"),
    ] {
        pendulo(&format!("run {line}")).assert_error(2, &[cause]);
    }
}
