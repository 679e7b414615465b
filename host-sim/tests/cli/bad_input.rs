//! Each mistake gets one message that names it, and exit status 2.

use crate::{METHODS, NUMERICS, is_mechanics, pendulo, scenario_names};
use fastrand::Rng;
use pendulo::scenario::BUILT_IN;
use pendulo::{Error, Run, Settings};

#[test]
fn mistakes_are_named() {
    let cases: &[(&str, &[&str])] = &[
        ("pendulm", &["did you mean `pendulum`"]),
        ("missing.toml", &["cannot read missing.toml"]),
        (
            "pendulum --set lenght=1",
            &["`lenght`", "did you mean `length`"],
        ),
        ("pendulum --set colour=1", &["`colour`", "gravity"]),
        ("pendulum --set length", &["KEY=VALUE"]),
        ("pendulum --set length=0", &["length", "above zero"]),
        ("pendulum --set length=none", &["length", "a number"]),
        ("pendulum --set length=30deg", &["length", "cm", "`30deg`"]),
        ("pendulum --set length=0,25", &["length", "decimal point"]),
        ("pendulum --set length=2*3cm", &["length", "`2*3cm`"]),
        ("pendulum --set angle=inf", &["angle", "finite"]),
        ("pendulum --set inertia=0.001", &["inertia", "at least"]),
        (
            "pendulum --set shape=rod --set inertia=1",
            &["shape", "inertia"],
        ),
        ("spring --set mass=-1", &["mass", "-1"]),
        ("servo --set gravity_compensation=maybe", &["true or false"]),
        ("servo --set filter_time=100", &["filter_time"]),
        ("pendulum --method rk5", &["did you mean `rk4`"]),
        ("pendulum --numeric q16.17", &["32 bits", "`q16.17`"]),
        ("pendulum --dt -1ms", &["dt", "above zero"]),
        ("pendulum --dt 25cm", &["dt", "ms"]),
        ("pendulum --duration 1e8", &["10^10 steps"]),
        ("pendulum --duration 0.1ms", &["less than one step"]),
        ("pendulum --plot swing.pdf", &[".svg or .png"]),
        ("pendulum --json --csv -", &["standard output"]),
        (
            "pendulum --csv no/such/folder.csv",
            &["cannot write no/such/folder.csv"],
        ),
        ("pendulum --csv .", &["folder"]),
        (
            "pendulum --numeric q8.24 --set velocity=200",
            &["velocity is 200", "q8.24", "q16.16"],
        ),
        (
            "pendulum --numeric q8.8 --set damping=0.001",
            &["0.001", "fraction bits"],
        ),
        ("pendulum --numeric q1.31", &["3 or more integer bits"]),
        ("pendulum --numeric fixed --dt 0.5", &["too long", "--dt"]),
        (
            "spring --numeric q16.16 --set position=1e-7",
            &["position", "rounds to zero"],
        ),
        (
            "servo --numeric q8.24 --set filter_time=0",
            &["300", "kd / (filter_time + dt)"],
        ),
        (
            "servo --numeric q8.24 --set mass=0.1",
            &["160", "1 / (mass × length²)"],
        ),
        (
            "servo --numeric q8.24 --set torque_limit=200",
            &["torque_limit is 200"],
        ),
        (
            "servo --numeric fixed --set angle_range=0.5",
            &["target", "wider range"],
        ),
        (
            "spring --numeric f32 --method adaptive --tolerance 1e-12",
            &["tolerance", "f32"],
        ),
    ];
    for (arguments, words) in cases {
        pendulo(&format!("run {arguments}")).assert_error(2, words);
    }
    pendulo("list servo --numeric q8.24 --set mass=0.1").assert_error(2, &["160"]);
}

#[test]
fn bad_usage_exits_with_2() {
    for line in [
        "run",
        "walk",
        "run pendulum --every 0",
        "run pendulum --fast",
        "list --dt 1",
    ] {
        let outcome = pendulo(line);
        assert_eq!(
            (outcome.status, outcome.stdout.as_str()),
            (Some(2), ""),
            "{line}"
        );
    }
}

