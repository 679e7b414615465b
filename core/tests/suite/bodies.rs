//! Mass properties, the flywheel and the rigid body.

use crate::{RoundedStep, assert_near, for_numbers, seeded};
use fixed::types::{I4F28, I12F20};
use pendulo_core::body::{Flywheel, Inertia, MassProperties, Quaternion, RigidBody};
use pendulo_core::integrate::{Rk4, Verlet};
use pendulo_core::number::{Q, Q16_16, Real};
use pendulo_core::{Dimension, Error, Scaled, Units, Vector};
use proptest::prelude::*;

/// The spin of the body of inertias 1, 2 and 3, at the start and after 10 s.
const START: [f64; 3] = [0.01, 2.0, 0.01];
const FLIPPED: [f64; 3] = [-0.041049968, -1.999603686, 0.025067242];

#[track_caller]
fn assert_close(found: [f64; 3], expected: [f64; 3], tolerance: f64) {
    assert_near((Vector(found) - Vector(expected)).length(), 0.0, tolerance);
}

fn askew() -> Quaternion<f64> {
    Quaternion::about(Vector([1.0, -2.0, 0.5]), 1.1)
}

fn spinning<T: Real>(inertia: Inertia, spin: [f64; 3]) -> RigidBody<T> {
    let units = inertia.fitting_units(Vector(spin).length(), 0.0);
    let mut body = RigidBody::new(inertia, 0.001, units).unwrap();
    body.set_spin(spin).unwrap();
    body
}

#[test]
fn shapes_have_their_textbook_moments() {
    for (shape, moments) in [
        (
            MassProperties::cuboid(12.0, [1.0, 2.0, 3.0]),
            [13.0, 10.0, 5.0],
        ),
        (MassProperties::sphere(5.0, 3.0), [18.0; 3]),
        (MassProperties::shell(5.0, 3.0), [30.0; 3]),
        (MassProperties::cylinder(12.0, 2.0, 3.0), [21.0, 21.0, 24.0]),
        (
            MassProperties::tube(12.0, 1.0, 2.0, 3.0),
            [24.0, 24.0, 30.0],
        ),
    ] {
        assert_close(
            shape.unwrap().inertia().angular_momentum([1.0; 3]),
            moments,
            1e-13,
        );
    }
}

#[test]
fn points_have_the_sums_of_their_moments() {
    let pair = MassProperties::points([(1.0, [4.0, 8.0, 1.0]), (3.0, [0.0, 0.0, 1.0])]).unwrap();
    assert_eq!((pair.mass(), pair.centre()), (4.0, [1.0, 2.0, 1.0]));
    let about_centre = [[48.0, -24.0, 0.0], [-24.0, 12.0, 0.0], [0.0, 0.0, 60.0]];
    assert_eq!(pair.inertia().tensor(), about_centre);
    let about_origin = [[68.0, -32.0, -4.0], [-32.0, 20.0, -8.0], [-4.0, -8.0, 80.0]];
    assert_eq!(pair.inertia_about([0.0; 3]).unwrap().tensor(), about_origin);
}

#[test]
fn a_bitmap_is_the_plate_that_it_draws() {
    // A 0.4 × 0.2 m plate of 2 kg, with a margin on two sides.
    let ink = |column, row| if column >= 1 && row < 2 { 0.25 } else { 0.0 };
    let plate = MassProperties::bitmap([5, 3], 0.1, ink).unwrap();
    assert_close(plate.centre(), [0.3, 0.1, 0.0], 1e-15);
    let moments = [0.04 / 6.0, 0.16 / 6.0, 0.2 / 6.0];
    assert_close(plate.inertia().angular_momentum([1.0; 3]), moments, 1e-15);
    assert!(MassProperties::bitmap([5, 3], 0.1, |_, _| 0.0).is_err());
}

#[test]
fn a_turn_is_that_of_rodrigues_formula() {
    let (axis, vector) = (Vector([1.0, -2.0, 0.5]), Vector([0.3, 0.4, -2.0]));
    let turned = vector.rotated(axis, 1.1);
    assert_close(askew().to_world(vector).0, turned.0, 1e-14);
    assert_close(askew().to_body(turned).0, vector.0, 1e-14);
    let both = Quaternion::about(vector, 0.7) * askew();
    assert_close(
        both.to_world(vector).0,
        turned.rotated(vector, 0.7).0,
        1e-14,
    );
}

