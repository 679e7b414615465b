//! Stated uncertainties are neither too small nor too large.

use crate::logs::{self, Motor, Noise, csv, times};
use crate::motors::random_drive;
use crate::sensors::Swing;
use crate::{Fitted, fit};
use std::ops::RangeInclusive;

struct Case {
    model: &'static str,
    header: &'static str,
    /// The first column has no noise, and nor has a drive.
    columns: Vec<Vec<f64>>,
    noise: f64,
    truth: Vec<(&'static str, f64)>,
}

fn cases() -> Vec<Case> {
    let (long, short, brief) = (times(50.0, 15.0), times(60.0, 2.5), times(60.0, 1.2));
    let shifted = |values: Vec<f64>, by: f64| values.iter().map(|value| value + by).collect();
    let case = |model, header, columns, noise, truth: &[_]| Case {
        model,
        header,
        columns,
        noise,
        truth: truth.to_vec(),
    };
    let [across, up] = logs::throw(12.0, 0.9, 0.05, &brief);
    let thrown = [
        ("speed", 12.0),
        ("angle", 0.9),
        ("drag", 0.05),
        ("height", 1.5),
    ];
    let rubbed = logs::dry_spring(0.8, 0.05, 0.06, 0.05, &long);
    vec![
        case(
            "spring",
            "t,dry",
            vec![long.clone(), rubbed],
            0.0005,
            &[
                ("period", 0.8),
                ("decay_rate", 0.05),
                ("dry_friction", 0.06),
            ],
        ),
        case(
            "pendulum",
            "t,angle (rad)",
            vec![
                long.clone(),
                shifted(logs::swing(1.2, [0.08, 0.06, 0.02], [1.1, 0.0], &long), 0.3),
            ],
            0.005,
            &[
                ("period", 1.2),
                ("damping", 0.08),
                ("dry_friction", 0.06),
                ("quadratic_friction", 0.02),
                ("offset", 0.3),
                ("angle", 1.1),
                ("velocity", 0.0),
            ],
        ),
        case(
            "spring",
            "t,x",
            vec![
                long.clone(),
                shifted(logs::damped_sine(0.8, 0.15, 0.05, &long), 0.4),
            ],
            0.001,
            &[
                ("period", 0.8),
                ("decay_rate", 0.15),
                ("offset", 0.4),
                ("position", 0.05),
                ("velocity", 0.0),
            ],
        ),
        case(
            "fall",
            "t,y",
            vec![brief.clone(), logs::fall(true, 2.0, &brief)],
            0.001,
            &[
                ("terminal_speed", 2.0),
                ("gravity", 9.81),
                ("height", 2.0),
                ("velocity", 0.0),
            ],
        ),
        case(
            "bounce",
            "t,y",
            vec![short.clone(), shifted(logs::bounce(9.81, 0.8, &short), 0.1)],
            0.004,
            &[
                ("gravity", 9.81),
                ("restitution", 0.8),
                ("height", 1.0),
                ("floor", 0.1),
            ],
        ),
        case(
            "projectile",
            "t,x,y",
            vec![brief, across.clone(), up.clone()],
            0.01,
            &[&thrown[..], &[("gravity", 9.81)]].concat(),
        ),
        case("projectile", "x,y", vec![across, up], 0.01, &thrown),
    ]
}

fn motor_cases() -> Vec<Case> {
    let times = times(50.0, 6.0);
    let motor = Motor {
        gain: 2.0,
        time_constant: 0.15,
        dead_zone: 1.5,
        delay: 0.024,
        is_friction: true,
    };
    let drive = random_drive(3, 12.0, 25, &times);
    let [turned, speeds] = motor.response(&drive, &times);
    let case = |header, values, noise| Case {
        model: "motor",
        header,
        columns: vec![times.clone(), drive.clone(), values],
        noise,
        truth: motor.parameters().into(),
    };
    vec![
        case("t,volts,speed", speeds, 0.3),
        case("t,volts,position", turned, 0.02),
    ]
}

fn sensor_cases() -> Vec<Case> {
    let swing = Swing::new(1.2, 0.2, 0.9, times(25.0, 12.0));
    let [along, across] = swing.acceleration(9.81);
    let case = |header, columns: Vec<Vec<f64>>, noise, own| Case {
        model: "pendulum",
        header,
        columns: [vec![swing.times.clone()], columns].concat(),
        noise,
        truth: vec![("period", 1.2), own],
    };
    let path = [f64::sin, f64::cos].map(|part| swing.read(|angle, _| 0.4 * part(angle)));
    vec![
        case(
            "t,gz (rad/s)",
            vec![swing.read(|_, rate| rate)],
            0.02,
            ("angle", 0.9),
        ),
        case(
            "t,ax (m/s²),ay (m/s²)",
            vec![across, along],
            0.05,
            ("radius", swing.radius),
        ),
        case("t,x,y", path.into(), 0.002, ("radius", 0.4)),
    ]
}

/// How far each fit of one parameter is from the truth, in its own uncertainties.
pub struct Errors {
    /// The case, and its kind of noise.
    pub group: String,
    pub name: &'static str,
    pub scores: Vec<f64>,
}

fn errors(cases: Vec<Case>, seeds: u64) -> Vec<Errors> {
    let mut all = Vec::new();
    for case in cases {
        for correlation in [0.0, 0.75] {
            let fit_one = |seed| {
                let mut noise = Noise::new(seed, case.noise, correlation);
                let exact = if case.model == "motor" { 2 } else { 1 };
                let noisy: Vec<_> = case.columns[exact..]
                    .iter()
                    .map(|values| noise.onto(values))
                    .collect();
                let columns: Vec<&[f64]> = case.columns[..exact]
                    .iter()
                    .chain(&noisy)
                    .map(Vec::as_slice)
                    .collect();
                fit(case.model, csv(case.header, &columns))
            };
            let fits: Vec<_> = (0..seeds).map(fit_one).collect();
            for &(name, truth) in &case.truth {
                let score = |fit: &Fitted| {
                    (fit.part(name, "value") - truth) / fit.part(name, "uncertainty")
                };
                all.push(Errors {
                    group: format!(
                        "{} ({}), correlation {correlation}",
                        case.model, case.header
                    ),
                    name,
                    scores: fits.iter().map(score).collect(),
                });
            }
        }
    }
    all
}

/// What is wrong, if the uncertainties are `factor` times as large as stated. It prints each figure.
///
/// `covered` bounds the percentage of each parameter's fits within two uncertainties. That has no
/// useful top with few fits, so `spread` bounds the RMS score of each case, which should be 1.
pub fn faults(
    all: &[Errors],
    factor: f64,
    covered: RangeInclusive<f64>,
    spread: RangeInclusive<f64>,
) -> Vec<String> {
    let mut faults = Vec::new();
    let mut check = |line: String, is_sound: bool| {
        println!("{line}");
        faults.extend((!is_sound).then_some(line));
    };
    for case in all.chunk_by(|a, b| a.group == b.group) {
        for Errors {
            group,
            name,
            scores,
        } in case
        {
            let held = scores.iter().filter(|score| score.abs() <= 2.0 * factor);
            let percent = 100.0 * held.count() as f64 / scores.len() as f64;
            check(
                format!("{group}: {name} {percent} %"),
                covered.contains(&percent),
            );
        }
        let scores: Vec<_> = case.iter().flat_map(|it| &it.scores).collect();
        let squares: f64 = scores.iter().map(|score| score.powi(2)).sum();
        let rms = (squares / scores.len() as f64).sqrt() / factor;
        check(
            format!("{}: RMS score {rms:.2}", case[0].group),
            spread.contains(&rms),
        );
    }
    faults
}

/// An uncertainty that ignored the correlation would hold about 55 % of the time.
#[test]
fn two_uncertainties_hold_most_of_the_time() {
    let all = errors(cases(), 16);
    let faults = |factor| faults(&all, factor, 75.0..=100.0, 0.65..=1.35);
    assert_eq!(faults(1.0), [""; 0]);
    assert!(!faults(1.5).is_empty() && !faults(1.0 / 1.5).is_empty());
}

#[test]
#[ignore = "4,800 fits"]
fn two_uncertainties_hold_nineteen_times_in_twenty() {
    let cases = [cases(), motor_cases(), sensor_cases()]
        .into_iter()
        .flatten()
        .collect();
    assert_eq!(
        faults(&errors(cases, 200), 1.0, 90.0..=99.0, 0.8..=1.2),
        [""; 0]
    );
}
