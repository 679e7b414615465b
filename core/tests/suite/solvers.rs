//! Roots, shooting, aiming and quadrature.

use crate::{assert_near, for_numbers, seeded};
use pendulo_core::integrate::{SecondOrder, Verlet};
use pendulo_core::number::{Q16_16, Real};
use pendulo_core::particle::{
    Aim, Drag, Gravity, Particle, Particles, Trajectory, lagrange_points,
};
use pendulo_core::solve::{Quadrature, find_root, shoot};
use pendulo_core::{Error, Scaled, Units};
use proptest::proptest;
use std::f64::consts::E;

#[test]
fn a_smooth_root_takes_few_evaluations() {
    fn check<T: Real>(tolerance: f64) {
        let mut evaluations = 0;
        let function = |x: T| {
            evaluations += 1;
            x.cos() - x
        };
        // As wide as `Scaled` allows, and backwards.
        let bracket = [120.0, -120.0].map(T::from_f64);
        let root = find_root(function, bracket, T::from_f64(tolerance)).unwrap();
        assert_near(root.value.to_f64(), 0.7390851332151607, tolerance);
        assert!(evaluations <= 20, "{evaluations}");
    }
    for_numbers!(check: f64 => (1e-14), f32 => (1e-6), Scaled => (1e-6));
}

#[test]
fn an_awkward_root_takes_bounded_work() {
    let functions: [fn(f64) -> f64; 4] = [
        |x| x.powi(9),
        |x| if x < 0.0 { -1e-300 } else { 1e300 },
        |x| (700.0 * x).exp_m1(),
        f64::cbrt,
    ];
    for function in functions {
        let mut arguments = Vec::new();
        let noted = |x| {
            arguments.push(x);
            function(x)
        };
        assert_near(
            find_root(noted, [-1.0, 4.0], 0.0).unwrap().value,
            0.0,
            1e-18,
        );
        assert!(arguments.len() <= 194 && arguments.iter().all(|x| (-1.0..=4.0).contains(x)));
    }
}

#[test]
fn a_root_must_be_bracketed_and_defined() {
    let unbracketed = find_root(|x: f64| x * x - 1.0, [-2.0, 2.0], 0.0);
    assert!(matches!(unbracketed, Err(Error::NotBracketed { .. })));
    let undefined = find_root(|x: f64| x.sqrt() - 1.0, [-2.0, 2.0], 0.0);
    assert!(matches!(undefined, Err(Error::Undefined { at: -2.0, .. })));
    assert_eq!(find_root(|x: f64| x, [0.0, 2.0], 0.0).unwrap().value, 0.0);
}

#[test]
fn the_lagrange_points_survive_any_ratio_of_masses() {
    let [l1, l2, ..] = lagrange_points(1.0, 3.0025e-6, 1.496e8).unwrap();
    let earth = 1.496e8 / (1.0 + 3.0025e-6);
    assert_near(earth - l1[0], 1_491_410.0, 2.0);
    assert_near(l2[0] - earth, 1_501_389.0, 2.0);
    let [l1, l2, l3, ..] = lagrange_points(1e300, 1e-300, 1.0).unwrap();
    for x in [l1[0], l2[0], -l3[0]] {
        assert_near(x, 1.0, 1e-12);
    }
}

#[test]
fn shooting_finds_the_launch_speed() {
    fn check<T: Real>(tolerance: f64) {
        let gravity = T::from_f64(-9.8);
        let fall = SecondOrder::new(0.01, |_, _, _| [gravity]).unwrap();
        let positions = [0.0, 50.0].map(T::from_f64);
        let within = |speeds: [f64; 2]| {
            shoot(
                &fall,
                Verlet,
                500,
                positions,
                speeds.map(T::from_f64),
                T::ZERO,
            )
        };
        assert_near(
            within([10.0, 45.0]).unwrap().value.to_f64(),
            34.5,
            tolerance,
        );
        assert!(matches!(
            within([10.0, 30.0]),
            Err(Error::NotBracketed { .. })
        ));
    }
    for_numbers!(check: f64 => (1e-11), f32 => (1e-3), Scaled => (1e-4));
}

/// At 25 m/s, with a terminal speed of 30 m/s in any `wind`, or else in a vacuum.
fn aim<T: Real>(target: [f64; 2], wind: Option<f64>, path: Trajectory) -> Result<f64, Error> {
    let units = Units::fitting(200.0, 60.0, 30.0);
    let mut ball = Particles::<T, 2, 2>::new(0.002, units)?;
    ball.add(Particle::at([0.0; 2]))?;
    let drag = Drag::quadratic_to(30.0, 9.81, units)?;
    let drag = wind.map(|wind| drag.with_wind([wind, 0.0])).transpose()?;
    let forces = (Gravity::down(9.81, units)?, drag);
    Aim::new(target, 0.001, 25.0, 10.0)?.angle(path, &ball, Verlet, &forces)
}

