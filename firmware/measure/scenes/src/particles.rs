//! The particle scenarios. The rooms of balls and the cloth advance by a frame at 60 Hz.

use crate::scene::Visitor;
use core::hash::{Hash, Hasher};
use core::hint::black_box;
use pendulo_core::integrate::{FirstOrder, SemiImplicitEuler, Verlet};
use pendulo_core::number::Real;
use pendulo_core::particle::{
    Balls, Buoyancy, Cloth, Drag, Field, Force, Gravitation, Gravity, Magnus, Particle, Particles,
    Planet, Room, SoftWall, Springs, Totals, Viscoelastic, Wall, lagrange_points,
};
use pendulo_core::{Dimension, Error, Units, Vector};

const STEP: f64 = 0.01;
const FRAME: f64 = 1.0 / 60.0;

pub(crate) fn show<T: Real>(visitor: &mut Visitor<'_>) -> Result<(), Error> {
    flights::<T>(visitor)?;
    orbits::<T>(visitor)?;
    contacts::<T>(visitor)?;
    room::<T, { 2 * 16 }>("balls", 1.0, (9.81, 1.0), 300, visitor)?;
    room::<T, { 2 * 16 }>("balls-piled", 1.0, (9.81, 0.5), 80, visitor)?;
    if visitor.is_fixed() {
        // With no gravity, which would pack the larger room's floor more densely.
        room::<T, { 2 * 16 }>("gas-16", 1.0, (0.0, 1.0), 300, visitor)?;
        room::<T, { 2 * 160 }>("gas-160", Real::sqrt(10.0), (0.0, 1.0), 60, visitor)?;
    }
    springs::<T>(visitor)
}

fn fly<T: Real, const D: usize, const AXES: usize>(
    name: &'static str,
    particles: Particles<T, D, AXES>,
    forces: &dyn Force<T, D>,
    visitor: &mut Visitor<'_>,
) {
    visitor.show(name, 200, particles, |particles| {
        particles.step(Verlet, forces)
    });
}

fn lone<T: Real, const D: usize>(
    particle: Particle<D>,
    units: Units,
) -> Result<Particles<T, D, D>, Error> {
    let mut particles = Particles::new(black_box(STEP), units)?;
    particles.add(black_box(particle)).map(|_| particles)
}

#[inline(never)]
fn flights<T: Real>(visitor: &mut Visitor<'_>) -> Result<(), Error> {
    let units = visitor.units(Units::fitting(100.0, 40.0, 20.0));
    let (gravity, drag) = (
        Gravity::<T, 2>::down(9.81, units)?,
        Drag::quadratic_to(30.0, 9.81, units)?,
    );
    fly(
        "free-fall",
        lone(Particle::at([0.0, 80.0]), units)?,
        &(gravity, drag),
        visitor,
    );

    let air = drag.with_wind([-3.0, 0.0])?.with_thinning(10_990.0)?;
    let water = Buoyancy::new(1000.0, 5e-4, 9.81, units)?.with_surface(5.0, 2.0)?;
    let thrown = lone(Particle::at([0.0; 2]).with_velocity([18.0; 2]), units)?;
    fly("projectile", thrown, &(gravity, air, water), visitor);

    let lift = Magnus::<T, 3>::new(0.0026, [0.0, -10.0, 50.0], units)?;
    let forces = (
        Gravity::down(9.81, units)?,
        Drag::quadratic(0.006, units)?,
        lift,
    );
    fly(
        "magnus",
        lone(
            Particle::at([0.0; 3]).with_velocity([24.0, 0.0, 8.0]),
            units,
        )?,
        &forces,
        visitor,
    );
    Ok(())
}

#[inline(never)]
fn orbits<T: Real>(visitor: &mut Visitor<'_>) -> Result<(), Error> {
    let units = visitor.units(Units::fitting(2.0, 6.0, 100.0).with_mass(1.845e9));
    let mut bodies = Particles::<T, 2, 6>::new(black_box(STEP), units)?;
    for (mass, part) in black_box([(1.5e11, -0.01215), (1.845e9, 0.98785)]) {
        bodies.add(
            Particle::at([part, 0.0])
                .with_velocity([0.0, 3.183 * part])
                .with_mass(mass),
        )?;
    }
    let gravitation = Gravitation::<T, 2>::between(&bodies, 0.1)?;
    fly("orbit", bodies.clone(), &gravitation, visitor);

    let [.., point, _] = lagrange_points(black_box(81.3), 1.0, 1.0)?;
    let velocity = Vector(point).perpendicular() * 3.183;
    bodies.add(
        Particle::at(point)
            .with_velocity(velocity.0)
            .with_mass(1e10),
    )?;
    black_box((gravitation.energy(&bodies), Totals::of(bodies.iter())));
    fly("lagrange", bodies, &gravitation, visitor);

    let planet = Planet::<T, 2>::new(black_box(1.5e11), 0.8, [0.0; 2], units)?;
    black_box(planet.gravity_at(black_box(1.0)));
    fly(
        "tunnel",
        lone(Particle::at([0.1, 1.0]).with_mass(1e10), units)?,
        &planet,
        visitor,
    );
    Ok(())
}

