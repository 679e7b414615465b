//! A linkage's quick step: joints, servos, friction, bounces and ground, against closed forms.

use crate::assert_near;
use pendulo_core::integrate::{Rk4, Status};
use pendulo_core::linkage::{Body, Ground, Linkage, Servo, Shape};
use pendulo_core::number::{MicroF32, Q16_16, Real};
use pendulo_core::{Dimension, Error, Scaled, Units, Vector};
use std::f64::consts::PI;

pub const G: f64 = 9.81;
pub const STEP: f64 = 0.004;

pub type World<T> = Linkage<T, { 3 * 20 }, 2, 32, 360>;

/// Runs a test in `f32`, and in `fixed` with room for 8 m and 32 m/s.
macro_rules! in_both {
    ($test:ident) => {
        crate::for_numbers!($test:
            f32 => (Units::SI),
            Scaled => (Units::fitting(8.0, 32.0, 9.81).with_mass(0.02)),
        );
    };
}
pub(crate) use in_both;

pub fn add<T: Real>(
    world: &mut World<T>,
    mass: f64,
    shape: Shape,
    at: [f64; 2],
    angle: f64,
) -> usize {
    add_moving(world, Body::solid(mass, shape, at).with_angle(angle), shape)
}

fn add_moving<T: Real>(world: &mut World<T>, body: Body, shape: Shape) -> usize {
    let index = world.add(body).unwrap();
    world.add_shape(index, shape).unwrap();
    index
}

pub fn run<T: Real>(world: &mut World<T>, steps: usize) {
    (0..steps).for_each(|_| assert_eq!(world.quick_step(8), Status::Converged));
    assert_eq!(world.saturations(), 0);
}

pub fn on<T: Real>(ground: Ground, points: &[[f64; 2]], units: Units) -> World<T> {
    let mut world = World::new(G, STEP, units).unwrap();
    world.add_ground(ground, points).unwrap();
    world
}

pub const LEVEL: &[[f64; 2]] = &[[-8.0, 0.0], [8.0, 0.0]];

/// The acceleration down a slope, and that of the spin, of a shape whose centre is `height` from it.
fn descent<T: Real>(
    shape: Shape,
    height: f64,
    [slope, friction]: [f64; 2],
    units: Units,
) -> ([f64; 2], World<T>) {
    let down = Vector([slope.cos(), -slope.sin()]);
    let line = [(down * -1.0).0, (down * 7.0).0];
    let mut world = on::<T>(Ground::at(0.0).with_friction(friction), &line, units);
    add(
        &mut world,
        2.0,
        shape,
        (down.perpendicular() * height).0,
        -slope,
    );
    run(&mut world, 250);
    let body = world.get(0).unwrap();
    ([Vector(body.velocity).dot(down), body.spin], world)
}

fn coulomb<T: Real>(units: Units) {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..12 {
        let (friction, height) = (0.1 + 0.9 * random.f64(), 0.05 + 0.2 * random.f64());
        let (block, limit) = (
            Shape::rectangle(6.0 * height, 2.0 * height),
            friction.atan(),
        );
        // Within 0.2° of the angle of friction, on each side.
        let (_, stuck) = descent::<T>(block, height, [limit - 0.003, friction], units);
        assert_near(
            Vector(stuck.get(0).unwrap().position).length(),
            height,
            1e-4,
        );
        assert_near(
            stuck.get(0).unwrap().position[0],
            height * (limit - 0.003).sin(),
            1e-4,
        );
        for slope in [limit + 0.003, limit + 0.3] {
            let ([speed, spin], _) = descent::<T>(block, height, [slope, friction], units);
            assert_near(speed, G * (slope.sin() - friction * slope.cos()), 2e-3);
            assert_near(spin, 0.0, 1e-3);
        }
    }
}

#[test]
fn a_block_sticks_and_slides_where_coulomb_says() {
    in_both!(coulomb);
}