#[test]
fn a_throw_into_the_wind_is_aimed_as_scipy_aims_it() {
    fn check<T: Real>(tolerance: f64) {
        for (path, angle) in [
            (Trajectory::Low, 0.451610801),
            (Trajectory::High, 0.985969678),
        ] {
            assert_near(
                aim::<T>([30.0, 2.0], Some(-5.0), path).unwrap(),
                angle,
                tolerance,
            );
        }
    }
    for_numbers!(check: f64 => (2e-6), f32 => (5e-5), Scaled => (5e-5));
}

#[test]
fn a_target_is_hit_up_to_the_edge_of_reach_and_no_further() {
    // The envelope of all throws, at a distance whose best angle is between those first tried.
    let (x, k) = (50.0f64, 25.0 * 25.0 / 9.81);
    let edge = k / 2.0 - x * x / (2.0 * k);
    for y in [edge - 0.01, edge - 5.0, -40.0] {
        let root = (k * k - x * x - 2.0 * k * y).sqrt();
        for (path, rise) in [(Trajectory::Low, k - root), (Trajectory::High, k + root)] {
            assert_near(aim::<f64>([x, y], None, path).unwrap(), rise.atan2(x), 1e-5);
        }
    }
    let Err(Error::OutOfReach { miss, angle, .. }) =
        aim::<f64>([x, edge + 0.01], None, Trajectory::Low)
    else {
        panic!("a throw went beyond the envelope");
    };
    // The envelope's slope is −x / k.
    assert_near(miss, 0.01 * (x / k).atan().cos(), 1e-4);
    assert_near(angle, k.atan2(x), 1e-3);
    let behind = aim::<f64>([-20.0, 0.0], None, Trajectory::High);
    assert!(matches!(behind, Err(Error::OutOfReach { .. })));
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn each_trajectory_is_the_one_that_was_asked_for(x in 0.5..55.0f64, below in 0.1..45.0) {
        let k = 25.0 * 25.0 / 9.81;
        let y: f64 = k / 2.0 - x * x / (2.0 * k) - below;
        let root = (k * k - x * x - 2.0 * k * y).sqrt();
        for (path, rise) in [(Trajectory::Low, k - root), (Trajectory::High, k + root)] {
            assert_near(aim::<f64>([x, y], None, path).unwrap(), rise.atan2(x), 1e-5);
        }
    }

    #[test]
    fn a_near_target_has_a_lob_in_any_wind(x in 3.0..14.0, y in -3.0..3.0, wind in -10.0..2.0) {
        let angle = |path| aim::<f32>([x, y], Some(wind), path).unwrap();
        assert!(angle(Trajectory::Low) < 0.9 && angle(Trajectory::High) > 1.0);
    }
}

#[test]
fn each_rule_sums_an_exponential_as_the_geometric_series_does() {
    fn check<T: Real>(tolerance: f64) {
        let (width, exp) = (0.1f64, |x: T| T::from_f64(x.to_f64().exp()));
        let left = width * (E - 1.0) / width.exp_m1();
        for (rule, expected, gaps) in [
            (Quadrature::Rectangle, left, 10),
            (Quadrature::Midpoint, left * (width / 2.0).exp(), 20),
            (Quadrature::Trapezoid, left + width * (E - 1.0) / 2.0, 10),
        ] {
            let area = rule.of_function(exp, [0.0, 1.0], 10).unwrap();
            assert_near(area.to_f64(), expected, tolerance);
            let spacing = 1.0 / f64::from(gaps);
            let sample = |i| exp(T::from_f64(f64::from(i) * spacing));
            let samples: Vec<_> = (0..=gaps).map(sample).collect();
            let area = rule.of_samples(&samples, spacing).unwrap();
            assert_near(area.to_f64(), expected, tolerance);
        }
    }
    for_numbers!(check: f64 => (1e-14), f32 => (5e-7), Scaled => (5e-7), Q16_16 => (1e-4));
}

#[test]
fn quadrature_at_its_edges() {
    let rule = Quadrature::Midpoint;
    let backwards = rule.of_function(|x: f32| x * x, [3.0, 0.0], 1_000_000);
    assert_near(backwards.unwrap().into(), -9.0, 2e-6);
    assert_eq!(rule.of_function(|x: f32| x, [3.0, 3.0], 1), Ok(0.0));
    let too_much = rule.of_function(|x: Scaled| x, [0.0, 100.0], 100).unwrap();
    assert!(too_much.is_saturated());
    assert!(rule.of_function(|x: f32| x, [0.0, 1.0], 0).is_err());
    assert!(rule.of_samples(&[1.0; 4], 1.0).is_err());
    assert!(Quadrature::Trapezoid.of_samples(&[1.0], 1.0).is_err());
}
