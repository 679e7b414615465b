//! Advection and the wave equation, against von Neumann's and d'Alembert's formulas.

use crate::{RoundedStep, assert_near, for_numbers, seeded};
use pendulo_core::field::{Advection, Ends, Grid, Scheme, Wave};
use pendulo_core::integrate::{Method, Rk4, Verlet};
use pendulo_core::number::{Q, Q16_16, Real};
use pendulo_core::{Error, Scaled, Units};
use proptest::prelude::*;
use std::f64::consts::{PI, TAU};

fn units() -> Units {
    Units::fitting(1.0, 0.0, 0.0)
}

/// 32 points 0.3 m apart, and a step of 0.1 s.
fn ring<T: Real>(scheme: Scheme, courant: f64) -> Advection<T, 40> {
    let grid = Grid::new(32, 0.3, 0.1).unwrap();
    Advection::new(grid, 3.0 * courant, scheme, units()).unwrap()
}

#[test]
fn a_sine_grows_by_the_von_neumann_factor() {
    fn check<T: Real>(tolerance: f64) {
        for c in [0.3f64, -0.8, 1.0, 1.2, -1.2] {
            for waves in [1.0, 5.0, 8.0] {
                let phase = TAU * waves / 32.0;
                let (sin, cos, size) = (phase.sin(), phase.cos(), c.abs());
                for (scheme, square) in [
                    (Scheme::Centred, 1.0 + (c * sin).powi(2)),
                    (Scheme::Lax, cos * cos + (c * sin).powi(2)),
                    (
                        Scheme::Upwind,
                        1.0 - 2.0 * size * (1.0 - size) * (1.0 - cos),
                    ),
                ] {
                    let mut ring = ring::<T>(scheme, c);
                    ring.set_shape(|x| (phase * x / 0.3).sin()).unwrap();
                    (0..3).for_each(|_| ring.step());
                    let power: f64 = (0..32).map(|i| ring.height(i).powi(2) / 16.0).sum();
                    assert_near(power.powf(1.0 / 6.0), square.sqrt(), tolerance);
                    assert_near(scheme.amplification(c, phase), square.sqrt(), 1e-14);
                }
            }
        }
    }
    for_numbers!(check: f64 => (1e-14), f32 => (3e-7), Scaled => (3e-7));
}

#[test]
fn a_courant_number_of_one_shifts_a_profile_exactly() {
    fn check<T: Real>() {
        for scheme in [Scheme::Lax, Scheme::Upwind] {
            for (courant, left_turn) in [(1.0, 31), (-1.0, 1)] {
                let mut ring = ring::<T>(scheme, courant);
                ring.set_shape(|x| (x * x + 1.0).sin()).unwrap();
                let mut expected = ring.stored_heights().to_vec();
                for _ in 0..100 {
                    ring.step();
                    expected.rotate_left(left_turn);
                    assert_eq!(ring.stored_heights(), expected);
                }
            }
        }
    }
    for_numbers!(check: f64 => (), f32 => (), Scaled => ());
}

#[test]
fn every_scheme_carries_a_profile_with_the_flow() {
    for scheme in [Scheme::Centred, Scheme::Lax, Scheme::Upwind] {
        for courant in [0.4, -0.4] {
            let mut ring = ring::<f64>(scheme, courant);
            ring.set_shape(|x| f64::from((x - 4.8).abs() < 0.1))
                .unwrap();
            (0..10).for_each(|_| ring.step());
            let centre = (0..32).map(|i| i as f64 * ring.height(i)).sum();
            assert_near(centre, 16.0 + 10.0 * courant, 1e-12);
        }
    }
}

/// 1 m long, with waves of 2 m/s.
fn string<T: Real>(ends: Ends, courant: f64) -> Wave<T, 24> {
    let points = if ends == Ends::Joined { 20 } else { 21 };
    let grid = Grid::new(points, 0.05, 0.025 * courant).unwrap();
    Wave::new(grid, 2.0, ends, units()).unwrap()
}

