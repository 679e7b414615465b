//! Stated uncertainties are neither too small nor too large.

use super::Bench;
use super::logs::{
    SPRING, SWING, Truth, balanced_log, drawn, guessed, noisy, simulate, spring, steps,
};
use crate::coverage::{Errors, faults};
use crate::logs::{Noise, csv, times};

const LAG: &str = r#"
[parameters]
gain = 1
lag = 1
late = 0
bias = 0

[plant]
equations = "lag * speed' = gain * drive - speed"

[sensors]
reading = { of = "speed", delay = "late", offset = "bias" }

[ranges]
drive = 1
"#;

fn one_column(seed: u64, correlation: f64) -> (Truth, String) {
    let (truth, [t, force, x, _]) = spring(seed, [0.0; 2], times(50.0, 10.0));
    let x = Noise::new(seed, 0.003, correlation).onto(&x);
    (truth, csv("t,force,x", &[&t, &force, &x]))
}

/// Their noises differ in size and in kind, and the log starts in motion.
fn two_columns(seed: u64) -> (Truth, String) {
    let (truth, [t, force, x, v]) = spring(seed, [0.05, -0.3], times(50.0, 8.0));
    let (x, v) = (
        Noise::new(seed, 0.001, 0.75).onto(&x),
        noisy(seed + 999, 0.03, &v),
    );
    (truth, csv("t,force,x,x_dot", &[&t, &force, &x, &v]))
}

/// By the closed form of each step's response.
fn late_sensor(seed: u64) -> (Truth, String) {
    let (truth, [gain, lag, late, bias]) = drawn(
        seed,
        [("gain", 3.0), ("lag", 0.3), ("late", 0.05), ("bias", 0.4)],
    );
    let (t, level) = (times(50.0, 8.0), steps(seed, 25));
    let (_, drive) = simulate([], &t, |row, _| level(row), |_, _| []);
    let reading = |time: &f64| {
        let responses = (0..t.len()).step_by(25).map(|row| {
            let rise = drive[row] - if row > 0 { drive[row - 1] } else { 0.0 };
            -gain * rise * (-(time - late - t[row]).max(0.0) / lag).exp_m1()
        });
        bias + responses.sum::<f64>()
    };
    let readings = noisy(seed, 0.03, &Vec::from_iter(t.iter().map(reading)));
    (truth, csv("t,drive,reading", &[&t, &drive, &readings]))
}

fn errors(seeds: u64) -> Vec<Errors> {
    type Log = fn(u64) -> (Truth, String);
    let cases: [(&str, &str, Log); 5] = [
        ("spring", SPRING, |seed| one_column(seed, 0.0)),
        ("spring, correlation 0.75", SPRING, |seed| {
            one_column(seed, 0.75)
        }),
        ("spring, two columns", SPRING, two_columns),
        ("late sensor", LAG, late_sensor),
        ("unstable", SWING, |seed| balanced_log(seed, 5.0)),
    ];
    let of_case = |(group, file, log): (&str, &str, Log)| {
        let (bench, names) = (Bench::new(file), log(0).0);
        let scores = |seed| {
            let (truth, log) = log(seed);
            let fit = bench.fit(&guessed(seed, &truth, 1.5), &log);
            let score = |&(name, value): &(&str, f64)| {
                (fit.part(name, "value") - value) / fit.part(name, "uncertainty")
            };
            Vec::from_iter(truth.iter().map(score))
        };
        let scores = Vec::from_iter((0..seeds).map(scores));
        Vec::from_iter(names.iter().enumerate().map(|(place, it)| Errors {
            group: group.into(),
            name: it.0,
            scores: scores.iter().map(|it| it[place]).collect(),
        }))
    };
    std::thread::scope(|scope| {
        let threads = cases.map(|case| scope.spawn(move || of_case(case)));
        threads
            .into_iter()
            .flat_map(|it| it.join().unwrap())
            .collect()
    })
}

#[test]
fn two_uncertainties_hold_most_of_the_time() {
    let all = errors(5);
    let faults = |factor| faults(&all, factor, 60.0..=100.0, 0.5..=1.5);
    assert_eq!(faults(1.0), [""; 0]);
    assert!(!faults(2.0).is_empty() && !faults(0.5).is_empty());
}

#[test]
#[ignore = "1,000 fits"]
fn two_uncertainties_hold_nineteen_times_in_twenty() {
    assert_eq!(faults(&errors(200), 1.0, 90.0..=99.0, 0.8..=1.2), [""; 0]);
}
