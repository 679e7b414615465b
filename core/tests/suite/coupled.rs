//! Pendulums with a moving pivot. `tests/reference/coupled.py` gives the expected values.

use crate::{after, assert_near, for_numbers};
use pendulo_core::Units;
use pendulo_core::integrate::Rk4;
use pendulo_core::linkage::{Body, Linkage, Servo};
use pendulo_core::model::*;
use pendulo_core::number::{Fixed, Number, Q8_24, Q16_16};

const ROD: Pendulum = Pendulum::rod(0.1, 0.6);
const CART_POLE: CartPole = CartPole::new(1.0, ROD);
const FURUTA: Furuta = Furuta::new(0.2, 0.005, ROD);

/// The positions and velocities 2 s after the pendulum is let go at 2 rad, under a steady `input`.
fn released<N: Number>(model: impl Model<2, 1>, input: f64) -> ([f64; 2], [f64; 2]) {
    let ranges = (Ranges::new().with_position([2.4, 0.0]))
        .with_velocity([10.0; 2])
        .with_input([1.0]);
    let rig = model.prepare::<N>(0.001, ranges).unwrap();
    let input = rig.input_ranges()[0].encode("input", input).unwrap();
    let mut state = rig.state([0.0, 2.0], [0.0; 2]).unwrap();
    for _ in 0..2000 {
        rig.step(Rk4, &mut state, [input]);
    }
    assert_eq!(state.saturations(), 0);
    (rig.position(&state), rig.velocity(&state))
}

fn cart_pole<N: Number>(tolerance: f64) {
    let ([cart, angle], _) = released::<N>(CART_POLE.with_damping(0.3, 0.2), 0.5);
    assert_near(cart, 0.7858551948, tolerance);
    assert_near(angle, -0.2018264911, tolerance);
}

#[test]
fn the_cart_pole_follows_scipy_in_every_kind_of_number() {
    for_numbers!(cart_pole: f64 => (1e-9), f32 => (3e-5), Fixed => (1e-4), Q8_24 => (1e-4), Q16_16 => (1e-2));
}

fn furuta<N: Number>(tolerance: f64) {
    let ([arm, angle], _) = released::<N>(FURUTA.with_damping(0.002, 0.2), 0.02);
    assert_near(arm, 3.1324560580, tolerance);
    assert_near(angle, -0.6625912552, tolerance);
}

#[test]
fn furutas_pendulum_follows_scipy_in_every_kind_of_number() {
    for_numbers!(furuta: f64 => (1e-8), f32 => (3e-5), Fixed => (5e-4), Q16_16 => (1e-2));
}

fn carried<N: Number>(tolerance: f64) {
    let model = ArmPendulum::new(0.2, ROD.with_friction(Viscous(0.2)));
    let ranges = Ranges::new().with_velocity([15.0]).with_input([5.0, 5.0]);
    let rig = model.prepare::<N>(0.001, ranges).unwrap();
    let mut state = rig.state([2.0], [0.0]).unwrap();
    for step in 0..2000 {
        // The velocity is held over the step, so it is the one at the middle.
        let arm = [0.002 * (f64::from(step) + 0.5), 2.0];
        let arm = arm.map(|value| rig.input_ranges()[0].encode("arm", value).unwrap());
        rig.step(Rk4, &mut state, arm);
    }
    assert_near(rig.position(&state)[0], 0.2300215675, tolerance);
}

#[test]
fn a_pendulum_on_a_given_arm_follows_scipy_in_every_kind_of_number() {
    for_numbers!(carried: f64 => (5e-6), f32 => (3e-5), Fixed => (1e-4), Q8_24 => (1e-4), Q16_16 => (1e-2));
}

fn double_pendulum<N: Number>(tolerance: f64) {
    for (link, expected) in [
        (Pendulum::point_mass(1.0, 1.0), [1.971061857, 0.919742848]),
        (Pendulum::rod(1.0, 1.0), [1.663826, 1.274872]),
    ] {
        let (model, ranges) = (DoublePendulum::new(link, 1.0, link), Ranges::new());
        let swing = model
            .prepare::<N>(0.001, ranges.with_velocity([15.0; 2]))
            .unwrap();
        let state = after(
            &swing,
            Rk4,
            swing.state([2.0, 1.0], [0.0; 2]).unwrap(),
            3000,
        );
        let (position, velocity) = (swing.position(&state), swing.velocity(&state));
        assert_near(position[0], expected[0], tolerance);
        assert_near(position[1], expected[1], tolerance);
        let first_energy = model.energy([2.0, 1.0], [0.0; 2]);
        assert_near(
            model.energy(position, velocity),
            first_energy,
            10.0 * tolerance,
        );
    }
}

