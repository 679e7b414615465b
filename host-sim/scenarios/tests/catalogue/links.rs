//! The scenarios of two links in joint coordinates.

use fastrand::Rng;
use pendulo_scenarios::BUILT_IN;
use pendulo_sim::{Check, Hand, Run, Settings, Verdict};

fn settings(name: &str, changes: &str) -> Settings {
    let mut settings = Settings::named(name, BUILT_IN).unwrap();
    settings.set_changes(changes).unwrap();
    settings
}

/// Both angles at every step, and whether it warns or names chaos. `None` if it is refused or diverges.
fn angles(settings: &Settings) -> Option<(Vec<f64>, bool)> {
    let mut run = Run::start(settings).ok()?;
    let first = 2 * usize::from(settings.scenario().name == "arm");
    let (mut check, mut angles) = (Check::new(&run), Vec::new());
    check.record(&run);
    while run.step().ok()? {
        check.record(&run);
        angles.extend(&run.row()[first..first + 2]);
    }
    let verdict = check.verdict(&run, &mut |_| {});
    let is_doubted = verdict != Verdict::default();
    let warns = run.warnings().iter().any(|it| !it.contains("out of reach"));
    Some((angles, warns || is_doubted))
}

/// The sorted errors of `fixed`, as shares of the largest angle, wherever `f64` has no warning.
/// A refusal or a warning counts as NaN, which sorts last. Each key is scaled by up to `spread` either way.
fn errors(name: &str, keys: &str, spread: f64) -> Vec<f64> {
    let mut errors = Vec::new();
    for seed in 0..300 {
        let (mut rng, mut float) = (Rng::with_seed(seed), settings(name, "duration=1"));
        for key in keys.split(' ') {
            let value = float.number(key) * spread.powf(2.0 * rng.f64() - 1.0);
            float.set_number(key, value).unwrap();
        }
        if name == "double-pendulum" {
            let [first, second] = [(); 2].map(|()| 5.0 * rng.f64() - 2.5);
            let bodies = if rng.bool() { "rods" } else { "points" };
            let changes = format!("angle1={first} angle2={second} bodies={bodies}");
            float.set_changes(&changes).unwrap();
        }
        let Some((right, false)) = angles(&float) else {
            continue;
        };
        let size = right.iter().fold(0.0, |most, angle| angle.abs().max(most));
        errors.push(match angles(&float.with("numeric", "fixed").unwrap()) {
            Some((ours, false)) => {
                let gaps = ours.iter().zip(&right).map(|(a, b)| (a - b).abs() / size);
                gaps.fold(0.0, f64::max)
            }
            _ => f64::NAN,
        });
    }
    errors.sort_by(f64::total_cmp);
    errors
}

#[test]
fn fixed_follows_f64_or_says_that_it_does_not() {
    const LINKS: &str = "mass1 mass2 length1 length2";
    for (name, keys) in [
        ("double-pendulum", LINKS),
        ("arm", &format!("{LINKS} kp kd torque_limit x y")),
    ] {
        for (spread, tolerance) in [(3.0, 1e-3), (30.0, 0.02)] {
            let errors = errors(name, keys, spread);
            let silent = Vec::from_iter(errors.iter().copied().filter(|it| !it.is_nan()));
            let [median, most, worst] =
                [0.5, 0.9, 1.0].map(|at| silent[(at * (silent.len() - 1) as f64) as usize]);
            println!(
                "{name} within {spread} times: {} of {} run with no warning; median {median:.1e}, nine in ten {most:.1e}, worst {worst:.1e}",
                silent.len(),
                errors.len()
            );
            assert!(silent.len() > errors.len() * 9 / 10);
            assert!(most < tolerance / 10.0 && worst < tolerance);
        }
    }
}

#[test]
fn fixed_warns_of_links_that_are_too_unlike_and_not_of_a_balance() {
    for (changes, count) in [
        ("mass2=100 dt=2e-4", 1),
        ("mass2=10", 0),
        ("angle1=0 angle2=180deg", 0),
    ] {
        let settings = settings("double-pendulum", &format!("numeric=fixed {changes}"));
        assert_eq!(
            Run::start(&settings).unwrap().warnings().len(),
            count,
            "{changes}"
        );
    }
}

#[test]
fn a_kick_moves_the_lower_mass_at_the_reach_in_a_second() {
    for numeric in ["f64", "f32", "fixed", "q16.16"] {
        // Hanging, the upper mass feels nothing of a level blow: 3 m/s on 2 m is 1.5 rad/s.
        let changes = format!("angle1=0 angle2=0 length2=2 mass2=3 numeric={numeric}");
        let mut run = Run::start(&settings("double-pendulum", &changes)).unwrap();
        assert!(run.handle(Hand::Kick([1.0, 0.0])));
        run.step().unwrap();
        assert!(run.row()[2].abs() < 1e-3 && (run.row()[3] - 1.5).abs() < 1e-3);

        // There is room for any number of kicks.
        let arm = Run::start(&settings("arm", &format!("numeric={numeric}"))).unwrap();
        for mut run in [run, arm] {
            assert!((0..10).all(|_| run.handle(Hand::Kick([1.0, 0.0]))));
            assert!((0..1000).all(|_| run.step().unwrap()));
            assert_eq!(run.warnings(), [""; 0], "{numeric}");
        }
    }
}