pub(crate) struct Hashed<T, const D: usize, const AXES: usize>(pub(crate) Balls<T, D, AXES>);

impl<T: Real, const D: usize, const AXES: usize> Hash for Hashed<T, D, AXES> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.particles().hash(hasher);
        let impact = self.0.last_impact();
        hasher.write(
            &impact
                .map_or(0, |impact| impact.time.to_bits())
                .to_le_bytes(),
        );
    }
}

fn roll<T: Real, const AXES: usize>(
    name: &'static str,
    times: u32,
    balls: Balls<T, 2, AXES>,
    forces: &dyn Force<T, 2>,
    visitor: &mut Visitor<'_>,
) {
    visitor.show(name, times, Hashed(balls), |balls| {
        _ = balls.0.step(Verlet, forces)
    });
}

#[inline(never)]
fn contacts<T: Real>(visitor: &mut Visitor<'_>) -> Result<(), Error> {
    let units = visitor.units(Units::fitting(4.0, 16.0, 200.0).with_rate(30.0));
    let gravity = Gravity::<T, 2>::down(9.81, units)?;
    let empty = Balls::<T, 2, 4>::new(black_box(STEP), units)?;

    let mut bounce = empty.clone();
    bounce.add_wall(black_box(
        Wall::new([0.0; 2], [0.1, 1.0])
            .with_restitution(0.5)
            .with_friction(0.3)
            .with_thickness(0.1),
    ))?;
    bounce.add(
        black_box(Particle::at([0.0, 1.0]).with_velocity([1.0, 0.0])),
        0.0,
    )?;
    roll("bounce", 200, bounce, &gravity, visitor);
    let floor = SoftWall::new(Wall::floor(0.0), black_box(900.0), 5.0, units)?;
    let dropped = lone(Particle::at([0.0, 1.0]), units)?;
    black_box(floor.longest_step(&dropped));
    fly("bounce-soft", dropped, &(gravity, floor), visitor);

    let mut table = empty;
    table.add(
        black_box(Particle::at([-0.5, 0.0]).with_velocity([8.0, 0.0])),
        0.05,
    )?;
    table.add(black_box(Particle::at([0.087, 0.05]).with_mass(3.0)), 0.05)?;
    roll("collision", 20, table, &(), visitor);
    Ok(())
}

#[inline(never)]
fn room<T: Real, const AXES: usize>(
    name: &'static str,
    side: f64,
    (gravity, restitution): (f64, f64),
    frames: u32,
    visitor: &mut Visitor<'_>,
) -> Result<(), Error> {
    let room = Room::new([side; 2], AXES / 2, 0.04).with_sizes(0.1, 1.5);
    let room = black_box(room.with_contact(restitution, 1.0 - restitution));
    let units = visitor.units(room.fitting_units(gravity));
    roll::<T, AXES>(
        name,
        frames,
        room.fill(FRAME, units)?,
        &Gravity::down(gravity, units)?,
        visitor,
    );
    Ok(())
}

#[inline(never)]
fn springs<T: Real>(visitor: &mut Visitor<'_>) -> Result<(), Error> {
    const SUBSTEPS: u8 = 4;
    let cloth = black_box(Cloth::new(8, 8, 0.05).with_lean(0.5));
    let units = visitor.units(cloth.fitting_units(9.81, 0.0));
    let mut particles = Particles::<T, 2, { 2 * 64 }>::new(FRAME / f64::from(SUBSTEPS), units)?;
    let mut weave = Springs::<T, 112>::new(units);
    cloth.weave(&mut particles, &mut weave)?;
    black_box((weave.longest_step(&particles), weave.energy(&particles)));
    let forces = (Gravity::down(9.81, units)?, &weave);
    visitor.show("cloth", 20, particles, |particles| {
        (0..SUBSTEPS).for_each(|_| particles.step(SemiImplicitEuler, &forces))
    });

    let units = visitor.units(Units::fitting(2.0, 5.0, 50.0).with_rate(10.0));
    let (mut pair, mut band) = (
        Particles::<T, 2, 6>::new(black_box(STEP), units)?,
        Springs::<T, 1>::new(units),
    );
    pair.add(black_box(Particle::at([0.0; 2])))?;
    pair.add(black_box(Particle::at([0.4, -0.2])))?;
    band.add(&pair, black_box([0, 1]), 0.5, 80.0, 0.8)?;
    band.slacken();
    pair.drag(black_box(0), [0.3, 0.0], 0.5)?;
    let gust = units.encode_vector("gust", [2.0, 0.0], Dimension::FORCE)?;
    let gusts = Field(|time: f64, _| gust * T::from_f64(time).sin());
    fly(
        "elastic-band",
        pair,
        &(Gravity::down(9.81, units)?, band, gusts),
        visitor,
    );

    let element = Viscoelastic::<T>::standard_linear_solid(black_box(10.0), 20.0, 10.0, units)?;
    let load = units.encode("load", black_box(1.0), Dimension::FORCE)?;
    let creep = FirstOrder::new(units.from_si(STEP, Dimension::TIME), |_, [flow]| {
        [element.creep(load, flow).1]
    })?;
    visitor.show("viscoelastic", 200, creep.state([T::ZERO]), |state| {
        creep.step(Verlet, state)
    });
    Ok(())
}