fn rolling<T: Real>(units: Units) {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..12 {
        let (slope, radius) = (0.05 + 0.7 * random.f64(), 0.1 + 0.3 * random.f64());
        // It rolls if the friction is over tan θ / 3.
        let (disc, least) = (Shape::disc(radius), slope.tan() / 3.0);
        let ([speed, spin], _) = descent::<T>(disc, radius, [slope, 1.05 * least], units);
        assert_near(speed / (2.0 / 3.0 * G * slope.sin()), 1.0, 3e-4);
        assert_near(-spin * radius / speed, 1.0, 3e-4);
        let ([speed, spin], _) = descent::<T>(disc, radius, [slope, 0.5 * least], units);
        assert_near(speed / (5.0 / 6.0 * G * slope.sin()), 1.0, 3e-4);
        assert_near(-spin * radius / (G * slope.sin() / 3.0), 1.0, 1e-3);
    }
}

#[test]
fn a_disc_rolls_at_two_thirds_of_g_sin_theta_or_slips() {
    in_both!(rolling);
}

fn resisted<T: Real>(units: Units) {
    // It stays on a slope whose tangent is under the resistance over the radius.
    for slope in [0.09, 0.11, 0.4f64] {
        let disc = Shape::disc(0.2).with_rolling_resistance(0.02);
        let ([speed, _], _) = descent::<T>(disc, 0.2, [slope, 1.0], units);
        assert_near(
            speed,
            2.0 / 3.0 * G * (slope.sin() - 0.1 * slope.cos()).max(0.0),
            2e-3,
        );
    }
}

#[test]
fn rolling_resistance_holds_a_disc_or_slows_it() {
    in_both!(resisted);
}

#[test]
fn the_rough_number_types_roll_a_disc_too() {
    fn roll<T: Real>(tolerance: f64) {
        let ([speed, _], _) = descent::<T>(Shape::disc(0.3), 0.3, [0.4, 1.0], Units::SI);
        assert_near(speed / (2.0 / 3.0 * G * 0.4f64.sin()), 1.0, tolerance);
    }
    crate::for_numbers!(roll: f64 => (1e-6), Q16_16 => (2e-3), MicroF32 => (5e-2));
}

#[test]
fn a_shapes_inertia_is_that_of_its_area() {
    let capsule = |x: f64, y: f64| x.hypot((y.abs() - 0.3).max(0.0)) < 0.2;
    type Outline<'a> = &'a dyn Fn(f64, f64) -> bool;
    let cases: [(Shape, Outline); 3] = [
        (Shape::disc(0.4), &|x, y| x.hypot(y) < 0.4),
        (Shape::rectangle(0.8, 0.2), &|x, y| {
            x.abs() < 0.4 && y.abs() < 0.1
        }),
        (Shape::capsule(0.6, 0.2), &capsule),
    ];
    for (shape, is_inside) in cases {
        let grid =
            (0..1_000_000).map(|i| [i % 1000, i / 1000].map(|i| (f64::from(i) - 499.5) / 1000.0));
        let squares = Vec::from_iter(
            grid.filter(|&[x, y]| is_inside(x, y))
                .map(|[x, y]| x * x + y * y),
        );
        let mean = squares.iter().sum::<f64>() / squares.len() as f64;
        assert_near(Body::solid(3.0, shape, [0.0; 2]).inertia, 3.0 * mean, 1e-4);
    }
}

/// A disc strikes each shape off its centre, at 30 m/s, which is more than its size in a step.
fn blows<T: Real>(units: Units) {
    let targets = [Shape::rectangle(0.1, 1.0), Shape::capsule(1.0, 0.05)];
    for (target, restitution, offset) in [(0, 1.0, 0.3), (1, 0.5, -0.2), (0, 0.0, 0.1)] {
        let mut world = World::<T>::new(0.0, STEP, units).unwrap();
        let disc = Shape::disc(0.05).with_restitution(restitution);
        add(&mut world, 3.0, targets[target], [0.0; 2], 0.0);
        let shot = Body::solid(1.0, disc, [-0.219, offset]).with_velocity([30.0, 0.0]);
        add_moving(&mut world, shot, disc);
        run(&mut world, 1 + usize::from(restitution == 0.0));
        let [bar, shot] = [0, 1].map(|index| world.get(index).unwrap());
        let impulse =
            (1.0 + restitution) * 30.0 / (1.0 + 1.0 / 3.0 + offset * offset / bar.inertia);
        assert_near(shot.velocity[0], 30.0 - impulse, 0.01);
        assert_near(bar.velocity[0], impulse / 3.0, 0.01);
        assert_near(bar.spin, -impulse * offset / bar.inertia, 0.02);
    }
}

