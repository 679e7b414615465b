//! Stored words, flips, energies and sketches, in every scenario.

use pendulo_scenarios::BUILT_IN;
use pendulo_sim::simulation::Word;
use pendulo_sim::{Run, Settings};
use std::f64::consts::TAU;

fn started(name: &str, changes: &str) -> Option<Run> {
    let mut settings = Settings::named(name, BUILT_IN).unwrap();
    settings.set_changes(changes).unwrap();
    let mut run = Run::start(&settings).ok()?;
    (0..3).for_each(|_| _ = run.step().unwrap());
    Some(run)
}

/// Each scenario, a few steps in. A short run keeps the survey of its ranges short.
fn runs() -> impl Iterator<Item = (String, Run)> {
    let cases = BUILT_IN.iter().flat_map(|entry| {
        ["f64", "f32", "fixed", "q12.12"]
            .map(|it| (entry.name(), format!("numeric={it} duration=0.4")))
    });
    cases
        .filter_map(|(name, changes)| Some((format!("{name} {changes}"), started(name, &changes)?)))
}

fn decoded(word: &Word) -> f64 {
    let unused = 64 - word.width;
    word.step.map_or(word.value, |step| {
        step * ((word.bits << unused) as i64 >> unused) as f64
    })
}

#[test]
fn words_and_energies_agree_with_the_row_and_sketches_are_finite() {
    for (case, run) in runs() {
        let (now, words) = (run.now(), run.words());
        assert_eq!(words.is_empty(), case.starts_with("log "), "{case}");
        // A controller's words are rounded readings, not the plant's state.
        let is_state = run.settings().find("substep").is_none()
            && run.settings().find("extra_delay").is_none();
        for word in words {
            assert!(
                (decoded(&word) - word.value).abs() <= 1e-12 * word.value.abs(),
                "{case}: {word:?}"
            );
            if let Some(column) = now.find(&word.name).filter(|_| is_state) {
                let gap = libm::remainder(column - word.value, TAU);
                assert!(gap.abs() < 1e-9, "{case}: {word:?} {column}");
            }
        }
        let parts = run.energies();
        assert_eq!(parts.is_some(), now.find("energy").is_some(), "{case}");
        if let Some([kinetic, potential]) = parts {
            let gap = kinetic + potential - now.column("energy");
            assert!(
                kinetic >= 0.0 && gap.abs() <= 1e-12 * (kinetic + potential.abs()),
                "{case}"
            );
        }
        let sketch = format!("{:?}", run.sketch());
        assert!(!sketch.contains("NaN") && !sketch.contains("inf"), "{case}");
    }
}

#[test]
fn a_flip_is_worth_its_power_of_two_and_a_second_undoes_it() {
    for (numeric, width) in [("fixed", 32), ("q8.16", 24)] {
        let start = || started("pendulum", &format!("numeric={numeric}")).unwrap();
        let (mut run, mut untouched) = (start(), start());
        for bit in 0..width {
            let (before, velocity) = (run.words().remove(1), run.row()[1]);
            assert!(run.flip(1, bit));
            let is_added = (before.bits >> bit & 1 == 0) != (bit == width - 1);
            let worth = before.step.unwrap() * f64::from(1u32 << bit);
            let change = if is_added { worth } else { -worth };
            assert!(
                (run.row()[1] - velocity - change).abs() < 1e-12,
                "{numeric} {bit}"
            );
            assert!(run.flip(1, bit));
            assert_eq!(
                (run.step(), run.hash()),
                (untouched.step(), untouched.hash())
            );
        }
        assert!(!run.flip(1, width) && !run.flip(2, 0));
    }
}

#[test]
fn a_flip_to_infinity_is_a_divergence() {
    let mut run = started("growth", "rate=0").unwrap();
    assert!(run.flip(0, 62));
    assert!(run.step().unwrap_err().to_string().contains("diverged"));
}

#[test]
fn no_flip_of_a_high_bit_panics() {
    for (_, mut run) in runs() {
        for (index, word) in run.words().iter().enumerate().take(4).rev() {
            for bit in [word.width - 1, word.width - 2] {
                run.flip(index, bit);
                let _ = (run.step(), run.sketch(), run.energies(), run.warnings());
            }
        }
    }
}

#[test]
fn kinetic_energy_is_half_the_inertia_times_the_spin_squared() {
    for (name, changes, spin, inertia) in [
        ("pendulum", "mass=2 length=3", "velocity", 18.0),
        ("chain", "links=1 mass=2 length=3", "spin", 6.0),
    ] {
        let run = started(name, changes).unwrap();
        let spin = run.words().into_iter().find(|it| it.name == spin).unwrap();
        let expected = 0.5 * inertia * spin.value * spin.value;
        assert!(
            (run.energies().unwrap()[0] / expected - 1.0).abs() < 1e-6,
            "{name}"
        );
    }
}
