//! A pendulum that swings freely on a rig, as its sensor sees it.

use crate::pendulum::{self, AnyFriction};
use pendulo_core::integrate::Status;
use pendulo_core::model::Pendulum;
use pendulo_core::number::Real;
use pendulo_sim::board::{Hardware, OnBoard};
use pendulo_sim::rig::{self, Body, Rig, RigSensor, wrapped};
use pendulo_sim::settings::PendulumModel;
use pendulo_sim::{
    Capabilities, Column, Error, Health, Key, Look, Scenario, Settings, Simulation, Started, Unit,
    board,
};
use std::f64::consts::TAU;
use std::hash::Hasher;

const KEYS: &[Key] = &[
    Key::choice("actuator", &["servo", "none"])
        .about("a servo is held in the middle; a motor coasts"),
    rig::SUBSTEP,
];

pub(super) struct Log;

impl Scenario for Log {
    const NAME: &str = "log";
    const ABOUT: &str =
        "A rig that holds its actuator still and only reads its sensor, for fitting";
    const KEYS: &[&[Key]] = &[
        pendulum::KEYS,
        KEYS,
        board::SERVO_KEYS,
        rig::SENSOR_KEYS,
        board::SENSOR_KEYS,
    ];
    const DEFAULTS: &[(&str, &str)] = &[("numeric", "fixed"), ("dt", "5ms"), ("angle", "30deg")];
    const IF_UNSTABLE: &str = "a shorter substep";
    const ON_BOARD: Option<OnBoard> = Some(OnBoard::Rig(Hardware {
        rig: |settings| Ok(Box::new(FreeRig::new(settings)?)),
        actuator: |settings| match settings.choice("actuator") {
            "servo" => board::servo(settings).map(Some),
            _ => Ok(None),
        },
    }));
    const CAPABILITIES: Option<Capabilities> = Some(Capabilities {
        target: false,
        extra_delay: false,
        pendulum: Some(PendulumModel::FREE),
        ..pendulum::RIG
    });
    const LOOK: Look = pendulum::LOOK;

    fn columns(_: &Settings) -> Vec<Column> {
        vec![Column::new("angle", Unit::ANGLE)]
    }

    /// With no controller, there is nothing for the number type to act on.
    fn start<N: Real + 'static>(settings: &Settings) -> Started {
        Self::start_fixed(settings)
    }

    fn start_fixed(settings: &Settings) -> Started {
        let mut pivot = FreeRig::new(settings)?;
        Ok(Box::new(Logger {
            reading: pivot.reading(),
            pivot,
            substeps: rig::substeps(settings)?,
        }))
    }
}

struct FreeRig {
    body: Body<Pendulum<AnyFriction>, 1, 0>,
    sensor: RigSensor,
}

impl FreeRig {
    fn new(settings: &Settings) -> Result<Self, Error> {
        Ok(Self {
            body: pendulum::released(pendulum::model(settings)?, settings)?,
            sensor: rig::angle_sensor(settings)?,
        })
    }

    /// With its whole turns.
    fn reading(&mut self) -> f64 {
        let [angle] = self.body.position();
        let reading = self.sensor.read(angle);
        reading + TAU * ((angle - reading) / TAU).round()
    }
}

impl Rig for FreeRig {
    fn sense(&mut self, _: f64, inputs: &mut Vec<f64>) {
        inputs.push(self.reading());
    }

    fn advance(&mut self, _: f64) -> Status {
        self.body.step([])
    }

    fn kick(&mut self, velocity: f64) {
        self.body.add_velocity([velocity]);
    }

    fn error(&self, _: f64) -> f64 {
        wrapped(-self.body.position()[0])
    }

    fn at_limit(&self, _: f64) -> bool {
        false
    }

    fn read(&self, _: f64, _: f64, row: &mut [f64]) {
        row.copy_from_slice(&self.body.position());
    }

    fn hash(&self, hasher: &mut dyn Hasher) {
        self.body.hash_state(hasher);
    }
}

struct Logger {
    pivot: FreeRig,
    substeps: u32,
    reading: f64,
}

impl Simulation for Logger {
    fn step(&mut self) -> Health {
        let mut health = Health::default();
        for _ in 0..self.substeps {
            health.unconverged |= self.pivot.advance(0.0) == Status::Unconverged;
        }
        self.reading = self.pivot.reading();
        health
    }

    fn read(&self, row: &mut [f64]) {
        row.copy_from_slice(&[self.reading]);
    }

    fn hash(&self, hasher: &mut dyn Hasher) {
        self.pivot.hash(hasher);
    }
}
