//! The scenarios of jointed bodies and muscles, against SciPy's DOP853 and statics.

use crate::{assert_ends_at, assert_near, json, pendulo, rows};

#[test]
fn the_double_pendulum_follows_scipy() {
    for (options, angles, tolerance) in [
        ("--method rk4", [1.971061857, 0.919742848], 1e-8),
        ("--method verlet", [1.971061857, 0.919742848], 1e-4),
        ("--numeric f32", [1.971061857, 0.919742848], 2e-4),
        ("--numeric fixed", [1.971061857, 0.919742848], 1e-4),
        ("--method rk4 --set bodies=rods", [1.663826, 1.274872], 1e-6),
    ] {
        let line = format!("double-pendulum --duration 3 {options}");
        assert_ends_at(&line, "angle1", angles[0], tolerance);
        assert_ends_at(&line, "angle2", angles[1], tolerance);
    }
}

#[test]
fn the_chain_follows_scipy_and_gains_no_energy() {
    let rows = rows("chain --duration 1");
    assert_near(rows[1000][1], -0.89431685, 1e-6);
    assert_near(rows[1000][2], -0.14656506, 1e-6);
    assert!(rows.iter().all(|row| row[3] <= 4.905 + 1e-4));
}

#[test]
fn the_chain_lands_on_the_ground() {
    let rows = rows("chain --duration 1 --set ground=-0.5 --set bend_limit=45deg");
    let lowest = rows.iter().map(|row| row[2]).fold(0.0, f64::min);
    assert_near(lowest, -0.5, 1e-4);
}

#[test]
fn the_arm_reaches_its_point_or_says_that_it_cannot() {
    // The upper arm hangs and the forearm is level, so both joints carry the forearm alone.
    let line = "arm --duration 3 --set x=0.25 --set y=-0.3";
    assert_ends_at(line, "x", 0.25, 1e-8);
    assert_ends_at(line, "y", -0.3, 1e-8);
    for torque in ["shoulder_torque", "elbow_torque"] {
        assert_ends_at(line, torque, 0.8 * 9.81 * 0.125, 1e-8);
    }
    for (x, is_out) in [(0.01, true), (0.5, false), (0.6, true)] {
        let outcome = pendulo(&format!("run arm --duration 0.05 --set y=0 --set x={x}"));
        assert_eq!(outcome.stderr.contains("out of reach"), is_out);
    }
}

#[test]
fn the_muscles_hold_their_load() {
    for numeric in ["f64", "f32", "fixed"] {
        let line = format!("muscle --duration 1 --numeric {numeric}");
        assert_ends_at(&line, "angle", 1.575324269, 1e-5);
    }
}

#[test]
fn the_chain_and_the_arm_are_right_in_f32_and_fixed() {
    for numeric in ["f32", "fixed"] {
        let line = format!("chain --duration 1 --numeric {numeric}");
        assert_ends_at(&line, "tip_y", -0.14656506, 1e-3);
        assert_ends_at(&format!("arm --numeric {numeric}"), "x", 0.4, 1e-3);
    }
}

#[test]
fn a_step_that_is_too_long_gets_a_warning_with_one_that_works() {
    for (line, column, tolerance) in [
        ("arm --set kd=50", "elbow_torque", 0.05),
        ("muscle --set mass=0.01", "velocity", 0.05),
        ("chain --set links=3 --set damping=0.1", "tip_y", 1e-4),
    ] {
        let line = format!("{line} --duration 0.1");
        let warning = pendulo(&format!("run {line}")).stderr;
        let advice = warning.split_once("Try --dt ").expect(&warning).1;
        let dt = advice.split_once(',').unwrap().0;
        let [advised, fine] = [dt, "2e-5"].map(|dt| json(&format!("{line} --dt {dt}")));
        assert!(!advised["warnings"].to_string().contains("too long for"));
        let value = |report: &serde_json::Value| report["final"][column].as_f64().unwrap();
        assert_near(value(&advised), value(&fine), tolerance);
    }
    for scenario in ["arm", "muscle", "chain", "double-pendulum"] {
        let report = json(&format!("{scenario} --duration 0.1"));
        assert_eq!(report["warnings"], serde_json::json!([]));
    }
}

#[test]
fn mistakes_are_named_by_their_keys() {
    for (line, words) in [
        ("chain --set links=13", ["links", "1 to 12"]),
        (
            "chain --set ground=0.5",
            ["ground", "below the whole chain"],
        ),
        (
            "chain --set bend_limit=200deg",
            ["bend_limit", "half a turn"],
        ),
        ("chain --numeric q8.8", ["q8.8", "16 bits"]),
        ("double-pendulum --set mass2=0", ["mass2", "above zero"]),
        ("muscle --set flexor=2", ["flexor", "0 to 1"]),
    ] {
        pendulo(&format!("run {line}")).assert_error(2, &words);
    }
}
