//! Stacks and piles, of shapes and of balls: they stand, come to rest, sleep and wake.

use crate::assert_near;
use crate::worlds::{G, LEVEL, STEP, World, add, in_both, on, run};
use pendulo_core::integrate::{Status, Verlet};
use pendulo_core::linkage::{Body, Ground, Shape};
use pendulo_core::number::Real;
use pendulo_core::particle::{Balls, Gravity, Particle, Room, Totals, Wall};
use pendulo_core::{Dimension, Scaled, Units, Vector};

fn kinetic_energy<T: Real>(world: &World<T>) -> f64 {
    world.iter().map(|body| body.energy(0.0)).sum()
}

fn tower<T: Real>(count: usize, size: f64, seed: u64, units: Units) -> World<T> {
    let mut world = on::<T>(Ground::at(0.0).with_friction(0.6), LEVEL, units);
    let (block, mut random) = (
        Shape::rectangle(size, size).with_friction(0.6),
        fastrand::Rng::with_seed(seed),
    );
    for level in 0..count {
        let place = [0.1 * (random.f64() - 0.5), 0.5 + level as f64];
        add(
            &mut world,
            0.5 + random.f64(),
            block,
            place.map(|it| it * size),
            0.0,
        );
    }
    world
}

fn towers<T: Real>(units: Units) {
    for (seed, size) in (0..6).zip([0.1, 0.25, 0.6].into_iter().cycle()) {
        let mut world = tower::<T>(10, size, seed, units);
        // With no shape and no weight to speak of, this one keeps the tower from sleeping.
        let mut sleepless = world.clone();
        let top = world.get(9).unwrap().position;
        sleepless.add(Body::new(0.05, 1e-3, top)).unwrap();
        sleepless.add_pin(Some(9), 10, top).unwrap();
        for (world, sleeps) in [(&mut world, true), (&mut sleepless, false)]
            .into_iter()
            .take(if seed < 2 { 2 } else { 1 })
        {
            run(world, (60.0 / STEP) as usize);
            let moved = Vector(world.get(9).unwrap().position) - Vector(top);
            println!("ten of {size} m: the top moved {:.2?} mm", (moved * 1e3).0);
            assert!(moved.length() < 0.04 * size);
            assert_eq!(world.is_asleep(9), sleeps);
        }
    }
}

#[test]
fn ten_boxes_stand_for_a_minute_asleep_or_not() {
    in_both!(towers);
}

fn heavy<T: Real>(units: Units) {
    let (disc, block) = (
        Shape::disc(0.1),
        Shape::rectangle(0.2, 0.2).with_friction(0.6),
    );
    for (shape, step) in [
        (disc, 0.001),
        (disc, STEP),
        (disc, 1.0 / 60.0),
        (block, 0.001),
        (block, STEP),
    ] {
        let mut world = World::<T>::new(G, step, units).unwrap();
        world
            .add_ground(Ground::at(0.0).with_friction(0.6), LEVEL)
            .unwrap();
        add(&mut world, 1.0, shape, [0.0, 0.1], 0.0);
        add(&mut world, 1000.0, shape, [0.0, 0.3], 0.0);
        let sunk = (0..(3.0 / step) as usize).map(|_| {
            run(&mut world, 1);
            0.3 - world.get(1).unwrap().position[1]
        });
        let sunk = sunk.fold(0.0, f64::max);
        println!("at {step:.4} s, 1,000 kg sank {:.3} mm", sunk * 1e3);
        assert!(sunk < 0.005 && world.is_asleep(1));
    }
}

#[test]
fn a_tonne_rests_on_a_kilogram() {
    in_both!(heavy);
}

/// How far a point is inside the ground.
fn depth(ground: &[[f64; 2]], point: [f64; 2]) -> f64 {
    let pieces = ground
        .array_windows()
        .map(|&[from, to]| (Vector(point) - Vector(from), Vector(to) - Vector(from)));
    let is_over = |(from, along): (Vector<f64, 2>, Vector<f64, 2>)| {
        (0.0..along.0[0]).contains(&from.0[0]) && along.cross(from) > 0.0
    };
    let distances = pieces.clone().map(|(from, along)| {
        (from - along * (from.dot(along) / along.dot(along)).clamp(0.0, 1.0)).length()
    });
    distances.fold(f64::INFINITY, f64::min)
        * if pieces.clone().any(is_over) {
            -1.0
        } else {
            1.0
        }
}

