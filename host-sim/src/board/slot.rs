//! From a scenario to the bytes that an image holds.

use super::keys::Mounting;
use super::lights::{self, Fit, Screen};
use super::trial::Trial;
use super::{OnBoard, Part};
use crate::link::Channel;
use crate::rig::{self, Program};
use crate::scenario::{BUILT_IN, pendulum};
use crate::settings::Numeric;
use crate::text::brief;
use crate::{Error, Settings};
use pendulo_app::config::{self, Cue, MOST_CUES, Plant, SLOT_BYTES, Scene, Script, Sensor};
use pendulo_app::{KICK_SPEED, Setup, TICK_MICROS};
use pendulo_core::model::{Model, Ranges, Viscous};
use pendulo_core::number::Fixed;
use pendulo_link::{Actuator, Encoding, Role};

/// Room for a few kicks, in rad/s.
const SPARE_SPEED: f64 = 20.0;

/// A scenario that has been checked on the desktop, ready to be put into an image.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Slot {
    /// For the image's slot.
    pub bytes: Box<[u8; SLOT_BYTES]>,
    /// Whether it needs a board with a sensor.
    pub is_rig: bool,
    /// What the user should know before running it.
    pub warnings: Vec<String>,
}

impl Slot {
    /// Runs the scenario on the desktop, and prepares it if a Pico could run it too.
    pub fn new(settings: &Settings) -> Result<Self, Error> {
        Self::for_screen(settings, Screen::Large)
    }

    /// The same for a board with this `screen`, which matters only to an LED show.
    pub fn for_screen(settings: &Settings, screen: Screen) -> Result<Self, Error> {
        let settings = on_board(settings)?;
        match settings.scenario().on_board {
            Some(OnBoard(Part::Lights(fit))) => Self::of_lights(settings, fit, screen),
            _ => Self::of_pendulum(&settings),
        }
    }

    fn of_lights(mut settings: Settings, fit: Fit, screen: Screen) -> Result<Self, Error> {
        check_method(&settings)?;
        let mut list = Vec::new();
        let recipe = fit(&mut settings, screen, &mut list)?;
        let period_ticks = period_ticks(&settings)?;
        let warnings = Trial::run(&settings)?.warnings;
        lights::rehearse(&recipe, screen, &settings)?;
        let channels = [("lit", Role::Measured), ("lost_steps", Role::Extra)]
            .map(|(name, role)| Channel::new(name, "", role, Encoding::Count));
        let setup = Setup {
            name: settings.scenario().name,
            text: &settings.to_bare_toml(),
            period_ticks,
            channels: channels.iter().map(Channel::borrowed).collect(),
            controller: None,
            script: Script::default(),
            plant: Plant::Demo(recipe),
            actuator: None,
        };
        Self::holding(&setup, warnings)
    }

    fn of_pendulum(settings: &Settings) -> Result<Self, Error> {
        let period_ticks = period_ticks(settings)?;
        let law = settings
            .scenario()
            .control
            .map(|_| settings.law())
            .transpose()?;
        let program = law.as_ref().map(|law| law.program());
        let mut trial = Trial::run(settings)?;

        let angle = Channel::new("angle", "rad", Role::Measured, Encoding::Angle);
        let mut channels = program.map_or(vec![angle], |program| program.channels(Numeric::Fixed));
        let (is_rig, mut plant_words) = (super::hardware(settings).is_some(), Vec::new());
        let (plant, actuator) = if is_rig {
            let mounting = Mounting::new(settings)?;
            let sensing = mounting.sensing(settings)?;
            trial.check_rig(&mounting, settings)?;
            trial.warnings.extend(rig_warnings(&mounting, settings));
            channels.push(Channel::new("count", "", Role::Extra, Encoding::Count));
            (Plant::Sensed(sensing), super::actuator(settings)?)
        } else {
            let plant = simulated(settings, program, trial.top_speed, &mut plant_words)?;
            (plant, Setup::show().actuator)
        };

        let words = bytes(
            program
                .iter()
                .flat_map(|program| program.words.iter().copied()),
        );
        let reach = match actuator {
            Some(Actuator::Servo { travel, .. }) if is_rig => {
                Encoding::Angle.encode(travel / 2.0) as u32
            }
            _ => u32::MAX,
        };
        let setup = Setup {
            name: settings.scenario().name,
            text: &settings.to_bare_toml(),
            period_ticks,
            channels: channels.iter().map(Channel::borrowed).collect(),
            controller: program.map(|program| config::Program {
                kind: program.kind,
                words: &words,
                target_limit: settings.has("target").then_some(reach),
            }),
            script: script(settings)?,
            plant,
            actuator,
        };
        Self::holding(&setup, trial.warnings)
    }

    fn holding(setup: &Setup<'_>, warnings: Vec<String>) -> Result<Self, Error> {
        let too_large =
            || Error::Input("the scenario is too large for a board; it needs fewer events".into());
        Ok(Self {
            bytes: Box::new(setup.to_slot().ok_or_else(too_large)?),
            is_rig: matches!(setup.plant, Plant::Sensed(_)),
            warnings,
        })
    }
}

