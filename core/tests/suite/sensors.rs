//! The sensor model, unwrapping and velocity, against closed forms.

use crate::{assert_near, for_numbers};
use core::f64::consts::{PI, TAU};
use pendulo_core::control::{Controller, Memory};
use pendulo_core::number::{Fixed, Number, Q16_16, Range};
use pendulo_core::sensor::{Sensor, Unwrapper, Velocity};

const ANGLE: Sensor = Sensor::new(Range::ANGLE);

fn readings(sensor: Sensor, truths: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut sensor = sensor.prepare::<4>().unwrap();
    truths.into_iter().map(|truth| sensor.read(truth)).collect()
}

#[test]
fn a_reading_is_the_nearest_count_to_the_truth_plus_the_offset() {
    fn check<N: Number>(tolerance: f64) {
        let track = Range::within(2.0);
        for (range, counts, truth, expected) in [
            (
                Range::ANGLE,
                360,
                10.4f64.to_radians() - 0.1,
                10f64.to_radians(),
            ),
            (
                Range::ANGLE,
                360,
                -10.6f64.to_radians() - 0.1,
                -11f64.to_radians(),
            ),
            // An angle wraps, and a length stops at the end of its range.
            (Range::ANGLE, 4096, PI - 0.01, -1989.0 * TAU / 4096.0),
            (track, 400, 0.333, 0.43),
            (track, 400, 1.95, 2.0),
        ] {
            let sensor = Sensor::new(range).with_counts(counts).with_offset(0.1);
            let reading: N = sensor
                .prepare::<1>()
                .unwrap()
                .read(range.encode_saturating(truth));
            assert_near(range.decode(reading), expected, tolerance);
        }
    }
    for_numbers!(check: f64 => (2e-9), f32 => (3e-7), Fixed => (2e-9), Q16_16 => (1e-5));
}

#[test]
fn a_delayed_sensor_repeats_its_first_reading_until_the_next_arrives() {
    let late = readings(ANGLE.with_delay(3), [0.1, 0.2, 0.3, 0.4, 0.5, 0.6]);
    for (reading, expected) in late.into_iter().zip([0.1, 0.1, 0.1, 0.1, 0.2, 0.3]) {
        assert_near(reading, expected, 1e-9);
    }
}

#[test]
fn noise_is_white_and_gaussian_and_follows_its_seed() {
    const COUNT: usize = 40_000;
    let noise = |seed| readings(ANGLE.with_noise(0.01, seed), vec![0.0; COUNT]);
    let samples: Vec<_> = noise(0).iter().map(|sample| sample / 0.01).collect();
    let mean = |of: &dyn Fn(usize) -> f64| (1..COUNT).map(of).sum::<f64>() / COUNT as f64;
    // Each tolerance is about four standard errors.
    assert_near(mean(&|i| samples[i]), 0.0, 0.02);
    assert_near(mean(&|i| samples[i] * samples[i]), 1.0, 0.03);
    assert_near(mean(&|i| samples[i] * samples[i - 1]), 0.0, 0.02);
    assert_near(mean(&|i| f64::from(samples[i].abs() > 2.0)), 0.0455, 0.005);
    assert!(noise(7) == noise(7) && noise(7) != noise(8));
}

#[test]
fn a_sensor_refuses_what_it_cannot_model() {
    for (sensor, word) in [
        (Sensor::new(Range::UNBOUNDED), "range"),
        (ANGLE.with_counts(1), "counts"),
        (ANGLE.with_offset(f64::NAN), "offset"),
        (ANGLE.with_noise(-1.0, 0), "noise"),
        (ANGLE.with_delay(4), "delay"),
    ] {
        assert!(
            sensor
                .prepare::<4>()
                .unwrap_err()
                .to_string()
                .contains(word)
        );
    }
}

#[test]
fn an_unwrapped_angle_still_advances_after_thirty_thousand_radians() {
    fn check<N: Number>(direction: f64, tolerance: f64) {
        let mut shaft = Unwrapper::new();
        let mut go = |angle: f64| {
            let moved = shaft.update::<N>(Range::ANGLE.encode_saturating(direction * angle));
            direction * Range::ANGLE.decode(moved)
        };
        assert_eq!(go(3.0), 0.0);
        for step in 2..=10_000 {
            assert_near(go(3.0 * f64::from(step)), 3.0, tolerance);
        }
        assert_near(go(30_000.000_5), 0.0005, tolerance);
        assert_near(shaft.radians(), direction * 30_000.000_5, tolerance);
        assert_eq!(f64::from(shaft.turns()), direction * 4775.0);
    }
    for_numbers!(check: f64 => (1.0, 1e-8), f32 => (-1.0, 1e-6), Fixed => (-1.0, 1e-8), Q16_16 => (1.0, 3e-5));
}

#[test]
fn unwrapping_ignores_a_reading_that_is_not_a_number() {
    let mut shaft = Unwrapper::new();
    let moves = [1.0, f64::NAN, 1.5].map(|angle| shaft.update(angle));
    assert_eq!(moves[1], 0.0);
    assert_near(moves[2], 0.5, 1e-8);
}

#[test]
fn a_steady_velocity_is_found_through_the_wrap_with_the_lag_of_the_filter() {
    fn check<N: Number>(tolerance: f64) {
        let velocity = Velocity::new(50.0).with_filter(0.03).wrapping();
        let velocity = velocity.prepare::<N>(0.01, [Range::ANGLE]).unwrap();
        let mut memory = Memory::new();
        for step in 0..100 {
            let angle = Range::ANGLE.encode_saturating(2.0 + 0.2 * f64::from(step));
            let [found] = velocity.update(&mut memory, [angle]);
            let expected = 20.0 * (1.0 - 0.75f64.powi(step));
            assert_near(Range::within(50.0).decode(found), expected, tolerance);
        }
    }
    for_numbers!(check: f64 => (1e-10), f32 => (1e-4), Fixed => (1e-4), Q16_16 => (3e-3));
}

#[test]
fn a_range_with_ends_holds_the_readings_and_spans_the_counts() {
    // Eight counts of 0.5 each.
    for side in [1.0f64, -1.0] {
        let ends = [1.2 * side, 5.2 * side];
        let sensor = Sensor::new(Range::between(ends[0].min(ends[1]), ends[0].max(ends[1])));
        let truths = [-3.0, 1.44, 1.46, 3.3, 5.1, 9.0].map(|truth| truth * side);
        let expected = [1.2, 1.2, 1.7, 3.2, 5.2, 5.2];
        for (found, expected) in readings(sensor.with_counts(8), truths)
            .into_iter()
            .zip(expected)
        {
            assert_near(found, expected * side, 1e-8);
        }
        assert_near(readings(sensor, [0.0])[0], ends[0], 1e-8);
    }
}
