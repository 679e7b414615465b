//! The scenarios of turning bodies, aiming and fields. `aim` advances by one whole search.

use crate::scene::Visitor;
use core::hash::{Hash, Hasher};
use core::hint::black_box;
use pendulo_core::body::{Flywheel, Inertia, MassProperties, Quaternion, RigidBody};
use pendulo_core::field::{Advection, Ends, Grid, Scheme, Wave};
use pendulo_core::integrate::{Rk4, SecondOrder, Verlet};
use pendulo_core::number::Real;
use pendulo_core::particle::{Aim, Drag, Gravity, Particle, Particles, Trajectory};
use pendulo_core::solve::{Quadrature, shoot};
use pendulo_core::{Error, Units, Vector};

const STEP: f64 = 0.01;
const POINTS: usize = 32;

pub(crate) fn show<T: Real>(visitor: &mut Visitor<'_>) -> Result<(), Error> {
    flywheel::<T>(visitor)?;
    tumble::<T>(visitor)?;
    aim::<T>(visitor)?;
    shooting::<T>(visitor)?;
    fields::<T>(visitor)
}

/// What a solver last found.
struct Answer(Result<f64, Error>);

impl Hash for Answer {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write(&self.0.unwrap_or(f64::INFINITY).to_le_bytes());
    }
}

#[inline(never)]
fn flywheel<T: Real>(visitor: &mut Visitor<'_>) -> Result<(), Error> {
    let rim = MassProperties::tube(black_box(8.0), 0.15, 0.2, 0.05)?;
    let spokes = MassProperties::bitmap(black_box([3, 3]), 0.1, |x, y| match x == 1 || y == 1 {
        true => 0.2,
        false => 0.0,
    })?;
    let whole = rim.joined(spokes.moved_by([-0.15, -0.15, 0.0])?)?;
    let moment = whole.inertia().about_axis([0.0, 0.0, 1.0]);
    let units = visitor.units(Units::fitting(200.0, 50.0, 10.0));
    let mut wheel = Flywheel::<T>::new(moment, 0.02, black_box(STEP), units)?;
    wheel.set_spin(black_box(5.0))?;
    wheel.set_torque(black_box(2.0))?;
    visitor.show("flywheel", 200, wheel, |wheel| wheel.step(Verlet));
    Ok(())
}

#[inline(never)]
fn tumble<T: Real>(visitor: &mut Visitor<'_>) -> Result<(), Error> {
    let turn = Quaternion::about(black_box(Vector([1.0, -2.0, 0.5])), 1.1);
    let block = MassProperties::cuboid(12.0, black_box([1.4, 1.0, 0.2]))?.turned_by(turn);
    let inertia = Inertia::new(block.inertia().tensor())?;
    let units = visitor.units(inertia.fitting_units(3.0, 0.0));
    let mut body = RigidBody::<T>::new(inertia, black_box(STEP), units)?;
    body.set_spin(black_box([0.01, 2.0, 0.01]))?;
    visitor.show("tumble", 200, body, |body| body.coast(Rk4));
    Ok(())
}

#[inline(never)]
fn aim<T: Real>(visitor: &mut Visitor<'_>) -> Result<(), Error> {
    let units = visitor.units(Units::fitting(200.0, 60.0, 30.0));
    let mut ball = Particles::<T, 2, 2>::new(black_box(0.05), units)?;
    ball.add(Particle::at([0.0; 2]))?;
    let drag = Drag::quadratic_to(30.0, 9.81, units)?.with_wind(black_box([-5.0, 0.0]))?;
    let forces = (Gravity::down(9.81, units)?, drag);
    let aim = Aim::new(black_box([30.0, 2.0]), 0.05, 25.0, 10.0)?;
    visitor.show("aim", 1, Answer(Ok(0.0)), |answer| {
        answer.0 = aim.angle(black_box(Trajectory::Low), &ball, Verlet, &forces);
    });
    Ok(())
}

/// The solvers that no scenario uses.
#[inline(never)]
fn shooting<T: Real>(visitor: &mut Visitor<'_>) -> Result<(), Error> {
    let number = |value| T::from_f64(black_box(value));
    let swing = SecondOrder::new(black_box(0.05), |_, [angle]: [T; 1], _| [-angle.sin()])?;
    let (ends, speeds) = ([T::ZERO, number(1.0)], [T::ZERO, number(3.0)]);
    visitor.show("shoot", 1, Answer(Ok(0.0)), |answer| {
        let root = shoot(&swing, Verlet, black_box(20), ends, speeds, number(1e-6));
        answer.0 = root.map(|root| root.value.to_f64());
    });
    let samples = [number(1.0), number(2.5), number(0.5)];
    visitor.show("quadrature", 1, Answer(Ok(0.0)), |answer| {
        let rule = black_box(Quadrature::Trapezoid);
        let curve = rule.of_function(T::sin, black_box([0.0, 3.0]), black_box(32));
        let table = rule.of_samples(black_box(&samples[..]), 0.1);
        answer.0 = curve.and_then(|curve| Ok((curve + table?).to_f64()));
    });
    Ok(())
}

#[inline(never)]
fn fields<T: Real>(visitor: &mut Visitor<'_>) -> Result<(), Error> {
    let units = visitor.units(Units::fitting(0.1, 0.0, 0.0));
    let grid = Grid::new(black_box(POINTS), 0.03, black_box(STEP))?;
    let pulse = |x: f64| (0.1 - (x - 0.3).abs()).max(0.0);

    let mut ring = Advection::<T, POINTS>::new(grid, -2.0, black_box(Scheme::Upwind), units)?;
    ring.set_shape(pulse)?;
    visitor.show("advection", 100, ring, Advection::step);

    let string = Wave::<T, POINTS>::new(grid, 2.0, black_box(Ends::Fixed), units)?;
    let mut string = string.with_damping(black_box(0.5))?;
    string.set_shape(pulse)?;
    string.pluck(black_box(20), T::from_f64(0.01));
    visitor.show("wave", 100, string, |string| string.step(Verlet));
    Ok(())
}
