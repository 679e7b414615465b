//! A pendulum that swings freely.

use crate::direction::field_of;
use crate::plant::{Bound, Course, Plant};
use crate::shapes::{self, bearing, hanging};
use crate::{linear, looks};
use pendulo_compiler::internal::Part;
use pendulo_core::model::{Dry, Model, Pendulum, Quadratic, Viscous};
use pendulo_core::number::{Fixed, Number, Real};
use pendulo_sim::board::OnBoard;
use pendulo_sim::rig::Body;
use pendulo_sim::scenario::{Equations, Field, Now};
use pendulo_sim::settings::PendulumModel;
use pendulo_sim::simulation::Word;
use pendulo_sim::{
    Capabilities, Column, Error, Figure, Health, Key, Look, Scenario, Settings, Simulation, Sketch,
    Started, Supply, Unit,
};
use std::f64::consts::PI;
use std::hash::Hasher;

pub(crate) use pendulo_sim::pendulum::{KEYS, SMOOTH_KEYS, body};

/// Those of a rig with the [usual keys](pendulo_sim::board::rig_keys), and a torque on its pendulum.
pub(crate) const RIG: Capabilities = Capabilities {
    target: true,
    substeps: true,
    extra_delay: true,
    seed: true,
    velocity_range: true,
    pendulum: Some(PendulumModel::DRIVEN),
    ..Capabilities::NONE
};

/// Little, since an angle's range cannot grow, so a wide velocity range forbids long steps.
pub(super) const HEADROOM: f64 = 1.5;

pub(super) type AnyFriction = (Option<Viscous>, Option<Dry>, Option<Quadratic>);

pub(super) fn model(settings: &Settings) -> Result<Pendulum<AnyFriction>, Error> {
    // Leaving a zero term out gives the bits of firmware that does not have it.
    let term = |key| Some(settings.number(key)).filter(|&size| size != 0.0);
    let friction = (
        term("damping").map(Viscous),
        term("dry_friction").map(Dry),
        term("quadratic_friction").map(Quadratic),
    );
    let pendulum = body(settings)?.with_friction(friction);
    pendulum
        .check()
        .map_err(|error| settings.refusal(error, ""))?;
    Ok(pendulum)
}

/// A `model` of one axis at the starting `angle` and `velocity`, as the plant of a rig.
pub(super) fn released<M: Model<1, INPUTS>, const INPUTS: usize>(
    model: M,
    settings: &Settings,
) -> Result<Body<M, 1, INPUTS>, Error> {
    let (angle, velocity) = (settings.number("angle"), settings.number("velocity"));
    Body::new(model, [angle], [velocity], settings)
}

/// The course of a pendulum that never has more than `energy` J.
pub(super) fn course(pendulum: &Pendulum<AnyFriction>, energy: f64, settings: &Settings) -> Course {
    let top_speed = (energy / pendulum.energy(0.0, 1.0)).sqrt();
    Course {
        position: settings.number("angle"),
        velocity: settings.number("velocity"),
        reach: Bound::NONE,
        top_speed: Bound::new(top_speed, HEADROOM, settings.optional("velocity_range")),
    }
}

/// Of a pendulum that hangs from a bracket.
pub(super) const LOOK: Look = look(|now, sketch| draw(now, sketch, shapes::bracket));

/// Of one on a motor's shaft, whose row holds all its motion.
pub(super) const DRIVEN_LOOK: Look =
    look(|now, sketch| draw(now, sketch, shapes::motor)).carrying(MOTION);

const MOTION: &[&str] = &["angle", "velocity"];

