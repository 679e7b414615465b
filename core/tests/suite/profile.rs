use crate::{assert_near, for_numbers, seeded};
use pendulo_core::control::Profile;
use pendulo_core::number::{Fixed, Number, Q16_16, Range};
use proptest::prelude::*;

const RANGE: Range = Range::within(10.0);

/// 3 m at up to 2 m/s and 4 m/s²: half a second up, one cruising, and half down.
fn follows_the_trapezoid<N: Number>(tolerance: f64) {
    let profile = Profile::<N>::new(2.0, 4.0, 0.001, RANGE).unwrap();
    for side in [1.0, -1.0] {
        let mut progress = profile.start(N::ZERO);
        let target = RANGE.encode("target", 3.0 * side).unwrap();
        for step in 1..=2100 {
            let point = profile.update(&mut progress, target);
            let time = (0.001 * f64::from(step)).min(2.0);
            let (up, down) = (time.min(0.5), (time - 1.5).max(0.0));
            let position = 2.0 * up * up + 2.0 * (time - up) - 2.0 * down * down;
            // It leads the continuous motion by half a step.
            assert_near(
                RANGE.decode(point.position),
                side * position,
                0.001 + tolerance,
            );
            assert_near(
                Range::within(2.0).decode(point.velocity),
                side * 4.0 * (up - down),
                0.0041,
            );
            assert!(step <= 2000 || (point.position, point.velocity) == (target, N::ZERO));
        }
    }
}

#[test]
fn it_follows_the_trapezoid_and_lands_exactly() {
    for_numbers!(follows_the_trapezoid: f32 => (1e-6), Fixed => (1e-8), Q16_16 => (2e-5));
}

#[test]
fn an_angle_goes_the_short_way_round() {
    let profile = Profile::<Fixed>::new(1.0, 10.0, 0.01, Range::ANGLE).unwrap();
    let (mut progress, target) = (
        profile.start(Fixed::from_radians(3.0)),
        Fixed::from_radians(-3.0),
    );
    let steps = (1..100).find(|_| profile.update(&mut progress, target).position == target);
    // 0.283 rad at 1 rad/s, and 0.1 s for the ramps.
    assert_eq!(steps, Some(38));
}

#[test]
fn a_target_that_is_not_finite_makes_it_brake() {
    let profile = Profile::<f64>::new(2.0, 4.0, 0.001, RANGE).unwrap();
    let mut progress = profile.start(0.0);
    let mut last = |target| {
        (0..1000)
            .map(|_| profile.update(&mut progress, target))
            .last()
            .unwrap()
    };
    assert_near(last(9.0).position, 1.5, 0.0011);
    let stopped = last(f64::NAN);
    assert_near(stopped.position, 2.0, 1e-6);
    assert_eq!(stopped.velocity, 0.0);
}

#[test]
fn settings_that_cannot_work_are_refused() {
    let refusal = |speed, acceleration, range| {
        Profile::<Fixed>::new(speed, acceleration, 0.001, range)
            .unwrap_err()
            .to_string()
    };
    assert!(refusal(0.0, 1.0, RANGE).contains("top_speed"));
    assert!(refusal(1.0, f64::NAN, RANGE).contains("acceleration"));
    assert!(refusal(1.0, 1.0, Range::UNBOUNDED).contains("range"));
    assert!(refusal(1e6, 1.0, RANGE).contains("too long"));
    assert!(refusal(1.0, 1e-9, RANGE).contains("too slow"));
}

/// A top speed, an acceleration, and how many steps they last.
type Limits = (f64, f64, usize);

/// The positions on the way to `target` in 10 ms steps, each of which must keep its limits. It must
/// have landed by the end.
fn moves<N: Number>(range: Range, target: f64, changes: &[Limits], grain: f64) -> Vec<f64> {
    let target: N = range.encode("target", target).unwrap();
    let mut progress = Profile::<N>::new(1.0, 1.0, 0.01, range)
        .unwrap()
        .start(N::ZERO);
    let (mut path, mut velocity) = (vec![0.0], 0.0f64);
    for &(top_speed, acceleration, steps) in changes {
        let profile = Profile::<N>::new(top_speed, acceleration, 0.01, range).unwrap();
        for _ in 0..steps {
            let point = profile.update(&mut progress, target);
            let position = range.decode(point.position);
            let next = range
                .decode(range.encode_saturating::<f64>(position - path[path.len() - 1]))
                / 0.01;
            let (change, slack) = (acceleration * 0.01, 300.0 * grain);
            assert!(
                (next - velocity).abs() <= change + slack,
                "{velocity} to {next}"
            );
            assert!(
                next.abs() <= top_speed.max(velocity.abs() - change) + slack,
                "{next}"
            );
            // What it feeds forward may be a step ahead, and in `Fixed` stops at the top speed.
            let fed = Range::within(top_speed).decode(point.velocity);
            let within = |speed: f64| speed.clamp(-top_speed, top_speed);
            assert_near(within(fed), within(next), change + slack);
            path.push(position);
            velocity = next;
        }
    }
    assert_near(path[path.len() - 1], range.decode(target), 1e-12);
    assert_eq!(velocity, 0.0);
    path
}

