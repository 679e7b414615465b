//! The scenes of the impulse solver. Each advances by one step of 4 ms.

use crate::particles::Hashed;
use crate::scene::Visitor;
use core::hint::black_box;
use pendulo_core::integrate::SemiImplicitEuler;
use pendulo_core::linkage::{Biped, Body, Ground, Linkage, Servo, Shape};
use pendulo_core::number::Real;
use pendulo_core::particle::{Balls, Gravity, Particle, Wall};
use pendulo_core::{Dimension, Error, Units, Vector};

const STEP: f64 = 0.004;
const SWEEPS: u32 = 8;

/// Ten bodies, two stops, and five pieces of ground.
type World<T> = Linkage<T, { 3 * 10 }, 2, 15, 80>;

pub(crate) fn show<T: Real>(visitor: &mut Visitor<'_>) -> Result<(), Error> {
    biped::<T>(visitor)?;
    stack::<T>(visitor)?;
    heap::<T>(visitor)?;
    stacked_balls::<T>(visitor)
}

/// It sets out, and is pushed after a second.
#[inline(never)]
fn biped<T: Real>(visitor: &mut Visitor<'_>) -> Result<(), Error> {
    let units = visitor.units(Biped::<T>::fitting_units());
    let biped = Biped::<T>::new(black_box(0.0), black_box(Biped::<T>::STEP), units)?;
    let force = units.encode("push", black_box(400.0), Dimension::FORCE)?;
    black_box((biped.links(), biped.knee(), biped.has_fallen()));
    black_box((biped.hip(), biped.lean()));
    let mut steps = 0u32;
    visitor.show("biped", 500, biped, |biped| {
        steps = steps.wrapping_add(1);
        if steps == 250 {
            biped.push(force);
        }
        let _ = biped.step();
    });
    Ok(())
}

fn empty<T: Real>(points: &[[f64; 2]], visitor: &Visitor<'_>) -> Result<World<T>, Error> {
    let units = visitor.units(
        Units::fitting(2.0, 10.0, 9.81)
            .with_mass(0.25)
            .with_rate(8.0),
    );
    let mut world = World::new(9.81, black_box(STEP), units)?;
    world.add_ground(Ground::at(0.0).with_friction(0.6), black_box(points))?;
    Ok(world)
}

fn add<T: Real>(world: &mut World<T>, shape: Shape, place: [f64; 2]) -> Result<(), Error> {
    let shape = black_box(shape.with_friction(0.6));
    let body = world.add(Body::solid(1.0, shape, place))?;
    world.add_shape(body, shape)
}

fn settle<T: Real>(name: &'static str, times: u32, world: World<T>, visitor: &mut Visitor<'_>) {
    visitor.show(name, times, world, |world| {
        let _ = world.quick_step(black_box(SWEEPS));
    });
}

/// Ten boxes, before they sleep.
#[inline(never)]
fn stack<T: Real>(visitor: &mut Visitor<'_>) -> Result<(), Error> {
    let mut world = empty::<T>(&[[-1.0, 0.0], [1.0, 0.0]], visitor)?;
    for level in 0..10 {
        let place = [0.0, 0.05 + 0.1 * f64::from(level)];
        add(&mut world, Shape::rectangle(0.1, 0.1), place)?;
    }
    settle("stack", 40, world, visitor);
    Ok(())
}

/// Shapes of each kind fall into a pit with a step and a slope, and go to sleep. Beside it, a limb falls on
/// its foot.
#[inline(never)]
fn heap<T: Real>(visitor: &mut Visitor<'_>) -> Result<(), Error> {
    let pit = [
        [-0.1, 0.5],
        [-0.1, 0.0],
        [0.04, 0.0],
        [0.04, 0.03],
        [0.1, 0.04],
        [0.1, 0.5],
    ];
    let mut world = empty::<T>(&pit, visitor)?;
    let shapes = [
        Shape::rectangle(0.12, 0.05),
        Shape::capsule(0.05, 0.02),
        Shape::disc(0.04),
    ];
    for (shape, place) in shapes
        .into_iter()
        .zip([[0.0, 0.07], [-0.04, 0.15], [0.03, 0.16]])
    {
        add(
            &mut world,
            shape.with_restitution(0.3).with_rolling_resistance(0.001),
            place,
        )?;
    }
    world.add_velocity(2, black_box(Vector::from_f64([0.0, -1.0])));
    let bob = world.add(Body::rod(1.0, 0.3, [1.0, 0.3], 1.5))?;
    let joint = world.add_link(None, bob, [[1.0, 0.5], [1.0, 0.3]])?;
    world.set_servo(joint, black_box(Servo::new(1.5, 0.1, 0.01)))?;
    world.add_limit(joint, [1.0, 2.0])?;
    let foot = world.get(bob)?.locate([0.0, -0.15]);
    world.add_contact(bob, foot, Ground::at(0.2).with_friction(0.5))?;
    black_box((world.overlap(), world.is_asleep(0)));
    settle("heap", 300, world, visitor);
    Ok(())
}

/// In space, 1,000 kg lies on 1 kg, and they go to sleep.
#[inline(never)]
fn stacked_balls<T: Real>(visitor: &mut Visitor<'_>) -> Result<(), Error> {
    let units = visitor.units(Units::fitting(1.0, 10.0, 9.81));
    let mut balls = Balls::<T, 3, 6>::new(black_box(STEP), units)?;
    balls.set_restitution(black_box(0.5))?;
    balls.add_wall(black_box(Wall::floor(0.0).with_friction(0.5)))?;
    for (height, mass) in black_box([(0.05, 1.0), (0.15, 1000.0)]) {
        balls.add(Particle::at([0.0, 0.0, height]).with_mass(mass), 0.05)?;
    }
    let gravity = Gravity::<T, 3>::down(9.81, units)?;
    visitor.show("balls-stacked", 160, Hashed(balls), |Hashed(balls)| {
        let _ = balls.step(SemiImplicitEuler, &gravity);
    });
    Ok(())
}
