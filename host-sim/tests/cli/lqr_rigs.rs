//! `anti-sway`, `cart-pole` and `furuta`.

use crate::{assert_near, json, pendulo, pendulo_in, rows};
use std::f64::consts::PI;

const ON_A_CHIP: [&str; 2] = ["fixed", "f32"];
const SLOWER: &str = "servo_speed=333.3deg/s plant_servo_bandwidth=20";

/// The arguments that run `scenario` with these `keys`, which are split at spaces.
fn with(scenario: &str, numeric: &str, keys: &str) -> String {
    let sets: String = (keys.split_whitespace().map(|key| format!(" --set {key}"))).collect();
    format!("{scenario} --numeric {numeric}{sets}")
}

/// The largest swing from `time` on, in degrees.
fn swing_from(time: f64, rows: &[Vec<f64>]) -> f64 {
    let later = rows.iter().filter(|row| row[0] >= time - 1e-9);
    let swings = later.map(|row| row[1].abs().to_degrees());
    swings.max_by(f64::total_cmp).unwrap()
}

#[test]
fn anti_sway_stills_20_degrees_and_takes_the_arm_to_its_target() {
    for numeric in ON_A_CHIP {
        for fault in [
            "",
            SLOWER,
            "plant_length=0.24",
            "plant_length=0.36",
            "sensor_offset=2deg",
            "sensor_offset=-2deg",
        ] {
            for (key, target) in [("", 30.0), ("target=0", 0.0), ("target=-45deg", -45.0)] {
                let line = with("anti-sway", numeric, &format!("{fault} {key}"));
                let rows = rows(&line);
                assert_near(rows[0][1].to_degrees(), 20.0, 1e-9);
                assert!(swing_from(2.0, &rows) < 2.0, "{line}");
                assert!(swing_from(4.0, &rows) <= 1.0, "{line}");
                let arm = rows.last().unwrap()[2].to_degrees();
                assert!((arm - target).abs() <= 1.0, "{line}: {arm}");
            }
        }
    }
}

#[test]
fn anti_sway_has_a_swing_to_still() {
    // With next to no arm, only the bearing damps it: by exp(−0.05 t), so to 18.1° in 2 s.
    let rows = rows(&with(
        "anti-sway",
        "fixed",
        "arm_length=1mm target=0 arm_speed=0.01",
    ));
    assert_near(swing_from(2.0, &rows), 18.0, 0.3);
}

#[test]
fn anti_sway_does_not_pump_up_a_large_swing_or_a_long_pendulum() {
    for keys in ["angle=60deg", "angle=-90deg", "angle=150deg", "length=1"] {
        let rows = rows(&with("anti-sway", "fixed", keys));
        assert!(swing_from(6.0, &rows) <= 1.0, "{keys}");
    }
}

#[test]
fn anti_sway_works_at_any_control_period_and_with_any_pulses() {
    for (keys, pulse) in [
        ("dt=1ms", 1833e-6),
        ("dt=40ms servo=mg996r", 1833e-6),
        ("sensor_delay=60ms sensor_noise=0.1deg", 1833e-6),
        ("pulse_low=2ms pulse_high=1ms servo_travel=120deg", 1250e-6),
    ] {
        let rows = rows(&with("anti-sway", "fixed", keys));
        assert!(swing_from(4.0, &rows) <= 1.0, "{keys}");
        assert_near(rows.last().unwrap()[3], pulse, 10e-6);
    }
}

#[test]
fn both_balancers_stand_up_and_reach_their_targets() {
    for (scenario, base, target) in [
        ("cart-pole", "position", 0.5),
        ("furuta", "arm_angle", PI / 4.0),
    ] {
        for numeric in ON_A_CHIP {
            for keys in [
                "",
                "angle=190deg",
                "plant_mass=0.15 extra_delay=10ms",
                "dt=1ms sensor_delay=30ms",
            ] {
                let line = with(scenario, numeric, &format!("duration=5 {keys}"));
                let report = json(&line);
                let settling_time = report["figures"]["settling_time"].as_f64();
                assert!(settling_time.is_some_and(|time| time < 3.5), "{line}");
                assert_near(report["final"]["angle"].as_f64().unwrap(), PI, 0.01);
                assert_near(report["final"][base].as_f64().unwrap(), target, 0.01);
                assert_eq!(report["saturations"], 0, "{line}");
            }
        }
    }
}

#[test]
fn a_balancer_survives_a_delay_only_if_it_is_told_of_it() {
    let lean = |delay| {
        let report = json(&with("furuta", "fixed", delay));
        report["figures"]["largest_lean"].as_f64().unwrap()
    };
    assert!(lean("sensor_delay=60ms") < 0.2);
    assert!(lean("extra_delay=60ms") > 1.0);
}

