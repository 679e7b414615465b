//! The scenarios made of particles, and what steps them all.

pub(super) mod aim;
pub(super) mod balls;
pub(super) mod bounce;
pub(super) mod cloth;
pub(super) mod collision;
pub(super) mod elastic_band;
mod flight;
pub(super) mod free_fall;
mod hand;
pub(super) mod lagrange;
pub(super) mod magnus;
pub(super) mod orbit;
pub(super) mod projectile;
pub(super) mod viscoelastic;

use crate::mechanics::{Built, Reading, saturated};
use crate::running;
use crate::stored::{PLACE, SPEED, slots};
use pendulo_core::integrate::{Method, Status};
use pendulo_core::internal::Stored;
use pendulo_core::number::Real;
use pendulo_core::particle::{Balls, Force, Particles};
use pendulo_core::{Dimension, Units, Vector};
use pendulo_sim::simulation::{Slots, Word};
use pendulo_sim::{Hand, Settings, Sketch};
use std::hash::{Hash, Hasher};

/// Scenarios share these two sizes in a plane, since each is compiled for every number type and method.
const FEW: usize = 2 * 3;
const MANY: usize = 2 * 100;

/// Particles, with or without a size.
trait Bodies<N: Real, const D: usize, const AXES: usize> {
    fn advance(&mut self, method: Method, forces: &dyn Force<N, D>) -> Status;
    fn all(&self) -> &Particles<N, D, AXES>;
    fn all_mut(&mut self) -> &mut Particles<N, D, AXES>;

    /// As stored.
    fn size(&self, _index: usize) -> N {
        N::ZERO
    }
}

impl<N: Real, const D: usize, const AXES: usize> Bodies<N, D, AXES> for Particles<N, D, AXES> {
    fn advance(&mut self, method: Method, forces: &dyn Force<N, D>) -> Status {
        self.step(method, forces)
    }

    fn all(&self) -> &Self {
        self
    }

    fn all_mut(&mut self) -> &mut Self {
        self
    }
}

impl<N: Real, const D: usize, const AXES: usize> Bodies<N, D, AXES> for Balls<N, D, AXES> {
    fn advance(&mut self, method: Method, forces: &dyn Force<N, D>) -> Status {
        self.step(method, forces)
    }

    fn all(&self) -> &Particles<N, D, AXES> {
        self.particles()
    }

    fn all_mut(&mut self) -> &mut Particles<N, D, AXES> {
        self.particles_mut()
    }

    fn size(&self, index: usize) -> N {
        self.radius(index)
    }
}

/// A world that is ready to run.
struct Scene<W, N, const D: usize> {
    world: W,
    forces: Box<dyn Force<N, D>>,
    /// The most that the physics allows any particle, in m/s. It may be infinite.
    top_speed: f64,
    /// Of its quickest brief event, in 1/s.
    rate: f64,
    warning: Option<String>,
    /// The particles that springs join, for drawing.
    links: Vec<[usize; 2]>,
}

/// Called at the start and after every step, with the time in s.
type Observer<W> = Box<dyn FnMut(f64, &mut W, &mut Reading)>;

impl<W: 'static, N: Real + 'static, const D: usize> Scene<W, N, D> {
    fn new(world: W, forces: impl Force<N, D> + 'static, top_speed: f64) -> Self {
        Self {
            world,
            forces: Box::new(forces),
            top_speed,
            rate: 0.0,
            warning: None,
            links: Vec::new(),
        }
    }

    fn warning(self, warning: Option<String>) -> Self {
        Self { warning, ..self }
    }

    fn quickest(self, rate: f64) -> Self {
        Self { rate, ..self }
    }

    fn linking(self, links: impl Iterator<Item = [usize; 2]>) -> Self {
        let links = links.collect();
        Self { links, ..self }
    }

