//! What the tests of the quick step build their linkages with.

use pendulo_core::Units;
use pendulo_core::integrate::Status;
use pendulo_core::linkage::{Body, Ground, Linkage, Shape};
use pendulo_core::number::Real;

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

pub fn add_moving<T: Real>(world: &mut World<T>, body: Body, shape: Shape) -> usize {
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
