//! Awkward meetings of shapes and of balls: what should miss, what must not pass through, and what holds
//! nothing up.

use crate::assert_near;
use crate::worlds::{G, LEVEL, World, add, in_both, on, run};
use pendulo_core::integrate::Verlet;
use pendulo_core::linkage::{Ground, Shape};
use pendulo_core::number::Real;
use pendulo_core::particle::{Balls, Gravity, Particle, Wall};
use pendulo_core::{Dimension, Scaled, Units, Vector};

const FRAME: f64 = 1.0 / 60.0;

/// With no gravity, each `shot` is a shape, a mass, a place and a velocity. They start at ten moments of
/// a step.
fn volleys<T: Real>(
    ground: &[[f64; 2]],
    shots: &[(Shape, f64, [f64; 2], [f64; 2])],
    units: Units,
) -> impl Iterator<Item = World<T>> {
    (0..10).map(move |tenths| {
        let mut world = World::<T>::new(0.0, FRAME, units).unwrap();
        world.add_ground(Ground::at(0.0), ground).unwrap();
        for &(shape, mass, place, velocity) in shots {
            let place = Vector(place) - Vector(velocity) * (FRAME * f64::from(tenths) / 10.0);
            let index = add(&mut world, mass, shape, place.0, 0.0);
            world.add_velocity(
                index,
                units
                    .encode_vector("speed", velocity, Dimension::SPEED)
                    .unwrap(),
            );
        }
        run(&mut world, 12);
        world
    })
}

fn misses<T: Real>(units: Units) {
    let (disc, peak) = (Shape::disc(0.05), [[0.0, 0.0], [1.0, 0.94], [1.2, 0.0]]);
    let shots = [
        (disc, 1.0, [-1.0, 1.0], [15.0, 0.0]),
        (disc, 1.0, [0.0, 1.105], [0.0; 2]),
    ];
    for world in volleys::<T>(&peak, &shots, units) {
        assert_eq!(world.get(0).unwrap().velocity, [15.0, 0.0]);
    }
}

#[test]
fn a_fast_disc_that_just_clears_another_and_a_peak_touches_neither() {
    in_both!(misses);
}

fn tunnels<T: Real>(units: Units) {
    let (disc, wall) = (
        Shape::disc(0.03),
        [[-3.0, 0.0], [1.0, 0.0], [1.0, 2.0], [2.0, 2.0]],
    );
    let shots = [
        (disc, 1.0, [0.96, 1.0], [0.0; 2]),
        (disc, 10.0, [0.4, 1.0], [6.0, 0.0]),
    ];
    for world in volleys::<T>(&wall, &shots, units) {
        assert!(world.iter().all(|body| body.position[0] < 0.975));
    }
    let block = Shape::rectangle(0.1, 0.1);
    let shots = [
        (block, 1.0, [0.0, 3.0], [0.0; 2]),
        (block, 1.0, [-1.0, 2.0], [14.0, 14.0]),
    ];
    for world in volleys::<T>(LEVEL, &shots, units) {
        assert!(Vector(world.get(0).unwrap().velocity).length() > 1.0);
    }
}

#[test]
fn a_struck_disc_stays_inside_a_wall_and_boxes_meet_corner_to_corner() {
    in_both!(tunnels);
}

fn supports<T: Real>(units: Units) {
    let height = |world: &mut World<T>, index| {
        run(world, 250);
        world.get(index).unwrap().position[1]
    };
    // A thin board stands on a large crate.
    let mut world = on::<T>(Ground::at(0.0).with_friction(0.5), LEVEL, units);
    add(&mut world, 5.0, Shape::rectangle(2.0, 2.0), [0.0, 1.0], 0.0);
    add(
        &mut world,
        1.0,
        Shape::rectangle(0.006, 0.2),
        [0.0, 2.1],
        0.0,
    );
    assert!(height(&mut world, 1) > 2.0);

    // A seam just before a cliff does not carry on past it.
    let cliff = [
        [-3.0, 0.0],
        [-0.01, 0.0],
        [0.0, 0.0],
        [0.0, -1.0],
        [5.0, -1.0],
    ];
    let mut world = on::<T>(Ground::at(0.0), &cliff, units);
    add(&mut world, 1.0, Shape::disc(0.5), [0.1, 0.5], 0.0);
    assert!(height(&mut world, 0) < 0.0);

    // One disc lies on a shelf, and one under it.
    let mut world = on::<T>(Ground::at(0.0), LEVEL, units);
    world.add_ground(Ground::at(1.0), LEVEL).unwrap();
    for (index, level) in [0.1, 1.1].into_iter().enumerate() {
        add(&mut world, 1.0, Shape::disc(0.1), [0.0, level + 0.3], 0.0);
        assert_near(height(&mut world, index), level, 1e-3);
    }

    // Sticks that cross are parted.
    let mut world = World::<T>::new(0.0, FRAME, units).unwrap();
    for angle in [0.0, 1.2] {
        add(
            &mut world,
            1.0,
            Shape::capsule(0.5, 0.01),
            [0.1 * angle, 0.0],
            angle,
        );
    }
    run(&mut world, 1);
    assert!(world.overlap() > 0.02);
    run(&mut world, 60);
    assert!(world.overlap() < 1e-3);
}