#[test]
fn a_free_body_flips_and_keeps_its_energy_and_momentum() {
    fn check<T: Real>(flip: f64, drift: f64, unit: f64) {
        let mut body = spinning::<T>(Inertia::principal([1.0, 2.0, 3.0]).unwrap(), START);
        let mut worst = [0.0f64; 3];
        for step in 1..=100_000 {
            body.coast(Rk4);
            if step == 10_000 {
                assert_close(body.spin(), FLIPPED, flip);
            }
            let errors = [
                body.energy() / 4.0002 - 1.0,
                (Vector(body.angular_momentum()) - Vector([0.01, 4.0, 0.03])).length() / 4.0,
                Vector(body.attitude().components().map(T::to_f64)).length() - 1.0,
            ];
            worst = [0, 1, 2].map(|i| worst[i].max(errors[i].abs()));
        }
        assert!(body.energy().is_finite() && body.saturations() == 0);
        assert_near(worst[0], 0.0, drift);
        assert_near(worst[1], 0.0, drift);
        assert_near(worst[2], 0.0, unit);
    }
    for_numbers!(check: f64 => (2e-9, 1e-10, 1e-15), f32 => (1e-4, 2e-4, 3e-7), Scaled => (1e-4, 2e-4, 2e-7));
}

#[test]
fn a_full_tensor_tumbles_as_its_principal_axes_do() {
    fn check<T: Real>(tolerance: f64) {
        let plate = MassProperties::cuboid(12.0, [2f64.sqrt(), 1.0, 0.0]).unwrap();
        let inertia = Inertia::new(plate.turned_by(askew()).inertia().tensor()).unwrap();
        assert_close(inertia.principal_moments(), [1.0, 2.0, 3.0], 1e-14);
        let mut body = spinning::<T>(inertia, askew().to_world(Vector(START)).0);
        (0..10_000).for_each(|_| body.coast(Rk4));
        assert_close(askew().to_body(Vector(body.spin())).0, FLIPPED, tolerance);
    }
    for_numbers!(check: f64 => (2e-9), Scaled => (1e-3));
}

#[test]
fn a_torque_in_the_world_adds_its_impulse() {
    fn check<T: Real>(tolerance: f64) {
        let inertia = Inertia::principal([2e-4, 3e-4, 4e-4]).unwrap();
        let units = inertia.fitting_units(20.0, 1e-3);
        let mut body = RigidBody::<T>::new(inertia, 0.001, units).unwrap();
        body.set_spin([5.0, 0.0, 0.0]).unwrap();
        // A quarter turn about z lays the body's x along the world's y.
        body.set_attitude(Quaternion::new([1.0, 0.0, 0.0, 1.0].map(T::from_f64)));
        let torque = units.encode_vector("torque", [1e-3, 0.0, -5e-4], Dimension::TORQUE);
        let torque = torque.unwrap();
        (0..2000).for_each(|_| body.step(Rk4, |attitude, _| attitude.to_body(torque)));
        assert_close(body.angular_momentum(), [2e-3, 1e-3, -1e-3], tolerance);
    }
    for_numbers!(check: f64 => (1e-12), Scaled => (1e-7));
}