#[test]
fn a_pulse_splits_and_reflects_as_dalembert_says() {
    fn check<T: Real>(tolerance: f64) {
        let pulse = |x: f64| (1.0 - (x - 0.3).abs() / 0.2).max(0.0);
        for ends in [Ends::Fixed, Ends::Free, Ends::Joined] {
            let extended = |x: f64| match (ends, x.rem_euclid(2.0)) {
                (_, x) if x < 1.0 => pulse(x),
                (Ends::Fixed, x) => -pulse(2.0 - x),
                (Ends::Free, x) => pulse(2.0 - x),
                (_, x) => pulse(x - 1.0),
            };
            let mut string = string::<T>(ends, 1.0);
            string.set_shape(pulse).unwrap();
            for step in 1..=50 {
                string.step(Verlet);
                for i in 0..string.stored_heights().len() {
                    let (x, run) = (0.05 * i as f64, 0.05 * f64::from(step));
                    let expected = (extended(x - run) + extended(x + run)) / 2.0;
                    assert_near(string.height(i), expected, tolerance);
                }
            }
        }
    }
    for_numbers!(check: f64 => (1e-13), f32 => (1e-5), Scaled => (1e-5));
}

#[test]
fn a_damped_mode_is_a_damped_oscillator() {
    let mut string = string::<Scaled>(Ends::Fixed, 0.2)
        .with_damping(0.8)
        .unwrap();
    string.set_shape(|x| (PI * x).sin()).unwrap();
    (0..260).for_each(|_| string.step(Rk4));
    // The frequency of 20 masses on springs, and not of a smooth string.
    let natural = 2.0 * 2.0 / 0.05 * (PI / 40.0).sin();
    let (ringing, time) = ((natural * natural - 0.16).sqrt(), 1.3);
    let swing = (ringing * time).cos() + 0.4 / ringing * (ringing * time).sin();
    assert_near(string.height(10), (-0.4 * time).exp() * swing, 1e-5);
}

#[test]
fn a_pluck_keeps_its_energy_between_any_ends() {
    for ends in [Ends::Fixed, Ends::Free, Ends::Joined] {
        let mut string = string::<f64>(ends, 0.02);
        string.pluck(2, units().from_si(0.1, pendulo_core::Dimension::LENGTH));
        string.pluck(23, 1.0);
        (0..2000).for_each(|_| string.step(Rk4));
        // Two gaps with a slope of 2, each holding ½ × tension × slope² × length.
        assert_near(string.energy(3.0), 2.0 * 0.5 * 3.0 * 4.0 * 0.05, 1e-6);
    }
}

#[test]
fn an_unstable_field_saturates_and_says_so() {
    let (mut ring, mut string) = (ring(Scheme::Upwind, 1.5), string(Ends::Fixed, 1.1));
    ring.set_shape(|x| f64::from(x < 1.0)).unwrap();
    string.pluck(5, Scaled::from_f64(1.0));
    for _ in 0..100 {
        Advection::<Scaled, 40>::step(&mut ring);
        string.step(Verlet);
    }
    assert!(ring.saturations() > 0 && string.saturations() > 0);
}

#[test]
fn a_grid_must_fit() {
    assert!(matches!(
        Grid::new(2, 1.0, 1.0),
        Err(Error::Parameter { .. })
    ));
    let grid = Grid::new(9, 1.0, 1.0).unwrap();
    let wave = Wave::<f32, 8>::new(grid, 1.0, Ends::Free, Units::SI);
    assert!(matches!(wave, Err(Error::Full { capacity: 8, .. })));
}

