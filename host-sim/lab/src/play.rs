//! One run that a user plays with.

use crate::file::File;
use crate::scene::{Clock, scene};
use pendulo::scenario::BUILT_IN;
use pendulo_sim::session::{Session, usual_speed};
use pendulo_sim::simulation::Place;
use pendulo_sim::{Error, Numeric, Run, Settings};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::VecDeque;

/// Of the charts, in a real second at the usual speed.
const SAMPLES: f64 = 150.0;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Action {
    /// By this many simulated seconds.
    Advance(f64),
    Step,
    Restart,
    /// Past its duration.
    CarryOn,
    Hold {
        mass: usize,
        place: Place,
    },
    Release(usize),
    Kick(Place),
}

pub(crate) struct Play {
    file: File,
    session: Session,
    clock: Clock,
    /// Whether the last frame ran out of time.
    is_behind: bool,
    /// The time and the columns, since the last frame.
    samples: Vec<Vec<f64>>,
    /// Where the masses were at each of those times.
    trail: Vec<Vec<Place>>,
    next_sample: f64,
    /// Where the masses were at the end of each of the last three strides.
    places: VecDeque<Vec<Place>>,
}

impl Play {
    pub(crate) fn new(file: File) -> Result<Self, Error> {
        Ok(Self {
            session: Session::new(file.settings()?, None)?,
            file,
            clock: Clock::default(),
            is_behind: false,
            samples: Vec::new(),
            trail: Vec::new(),
            next_sample: 0.0,
            places: VecDeque::new(),
        })
    }

    pub(crate) fn describe(&self) -> Value {
        self.file.describe(&self.session.settings)
    }

    /// Sets a key in the run and in its file.
    pub(crate) fn change(&mut self, key: &str, text: &str) -> Result<Value, Error> {
        self.session.change(key, text)?;
        self.places.clear();
        self.file.update(&self.session.settings)?;
        Ok(self.describe())
    }

    pub(crate) fn act(&mut self, action: Action) -> Result<Value, Error> {
        let session = &mut self.session;
        let dt = session.settings.number("dt");
        // A jump is no motion, so it must not show in the arrows.
        if !matches!(action, Action::Advance(_) | Action::Step | Action::CarryOn) {
            self.places.clear();
        }
        match action {
            Action::Advance(seconds) => self.advance(seconds, dt),
            Action::Step => self.advance(dt, dt),
            Action::Restart => session.restart()?,
            Action::CarryOn => session.go_on_for_ever(),
            Action::Hold { mass, place } => session.hold(mass, place)?,
            Action::Release(mass) => session.release(mass),
            Action::Kick(direction) => session.kick(direction)?,
        }
        Ok(self.frame(dt))
    }

    /// The steps between the places that give the arrows. Over one, a Q format's rounding would pass for a force.
    fn stride(&self) -> u64 {
        match self.session.settings.numeric() {
            Numeric::Q(_) => 16,
            _ => 1,
        }
    }

    fn advance(&mut self, seconds: f64, dt: f64) {
        let (interval, stride) = (usual_speed(&self.session.settings) / SAMPLES, self.stride());
        self.is_behind = false;
        for left in self.clock.steps(seconds, dt) {
            let time = self.session.time();
            // Time goes back when the run starts again.
            if !(self.next_sample - interval..self.next_sample).contains(&time) {
                let row = self.session.runs[0].row();
                self.samples.push([&[time], row].concat());
                self.trail.push(places(&self.session.runs[0]));
                self.next_sample = time + interval;
            }
            if self.session.is_posed || self.session.has_ended() || self.session.step().is_err() {
                self.is_behind = false;
                break;
            }
            self.is_behind = left > 0;
            if left >= 3 * stride {
                self.places.clear();
            } else if self.session.runs[0].steps().is_multiple_of(stride) {
                self.places.drain(..self.places.len().saturating_sub(2));
                self.places.push_back(places(&self.session.runs[0]));
            }
        }
    }

    fn frame(&mut self, dt: f64) -> Value {
        let run = &self.session.runs[0];
        let figures = run.figures().into_iter();
        let figures = figures
            .map(|it| json!({ "name": it.name, "value": it.value, "unit": it.unit.symbol() }));
        json!({
            "time": self.session.time(),
            "isBehind": self.is_behind,
            "scene": scene(&run.sketch()),
            "row": run.row(),
            "samples": std::mem::take(&mut self.samples),
            "trail": std::mem::take(&mut self.trail),
            "motions": self.motions(dt * self.stride() as f64),
            "energies": run.energies(),
            "figures": Vec::from_iter(figures),
            "failure": run.divergence().map(Error::to_string),
            "warnings": run.warnings(),
            // Only a whole run that no hand has touched is that of `pendulo run`.
            "hash": self.session.has_ended().then(|| format!("{:016x}", run.hash())),
        })
    }

    /// Each mass's velocity and acceleration, by central differences.
    fn motions(&self, dt: f64) -> Vec<[Place; 2]> {
        let [first, middle, last] = Vec::from_iter(&self.places)[..] else {
            return Vec::new();
        };
        let motion = |((a, b), c): ((&Place, &Place), &Place)| {
            [
                [0, 1].map(|axis| (c[axis] - a[axis]) / (2.0 * dt)),
                [0, 1].map(|axis| (c[axis] - 2.0 * b[axis] + a[axis]) / (dt * dt)),
            ]
        };
        first.iter().zip(middle).zip(last).map(motion).collect()
    }
}

fn places(run: &Run) -> Vec<Place> {
    run.sketch().masses.iter().map(|it| it.0).collect()
}

/// A scenario some way into its run, with where its masses have been.
pub(crate) fn preview(name: &str) -> Result<Value, Error> {
    const SCENES: u64 = 150;
    let settings = Settings::named(name, BUILT_IN)?;
    let (mut run, mut trail) = (Run::start(&settings)?, Vec::new());
    let share = if run.sketch().is_graph { 1.0 } else { 0.23 };
    let stride = ((share * run.total_steps() as f64) as u64).div_ceil(SCENES);
    while (run.steps() as f64) < share * run.total_steps() as f64 && run.step()? {
        if run.steps().is_multiple_of(stride) {
            trail.push(places(&run));
        }
    }
    Ok(json!({ "about": settings.scenario().about, "scene": scene(&run.sketch()), "trail": trail }))
}
