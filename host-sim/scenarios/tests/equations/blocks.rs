//! A controller's functions, against closed forms and the core's `Pid`.

use crate::{Finished, file, largest, ran};
use pendulo_core::control::{Controller, Memory, Pid};
use pendulo_core::number::Range;
use std::f64::consts::E;

fn controlled(lines: &str, numeric: &str) -> Finished {
    ran(file(
        &format!("duration = 1\n[controller]\nequations = \"{lines}\""),
        &format!("numeric={numeric}"),
    ))
}

#[test]
fn each_block_answers_as_it_should() {
    for (formula, expected, tolerance) in [
        ("previous(y) + dt", 1.001, 1e-4),
        ("previous(previous(t))", 0.998, 1e-6),
        ("rate(t^2, 0)", 1.999, 1e-4),
        ("rate(3 * t, 50ms)", 3.0, 1e-4),
        ("rate(wrap(40 * t), 0)", 40.0, 1e-3),
        ("integral(2, -9, 9)", 2.002, 1e-6),
        ("integral(t, 0, 0.25)", 0.25, 1e-6),
        ("lowpass(t, 1)", 1.0 / E, 1e-3),
        ("notch(1 + sin(50Hz * t + 1), 50Hz, 2)", 1.0, 1e-4),
        ("lead(t, 10, 100)", 1.0 + 0.1 - 0.01, 1e-5),
        ("slew(5, 2)", 2.002, 1e-5),
        ("profile(5, 1, 2)", 0.75, 2e-3),
        ("lowpass(t, 1) - 2 * lowpass(t, 1)", -1.0 / E, 1e-3),
    ] {
        for numeric in ["f64", "fixed"] {
            controlled(&format!("y = {formula}"), numeric).assert_ends_at("y", expected, tolerance);
        }
    }
}

#[test]
fn pid_is_the_cores() {
    let pid = Pid::new(2.0, 0.05).with_integral(30.0).with_limit(1.5);
    let pid = pid.prepare::<f64>(0.001, [Range::UNBOUNDED; 2]).unwrap();
    let mut memory = Memory::new();
    let times = (0..=1000).map(|step| f64::from(step) * 0.001);
    let expected =
        Vec::from_iter(times.map(|t| pid.update(&mut memory, [0.2, (12.0 * t).sin()])[0]));
    assert_eq!(largest(expected.iter().copied()), 1.5);
    for (numeric, tolerance) in [("f64", 1e-12), ("fixed", 1e-4)] {
        let found =
            controlled("y = pid(0.2, sin(12 * t), 2, 30, 0.05, -1.5, 1.5)", numeric).column("y");
        assert!(largest(found.iter().zip(&expected).map(|(a, b)| a - b)) < tolerance);
    }
}

#[test]
fn an_output_is_held_over_a_step_and_the_type_covers_only_the_controller() {
    let text = "dt = 0.1\nduration = 1\n[plant]\nequations = \"x' = u\"\nstart = { x = 1 }\n[controller]\nequations = \"u = -x\"";
    let finished = ran(file(text, ""));
    assert_eq!(finished.run.settings().numeric().to_string(), "fixed");
    finished.assert_ends_at("x", 0.9f64.powi(10), 1e-8);
    ran(file(text, "numeric=f32")).assert_ends_at("x", 0.9f64.powi(10), 1e-6);
    let coarse = ran(file(text, "numeric=q8.8"));
    let is_in_q = |name| {
        coarse
            .column(name)
            .iter()
            .all(|it| (256.0 * it).fract() == 0.0)
    };
    assert!(is_in_q("u") && !is_in_q("x"));
}

#[test]
fn stated_ranges_need_no_run_in_f64_and_a_reading_beyond_one_is_named() {
    let text = "[plant]\nequations = \"x' = 1 + u\"\n[sensors]\nseen = { of = \"x\" }\n\
                [controller]\nequations = \"u = clamp(seen, -1, 0)\"\n[ranges]\nx = 4";
    let finished = ran(file(text, ""));
    assert_eq!(finished.run.derived_ranges(), []);
    assert!(
        finished.warnings[0].contains("first at t = 4"),
        "{:?}",
        finished.warnings
    );
    assert!(finished.warnings[0].contains("in seen"));
}