#[test]
fn the_double_pendulum_follows_scipy_in_every_kind_of_number() {
    for_numbers!(double_pendulum: f64 => (1e-6), f32 => (3e-5), Fixed => (5e-4), Q16_16 => (1e-2));
}

/// Two unlike rods, whose servos start at their limits.
fn arm<N: Number>(tolerance: f64) {
    let servos = [(1.17, 4.0), (1.45, 0.49)].map(|(target, torque)| {
        Servo::new(target, 20.0, 2.5)
            .with_torque(torque)
            .with_limit(12.0)
    });
    let mut rods = Linkage::<f64, 6>::new(9.81, 0.001, Units::SI).unwrap();
    for (index, (mass, length, top)) in [(1.0, 0.3, 0.0), (0.8, 0.25, -0.3)].into_iter().enumerate()
    {
        rods.add(Body::rod(mass, length, [0.0, top], 0.0)).unwrap();
        rods.add_pin(index.checked_sub(1), index, [0.0, top])
            .unwrap();
        rods.set_servo(index, servos[index]).unwrap();
    }
    (0..200).for_each(|_| _ = rods.step(Rk4));

    let links = DoublePendulum::new(Pendulum::rod(1.0, 0.3), 0.3, Pendulum::rod(0.8, 0.25));
    let ranges = Ranges::new().with_velocity([40.0; 2]);
    let arm = links
        .with_servos(servos)
        .prepare::<N>(0.001, ranges)
        .unwrap();
    let state = after(&arm, Rk4, arm.state([0.0; 2], [0.0; 2]).unwrap(), 200);
    for (angle, rod) in arm.position(&state).into_iter().zip(rods.iter()) {
        assert_near(angle, rod.angle, tolerance);
    }
}

#[test]
fn an_arm_moves_as_the_same_rods_do_in_a_linkage() {
    for_numbers!(arm: f64 => (1e-6), f32 => (1e-5), Fixed => (1e-4), Q16_16 => (1e-3));
}

#[test]
fn energy_grows_by_the_work_of_the_input() {
    let lifted = 0.1 * 9.81 * 0.3 * (1.0 - 2f64.cos());
    for input in [0.0, 0.02] {
        let (position, velocity) = released::<f64>(CART_POLE, input);
        let energy = CART_POLE.energy(position, velocity);
        assert_near(energy, lifted + input * position[0], 1e-9);

        let (position, velocity) = released::<f64>(FURUTA, input);
        let energy = FURUTA.energy(position, velocity);
        assert_near(energy, lifted + input * position[0], 1e-9);
    }
}

#[test]
fn dry_friction_holds_a_pendulum_on_a_gently_moved_arm() {
    let model = ArmPendulum::new(0.2, ROD.with_friction(Dry(1.0)));
    let rig = model.prepare::<f64>(0.001, Ranges::new()).unwrap();
    // The pendulum feels half of the arm's acceleration.
    for (acceleration, velocity) in [(1.9, 0.0), (3.0, -0.0005)] {
        let mut state = rig.state([0.0], [0.0]).unwrap();
        rig.step(Rk4, &mut state, [0.0, acceleration]);
        assert_near(rig.velocity(&state)[0], velocity, 1e-8);
    }
}

#[test]
fn impossible_parameters_are_named() {
    for (checked, name) in [
        (CartPole::new(0.0, ROD).check(), "cart_mass"),
        (CART_POLE.with_damping(-1.0, 0.0).check(), "cart_damping"),
        (CART_POLE.with_damping(0.0, f64::NAN).check(), "damping"),
        (DoublePendulum::new(ROD, 0.0, ROD).check(), "joint_distance"),
        (
            DoublePendulum::new(ROD, 0.6, ROD)
                .with_servos([Servo::new(0.0, -1.0, 0.0); 2])
                .check(),
            "kp",
        ),
        (Furuta::new(0.0, 0.005, ROD).check(), "arm_length"),
        (Furuta::new(0.2, 0.0, ROD).check(), "arm_inertia"),
        (FURUTA.with_damping(-1.0, 0.0).check(), "arm_damping"),
        (
            ArmPendulum::new(0.2, Pendulum::rod(0.1, 0.0)).check(),
            "length",
        ),
    ] {
        let message = checked.unwrap_err().to_string();
        assert!(message.starts_with(name), "{message}");
    }
}