const fn look(draw: fn(Now<'_>, &mut Sketch)) -> Look {
    Look::new(draw).posed(|_, _, place| looks::held_at(bearing([0.0; 2], place)))
}

/// It marks any target.
fn draw(now: Now<'_>, sketch: &mut Sketch, mount: fn(&mut Sketch, f64)) {
    let length = now.key("length");
    sketch.cover([0.0; 2], 1.1 * length);
    mount(sketch, length);
    shapes::pendulum(sketch, [0.0; 2], length, now.column("angle"));
    if let Some(target) = now.find("target") {
        sketch.mark(hanging([0.0; 2], length, target));
    }
}

/// The scenario.
pub struct PendulumScenario;

impl Scenario for PendulumScenario {
    const NAME: &str = "pendulum";
    const ABOUT: &str = "A pendulum that swings freely, with viscous, dry or quadratic friction";
    const KEYS: &[&[Key]] = &[KEYS];
    const EQUATIONS: Option<Equations> = Some(|settings| {
        Ok(linear::plant(
            [&linear::pendulum(settings, "torque", 0.0)?, linear::HANGING],
            "torque",
        ))
    });
    const ON_BOARD: Option<OnBoard> = Some(OnBoard::Simulation);
    const CAPABILITIES: Option<Capabilities> = Some(Capabilities {
        velocity_range: true,
        pendulum: Some(PendulumModel::FREE),
        ..Capabilities::NONE
    });
    const LOOK: Look = LOOK.carrying(MOTION);

    fn columns(_: &Settings) -> Vec<Column> {
        vec![
            Column::new("angle", Unit::ANGLE),
            Column::new("velocity", Unit::ANGULAR_SPEED),
            Column::new("energy", Unit::ENERGY),
        ]
    }

    fn field(settings: &Settings) -> Option<Field> {
        field_of(model(settings).ok()?)
    }

    fn start<N: Real + 'static>(settings: &Settings) -> Started {
        swing::<N>(settings)
    }

    fn start_fixed(settings: &Settings) -> Started {
        swing::<Fixed>(settings)
    }
}

fn swing<N: Number + 'static>(settings: &Settings) -> Started {
    let pendulum = model(settings)?;
    // As if from the top, so that the scales do not depend on the starting angle.
    let energy = pendulum.energy(PI, settings.number("velocity"));
    let course = course(&pendulum, energy, settings);
    let coefficients = "gravity / length (for a point mass) and each friction";
    let plant = Plant::<_, N>::new(pendulum, [course], [], coefficients, settings)?;
    let first_energy = pendulum.energy(course.position, course.velocity);
    Ok(Box::new(Swing {
        plant,
        first_energy,
    }))
}

struct Swing<N> {
    plant: Plant<Pendulum<AnyFriction>, N>,
    first_energy: f64,
}

impl<N: Number> Swing<N> {
    fn row(&self) -> [f64; 3] {
        let ([angle], [velocity]) = (self.plant.position(), self.plant.velocity());
        [angle, velocity, self.plant.model().energy(angle, velocity)]
    }
}

impl<N: Number> Simulation for Swing<N> {
    fn step(&mut self) -> Health {
        self.plant.step([])
    }

    fn read(&self, row: &mut [f64]) {
        row.copy_from_slice(&self.row());
    }

    fn hash(&self, hasher: &mut dyn Hasher) {
        self.plant.hash(hasher);
    }

    fn part(&self, settings: &Settings) -> Option<Result<Part, Error>> {
        Some(self.plant.part(settings))
    }

    fn energies(&self) -> Option<[f64; 2]> {
        let [angle, _, energy] = self.row();
        let potential = self.plant.model().energy(angle, 0.0);
        Some([energy - potential, potential])
    }

    fn supply(&self) -> Option<Supply> {
        Supply::none(self.first_energy)
    }

    fn words(&self) -> Vec<Word> {
        self.plant.words()
    }

    fn flip(&mut self, word: usize, bit: u32) -> bool {
        self.plant.flip(word, bit)
    }

    fn figures(&self, _: f64) -> Vec<Figure> {
        let change = self.row()[2] - self.first_energy;
        vec![Figure::new("energy_change", change, Unit::ENERGY)]
    }
}
