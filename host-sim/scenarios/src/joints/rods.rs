//! Steps a linkage of rods, and draws and kicks it.

use super::{KICK_RATE, joint_figures};
use crate::mechanics::{Built, Reading, Refusal, saturated};
use crate::running;
use crate::stored::{PLANAR_BODY, slots, words_of};
use pendulo_core::integrate::{Method, Status};
use pendulo_core::linkage::{Body, Linkage};
use pendulo_core::number::Real;
use pendulo_core::{Dimension, Units, Vector};
use pendulo_sim::simulation::Slots;
use pendulo_sim::{Hand, Settings, Sketch};
use std::hash::{Hash, Hasher};

pub(super) const MOST_BODIES: usize = 12;

/// Every body may have a limit and a contact point.
pub(super) type World<N> = Linkage<N, { 3 * MOST_BODIES }, { 2 * MOST_BODIES }>;

/// Called at the start and after every step.
type Observer<N> = Box<dyn FnMut(&World<N>, &mut Reading)>;

/// Bounds on a linkage's motion, in SI units.
pub(super) struct Extent {
    /// From the origin.
    pub(super) reach: f64,
    /// Of each rod.
    pub(super) length: f64,
    /// Of each rod.
    pub(super) mass: f64,
    /// Of any body.
    pub(super) top_speed: f64,
    /// The fastest spin or response, in 1/s.
    pub(super) rate: f64,
}

impl Extent {
    pub(super) fn units(&self, settings: &Settings) -> Units {
        let acceleration = settings.number("gravity") + self.rate * self.rate * self.length;
        let fitted = Units::fitting(self.reach, self.top_speed, acceleration);
        settings.units(fitted.with_mass(self.mass).with_rate(self.rate))
    }
}

/// Adds `count` uniform rods in line from a pin at the origin, and returns where each ends. Joint `i`
/// is at the start of body `i`. The `angle` is from hanging.
pub(super) fn hang_rods<N: Real>(
    world: &mut World<N>,
    count: usize,
    [mass, length, angle]: [f64; 3],
) -> Result<Vec<[f64; 2]>, Refusal> {
    let (mut ends, mut last, mut from) = (Vec::new(), None, [0.0; 2]);
    for _ in 0..count {
        let rod = Body::rod(mass, length, from, angle);
        let index = world.add(rod)?;
        world.add_pin(last, index, from)?;
        (last, from) = (Some(index), tip(&rod, length));
        ends.push(from);
    }
    Ok(ends)
}

/// The far end of a rod of this `length`.
pub(super) fn tip(rod: &Body, length: f64) -> [f64; 2] {
    rod.locate([0.0, -length / 2.0])
}

struct Observed<N> {
    slots: Slots,
    world: World<N>,
    observe: Observer<N>,
    /// Of each rod, in m.
    length: f64,
    steps: u64,
    iterations: u64,
    most_iterations: u32,
    /// In m.
    worst_joint_error: f64,
    /// The stored speed that a kick gives the last body.
    kick: N,
    units: Units,
}

pub(super) fn start<N: Real + 'static>(
    world: World<N>,
    extent: &Extent,
    warnings: &[Option<String>],
    settings: &Settings,
    observe: impl FnMut(&World<N>, &mut Reading) + 'static,
) -> Built {
    let method = settings.method(|tolerance| world.adaptive(tolerance))?;
    let units = extent.units(settings);
    let kick = units.from_si(KICK_RATE * extent.reach, Dimension::SPEED);
    let world = Observed {
        slots: slots(world.iter().count(), &PLANAR_BODY, units),
        world,
        observe: Box::new(observe),
        length: extent.length,
        steps: 0,
        iterations: 0,
        most_iterations: 0,
        worst_joint_error: 0.0,
        kick: N::from_f64(kick),
        units,
    };
    let bounds = [extent.top_speed, extent.rate];
    running::start(Box::new(world), method, bounds, warnings, settings)
}

impl<N: Real> running::World for Observed<N> {
    fn step(&mut self, method: Method) -> Status {
        let status = self.world.step(method);
        self.steps += 1;
        self.iterations += u64::from(self.world.iterations());
        self.most_iterations = self.most_iterations.max(self.world.iterations());
        self.worst_joint_error = self.worst_joint_error.max(self.world.joint_error());
        status
    }

    fn observe(&mut self, _: f64, reading: &mut Reading) {
        (self.observe)(&self.world, reading);
        let mean = self.iterations as f64 / self.steps.max(1) as f64;
        let most = self.most_iterations.into();
        (reading.figures).extend(joint_figures([self.worst_joint_error, mean, most]));
    }

    fn saturations(&self) -> u32 {
        self.world.saturations()
    }

    fn saturated(&self) -> &'static str {
        let stored = |value, dimension| N::from_f64(self.units.from_si(value, dimension));
        let bodies = self.world.iter();
        let places = bodies.clone().flat_map(|body| body.position);
        let speeds = bodies.clone().flat_map(|body| body.velocity);
        let spins = bodies.map(|body| stored(body.spin, Dimension::RATE));
        saturated(
            places.map(|place| stored(place, Dimension::LENGTH)),
            speeds
                .map(|speed| stored(speed, Dimension::SPEED))
                .chain(spins),
        )
    }

    fn speed(&self) -> f64 {
        let speeds = self.world.iter().map(|body| Vector(body.velocity).length());
        speeds.fold(0.0, f64::max)
    }

    words_of!(world);

    fn hash(&self, mut hasher: &mut dyn Hasher) {
        self.world.hash(&mut hasher);
    }

    fn draw(&self, sketch: &mut Sketch) {
        let mut from = [0.0; 2];
        for body in self.world.iter() {
            let end = tip(&body, self.length);
            sketch.line(&[std::mem::replace(&mut from, end), end]);
            sketch.mass(end, self.length / 5.0);
        }
    }

    fn handle(&mut self, hand: Hand) -> bool {
        let Hand::Kick(direction) = hand else {
            return false;
        };
        let last = self.world.iter().count() - 1;
        self.world.add_velocity(
            last,
            Vector(direction.map(|part| self.kick * N::from_f64(part))),
        );
        true
    }
}