/// A string with a unit spacing and speed, in its slowest mode. Also the mode's phase between points.
fn mode<T: Real>(ends: Ends, points: usize, courant: f64, size: f64) -> (Wave<T, 128>, f64) {
    let grid = Grid::new(points, 1.0, courant).unwrap();
    let mut string = Wave::new(grid, 1.0, ends, units()).unwrap();
    let (phase, lead) = match ends {
        Ends::Fixed => (PI / (points - 1) as f64, 0.0),
        Ends::Free => (PI / (points - 1) as f64, PI / 2.0),
        _ => (TAU / points as f64, 1.0),
    };
    (string.set_shape(|x| size * (phase * x + lead).sin())).unwrap();
    (string, phase)
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_mode_leaps_as_one_oscillator_does(
        ends in prop::sample::select(&[Ends::Fixed, Ends::Free, Ends::Joined]),
        points in prop_oneof![3..6usize, 6..128usize],
        courant in 0.02..0.95,
        damping in prop_oneof![Just(0.0), 1e-4..0.01, 0.01..1.0],
        // Above 1, fixed point checks every value.
        size in prop_oneof![0.05..1.0, 1.0..1.5],
    ) {
        let check = |heights: &[f64], start: &[f64], phase: f64, tolerance: f64| {
            let (stiffness, mut height, mut rate) = (2.0 - 2.0 * phase.cos(), 1.0, 0.0);
            for _ in 0..500 {
                height += rate * courant / 2.0;
                rate -= (stiffness * height + damping * rate) / (1.0 / courant + damping / 2.0);
                height += rate * courant / 2.0;
            }
            for (found, start) in heights.iter().zip(start) {
                assert_near(*found, height * start, tolerance);
            }
        };
        macro_rules! run {
            ($number:ty, $method:expr, $tolerance:expr) => {{
                let (string, phase) = mode::<$number>(ends, points, courant, size);
                let mut string = string.with_damping(damping).unwrap();
                let start = Vec::from_iter((0..points).map(|i| string.height(i)));
                (0..500).for_each(|_| _ = string.step($method));
                check(&Vec::from_iter((0..points).map(|i| string.height(i))), &start, phase, $tolerance);
                assert_eq!(string.saturations(), 0);
                string.stored_heights().to_vec()
            }};
        }
        run!(f64, Verlet, 1e-11);
        run!(Q16_16, Verlet, 2e-3);
        assert_eq!(run!(Scaled, Verlet, 8e-6), run!(Scaled, Method::Verlet, 8e-6));
    }
}

#[test]
fn rounding_does_not_push_a_ring_at_a_round_courant_number() {
    for courant in [0.25, 0.5, 0.75] {
        let mut ring = string::<Scaled>(Ends::Joined, courant);
        ring.set_shape(|x| 0.3 * (9.0 * x * x).sin()).unwrap();
        let mean = |ring: &Wave<_, 24>| (0..20).map(|i| ring.height(i)).sum::<f64>() / 20.0;
        let start = mean(&ring);
        (0..20_000).for_each(|_| ring.step(Verlet));
        assert_near(mean(&ring), start, 2e-3);
    }
}

#[test]
fn a_mode_keeps_its_pace_and_energy_whichever_methods_take_turns() {
    // RK4 alone, then Verlet for one step in three, then a step too short for the leapfrog.
    for (courant, period, tolerance) in [(0.293, 9999, 1e-5), (0.293, 3, 2e-5), (2e-5, 1, 1e-4)] {
        let (mut string, phase) = mode::<Scaled>(Ends::Fixed, 101, courant, 0.5);
        let (start, frequency) = (string.energy(1.0), 2.0 * (phase / 2.0).sin());
        for step in 1..=2000 {
            let _ = string.step([Method::Rk4, Method::Verlet][usize::from(step % period == 0)]);
            let swing = (frequency * courant * f64::from(step)).cos();
            assert_near(string.height(50), 0.5 * swing, tolerance);
            assert_near(string.energy(1.0) / start, 1.0, 2e-4);
        }
    }
}

#[test]
fn a_pluck_is_right_or_counted_however_large() {
    let mut counted = 0;
    for size in (1..128).map(f64::from) {
        let (mut fixed, mut float) = (string(Ends::Free, 0.9), string(Ends::Free, 0.9));
        fixed.step(Verlet);
        for (index, by) in [(1, size), (2, -size)] {
            fixed.pluck(index, Scaled::from_f64(by));
            float.pluck(index, by);
        }
        for _ in 0..40 {
            fixed.step(Verlet);
            float.step(Verlet);
            for i in (0..21).filter(|_| fixed.saturations() == 0) {
                assert_near(fixed.height(i), float.height(i), 1e-6);
            }
        }
        counted += u32::from(fixed.saturations() > 0);
    }
    assert!((64..112).contains(&counted), "{counted}");
}

#[test]
fn a_format_that_rounds_its_step_leaps_by_that_step() {
    let (mut rounded, _) = mode::<Q<RoundedStep>>(Ends::Fixed, 3, 0.001, 0.5);
    (0..1000).for_each(|_| rounded.step(Verlet));
    let time = 1000.0 * 66.0 / 65_536.0;
    assert_near(rounded.height(1), 0.5 * (2f64.sqrt() * time).cos(), 5e-4);
}