#[test]
fn a_blow_gives_the_impulse_of_newtons_law_and_nothing_tunnels() {
    in_both!(blows);
}

fn bouncing<T: Real>(units: Units) {
    for (restitution, shape) in [(0.8, Shape::disc(0.2)), (0.5, Shape::rectangle(0.6, 0.4))] {
        let mut world = on::<T>(Ground::at(-1.0).with_restitution(restitution), LEVEL, units);
        add(&mut world, 1.0, shape, [0.0, 1.2], 0.0);
        run(&mut world, 170);
        let heights = (0..250).map(|_| {
            run(&mut world, 1);
            world.get(0).unwrap().position[1] + 0.8
        });
        // It falls 2.5 cm in the step of the impact.
        assert_near(
            heights.fold(0.0, f64::max),
            2.0 * restitution * restitution,
            0.04,
        );
    }
}

#[test]
fn a_bounce_rises_by_the_square_of_the_restitution() {
    in_both!(bouncing);
}

fn momentum<T: Real>(units: Units) {
    let (mut world, mut random) = (
        World::<T>::new(0.0, STEP, units).unwrap(),
        fastrand::Rng::with_seed(3),
    );
    for index in 0..12 {
        let shape = [
            Shape::disc(0.2),
            Shape::capsule(0.4, 0.1),
            Shape::rectangle(0.4, 0.3),
        ][index % 3];
        let shape = shape.with_friction(0.4).with_restitution(0.5);
        let place = Vector([2.0, 0.0]).rotated(index as f64 * PI / 6.0);
        let body =
            Body::solid(1.0 + 4.0 * random.f64(), shape, place.0).with_spin(4.0 * random.f64());
        add_moving(&mut world, body.with_velocity((place * -1.0).0), shape);
    }
    let totals = |world: &World<T>| {
        world.iter().fold([0.0; 3], |[x, y, turning], body| {
            let momentum = Vector(body.velocity) * body.mass;
            let own = Vector(body.position).cross(momentum) + body.inertia * body.spin;
            [x + momentum.0[0], y + momentum.0[1], turning + own]
        })
    };
    let (before, mut energy, first) = (totals(&world), world.energy(), world.energy());
    for _ in 0..400 {
        run(&mut world, 1);
        assert!(world.energy() < energy + 1e-4 * first && world.overlap() < 0.01);
        energy = world.energy();
    }
    assert!(energy < 0.6 * first);
    // The momenta's sizes sum to 70.
    for (after, before) in totals(&world).into_iter().zip(before) {
        assert_near(after, before, 0.02);
    }
}

#[test]
fn shapes_that_collide_keep_their_momentum_and_gain_no_energy() {
    in_both!(momentum);
}

fn seams<T: Real>(units: Units) {
    let pieces = Vec::from_iter((0..20).map(|i| [0.25 * f64::from(i) - 0.5, 0.0]));
    for shape in [Shape::rectangle(0.4, 0.2), Shape::disc(0.1)] {
        let mut world = on::<T>(Ground::at(0.0), &pieces, units);
        add_moving(
            &mut world,
            Body::solid(1.0, shape, [0.0, 0.1]).with_velocity([3.0, 0.0]),
            shape,
        );
        run(&mut world, 250);
        assert_near(world.get(0).unwrap().position[0], 3.0, 1e-3);
    }
}

#[test]
fn nothing_catches_on_a_seam_of_the_ground() {
    in_both!(seams);
}

fn ledge<T: Real>(units: Units) {
    let step = [[-3.0, 1.0], [0.0, 1.0], [0.0, 0.0], [3.0, 0.0]];
    for (shape, angle) in [
        (Shape::rectangle(1.0, 0.2), 0.0),
        (Shape::capsule(1.0, 0.1), PI / 2.0),
    ] {
        for centre in [-0.01, 0.01] {
            let mut world = on::<T>(Ground::at(0.0).with_friction(0.5), &step, units);
            add(&mut world, 1.0, shape, [centre, 1.1], angle);
            run(&mut world, 750);
            assert_eq!(world.get(0).unwrap().position[1] > 1.09, centre < 0.0);
        }
    }
}

#[test]
fn a_plank_falls_off_a_step_if_its_centre_is_past_the_edge() {
    in_both!(ledge);
}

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