fn heaps<T: Real>(units: Units) {
    for seed in 0..10 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut ground = vec![[-1.0, 6.0]];
        for x in [-1.0, -0.5, -0.5, 0.0, 0.4, 0.4, 1.0] {
            ground.push([x, 0.5 * random.f64()]);
        }
        ground.push([1.0, 6.0]);
        let mut world = on::<T>(Ground::at(0.0).with_friction(0.5), &ground, units);
        let outlines = Vec::from_iter((0..20).map(|index| {
            let size = 0.08 + 0.07 * random.f64();
            let (shape, outline) = [
                (Shape::disc(size), [0.0, 0.0, size]),
                (
                    Shape::capsule(size, size / 2.0),
                    [0.0, size / 2.0, size / 2.0],
                ),
                (Shape::rectangle(2.0 * size, size), [size, size / 2.0, 0.0]),
            ][random.usize(..3)];
            let place = [
                0.4 * f64::from(index % 5) - 0.8,
                0.7 + 0.4 * f64::from(index / 5),
            ];
            let shape = shape.with_friction(0.5).with_restitution(0.3);
            let shape = shape.with_rolling_resistance(0.002);
            add(
                &mut world,
                100.0 * size * size,
                shape,
                place,
                6.0 * random.f64(),
            );
            outline
        }));
        run(&mut world, 1500);
        assert_eq!(kinetic_energy(&world), 0.0);
        for (body, [wide, high, radius]) in world.iter().zip(outlines) {
            for point in 0..81 {
                let [x, y] = [point % 9, point / 9].map(|it| f64::from(it) / 4.0 - 1.0);
                assert!(depth(&ground, body.locate([x * wide, y * high])) + radius < 0.002);
            }
        }
    }
}

#[test]
fn a_heap_of_every_shape_ends_asleep_on_rough_ground() {
    in_both!(heaps);
}

fn waking<T: Real>(units: Units) {
    let mut asleep = tower::<T>(2, 0.4, 0, units);
    let apart = add(&mut asleep, 1.0, Shape::disc(0.2), [-4.0, 0.2], 0.0);
    run(&mut asleep, 500);
    assert!((0..3).all(|index| asleep.is_asleep(index)));
    let speed = |speed| {
        units
            .encode_vector("speed", speed, Dimension::SPEED)
            .unwrap()
    };

    // The lower box is snatched away within a step.
    let mut world = asleep.clone();
    world.add_velocity(0, speed([15.0, 0.0]));
    run(&mut world, 100);
    assert!(world.get(1).unwrap().position[1] < 0.3 && world.is_asleep(apart));

    // A disc that is nudged rolls on at two thirds of that, until it meets the tower.
    let mut world = asleep.clone();
    world.add_velocity(apart, speed([0.03, 0.0]));
    run(&mut world, 1000);
    assert_near(world.get(apart).unwrap().velocity[0], 0.02, 2e-4);
    assert!(world.is_asleep(0));
    world.add_velocity(apart, speed([9.0, 0.0]));
    run(&mut world, 150);
    assert!(world.get(0).unwrap().position[0] > asleep.get(0).unwrap().position[0] + 0.1);

    let mut world = asleep;
    world
        .add_ground(Ground::at(0.1), &[[-5.0, 0.0], [-3.0, 0.0]])
        .unwrap();
    run(&mut world, 100);
    assert_near(world.get(apart).unwrap().position[1], 0.3, 2e-3);
}

#[test]
fn what_sleeps_wakes_when_it_is_struck_or_its_support_goes() {
    in_both!(waking);
}

fn piles<T: Real>(is_fitted: bool) {
    for (seed, step) in (0..6).zip([0.001, 1.0 / 60.0, 0.004].into_iter().cycle()) {
        let contact = [(0.5, 0.0), (0.8, 0.4)][seed as usize % 2];
        let room = Room::new([1.0; 2], 40, 0.04).with_sizes(0.1, 1.5);
        let room = room
            .with_contact(contact.0, contact.1)
            .with_start(2.0, seed);
        let units = if is_fitted {
            room.fitting_units(G)
        } else {
            Units::SI
        };
        let (mut balls, gravity) = (
            room.fill::<T, 80, 4>(step, units).unwrap(),
            Gravity::down(G, units).unwrap(),
        );
        let rest = (0..(15.0 / step) as usize).find(|_| {
            assert_eq!(balls.step(Verlet, &gravity), Status::Converged);
            Totals::of(balls.particles().iter()).kinetic_energy == 0.0
        });
        println!(
            "at {step:.4} s, 40 balls slept after {:.1} s",
            rest.unwrap() as f64 * step
        );
        let before = Vec::from_iter(balls.particles().iter());
        (0..100).for_each(|_| _ = balls.step(Verlet, &gravity));
        assert!(balls.particles().iter().eq(before));

        // The box is tipped on its side.
        let sideways = Gravity::new([-G, 0.0], units).unwrap();
        (0..(2.0 / step) as usize).for_each(|_| _ = balls.step(Verlet, &sideways));
        assert!(Totals::of(balls.particles().iter()).centre_of_mass[0] < 0.25);
        assert_eq!(balls.particles().saturations(), 0);
    }
}

#[test]
fn forty_balls_end_with_no_kinetic_energy_and_wake_to_a_new_force() {
    crate::for_numbers!(piles: f32 => (false), Scaled => (true));
}

