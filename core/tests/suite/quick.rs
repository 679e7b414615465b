//! A linkage's quick step: its joints and servos, and what it refuses or counts.

use crate::assert_near;
use crate::worlds::{G, LEVEL, STEP, World, add, add_moving, on, run};
use pendulo_core::integrate::{Rk4, Status};
use pendulo_core::linkage::{Body, Ground, Linkage, Servo, Shape};
use pendulo_core::number::Real;
use pendulo_core::{Dimension, Error, Scaled, Units, Vector};
use std::f64::consts::PI;

/// A rod of 1 kg and 0.5 m on a pin at the origin.
fn rod<T: Real>(gravity: f64, step: f64, angle: f64, units: Units) -> World<T> {
    let mut world = World::new(gravity, step, units).unwrap();
    world.add(Body::rod(1.0, 0.5, [0.0; 2], angle)).unwrap();
    world.add_pin(None, 0, [0.0; 2]).unwrap();
    world
}

fn servos<T: Real>(units: Units) {
    let (inertia, angle) = (0.25 / 3.0, |world: &World<T>| world.get(0).unwrap().angle);
    let driven = |gravity, step, servo, steps| {
        let mut world = rod::<T>(gravity, step, 0.0, units);
        world.set_servo(0, servo).unwrap();
        run(&mut world, steps);
        world
    };
    // Critically damped, at ω = 4.
    let world = driven(
        0.0,
        0.001,
        Servo::new(0.5, 16.0 * inertia, 8.0 * inertia),
        500,
    );
    assert_near(angle(&world), 0.5 * (1.0 - 3.0 * (-2f64).exp()), 1e-3);
    // At its limit, it gives a steady torque.
    let world = driven(0.0, 0.001, Servo::new(3.0, 10.0, 0.0).with_limit(0.1), 500);
    assert_near(world.get(0).unwrap().spin, 0.1 * 0.5 / inertia, 1e-3);
    // An explicit step would need to be a quarter as long. It holds m g l / 2.
    let world = driven(G, 0.02, Servo::new(1.0, 10.0, 9.0), 600);
    assert_near(
        10.0 * (1.0 - angle(&world)),
        G * 0.25 * angle(&world).sin(),
        5e-3,
    );
}

#[test]
fn an_implicit_servo_acts_as_a_spring_and_a_damper_at_any_step() {
    crate::for_numbers!(servos: f32 => (Units::SI), Scaled => (Units::fitting(2.0, 16.0, G)));
}

#[test]
fn the_quick_step_comes_to_the_exact_one_with_shorter_steps_and_more_sweeps() {
    let error = |step: f64| {
        let mut quick = Linkage::<f64, 6, 2, 0, 8>::new(G, step, Units::SI).unwrap();
        quick.add(Body::rod(1.0, 0.5, [0.0; 2], 1.5)).unwrap();
        quick.add(Body::point(2.0, [0.8, -0.2])).unwrap();
        quick.add_pin(None, 0, [0.0; 2]).unwrap();
        let tip = quick.get(0).unwrap().locate([0.0, -0.25]);
        quick.add_link(Some(0), 1, [tip, [0.8, -0.2]]).unwrap();
        quick.add_limit(0, [0.9, 2.0]).unwrap();
        quick
            .add_contact(1, [0.8, -0.2], Ground::at(-0.55).with_friction(0.2))
            .unwrap();
        let (mut exact, mut lowest) = (quick.clone(), PI);
        for _ in 0..(0.4 / step).round() as usize {
            assert_eq!(
                (quick.quick_step(200), exact.step(Rk4)),
                (Status::Converged, Status::Converged)
            );
            lowest = lowest.min(quick.get(0).unwrap().angle);
        }
        let [quick, exact] = [quick, exact].map(|it| [0, 1].map(|index| it.get(index).unwrap()));
        // Both stops are in play.
        assert_near(lowest, 0.9, 1e-3);
        assert_near(exact[1].position[1], -0.55, 1e-6);
        (Vector(quick[1].position) - Vector(exact[1].position)).length()
    };
    assert!(error(0.002) < 0.015 && error(0.0002) < 0.0015);
}