#[test]
fn an_impossible_or_singular_inertia_is_refused() {
    let big_product = [[1.0, 0.9, 0.0], [0.9, 1.0, 0.0], [0.0, 0.0, 1.0]];
    for refused in [
        Inertia::principal([1.0, 2.0, 3.001]),
        Inertia::principal([-1.0, 2.0, 2.0]),
        Inertia::principal([-1.0; 3]),
        Inertia::new(big_product),
    ] {
        assert!(matches!(refused, Err(Error::ImpossibleInertia { .. })));
    }
    let skew = [[1.0, 0.1, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    for refused in [Inertia::new(skew), Inertia::principal([1.0, f64::NAN, 1.0])] {
        assert!(matches!(refused, Err(Error::Parameter { .. })));
    }
    for length in [0.0, 1.0] {
        let rod = MassProperties::cylinder(1.0, 0.0, length).unwrap();
        let body = RigidBody::<f64>::new(rod.turned_by(askew()).inertia(), 0.001, Units::SI);
        assert!(matches!(body, Err(Error::SingularInertia { .. })));
    }
}

#[test]
fn a_flywheel_spins_up_exponentially() {
    fn check<T: Real>(tolerance: f64) {
        let units = Units::fitting(1000.0, 200.0, 40.0);
        let mut wheel = Flywheel::<T>::new(0.05, 0.01, 0.001, units).unwrap();
        wheel.set_torque(2.0).unwrap();
        (0..5000).for_each(|_| wheel.step(Verlet));
        let spin = 200.0 * (1.0 - (-1f64).exp());
        assert_near(wheel.spin() / spin, 1.0, tolerance);
        assert_near(wheel.energy() / (0.025 * spin * spin), 1.0, 2.0 * tolerance);
    }
    for_numbers!(check: f64 => (1e-7), f32 => (1e-5), Scaled => (1e-5));
}

fn coasting<T: Real>(inertia: Inertia, step: f64, spin: [f64; 3], steps: u32) -> RigidBody<T> {
    let mut body = RigidBody::new(
        inertia,
        step,
        Units::SI.with_mass(inertia.principal_moments()[0]),
    )
    .unwrap();
    body.set_spin(spin).unwrap();
    (0..steps).for_each(|_| body.coast(Rk4));
    assert_eq!(body.saturations(), 0);
    body
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_q_format_coasts_as_f64_does_at_any_step(
        sides in (0.01..1.0, 0.01..1.0).prop_map(|(width, depth)| [1.0, width, depth]),
        skew in prop_oneof![Just(0.0), 0.0..3.0],
        spin in [-1.0..1.0, -1.0..1.0, -1.0..1.0],
        // The longest turn too far for the unchecked step.
        step in (-12.0..-1.0).prop_map(f64::exp2),
    ) {
        fn check<T: Real>(inertia: Inertia, step: f64, spin: [f64; 3], bits: i32) {
            let (body, exact) = (coasting::<T>(inertia, step, spin, 20), coasting::<f64>(inertia, step, spin, 20));
            let tolerance = (20.0 + 400.0 * step) * 0.5f64.powi(bits);
            assert_close(body.spin(), exact.spin(), tolerance);
            for (found, expected) in body.attitude().components().into_iter().zip(exact.attitude().components()) {
                assert_near(found.to_f64(), expected, tolerance);
            }
        }
        let turn = Quaternion::about(Vector([1.0, -2.0, 0.5]), skew);
        let inertia = MassProperties::cuboid(12.0, sides).unwrap().turned_by(turn).inertia();
        check::<Q16_16>(inertia, step, spin, 16);
        check::<Q<I12F20>>(inertia, step, spin, 20);
        check::<Scaled>(inertia, step, spin, 24);
        check::<Q<I4F28>>(inertia, step, spin, 28);
    }
}

#[test]
fn rounding_acts_as_no_steady_torque() {
    let block = MassProperties::cuboid(12.0, [1.0, 0.513, 0.145]).unwrap();
    for (shape, size, most) in [(block, 1.0, 0.015), (block.turned_by(askew()), 0.1, 0.06)] {
        let mut bias = Vector::ZERO;
        for case in 0..10_000 {
            let spin = [2.0, 3.0, 5.0].map(|x| size * (f64::sqrt(x) * f64::from(case)).fract());
            let mut body = coasting::<Scaled>(shape.inertia(), 0.04, spin, 0);
            let exact = coasting::<f64>(shape.inertia(), 0.04, body.spin(), 1);
            body.set_attitude(Quaternion::new(
                [1.0, spin[0], spin[1], spin[2]].map(Scaled::from_f64),
            ));
            body.coast(Rk4);
            bias += Vector(body.spin()) - Vector(exact.spin());
        }
        // In last places a step.
        (bias.0.iter()).for_each(|sum| assert_near(sum / 1e4 * 2f64.powi(24), 0.0, most));
    }
}

#[test]
fn a_steady_spin_turns_by_the_steps_that_are_taken() {
    fn check<T: Real>(step_taken: f64, tolerance: f64) {
        let body = coasting::<T>(
            Inertia::principal([2.0, 3.0, 4.0]).unwrap(),
            1e-3,
            [0.0, 0.0, 0.75],
            2000,
        );
        let (sin, cos) = (0.75 * 1000.0 * step_taken).sin_cos();
        assert_eq!(body.spin(), [0.0, 0.0, 0.75]);
        for (found, expected) in body
            .attitude()
            .components()
            .into_iter()
            .zip([cos, 0.0, 0.0, sin])
        {
            assert_near(found.to_f64(), expected, tolerance);
        }
    }
    for_numbers!(check: Q<I4F28> => (1e-3, 2e-7), Q<RoundedStep> => (66.0 / 65_536.0, 1e-3));
}

#[test]
fn an_attitude_that_saturated_on_its_way_in_is_counted() {
    let mut body = spinning::<Scaled>(Inertia::principal([1.0; 3]).unwrap(), START);
    body.set_attitude(Quaternion::new(
        [500.0, 100.0, 0.0, 0.0].map(Scaled::from_f64),
    ));
    body.coast(Rk4);
    assert!(body.saturations() > 0);
}
