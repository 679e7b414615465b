//! A built-in rig's plant, with its sensor and its actuator.

use super::bench::{Bench, HAND_SPEED, TICK};
use crate::mounting::Mounting;
use pendulo_app::config::{Drives, Input, Sensor};
use pendulo_core::actuator::Pulses;
use pendulo_core::number::{Fixed, Range};
use pendulo_link::{Actuator, Drive};
use pendulo_sim::board::Hardware;
use pendulo_sim::rig::{self, Rig, wrapped};
use pendulo_sim::settings::Event;
use pendulo_sim::{Error, Settings, Sketch};
use std::collections::VecDeque;

/// At first a hand holds the pendulum at the scenario's angle, or hanging if its sensor is an encoder.
pub(super) struct PendulumRig {
    settings: Settings,
    hardware: Hardware,
    mounting: Mounting,
    actuator: Option<Actuator>,
    /// The controller's output at full scale, in SI units.
    full_scale: f64,
    rig: Box<dyn Rig>,
    substeps: u32,
    /// `None` while a motor coasts, or a servo has had no pulse.
    command: Option<f64>,
    /// One command for each substep of `extra_delay`.
    on_the_way: VecDeque<Option<f64>>,
    row: Vec<f64>,
    /// Where the hand is taking the pendulum.
    hand: Option<f64>,
    /// Those still to come, timed from the first release.
    kicks: VecDeque<Event>,
    free_ticks: u64,
}

impl PendulumRig {
    pub(super) fn new(hardware: Hardware, settings: &Settings) -> Result<Self, Error> {
        let mounting = Mounting::new(settings)?;
        let has_controller = settings.scenario().control.is_some();
        let law = has_controller.then(|| settings.law()).transpose()?;
        let mut settings = settings.clone();
        settings.set_number("dt", TICK)?;
        // The real sensor's counts take the place of these.
        settings.set("sensor_counts", "0")?;
        if mounting.sensor == Sensor::Encoder {
            settings.set("angle", "0")?;
        }
        let delay = rig::extra_delay(&settings, rig::substep(&settings)?)?;
        let mut row = vec![0.0; (settings.scenario().columns)(&settings).len()];
        let rig = (hardware.rig)(&settings)?;
        rig.read(0.0, 0.0, &mut row);
        let kicks = settings.events().iter().filter(|event| event.key == "kick");
        Ok(Self {
            hardware,
            mounting,
            actuator: (hardware.actuator)(&settings)?,
            full_scale: law.map_or(0.0, |law| law.program().outputs[0].range.limit()),
            rig,
            substeps: rig::substeps(&settings)?,
            command: None,
            on_the_way: vec![None; delay].into(),
            hand: Some(row[0]),
            row,
            kicks: kicks.copied().collect(),
            free_ticks: 0,
            settings,
        })
    }

    fn command_of(&self, drive: Drive) -> Option<f64> {
        let fraction = |bits| Range::within(1.0).decode(Fixed::from_bits(bits));
        match (self.actuator, drive) {
            (
                Some(Actuator::Servo {
                    pulse_low,
                    pulse_high,
                    travel,
                }),
                Drive::Pulse(width),
            ) => Pulses::new(pulse_low, pulse_high, travel)
                .ok()
                .map(|pulses| pulses.angle(width)),
            (Some(Actuator::Servo { .. }), _) => self.command,
            (Some(Actuator::Bridge { full_duty }), Drive::Duty(duty)) => {
                Some(self.full_scale * fraction(duty) / fraction(full_duty))
            }
            // The scenario drives no motor, but `calibrate` may.
            (None, Drive::Duty(duty)) => Some(fraction(duty)),
            _ => None,
        }
    }
}

impl Bench for PendulumRig {
    fn counts(&mut self) -> Vec<(Input, i32)> {
        let (mut inputs, mut angle) = (Vec::new(), self.row[0]);
        if self.hand.is_none() {
            self.rig.sense(0.0, &mut inputs);
        }
        let offset = self.settings.number("sensor_offset");
        angle += inputs
            .last()
            .map_or(offset, |reading| wrapped(reading - angle));
        vec![(
            self.mounting.sensor.input(),
            self.mounting.count(angle) as i32,
        )]
    }

    fn row(&self) -> &[f64] {
        &self.row
    }

    fn draw(&self, sketch: &mut Sketch) {
        self.settings.draw(&self.row, sketch);
    }

    fn is_held(&self) -> bool {
        self.hand.is_some()
    }

    fn hold_column(&mut self, _: usize, angle: f64) {
        self.hand = Some(angle);
    }

    /// An arm starts again from the middle of its travel.
    fn release(&mut self) -> Result<(), Error> {
        if self.hand.take().is_some() {
            self.settings.set_number("angle", self.row[0])?;
            self.rig = (self.hardware.rig)(&self.settings)?;
            self.settings.set("velocity", "0")?;
            // Or a servo with no pulses would go back to the last one.
            self.command = None;
        }
        Ok(())
    }

    fn kick(&mut self, velocity: f64) {
        self.rig.kick(velocity);
    }

    fn waits_for_button(&self) -> bool {
        self.settings.switch("wait_for_button")
    }

    /// A motor that is off coasts.
    fn advance(&mut self, drives: Drives) {
        if let Some(angle) = self.hand {
            self.row[0] += (angle - self.row[0]).clamp(-HAND_SPEED * TICK, HAND_SPEED * TICK);
            return;
        }
        let is_due = |kick: &mut Event| (kick.time / TICK).round() <= self.free_ticks as f64;
        while let Some(kick) = self.kicks.pop_front_if(is_due) {
            self.rig.kick(kick.value);
        }
        self.free_ticks += 1;
        self.command = self.command_of(drives.first());
        for _ in 0..self.substeps {
            self.on_the_way.push_back(self.command);
            let command = self.on_the_way.pop_front().unwrap_or(self.command);
            // A substep that falls short of its tolerance is still a whole substep.
            let _ = match command {
                Some(command) => self.rig.advance(command),
                None => self.rig.coast(),
            };
        }
        (self.rig).read(0.0, self.command.unwrap_or(0.0), &mut self.row);
    }
}