fn takes_new_limits<N: Number>(grain: f64) {
    let landing = |path: &[f64]| {
        path.iter()
            .rposition(|at| (at - 5.0).abs() > grain)
            .unwrap() as f64
            / 100.0
    };
    let furthest = |path: &[f64]| path.iter().copied().fold(0.0, f64::max);
    // After 1 s it is at 1.5 m and 2 m/s. It cruises for 0.75 s more, and brakes for 2.
    let path = moves::<N>(RANGE, 5.0, &[(2.0, 4.0, 100), (2.0, 1.0, 400)], grain);
    assert_near(landing(&path), 3.75, 0.03);
    assert_near(furthest(&path), 5.0, grain);
    // It slows for 0.375 s, covers 3 m at 0.5 m/s, and stops in 0.125 s.
    let path = moves::<N>(RANGE, 5.0, &[(2.0, 4.0, 100), (0.5, 4.0, 800)], grain);
    assert_near(landing(&path), 7.5, 0.03);
    assert_near(furthest(&path), 5.0, grain);
    // From 3.5 m it needs 2 m to stop.
    let path = moves::<N>(RANGE, 5.0, &[(2.0, 4.0, 200), (2.0, 1.0, 400)], grain);
    assert_near(furthest(&path), 5.5, 0.011);
    // A top speed that is turned up at every step, as by a knob, is followed: 0.5 t + 0.25 t² is 3.
    let knob = (0..300).map(|step| (0.5 + 0.005 * f64::from(step), 100.0, 1));
    let path = moves::<N>(
        RANGE,
        5.0,
        &Vec::from_iter(knob.chain([(2.0, 100.0, 100)])),
        grain,
    );
    assert_near(path[260], 3.0, 0.02);
}

#[test]
fn it_lands_within_limits_that_change_on_the_way() {
    for_numbers!(takes_new_limits: f64 => (1e-12), f32 => (1e-6), Fixed => (1e-8), Q16_16 => (2e-5));
}

#[test]
fn it_stops_at_the_end_of_its_range_if_it_cannot_brake() {
    let [brisk, gentle] =
        [40.0, 0.5].map(|it| Profile::<Fixed>::new(8.0, it, 0.01, RANGE).unwrap());
    for side in [1.0, -1.0] {
        let (mut progress, target) = (
            brisk.start(Fixed::ZERO),
            RANGE.encode("x", 9.0 * side).unwrap(),
        );
        let path = Vec::from_iter((0..600).map(|step| {
            let profile = if step < 80 { &brisk } else { &gentle };
            side * RANGE.decode(profile.update(&mut progress, target).position)
        }));
        assert!(path.iter().all(|&at| at > 0.0) && path.iter().any(|&at| at > 9.999_999));
        assert_near(path[599], 9.0, 1e-8);
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn it_lands_within_its_limits_however_they_change(
        target in -3.0..3.0f64,
        mut changes in prop::collection::vec((0.2..6.0f64, -0.5..2.5f64, 1..80usize), 2..6),
    ) {
        // Accelerations of 0.3 to 300, at which it can need 60 m to stop.
        changes.iter_mut().for_each(|change| change.1 = 10f64.powf(change.1));
        let last = changes[changes.len() - 1];
        changes.push((last.0, last.1, 8000));
        for range in [Range::within(64.0), Range::ANGLE] {
            moves::<f64>(range, target, &changes, 1e-11);
            moves::<f32>(range, target, &changes, 4e-6);
            moves::<Fixed>(range, target, &changes, 3e-8);
            moves::<Q16_16>(range, target, &changes, 2e-5);
        }
    }

    #[test]
    fn it_keeps_its_limits_whatever_the_target_does(
        speed in 0.5..20.0f64,
        acceleration in 1.0..3000.0f64,
        moves in prop::collection::vec((-10.0..10.0f64, 1..300), 1..6),
    ) {
        let profile = Profile::<f64>::new(speed, acceleration, 0.01, RANGE).unwrap();
        let mut progress = profile.start(0.0);
        let (mut position, mut velocity) = (0.0, 0.0);
        let end = moves[moves.len() - 1].0;
        for (target, steps) in moves.into_iter().chain([(end, 6000)]) {
            for _ in 0..steps {
                let next = profile.update(&mut progress, target).position;
                let next_velocity = (next - position) / 0.01;
                prop_assert!(next.abs() <= 10.0 && next_velocity.abs() <= speed + 1e-9);
                prop_assert!((next_velocity - velocity).abs() <= acceleration * 0.01 + 1e-9);
                (position, velocity) = (next, next_velocity);
            }
        }
        prop_assert!((position - end).abs() < 1e-13 && velocity == 0.0);
    }
}

#[test]
fn a_target_beyond_either_end_of_a_one_sided_range_is_taken_as_that_end() {
    fn check<N: Number>(tolerance: f64) {
        for (low, high) in [(1.0, 5.0), (-5.0, 0.0)] {
            let range = Range::between(low, high);
            let profile = Profile::<N>::new(2.0, 4.0, 0.01, range).unwrap();
            let mut progress = profile.start(range.encode_saturating(low + 2.0));
            for (target, expected) in [(-9.0, low), (9.0, high)] {
                let target = range.encode_saturating(target);
                let points = (0..500).map(|_| profile.update(&mut progress, target));
                let last = points.fold(N::ZERO, |_, point| point.position);
                assert_near(range.decode(last), expected, tolerance);
            }
        }
        assert!(Profile::<N>::new(2.0, 4.0, 0.01, Range::between(5.0, 1.0)).is_err());
    }
    check::<Fixed>(1e-8);
    check::<f64>(1e-8);
    check::<Q16_16>(1e-4);
}