#[test]
fn a_body_that_nothing_can_slow_drives_what_lies_on_it() {
    let mut world = World::<f32>::new(G, STEP, Units::SI).unwrap();
    let roller = Shape::disc(0.2).with_friction(0.5);
    add_moving(
        &mut world,
        Body::point(1.0, [0.0; 2]).with_spin(-1.0),
        roller,
    );
    world.add_pin(None, 0, [0.0; 2]).unwrap();
    add(
        &mut world,
        1.0,
        Shape::rectangle(4.0, 0.1),
        [0.0, 0.25],
        0.0,
    );
    run(&mut world, 25);
    assert_near(world.get(1).unwrap().velocity[0], 0.2, 5e-3);
}

#[test]
fn joined_bodies_pass_through_each_other_unless_the_world_joins_them() {
    for is_direct in [true, false] {
        let mut world = World::<f32>::new(0.0, STEP, Units::SI).unwrap();
        for x in [-0.15, 0.15] {
            let ball = Body::solid(1.0, Shape::disc(0.1), [x, -1.0]).with_velocity([-5.0 * x, 0.0]);
            add_moving(&mut world, ball, Shape::disc(0.1));
        }
        world.add_pin(None, 0, [0.0; 2]).unwrap();
        world.add_pin(is_direct.then_some(0), 1, [0.0; 2]).unwrap();
        run(&mut world, 100);
        assert_eq!(world.get(0).unwrap().position[0] > 0.0, is_direct);
    }
}

#[test]
fn a_blow_too_large_for_fixed_point_is_counted() {
    let units = Units::fitting(8.0, 8.0, G);
    let mut world = on::<Scaled>(Ground::at(0.0), LEVEL, units);
    add(&mut world, 1.0, Shape::disc(0.3), [0.0, 0.3], 0.0);
    add(&mut world, 1000.0, Shape::disc(0.3), [0.0, 0.9], 0.0);
    world.add_velocity(
        1,
        units
            .encode_vector("speed", [0.0, -8.0], Dimension::SPEED)
            .unwrap(),
    );
    let _ = world.quick_step(8);
    assert!(world.saturations() > 0);

    // So is a servo's torque of 250 N·m, where the format ends at 128.
    let mut world = rod::<Scaled>(G, STEP, 0.0, Units::SI);
    world.set_servo(0, Servo::new(2.5, 100.0, 10.0)).unwrap();
    let _ = world.quick_step(8);
    assert!(world.saturations() > 0);
}

#[test]
fn what_cannot_be_is_refused_and_nothing_is_lost() {
    let mut world = Linkage::<Scaled, 6, 0, 3, 3>::new(G, STEP, Units::SI).unwrap();
    let (block, ground) = (
        Shape::rectangle(1.0, 1.0),
        Ground::at(0.0).with_friction(0.5),
    );
    world.add(Body::solid(1.0, block, [0.0, 0.5])).unwrap();
    let refusals = [
        (world.add_shape(1, block), "no body 1"),
        (world.add_shape(0, Shape::disc(0.0)), "radius"),
        (world.add_shape(0, Shape::disc(1e-9)), "size"),
        (world.add_shape(0, Shape::capsule(-1.0, 1.0)), "length"),
        (
            world.add_shape(0, Shape::rectangle(1.0, f64::NAN)),
            "height",
        ),
        (world.add_shape(0, block.with_friction(-1.0)), "friction"),
        (
            world.add_shape(0, block.with_restitution(2.0)),
            "restitution",
        ),
        (world.add_ground(ground, &[[0.0; 2]]), "2 or more"),
        (world.add_ground(ground, &[[0.0; 2], [0.0; 2]]), "length"),
        (
            world.add_ground(ground, &[[0.0; 2], [1.0; 2], [0.5, 2.0]]),
            "point before",
        ),
        (
            world.add_ground(ground, &[[0.0; 2], [1.0; 2], [500.0, 2.0]]),
            "place",
        ),
        (world.add_ground(ground, &[[0.0; 2]; 5]), "only 3 shapes"),
    ];
    for (refusal, cause) in refusals {
        let message = refusal.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    world
        .add_ground(ground, &[[-2.0, 0.0], [1.0, 0.0], [2.0, 0.0]])
        .unwrap();
    // The second takes the place of the first.
    world.add_shape(0, Shape::disc(9.0)).unwrap();
    world.add_shape(0, block).unwrap();
    world.add(Body::point(1.0, [5.0; 2])).unwrap();
    assert!(matches!(world.add_shape(1, block), Err(Error::Full { .. })));
    // Its two corners need four rows.
    assert_eq!(world.quick_step(8), Status::Unconverged);
}