#[test]
fn each_rig_recovers_from_a_kick_and_follows_a_new_target() {
    let folder = tempfile::tempdir().unwrap();
    for (scenario, base) in [
        ("anti-sway", "arm_angle"),
        ("cart-pole", "position"),
        ("furuta", "arm_angle"),
    ] {
        let file = format!(
            "scenario = '{scenario}'\n[[event]]\ntime = 3\ntarget = -0.3\n[[event]]\ntime = 6\nkick = 0.5\n"
        );
        std::fs::write(folder.path().join("rig.toml"), file).unwrap();
        let run = |duration| {
            let line = format!("run rig.toml --duration {duration} --json");
            let report = pendulo_in(folder.path(), &line).result();
            serde_json::from_str::<serde_json::Value>(&report).unwrap()["final"].clone()
        };
        let [before, kicked, end] = [6.0, 6.04, 10.0].map(run);
        let angle = |row: &serde_json::Value| row["angle"].as_f64().unwrap();
        assert_near(angle(&kicked) - angle(&before), 0.015, 0.008);
        assert_near(angle(&end).sin(), 0.0, 0.01);
        assert_near(end[base].as_f64().unwrap(), -0.3, 0.015);
    }
}

#[test]
fn tuning_saves_a_scenario_that_meets_the_goal_and_names_one_out_of_reach() {
    let folder = tempfile::tempdir().unwrap();
    let report = |line: &str| -> serde_json::Value {
        serde_json::from_str(&pendulo_in(folder.path(), line).result()).unwrap()
    };
    for (scenario, goal, weak) in [
        ("anti-sway", 2.0, "servo_speed=10deg/s"),
        ("cart-pole", 1.8, "force_limit=0.5"),
        ("furuta", 1.0, "torque_limit=0.01"),
    ] {
        let tune = format!("tune {scenario} --settling-time {goal} --set substep=1ms --duration 5");
        let line = format!("{tune} --set response_frequency=0.5 --save rig.toml --json");
        let gains = &report(&line)["derived_gains"];
        let time = &report("run rig.toml --json")["figures"]["settling_time"];
        assert!(time.as_f64().is_some_and(|time| time <= goal), "{scenario}");
        if scenario != "anti-sway" {
            // At rest on the target, the command is zero.
            let [target, base] =
                ["target_gain", "k_base"].map(|name| gains[name].as_f64().unwrap());
            assert_near(target / base, 1.0, 1e-9);
        }
        pendulo(&format!("{tune} --set {weak}")).assert_error(1, &["actuator cannot reach"]);
    }
}

#[test]
fn a_rig_that_cannot_work_is_named() {
    for (scenario, keys, words) in [
        ("anti-sway", "target=100deg", "servo_travel"),
        ("anti-sway", "servo_speed=1000", "servo_speed must be"),
        ("anti-sway", "pulse_high=2500", "pulse_high is 2500 s"),
        ("anti-sway", "pulse_high=550us", "pulse_low and pulse_high"),
        ("anti-sway", "substep=5ms", "substep of at most"),
        ("cart-pole", "target=3", "travel is 2.4"),
        ("cart-pole", "encoder_step=10", "encoder_step"),
        ("cart-pole", "gravity=0", "gravity"),
        ("anti-sway", "gravity=0", "gravity"),
    ] {
        pendulo(&format!("run {}", with(scenario, "fixed", keys))).assert_error(2, &[words]);
    }
}

#[test]
fn anti_sway_has_not_settled_until_the_arm_arrives() {
    let line = with("anti-sway", "fixed", "angle=0 arm_speed=0.1");
    let arrival = rows(&line)
        .iter()
        .rfind(|row| (row[2].to_degrees() - 30.0).abs() > 1.0)
        .unwrap()[0];
    assert!(arrival > 3.0);
    assert_near(
        json(&line)["figures"]["settling_time"].as_f64().unwrap(),
        arrival + 0.02,
        1e-9,
    );
    let stuck = with(
        "anti-sway",
        "fixed",
        "servo_speed=0.1 target=90deg damping=5",
    );
    pendulo(&format!("tune {stuck} --settling-time 2.5"))
        .assert_error(1, &["the actuator cannot reach"]);
}

#[test]
fn a_fall_is_warned_of_and_is_not_settling() {
    let report = json("cart-pole --set angle=205deg");
    assert!(
        report["warnings"]
            .to_string()
            .contains("the pendulum fell at t = ")
    );
    assert!(report["figures"]["settling_time"].is_null());
}

#[test]
fn a_delay_that_the_sensor_rounds_away_is_not_designed_for() {
    assert_eq!(
        json("anti-sway --set sensor_delay=9ms")["hash"],
        json("anti-sway")["hash"]
    );
}

#[test]
fn written_source_gives_the_range_of_each_fixed_value() {
    let folder = tempfile::tempdir().unwrap();
    pendulo_in(&folder, "tune cart-pole --rust gains.rs").result();
    let source = std::fs::read_to_string(folder.path().join("gains.rs")).unwrap();
    assert!(
        source.contains("Inputs: 2.4, 2.4, π (wraps). Output: 10.0."),
        "{source}"
    );
}