#[test]
fn each_shape_is_held_by_what_is_under_it_and_nothing_else() {
    in_both!(supports);
}

/// Each ball is a place, a radius and a mass.
fn on_floor(step: f64, restitution: f64, balls: &[([f64; 2], f64, f64)]) -> Balls<f32, 2, 12> {
    let mut world = Balls::new(step, Units::SI).unwrap();
    world.set_restitution(restitution).unwrap();
    world
        .add_wall(Wall::floor(0.0).with_restitution(restitution))
        .unwrap();
    for &(place, radius, mass) in balls {
        world
            .add(Particle::at(place).with_mass(mass), radius)
            .unwrap();
    }
    world
}

fn roll(world: &mut Balls<f32, 2, 12>, sideways: f64, steps: usize) -> Vec<Particle<2>> {
    let gravity = Gravity::new([sideways, -G], Units::SI).unwrap();
    (0..steps).for_each(|_| _ = world.step(Verlet, &gravity));
    world.particles().iter().collect()
}

#[test]
fn balls_that_fall_together_or_are_struck_hard_keep_their_impacts_in_turn() {
    // Galileo's cannon: the heavy ball bounces first, and then meets the light one.
    let mut cannon = on_floor(
        0.001,
        0.9,
        &[([0.0, 1.1], 0.1, 0.6), ([0.0, 1.23], 0.03, 0.06)],
    );
    let (speed, time) = ((2.0 * G).sqrt(), (2.0 / G).sqrt());
    let leaving = 1.9 * 1.9 * speed * 0.6 / 0.66 - speed;
    assert_near(
        roll(&mut cannon, 0.0, 500)[1].velocity[1],
        leaving - G * (0.5 - time),
        0.01,
    );

    // Newton's cradle, with a ball lying on the last.
    let row = [-0.5, 0.0, 0.201, 0.402].map(|x| ([x, 0.1], 0.1, 1.0));
    let mut cradle = on_floor(
        0.004,
        0.95,
        &[&row[..], &[([0.402, 0.3], 0.1, 1.0)]].concat(),
    );
    roll(&mut cradle, 0.0, 10);
    cradle.particles_mut().add_velocity(0, Vector([2.0, 0.0]));
    assert_near(
        roll(&mut cradle, 0.0, 42)[3].velocity[0],
        2.0 * 0.975f64.powi(3),
        0.02,
    );
}

#[test]
fn a_fast_ball_just_clears_a_pile() {
    for tenths in 0..10 {
        let shot = ([-0.5 - 0.0167 * f64::from(tenths), 0.53], 0.1, 1.0);
        let mut world = on_floor(
            FRAME,
            0.5,
            &[([0.0, 0.1], 0.1, 1.0), ([0.0, 0.3], 0.1, 1.0), shot],
        );
        world.particles_mut().add_velocity(2, Vector([10.0, 0.0]));
        assert_eq!(roll(&mut world, 0.0, 6)[2].velocity[0], 10.0);
    }
}

#[test]
fn balls_that_sleep_answer_to_a_slight_force_a_slow_drag_and_a_lost_support() {
    let mut asleep = on_floor(
        0.004,
        0.5,
        &[([0.0, 0.1], 0.1, 1.0), ([0.0, 0.3], 0.1, 1.0)],
    );
    assert_eq!(roll(&mut asleep, 0.0, 500)[1].velocity, [0.0; 2]);

    assert_near(
        roll(&mut asleep.clone(), 0.03, 2500)[1].position[0],
        1.5,
        0.01,
    );

    let mut world = asleep.clone();
    world.particles_mut().drag(0, [0.0, 0.11], 10.0).unwrap();
    assert_near(roll(&mut world, 0.0, 2600)[1].position[1], 0.31, 5e-4);

    let mut world = asleep;
    world
        .particles_mut()
        .place(0, Vector([5.0, 0.1]), Vector::ZERO);
    assert_near(roll(&mut world, 0.0, 500)[1].position[1], 0.1, 1e-4);
}

#[test]
fn points_never_pile_up() {
    let mut world = on_floor(
        0.004,
        0.5,
        &[([0.0, 9.0], 0.0, f64::INFINITY), ([0.0, 9.0001], 0.0, 1.0)],
    );
    assert_near(
        roll(&mut world, 0.0, 250)[1].position[1],
        9.0001 - G / 2.0,
        1e-3,
    );
}
