//! A pendulum's three frictions are told apart, on seeded spreads of ordinary swings.

use crate::fit;
use crate::logs::{self, Noise, csv, times};
use std::f64::consts::TAU;

struct Swing {
    period: f64,
    frictions: [f64; 3],
    angle: f64,
    /// In s: how long it is held, and how long it is logged after that.
    hold: f64,
    duration: f64,
    rate: f64,
    noise: f64,
}

/// Gives a number between two others, evenly in its logarithm.
type Draw<'a> = &'a mut dyn FnMut(f64, f64) -> f64;

/// From 90° to 170°, with viscous friction alone.
fn wide(period: f64, draw: Draw) -> Swing {
    Swing {
        period,
        frictions: [draw(0.02, 0.1), 0.0, 0.0],
        angle: draw(90.0, 170.0).to_radians(),
        hold: 0.0,
        duration: period * draw(6.0, 15.0),
        rate: draw(12.0, 50.0) / period,
        noise: draw(0.001, 0.01),
    }
}

/// Dry friction stops it within three to eight half swings.
fn sticking(period: f64, draw: Draw) -> Swing {
    let (angle, halves) = (draw(20.0, 90.0).to_radians(), draw(3.0, 8.0));
    let dry = (TAU / period).powi(2) * angle / (2.0 * halves);
    Swing {
        period,
        frictions: [draw(0.01, 0.3), dry, 0.0],
        angle,
        hold: draw(0.1, 1.0),
        duration: period * halves / 2.0 + draw(1.0, 3.0),
        rate: draw(50.0, 200.0),
        noise: draw(3e-4, 2e-3),
    }
}

/// Each pendulum is 8 cm to 1.2 m long.
fn assert_found(kind: fn(f64, Draw) -> Swing, seeds: u64) {
    let mut misses = Vec::new();
    for seed in 0..seeds {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut draw = |low: f64, high: f64| low * (high / low).powf(random.f64());
        let it = kind(TAU * (draw(0.08, 1.2) / 9.81).sqrt(), &mut draw);
        let times = times(it.rate, it.hold + it.duration);
        let free: Vec<_> = times.iter().map(|time| (time - it.hold).max(0.0)).collect();
        let angles = logs::swing(it.period, it.frictions, [it.angle, 0.0], &free);
        let angles = Noise::new(seed, it.noise, 0.0).onto(&angles);
        let found = fit("pendulum", csv("t (s),angle (rad)", &[&times, &angles]));

        let names = ["damping", "dry_friction", "quadratic_friction", "period"];
        for (name, truth) in (names.into_iter()).zip(it.frictions.into_iter().chain([it.period])) {
            let (value, error) = (found.part(name, "value"), found.part(name, "uncertainty"));
            if (value - truth).abs() > 4.5 * error {
                misses.push(format!("{seed}: {name} is {value} ± {error}, not {truth}"));
            }
        }
        if found.number("rms") > 1.3 * it.noise {
            misses.push(format!("{seed}: the RMS error is over the noise"));
        }
    }
    assert!(misses.is_empty(), "{misses:#?}");
}

#[test]
fn a_wide_viscous_swing_is_not_given_dry_friction() {
    assert_found(wide, 12);
}

#[test]
fn a_swing_that_soon_sticks_is_not_given_viscous_friction() {
    assert_found(sticking, 16);
}

#[test]
#[ignore = "600 fits"]
fn a_long_sweep_of_swings_finds_their_frictions() {
    assert_found(wide, 300);
    assert_found(sticking, 300);
}

/// One in a hundred may be over 4.5 uncertainties off, as when a last slight swing is missed, or warn
/// and find no dry friction.
fn assert_springs_found(seeds: u64) {
    let mut misses = Vec::new();
    for seed in 0..seeds {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut draw = |low: f64, high: f64| low * (high / low).powf(random.f64());
        let (period, start, halves) = (draw(0.3, 1.5), draw(0.01, 100.0), draw(4.0, 30.0));
        let (decay, dry) = (
            draw(0.005, 0.2) / period,
            (TAU / period).powi(2) * start / (2.0 * halves),
        );
        let times = times(draw(15.0, 60.0) / period, period * halves * draw(0.4, 1.0));
        let mut noise = Noise::new(seed, start * draw(0.002, 0.01), 0.0);
        let values = noise.onto(&logs::dry_spring(period, decay, dry, start, &times));
        let found = fit("spring", csv("t (s),x", &[&times, &values]));
        for (name, truth) in [
            ("period", period),
            ("decay_rate", decay),
            ("dry_friction", dry),
        ] {
            let error = (found.part(name, "value") - truth).abs();
            misses.extend((error > 4.5 * found.part(name, "uncertainty")).then_some(seed));
        }
        if found.part("dry_friction", "value") == 0.0 {
            assert!(found.0["warnings"].to_string().contains("poor"), "{seed}");
            misses.push(seed);
        } else {
            found.assert_has("dry_friction", dry, 0.25);
        }
    }
    misses.dedup();
    println!("missed: {misses:?}");
    assert!(misses.len() as u64 <= seeds / 100, "{misses:?}");
}

#[test]
fn a_spring_s_two_frictions_are_told_apart() {
    assert_springs_found(12);
}

#[test]
#[ignore = "200 fits"]
fn a_long_sweep_of_springs() {
    assert_springs_found(200);
}

#[test]
fn a_spring_that_never_turns_back_does_not_show_its_dry_friction() {
    let times = times(50.0, 3.0);
    let creep = Vec::from_iter(
        times
            .iter()
            .map(|t| 1.25 * (-2.0 * t).exp() - 0.25 * (-10.0 * t).exp()),
    );
    let found = fit(
        "spring",
        csv("t,x", &[&times, &Noise::new(1, 0.001, 0.0).onto(&creep)]),
    );
    found.assert_covers("decay_rate", 6.0);
    assert!(found.0["parameters"]["dry_friction"]["value"].is_null());
}