/// The settings as a board takes them.
fn on_board(settings: &Settings) -> Result<Settings, Error> {
    let (scenario, mut settings) = (settings.scenario(), settings.for_board()?);
    if scenario.on_board.is_none() {
        let others = BUILT_IN.iter().filter(|entry| entry.on_board.is_some());
        return Err(Error::Input(format!(
            "a board cannot run {} alone; choose from {}",
            scenario.name,
            others
                .map(|entry| entry.name)
                .collect::<Vec<_>>()
                .join(", ")
        )));
    }
    if settings.numeric() != Numeric::Fixed {
        let numeric = settings.numeric();
        return Err(Error::Input(format!(
            "a board runs alone in fixed, but numeric is {numeric}. Try --numeric fixed"
        )));
    }
    // A board's angle has no whole turns.
    if settings.has("wrap_error") {
        settings.set("wrap_error", "true")?;
    }
    Ok(settings)
}

fn period_ticks(settings: &Settings) -> Result<u16, Error> {
    let dt = settings.number("dt");
    let ticks = dt * 1e6 / f64::from(TICK_MICROS);
    let (most, allowed) = match settings.scenario().on_board {
        Some(OnBoard(Part::Simulation)) => (1.0, "1 ms"),
        _ => (1000.0, "a whole number of ms up to 1 s"),
    };
    match (ticks - ticks.round()).abs() < 1e-9 && (1.0..=most).contains(&ticks.round()) {
        true => Ok(ticks.round() as u16),
        false => Err(Error::Input(format!(
            "on a board dt must be {allowed}, but is {} s",
            brief(dt)
        ))),
    }
}

fn check_method(settings: &Settings) -> Result<(), Error> {
    match settings.choice("method") {
        "verlet" => Ok(()),
        _ => Err(Error::Input(
            "a board's own simulation steps by verlet. Try --method verlet".into(),
        )),
    }
}

fn rig_warnings(mounting: &Mounting, settings: &Settings) -> Vec<String> {
    let is_unset = |key| settings.has(key) && settings.optional(key).is_none();
    let warnings = [
        (
            mounting.sensor != Sensor::Encoder && is_unset("sensor_zero"),
            "sensor_zero is not set, so a real sensor will misplace the angle. Try `pendulo calibrate`",
        ),
        (
            is_unset("free_speed"),
            "free_speed is not set, so the check left out the motor's back-EMF. Set it and stall_torque",
        ),
    ];
    let applying = warnings.into_iter().filter(|&(applies, _)| applies);
    applying.map(|(_, text)| text.into()).collect()
}

fn bytes(words: impl Iterator<Item = u64>) -> Vec<u8> {
    words.flat_map(u64::to_le_bytes).collect()
}

/// The pendulum for a board to step. Its words are left in `words`.
fn simulated<'a>(
    settings: &Settings,
    program: Option<&Program>,
    top_speed: f64,
    words: &'a mut Vec<u8>,
) -> Result<Plant<'a>, Error> {
    let is_used = |key: &&str| settings.has(key) && settings.number(key) != 0.0;
    if let Some(key) = ["dry_friction", "quadratic_friction", "extra_delay"]
        .into_iter()
        .find(is_used)
    {
        return Err(Error::Input(format!(
            "a board's own simulation has no {key}; set it to 0"
        )));
    }
    check_method(settings)?;
    let actual = rig::actual(settings)?;
    let pendulum = pendulum::body(&actual)?.with_friction(Viscous(actual.number("damping")));
    let torque = program.map_or(pendulum.inertia(), |program| program.output.range.limit());
    let speed = (settings.optional("velocity_range")).unwrap_or(top_speed + SPARE_SPEED);
    let refusal = |error| settings.refusal(error, "gravity / length and the damping");
    let ranges = Ranges::new().with_velocity([speed]).with_input([torque]);
    let prepared = pendulum
        .with_torque()
        .prepare::<Fixed>(settings.number("dt"), ranges);
    let prepared = prepared.map_err(refusal)?;
    let state = prepared.state([settings.number("angle")], [settings.number("velocity")]);
    let state = state.map_err(refusal)?;
    *words = bytes(prepared.words());
    Ok(Plant::Simulated {
        words,
        angle: state.position()[0].to_bits(),
        velocity: state.velocity()[0].to_bits(),
        kick: (prepared.velocity_ranges()[0].encode_saturating::<Fixed>(KICK_SPEED)).to_bits(),
    })
}

/// The targets, with times counted from when the controller starts. Kicks are the world's to give.
fn script(settings: &Settings) -> Result<Script, Error> {
    let hold = |target| Scene::Hold(Encoding::Angle.encode(target));
    let first = match settings.scenario().control {
        None => Scene::SwingFree,
        Some(_) if settings.has("target") => hold(settings.number("target")),
        Some(_) => Scene::Control,
    };
    let mut scenes = vec![(0, first)];
    for event in settings
        .events()
        .iter()
        .filter(|event| event.key == "target")
    {
        let start = (event.time / settings.number("dt")).round() as u32;
        scenes.pop_if(|(last, _)| *last == start);
        scenes.push((start, hold(event.value)));
    }
    if scenes.len() > MOST_CUES {
        return Err(Error::Input(format!(
            "a board holds up to {} changes of target",
            MOST_CUES - 1
        )));
    }
    let ends = scenes
        .iter()
        .skip(1)
        .map(|&(start, _)| start)
        .chain([u32::MAX]);
    let cues = (scenes.iter().zip(ends)).map(|(&(start, scene), end)| Cue {
        scene,
        periods: end - start,
    });
    Ok(Script {
        cues: cues.collect(),
        repeats: false,
    })
}