    fn start<const AXES: usize>(
        mut self,
        settings: &Settings,
        observe: impl FnMut(f64, &mut W, &mut Reading) + 'static,
    ) -> Built
    where
        W: Bodies<N, D, AXES>,
    {
        let method = settings.method(|tolerance| self.world.all().adaptive(tolerance))?;
        let (bounds, warnings) = ([self.top_speed, self.rate], [self.warning.take()]);
        let world = Observed::<_, _, D, AXES> {
            grip: hand::Grip::new(self.top_speed),
            slots: slots_of(self.world.all().len(), D, self.world.all().units()),
            scene: self,
            observe: Box::new(observe),
        };
        running::start(Box::new(world), method, bounds, &warnings, settings)
    }
}

struct Observed<W, N, const D: usize, const AXES: usize> {
    scene: Scene<W, N, D>,
    grip: hand::Grip,
    slots: Slots,
    observe: Observer<W>,
}

impl<W: Bodies<N, D, AXES>, N: Real, const D: usize, const AXES: usize> running::World
    for Observed<W, N, D, AXES>
{
    fn step(&mut self, method: Method) -> Status {
        self.scene.world.advance(method, &*self.scene.forces)
    }

    fn observe(&mut self, time: f64, reading: &mut Reading) {
        (self.observe)(time, &mut self.scene.world, reading);
    }

    fn saturations(&self) -> u32 {
        self.scene.world.all().saturations()
    }

    fn saturated(&self) -> &'static str {
        let all = self.scene.world.all();
        let positions = (0..all.len()).flat_map(|index| all.position(index).0);
        saturated(
            positions,
            (0..all.len()).flat_map(|index| all.velocity(index).0),
        )
    }

    fn speed(&self) -> f64 {
        let particles = self.scene.world.all().iter();
        particles
            .map(|it| Vector(it.velocity).length())
            .fold(0.0, f64::max)
    }

    fn hash(&self, mut hasher: &mut dyn Hasher) {
        self.scene.world.all().hash(&mut hasher);
    }

    fn draw(&self, sketch: &mut Sketch) {
        let (world, all) = (&self.scene.world, self.scene.world.all());
        let places: Vec<_> = (all.iter())
            .map(|it| [it.position[0], it.position[1]])
            .collect();
        for (index, &place) in places.iter().enumerate() {
            sketch.mass(
                place,
                all.units().decode(world.size(index), Dimension::LENGTH),
            );
        }
        (self.scene.links.iter()).for_each(|ends| sketch.wire(&ends.map(|end| places[end])));
    }

    fn handle(&mut self, hand: Hand) -> bool {
        self.grip.apply(hand, self.scene.world.all_mut()).is_ok()
    }

    fn words(&self) -> Vec<Word> {
        self.slots.words(self.scene.world.all().numbers())
    }

    fn flip(&mut self, word: usize, bit: u32) -> bool {
        self.slots
            .flip(self.scene.world.all_mut().numbers_mut(), word, bit)
    }
}

fn slots_of(count: usize, dimensions: usize, units: Units) -> Slots {
    let places = ["x", "y", "z"].map(|name| (name, PLACE));
    let speeds = ["velocity_x", "velocity_y", "velocity_z"].map(|name| (name, SPEED));
    slots(
        count,
        &[&places[..dimensions], &speeds[..dimensions]].concat(),
        units,
    )
}

/// The speed of something that had `speed` and has then fallen by `drop`, in SI units.
fn speed_after_fall(speed: f64, drop: f64, settings: &Settings) -> f64 {
    (speed * speed + 2.0 * settings.number("gravity") * drop).sqrt()
}

/// The position and velocity of a particle that is known to be there.
fn motion<N: Real, const D: usize, const AXES: usize>(
    particles: &Particles<N, D, AXES>,
    index: usize,
) -> ([f64; D], [f64; D]) {
    let particle = particles.get(index).expect("the scenario added it");
    (particle.position, particle.velocity)
}
