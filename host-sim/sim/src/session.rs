//! The runs that are on view, in a terminal or a browser, and what a user can do to them.

#![allow(missing_docs)] // None of it is a public API.

use crate::scenario::Pose;
use crate::simulation::{Hand, Place, Sketch};
use crate::{Error, Numeric, Run, Settings};

/// A kick is this share of the highest speed so far, and at least 1 in its SI unit.
const KICK_SHARE: f64 = 0.3;

/// A run, and perhaps the same again in a second number type.
pub struct Session {
    /// With the user's changes, and the scenario's own start.
    pub settings: Settings,
    pub overlay: Option<Numeric>,
    /// The first is the main one.
    pub runs: Vec<Run>,
    /// The time that earlier runs, which these carry on from, had reached.
    earlier: f64,
    top_speed: f64,
    /// Whether it goes on past its duration.
    is_endless: bool,
    /// Whether a hand holds it still at its start.
    pub is_posed: bool,
    /// Whether a particle may still be on its way to the hand that holds it.
    pub is_carrying: bool,
}

impl Session {
    pub fn new(settings: Settings, overlay: Option<Numeric>) -> Result<Self, Error> {
        Ok(Self {
            runs: started(&settings, overlay)?,
            settings,
            overlay,
            earlier: 0.0,
            top_speed: 0.0,
            is_endless: false,
            is_posed: false,
            is_carrying: false,
        })
    }

    /// In s. It goes back only to zero.
    pub fn time(&self) -> f64 {
        self.earlier + self.runs[0].time()
    }

    pub fn sketches(&self) -> Vec<Sketch> {
        self.runs.iter().map(Run::sketch).collect()
    }

    pub fn has_ended(&self) -> bool {
        !self.is_endless && self.runs[0].steps() >= self.runs[0].total_steps()
    }

    pub fn go_on_for_ever(&mut self) {
        self.is_endless = true;
        self.runs.iter_mut().for_each(Run::go_on_for_ever);
    }

    /// An overlay that has diverged stays where it was, and the main run goes on.
    pub fn step(&mut self) -> Result<(), Error> {
        self.runs[0].step()?;
        let speed = self.runs[0].now().find("velocity").unwrap_or(0.0);
        self.top_speed = self.top_speed.max(speed.abs());
        self.runs[1..].iter_mut().for_each(|run| _ = run.step());
        Ok(())
    }

    pub fn restart(&mut self) -> Result<(), Error> {
        Self::new(self.settings.clone(), self.overlay).map(|new| *self = new)
    }

    /// Carries on from where it is if it can, and otherwise starts again. A refusal changes nothing.
    pub fn change(&mut self, key: &str, text: &str) -> Result<(), Error> {
        let settings = self.settings.with(key, text)?;
        let carries_on = !settings.scenario().look.state.contains(&key) && key != "duration";
        self.replace(settings, self.overlay, carries_on)
    }

    pub fn set_overlay(&mut self, overlay: Option<Numeric>) -> Result<(), Error> {
        self.replace(self.settings.clone(), overlay, true)
    }

    fn replace(
        &mut self,
        settings: Settings,
        overlay: Option<Numeric>,
        carries_on: bool,
    ) -> Result<(), Error> {
        let (mut new, state) = (Self::new(settings, overlay)?, self.state());
        if carries_on && !state.is_empty() && self.runs[0].divergence().is_none() {
            new.start_from(state)?;
            (new.earlier, new.top_speed) = (self.time(), self.top_speed);
        }
        *self = new;
        Ok(())
    }

    /// The keys that would start a run from here.
    fn state(&self) -> Pose {
        let (now, keys) = (self.runs[0].now(), self.settings.scenario().look.state);
        keys.iter().map(|&key| (key, now.column(key))).collect()
    }

    fn start_from(&mut self, pose: Pose) -> Result<(), Error> {
        let mut settings = self.settings.without_events();
        (pose.into_iter()).try_for_each(|(key, value)| settings.set_number(key, value))?;
        (self.earlier, self.runs) = (self.time(), started(&settings, self.overlay)?);
        self.go_on_for_ever();
        Ok(())
    }

    /// Whether the simulations took it themselves.
    fn handle(&mut self, hand: Hand) -> bool {
        let taken: Vec<_> = self.runs.iter_mut().map(|run| run.handle(hand)).collect();
        if taken[0] {
            self.go_on_for_ever();
        }
        taken[0]
    }

    pub fn hold(&mut self, mass: usize, place: Place) -> Result<(), Error> {
        self.is_carrying = self.handle(Hand::Hold(mass, place));
        if self.is_carrying {
            return Ok(());
        }
        let pose = (self.settings.scenario().look.pose)(self.runs[0].now(), mass, place);
        if pose.is_empty() {
            return Err(Error::Input("this cannot be dragged".into()));
        }
        self.start_from(pose)?;
        self.is_posed = true;
        // It has lost its own time and whatever else a pose leaves out, so this is a new start.
        if self.settings.scenario().look.state.is_empty() && self.settings.system().is_some() {
            self.earlier = 0.0;
        }
        Ok(())
    }

    pub fn release(&mut self, mass: usize) {
        if !std::mem::take(&mut self.is_posed) {
            self.handle(Hand::Release(mass));
        }
    }

    pub fn kick(&mut self, direction: Place) -> Result<(), Error> {
        if self.handle(Hand::Kick(direction)) {
            return Ok(());
        }
        let mut state = self.state();
        let Some((_, velocity)) = state.iter_mut().find(|(key, _)| *key == "velocity") else {
            return Err(Error::Input("this cannot be kicked".into()));
        };
        let size = (KICK_SHARE * self.top_speed).max(1.0);
        *velocity += size * (direction[0] + direction[1]);
        self.start_from(state)
    }
}

/// Simulated seconds in a real one: real time, unless the run would then take under 2 s or over a minute.
pub fn usual_speed(settings: &Settings) -> f64 {
    match settings.number("duration") {
        duration @ ..2.0 => duration / 4.0,
        2.0..=60.0 => 1.0,
        duration => duration / 20.0,
    }
}

fn started(settings: &Settings, overlay: Option<Numeric>) -> Result<Vec<Run>, Error> {
    let second =
        overlay.map(|numeric| Run::start(&settings.with("numeric", &numeric.to_string())?));
    [Run::start(settings)].into_iter().chain(second).collect()
}