#[test]
fn users_text_cannot_steer_the_terminal() {
    for line in [
        "run \x1b[2J",
        "run pendulum --set a\x1b[2J=1",
        "run pendulum --set angle=\x1b[2J",
    ] {
        pendulo(line).assert_error(2, &["\\u{1b}[2J"]);
    }
    assert!(
        !pendulo("run pendulum --\x1b[2J\x07")
            .stderr
            .contains(['\x1b', '\x07'])
    );
}

const EXTREMES: [&str; 11] = [
    "0", "-1", "5e-324", "1e-300", "1e-12", "1e9", "1e30", "1e300", "-1.7e308", "nan", "inf",
];

/// The keys that `list` shows with a number, or as unset. An equation file has them in its tables.
fn numeric_keys(scenario: &str) -> Vec<String> {
    let settings = Settings::load(scenario, BUILT_IN).unwrap();
    if settings.scenario().text.is_some() {
        return settings
            .parameters()
            .into_iter()
            .map(String::from)
            .collect();
    }
    let listing = pendulo(&format!("list {scenario}")).result();
    let keys = listing.lines().filter_map(|line| {
        let (key, rest) = line.trim_start_matches("# ").split_once(" = ")?;
        let value = rest.split(' ').next()?;
        let numeric = value == "\"none\"" || value.parse::<f64>().is_ok();
        (numeric && key != "version").then(|| key.to_string())
    });
    let keys: Vec<_> = keys.collect();
    assert!(keys.len() > 3, "{listing}");
    keys
}

/// Tries a seeded `share` of the cases, through the library, since there are too many to start a
/// process for each.
fn extremes_give_finite_rows_or_an_error(share: f64) {
    let mut random = Rng::with_seed(1);
    let attempt = |scenario, pairs: [(&str, &str); 3]| -> Result<(), Error> {
        let mut settings = Settings::load(scenario, BUILT_IN)?;
        // Or `fixed` would first find its ranges over the whole run.
        if settings.system().is_some() {
            settings.set_number("duration", 20.0 * settings.number("dt"))?;
        }
        pairs
            .iter()
            .try_for_each(|(key, text)| settings.set(key, text))?;
        let mut run = Run::start(&settings)?;
        while run.steps() < 4 && run.step()? {
            assert!(
                run.row().iter().all(|value| value.is_finite()),
                "{scenario} {pairs:?}"
            );
        }
        Ok(())
    };
    for scenario in scenario_names() {
        for key in numeric_keys(scenario) {
            let cases = EXTREMES
                .iter()
                .flat_map(|value| NUMERICS.map(|numeric| (value, numeric)));
            for (case, (value, numeric)) in cases.enumerate() {
                // The mechanics are slow, so each case takes one method. All pairs still come up.
                let turn = (case + case / NUMERICS.len()) % METHODS.len();
                let methods = match is_mechanics(scenario) {
                    true => &METHODS[turn..=turn],
                    false => &METHODS,
                };
                for &method in methods.iter().filter(|_| random.f64() < share) {
                    let outcome = attempt(
                        scenario,
                        [("numeric", numeric), ("method", method), (&key, value)],
                    );
                    if ["nan", "inf"].contains(value) {
                        assert!(
                            matches!(outcome, Err(Error::Input(message)) if message.contains(&key))
                        );
                    }
                }
            }
        }
    }
}

fn extremes_give_a_chart_or_one_error(share: f64) {
    let mut random = Rng::with_seed(1);
    for scenario in scenario_names() {
        for key in numeric_keys(scenario) {
            let values = ["0", "-1", "5e-324", "1e-300", "1e150", "1e300", "nan"];
            for value in values.iter().filter(|_| random.f64() < share) {
                let outcome = pendulo(&format!(
                    "run {scenario} --set duration=20ms --set {key}={value}"
                ));
                match outcome.status {
                    Some(0) => assert!(outcome.stdout.contains("against t"), "{outcome:?}"),
                    Some(1) => outcome.assert_error(1, &["diverged"]),
                    _ => outcome.assert_error(2, &[]),
                }
            }
        }
    }
}

#[test]
fn a_sample_of_keys_at_their_extremes_gives_a_result_or_an_error() {
    extremes_give_finite_rows_or_an_error(0.1);
    extremes_give_a_chart_or_one_error(0.15);
}

#[test]
#[ignore = "takes over a minute"]
fn long_sweep_of_every_key_at_every_extreme() {
    extremes_give_finite_rows_or_an_error(1.0);
    extremes_give_a_chart_or_one_error(1.0);
}