fn heavy_ball<T: Real>(units: Units) {
    for (step, drop) in [(0.001, 0.0), (1.0 / 60.0, 0.0), (0.004, 0.05)] {
        let mut balls = Balls::<T, 2, 6>::new(step, units).unwrap();
        balls.set_restitution(0.5).unwrap();
        balls
            .add_wall(Wall::floor(0.0).with_restitution(0.5))
            .unwrap();
        let mut alone = balls.clone();
        let thrown = Particle::at([1.0, 1.0]).with_velocity([1.0, 0.0]);
        alone.add(thrown, 0.1).unwrap();
        for ball in [
            thrown,
            Particle::at([0.0, 0.1]),
            Particle::at([0.0, 0.3 + drop]).with_mass(1000.0),
        ] {
            balls.add(ball, 0.1).unwrap();
        }
        let (gravity, mut sunk) = (Gravity::down(G, units).unwrap(), 0f64);
        for _ in 0..(3.0 / step) as usize {
            assert_eq!(balls.step(Verlet, &gravity), alone.step(Verlet, &gravity));
            sunk = sunk.max(0.3 - balls.particles().get(2).unwrap().position[1]);
        }
        println!(
            "at {step:.4} s, a ball of 1,000 kg sank {:.3} mm",
            sunk * 1e3
        );
        assert!(sunk < 0.001 && balls.particles().velocity(2) == Vector::ZERO);
        assert_eq!(balls.particles().get(0), alone.particles().get(0));
        assert_near(balls.particles().get(0).unwrap().position[0], 4.0, 0.02);
    }
}

#[test]
fn a_ball_of_a_tonne_rests_on_a_kilogram_and_slows_no_other() {
    in_both!(heavy_ball);
}

#[test]
fn elastic_balls_that_are_laid_on_each_other_cut_one_step_short() {
    let mut balls = Balls::<f32, 2, 4>::new(0.01, Units::SI).unwrap();
    balls.add_wall(Wall::floor(0.0)).unwrap();
    for (height, mass) in [(0.1, 1.0), (0.3, 1000.0)] {
        balls
            .add(Particle::at([0.0, height]).with_mass(mass), 0.1)
            .unwrap();
    }
    let gravity = Gravity::down(G, Units::SI).unwrap();
    let short = (0..300).filter(|_| balls.step(Verlet, &gravity) == Status::Unconverged);
    assert!(short.count() <= 1);
    assert_near(balls.particles().get(1).unwrap().position[1], 0.3, 1e-3);
}

#[test]
fn a_stack_of_balls_in_space_slides_alike_in_every_direction() {
    for bearing in [0.0, 0.6, 2.5f64] {
        let mut balls = Balls::<f64, 3, 6>::new(0.001, Units::SI).unwrap();
        balls.set_restitution(0.0).unwrap();
        balls
            .add_wall(Wall::floor(0.0).with_friction(0.3).with_restitution(0.0))
            .unwrap();
        let way = Vector([bearing.cos(), bearing.sin(), 0.0]);
        // So large that the upper one stays on top.
        for (height, mass) in [(50.0, 1.0), (150.0, 2.0)] {
            let ball = Particle::at([0.0, 0.0, height]).with_mass(mass);
            balls.add(ball.with_velocity((way * 2.0).0), 50.0).unwrap();
        }
        let gravity = Gravity::down(G, Units::SI).unwrap();
        (0..100).for_each(|_| _ = balls.step(Verlet, &gravity));
        let momentum = Vector(Totals::of(balls.particles().iter()).momentum);
        assert_near(momentum.dot(way), 3.0 * (2.0 - 0.3 * G * 0.1), 0.01);
    }
}

#[test]
fn a_ball_that_is_shot_out_of_a_pile_does_not_tunnel() {
    let mut balls = Balls::<f32, 2, 8>::new(1.0 / 60.0, Units::SI).unwrap();
    balls.set_restitution(0.5).unwrap();
    balls
        .add_wall(Wall::floor(0.0).with_restitution(0.0))
        .unwrap();
    let shot = Particle::at([-0.01, 0.1]).with_mass(50.0);
    for ball in [
        Particle::at([0.0, 0.02]),
        shot,
        Particle::at([0.1, 0.02]).with_mass(50.0),
    ] {
        balls.add(ball, 0.02).unwrap();
    }
    let gravity = Gravity::down(G, Units::SI).unwrap();
    let _ = balls.step(Verlet, &gravity);
    balls.particles_mut().add_velocity(1, Vector([0.0, -8.0]));
    (0..4).for_each(|_| _ = balls.step(Verlet, &gravity));
    let [squeezed, target] = [0, 2].map(|index| balls.particles().get(index).unwrap());
    assert!(squeezed.position[0] < target.position[0] && target.velocity[0] > 0.1);
}
