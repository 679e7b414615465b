//! A fall through the air, with no ground to stop it.

use super::flight::{self, Landing};
use super::{FEW, Scene, motion};
use crate::mechanics::{Built, GRAVITY, explained};
use crate::shapes::{frame, rectangle};
use pendulo_core::integrate::Method;
use pendulo_core::number::Real;
use pendulo_core::particle::{Gravity, Particle, Particles};
use pendulo_sim::scenario::Field;
use pendulo_sim::{Column, Key, Look, Scenario, Settings, Started, Unit};

const KEYS: &[Key] = &[Key::number("height", Unit::LENGTH).default("80"), GRAVITY];

pub(crate) struct FreeFall;

impl Scenario for FreeFall {
    const NAME: &str = "free-fall";
    const ABOUT: &str = "A fall with no drag, or with linear or quadratic drag, and no ground";
    const KEYS: &[&[Key]] = &[KEYS, flight::AIR_KEYS];
    const LOOK: Look = Look::new(|now, sketch| {
        // A tower, over a shaft as deep as the fall.
        let (height, time) = (now.key("height"), now.key("duration"));
        let mut fall = now.key("gravity") * time * time / 2.0;
        if now.settings.choice("drag") != "none" {
            fall = fall.min(now.key("terminal_speed") * time);
        }
        let (top, bottom) = (height.max(0.0), (height - fall).min(0.0));
        let size = (top - bottom) / 20.0;
        frame(sketch, [[0.0, bottom - size], [0.0, top + size]]);
        for side in [-size, size] {
            sketch.fixture(&rectangle([side, bottom - size], [8.0 * side, 0.0]));
        }
        sketch.fixture(&rectangle([-2.2 * size, 0.0], [-size, top]));
        sketch.label(
            [3.0 * size, now.column("height").max(size)],
            &format!("{:.0} m", now.column("height")),
        );
    });

    fn columns(_: &Settings) -> Vec<Column> {
        vec![
            Column::new("height", Unit::LENGTH),
            Column::new("velocity", Unit::SPEED),
        ]
    }

    fn field(settings: &Settings) -> Option<Field> {
        let (dt, (units, _)) = (settings.number("dt"), flight::fit(0.0, 0.0, settings));
        let gravity = Gravity::down(settings.number("gravity"), units).ok()?;
        let forces = (gravity, flight::drag(0.0, units, settings).ok()?);
        // A step by Euler's method adds just the rate at its start.
        let acceleration = move |[height, velocity]: [f64; 2]| {
            let mut world = Particles::<f64, 2, FEW>::new(dt, units).ok()?;
            let particle = Particle::at([0.0, height]).with_velocity([0.0, velocity]);
            world.add(particle).ok()?;
            let _ = world.step(Method::Euler, &forces);
            Some((motion(&world, 0).1[1] - velocity) / dt)
        };
        let rates = Box::new(move |_, at: [f64; 2]| [at[1], acceleration(at).unwrap_or(f64::NAN)]);
        Some(Field { states: 2, rates })
    }

    fn start<N: Real + 'static>(settings: &Settings) -> Started {
        explained(settings, build::<N>)
    }
}

fn build<N: Real + 'static>(settings: &Settings) -> Built {
    let number = |key| settings.number(key);
    let (units, top_speed) = flight::fit(0.0, 0.0, settings);
    let mut world = Particles::<N, 2, FEW>::new(number("dt"), units)?;
    world.add(Particle::at([0.0, number("height")]))?;
    let forces = (
        Gravity::down(number("gravity"), units)?,
        flight::drag(0.0, units, settings)?,
    );

    let mut landing = Landing::new();
    Scene::new(world, forces, top_speed).start(settings, move |time, world, reading| {
        let ([_, height], [_, velocity]) = motion(world, 0);
        landing.observe(height, [time, -velocity]);
        let [time, speed] = landing.values;
        reading.set(
            &[height, velocity],
            &[
                ("landing_time", time, Unit::TIME),
                ("landing_speed", speed, Unit::SPEED),
            ],
        );
    })
}
