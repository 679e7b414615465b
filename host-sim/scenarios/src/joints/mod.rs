//! The scenarios made of jointed bodies, and what steps them all.

pub(super) mod arm;
pub(super) mod chain;
pub(super) mod double_pendulum;

use crate::mechanics::{Built, Reading, Refusal, saturated};
use crate::running;
use pendulo_core::integrate::{Method, Status};
use pendulo_core::linkage::{Body, Linkage};
use pendulo_core::number::Real;
use pendulo_core::{Dimension, Units, Vector};
use pendulo_sim::{Figure, Hand, Settings, Sketch, Unit};
use std::hash::{Hash, Hasher};

const MOST_BODIES: usize = 12;
/// A kick is this many times the reach, in a second.
const KICK_RATE: f64 = 1.0;

/// Scenarios share one size, since each is compiled for every number type and method. Every body
/// may have a limit and a contact point.
type World<N> = Linkage<N, { 3 * MOST_BODIES }, { 2 * MOST_BODIES }>;

/// Called at the start and after every step.
type Observer<N> = Box<dyn FnMut(&World<N>, &mut Reading)>;

/// Bounds on a linkage's motion, in SI units.
struct Extent {
    /// From the origin.
    reach: f64,
    /// The shortest link.
    length: f64,
    /// The lightest body.
    mass: f64,
    /// Of any body. It is zero if that is unknown.
    top_speed: f64,
    /// The fastest spin or response, in 1/s.
    rate: f64,
}

impl Extent {
    fn units(&self, settings: &Settings) -> Units {
        let acceleration = settings.number("gravity") + self.rate * self.rate * self.length;
        let fitted = Units::fitting(self.reach, self.top_speed, acceleration);
        settings.units(fitted.with_mass(self.mass).with_rate(self.rate))
    }
}

/// Adds uniform rods end to end from a pin at the origin, and returns where each ends. Joint `i`
/// is at the start of body `i`. Each rod is a mass, a length and an angle from hanging.
fn hang_rods<N: Real>(
    world: &mut World<N>,
    rods: impl IntoIterator<Item = [f64; 3]>,
) -> Result<Vec<[f64; 2]>, Refusal> {
    let (mut ends, mut last, mut from) = (Vec::new(), None, [0.0; 2]);
    for [mass, length, angle] in rods {
        let rod = Body::rod(mass, length, from, angle);
        let index = world.add(rod)?;
        world.add_pin(last, index, from)?;
        (last, from) = (Some(index), tip(&rod, length));
        ends.push(from);
    }
    Ok(ends)
}

/// The far end of a rod of this `length`.
fn tip(rod: &Body, length: f64) -> [f64; 2] {
    rod.locate([0.0, -length / 2.0])
}

/// A body that is known to be there.
fn body<N: Real>(world: &World<N>, index: usize) -> Body {
    world.get(index).expect("the scenario added it")
}

struct Observed<N> {
    world: World<N>,
    observe: Observer<N>,
    /// Of each rod, in m. A point has none.
    lengths: Vec<f64>,
    steps: u64,
    iterations: u64,
    most_iterations: u32,
    /// In m.
    worst_joint_error: f64,
    /// The stored speed that a kick gives the last body.
    kick: N,
    units: Units,
}

/// `lengths` are those of the bodies, if they are rods and not points.
fn start<N: Real + 'static>(
    world: World<N>,
    lengths: Vec<f64>,
    extent: &Extent,
    warnings: &[Option<String>],
    settings: &Settings,
    observe: impl FnMut(&World<N>, &mut Reading) + 'static,
) -> Built {
    let method = settings.method(|tolerance| world.adaptive(tolerance))?;
    let units = extent.units(settings);
    let kick = units.from_si(KICK_RATE * extent.reach, Dimension::SPEED);
    let world = Observed {
        world,
        observe: Box::new(observe),
        lengths,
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
        reading.figures.extend([
            Figure::new("worst_joint_error", self.worst_joint_error, Unit::LENGTH),
            Figure::new("mean_iterations", mean, Unit::NONE),
            Figure::new("most_iterations", self.most_iterations.into(), Unit::NONE),
        ]);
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

    fn hash(&self, mut hasher: &mut dyn Hasher) {
        self.world.hash(&mut hasher);
    }

    fn draw(&self, sketch: &mut Sketch) {
        let mut from = [0.0; 2];
        for (index, body) in self.world.iter().enumerate() {
            let end = (self.lengths.get(index)).map_or(body.position, |&length| tip(&body, length));
            sketch.line(&[std::mem::replace(&mut from, end), end]);
            sketch.mass(end, 0.0);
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
