//! Hardware in the loop: the plant runs here, and a board works out each update of the controller.

mod addendum;
mod disturbance;
mod pace;
mod remote;

pub use addendum::Addendum;
pub use disturbance::Disturbance;
pub use remote::Loop;

use crate::link::{Channel, Session};
use crate::recording::{Header, Recorder};
use pace::Pace;
use pendulo_app::{HOST_TIMEOUT_TICKS, TICK_MICROS};
use pendulo_link::{Actuator, MOST_VALUES, Request};
use pendulo_sim::{Error, Figure, Health, Numeric, Run, Settings, Simulation};
use remote::Remote;
use std::cell::RefCell;
use std::hash::Hasher;
use std::path::Path;
use std::rc::Rc;

/// A run in the loop that has been checked, and needs only a board.
pub struct Plan {
    settings: Settings,
    disturbance: Disturbance,
    realtime: bool,
    actuator: Option<Actuator>,
}

impl Plan {
    /// With `drives`, the board's real actuator follows the controller, in real time.
    pub fn new(
        settings: &Settings,
        disturbance: Disturbance,
        realtime: bool,
        drives: bool,
    ) -> Result<Self, Error> {
        let settings = settings.for_board()?;
        let inputs = settings.law()?.program().inputs.len();
        if inputs > MOST_VALUES {
            return Err(Error::Input(format!(
                "the controller has {inputs} inputs, but the link carries up to {MOST_VALUES}"
            )));
        }
        Run::start(&settings)?;
        Ok(Self {
            actuator: drives.then(|| actuator(&settings)).transpose()?,
            realtime: realtime || drives,
            disturbance,
            settings,
        })
    }

    /// Gives the board the controller, and returns the run at time zero.
    pub fn start(
        self,
        mut session: Session,
        recording: Option<&Path>,
    ) -> Result<(Run, Loop), Error> {
        let (settings, actuator) = (&self.settings, self.actuator);
        let law = settings.law()?;
        let (program, kind) = (law.program(), law.program().kind);
        session.upload(&program.words)?;
        session.ask(&Request::Begin { kind, actuator })?;

        let channels = Channel::of(program, settings.numeric());
        let header = Header::new(session.identity(), &channels, settings.to_bare_toml(), None);
        let pace = Pace::new(settings.number("dt"), self.realtime);
        let mut remote = Remote::new(session, program, channels, self.disturbance, pace);
        // Only now, so that a failure drops `remote`, which releases the board.
        remote.recorder = (recording.map(|path| Recorder::create(path, &header))).transpose()?;

        let shared = Loop(Rc::new(RefCell::new(remote)));
        let law = law.run_by(Box::new(shared.clone()));
        let run = Run::start_with(settings, |settings| {
            let simulation = settings.control()?.close_loop(settings, law)?;
            Ok(Box::new(Linked(simulation, shared.clone())))
        })?;
        Ok((run, shared))
    }
}

fn actuator(settings: &Settings) -> Result<Actuator, Error> {
    let longest_dt = f64::from(HOST_TIMEOUT_TICKS) * f64::from(TICK_MICROS) / 1e6 / 2.0;
    let cause = match settings.actuator()? {
        None => format!(
            "a scenario with a servo or a motor, but {} has neither",
            settings.scenario().name
        ),
        Some(_) if settings.numeric() != Numeric::Fixed => "--numeric fixed".into(),
        Some(_) if settings.number("dt") > longest_dt => {
            format!(
                "a dt of at most {longest_dt} s, or the board would take the desktop to be lost"
            )
        }
        Some(actuator) => return Ok(actuator),
    };
    Err(Error::Input(format!("--actuator needs {cause}")))
}

/// A simulation that ends if its link does.
struct Linked(Box<dyn Simulation>, Loop);

impl Simulation for Linked {
    fn step(&mut self) -> Health {
        self.0.step()
    }

    fn read(&self, row: &mut [f64]) {
        self.0.read(row);
    }

    fn hash(&self, hasher: &mut dyn Hasher) {
        self.0.hash(hasher);
    }

    fn figures(&self, time: f64) -> Vec<Figure> {
        self.0.figures(time)
    }

    fn failure(&self) -> Option<Error> {
        self.1.0.borrow().failure.clone()
    }
}
