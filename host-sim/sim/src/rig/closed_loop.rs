//! Runs a law against a rig, with the scenario's events.

use super::keys::{extra_delay, substep, substeps};
use super::{Law, Response, Rig};
use crate::Settings;
use crate::settings::Event;
use crate::simulation::{Figure, Hand, Health, Simulation, Started};
use pendulo_core::integrate::Status;
use std::collections::VecDeque;
use std::hash::Hasher;

/// Closes the loop. The first target is the key `target`, or zero if the scenario has none.
pub fn start(rig: Box<dyn Rig>, law: Law, settings: &Settings) -> Started {
    let delay = extra_delay(settings, substep(settings)?)?;
    let mut closed = ClosedLoop {
        rig,
        law,
        dt: settings.number("dt"),
        substeps: substeps(settings)?,
        steps: 0,
        events: settings.events().iter().copied().collect(),
        target: settings.target().unwrap_or(0.0),
        inputs: Vec::new(),
        command: 0.0,
        on_the_way: VecDeque::from(vec![0.0; delay]),
        response: Response::new(settings),
    };
    closed.control();
    Ok(Box::new(closed))
}

struct ClosedLoop {
    rig: Box<dyn Rig>,
    law: Law,
    dt: f64,
    substeps: u32,
    steps: u64,
    /// Those still to come.
    events: VecDeque<Event>,
    target: f64,
    inputs: Vec<f64>,
    /// From the present readings.
    command: f64,
    /// One command for each substep of `extra_delay`.
    on_the_way: VecDeque<f64>,
    response: Response,
}

impl ClosedLoop {
    fn control(&mut self) {
        let due = |event: &mut Event| (event.time / self.dt).round() <= self.steps as f64;
        while let Some(event) = self.events.pop_front_if(due) {
            match event.key {
                "target" => self.target = event.value,
                _ => self.rig.kick(event.value),
            }
            self.response.disturb();
        }
        self.inputs.clear();
        self.rig.sense(self.target, &mut self.inputs);
        self.command = self.law.update(&self.inputs);
        let at_limit = self.law.at_limit() || self.rig.at_limit(self.command);
        self.response.record(self.rig.error(self.target), at_limit);
        if self.rig.has_fallen() || !self.rig.is_in_place(self.target, self.response.band()) {
            self.response.unsettle();
        }
    }
}

impl Simulation for ClosedLoop {
    fn step(&mut self) -> Health {
        let mut health = Health::default();
        for _ in 0..self.substeps {
            self.on_the_way.push_back(self.command);
            let command = self.on_the_way.pop_front().unwrap_or(self.command);
            health.unconverged |= self.rig.advance(command) == Status::Unconverged;
        }
        self.steps += 1;
        self.control();
        health.fallen = self.rig.has_fallen();
        self.law.report(&mut health);
        if self.law.tally().faults > 0 {
            // The command overflowed, and the controller is repeating its last one.
            health.excess = f64::INFINITY;
        }
        health
    }

    fn read(&self, row: &mut [f64]) {
        self.rig.read(self.target, self.command, row);
    }

    fn hash(&self, hasher: &mut dyn Hasher) {
        self.rig.hash(hasher);
        hasher.write(&self.law.tally().digest.to_le_bytes());
    }

    fn figures(&self, _: f64) -> Vec<Figure> {
        [self.response.figures(), self.rig.figures(self.target)].concat()
    }

    fn handle(&mut self, hand: Hand) -> bool {
        /// In rad/s. The balancing rigs survive it.
        const KICK: f64 = 0.5;
        let Hand::Kick([x, y]) = hand else {
            return false;
        };
        self.rig.kick(KICK * (x + y));
        true
    }
}
