//! Shapes that slide, roll and collide, against closed forms.

use crate::assert_near;
use crate::worlds::{G, LEVEL, STEP, World, add, add_moving, in_both, on, run};
use pendulo_core::linkage::{Body, Ground, Shape};
use pendulo_core::number::{MicroF32, Q16_16, Real};
use pendulo_core::{Scaled, Units, Vector};
use std::f64::consts::PI;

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
