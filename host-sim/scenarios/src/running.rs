//! Steps a world of particles or of jointed bodies, and watches it.

use crate::mechanics::{Built, Reading, SAFE_TURN};
use pendulo_core::integrate::{Method, Status};
use pendulo_sim::simulation::Word;
use pendulo_sim::{Figure, Hand, Health, Settings, Simulation, Sketch, Supply};
use std::hash::Hasher;

/// Many things that move, in some number type.
pub(crate) trait World {
    fn step(&mut self, method: Method) -> Status;
    /// Called at the start and after every step, with the time in s.
    fn observe(&mut self, time: f64, reading: &mut Reading);
    fn saturations(&self) -> u32;
    /// The name of what has just saturated.
    fn saturated(&self) -> &'static str;
    /// That of the fastest, in m/s. It is asked for only if there is a top speed.
    fn speed(&self) -> f64 {
        0.0
    }
    /// Of what has gone wrong so far.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }
    /// As [`Simulation::is_exact`].
    fn is_exact(&self) -> bool {
        false
    }
    /// As [`Simulation::is_gait`].
    fn is_gait(&self) -> bool {
        false
    }
    fn hash(&self, hasher: &mut dyn Hasher);
    fn draw(&self, sketch: &mut Sketch);
    fn handle(&mut self, hand: Hand) -> bool;
    fn words(&self) -> Vec<Word>;
    fn flip(&mut self, word: usize, bit: u32) -> bool;
}

struct Running {
    world: Box<dyn World>,
    method: Method,
    dt: f64,
    steps: u64,
    top_speed: f64,
    rate: f64,
    warnings: Vec<String>,
    reading: Reading,
}

/// `top_speed` is the most that the physics allows anything, in m/s. Zero or infinity is no bound.
/// `rate` is that of the quickest brief event, such as a whip, in 1/s. It is zero if there is none.
pub(crate) fn start(
    mut world: Box<dyn World>,
    method: Method,
    [top_speed, rate]: [f64; 2],
    warnings: &[Option<String>],
    settings: &Settings,
) -> Built {
    let mut reading = Reading::default();
    world.observe(0.0, &mut reading);
    Ok(Box::new(Running {
        world,
        method,
        dt: settings.number("dt"),
        steps: 0,
        top_speed,
        rate,
        warnings: warnings.iter().flatten().cloned().collect(),
        reading,
    }))
}

impl Simulation for Running {
    fn step(&mut self) -> Health {
        let (world, mut health) = (&mut self.world, Health::default());
        let before = world.saturations();
        health.unconverged = world.step(self.method) == Status::Unconverged;
        self.steps += 1;
        world.observe(self.steps as f64 * self.dt, &mut self.reading);
        health.saturations = world.saturations() - before;
        if self.top_speed > 0.0 {
            health.excess = world.speed() / self.top_speed;
        }
        health.naming(|| world.saturated())
    }

    fn read(&self, row: &mut [f64]) {
        row.copy_from_slice(&self.reading.row);
    }

    fn hash(&self, hasher: &mut dyn Hasher) {
        self.world.hash(hasher);
    }

    fn words(&self) -> Vec<Word> {
        self.world.words()
    }

    fn flip(&mut self, word: usize, bit: u32) -> bool {
        let is_flipped = self.world.flip(word, bit);
        if is_flipped {
            self.world
                .observe(self.steps as f64 * self.dt, &mut self.reading);
        }
        is_flipped
    }

    fn figures(&self, _: f64) -> Vec<Figure> {
        self.reading.figures.clone()
    }

    fn warnings(&self) -> Vec<String> {
        let known = self.warnings.iter().chain(&self.reading.warning).cloned();
        known.chain(self.world.warnings()).collect()
    }

    fn energies(&self) -> Option<[f64; 2]> {
        self.reading.energies()
    }

    fn supply(&self) -> Option<Supply> {
        self.reading.supply
    }

    fn is_gait(&self) -> bool {
        self.world.is_gait()
    }

    fn is_exact(&self) -> bool {
        self.world.is_exact()
    }

    fn safe_step(&self) -> f64 {
        SAFE_TURN / self.rate
    }

    fn draw(&self, sketch: &mut Sketch) {
        self.world.draw(sketch);
    }

    fn handle(&mut self, hand: Hand) -> bool {
        // A hand can put in any amount of energy.
        let is_taken = self.world.handle(hand);
        if is_taken {
            self.top_speed = f64::INFINITY;
        }
        is_taken
    }
}
