//! Finds how a real rig is put together, in a dialogue with someone at the bench.

mod dialogue;
mod findings;
mod motor;
mod probe;
mod sensor;
mod servo;

pub use findings::Findings;

use crate::link::Session;
use dialogue::Dialogue;
use pendulo_io::tell;
use pendulo_link::Actuator;
use pendulo_sim::scenario::{Definition, Entry};
use pendulo_sim::{Error, Settings};
use probe::Probe;
use sensor::Scale;

/// A scenario that has been checked, and needs only a board.
pub struct Plan {
    settings: Settings,
    scale: Scale,
    actuator: Option<Actuator>,
}

impl Plan {
    pub fn new(settings: Settings, scenarios: &[Entry]) -> Result<Self, Error> {
        if settings.scenario().hardware().is_none() {
            let name = settings.scenario().name;
            let cause = format!("{name} has no sensor on a board to calibrate");
            let is_rig = |it: &Definition| it.hardware().is_some();
            return Err(Entry::refusal(&cause, scenarios, is_rig));
        }
        // So that a model which cannot run is refused before anyone has started work. Its targets
        // need not be within a travel that is yet to be found.
        let mut untargeted = settings.without_events();
        if settings.capabilities().target {
            untargeted.set("target", "0")?;
        }
        crate::virtual_rig::VirtualRig::new(&untargeted)?;
        Ok(Self {
            scale: sensor::assumed_scale(&settings)?,
            actuator: settings.actuator()?,
            settings,
        })
    }

    /// However it ends, a board whose outputs were taken is left stopped, and what has been found
    /// is returned.
    pub fn carry_out(
        self,
        session: Session,
        scenarios: &[Entry],
    ) -> Result<(Findings, Result<(), Error>), Error> {
        let mut dialogue = Dialogue::new(Probe::new(session, &self.settings, scenarios)?);
        let mut found = Findings {
            settings: self.settings.clone(),
            changes: Vec::new(),
        };
        let outcome = self.converse(&mut dialogue, &mut found);
        Ok((found, outcome))
    }

    fn converse(self, dialogue: &mut Dialogue, found: &mut Findings) -> Result<(), Error> {
        tell("Type quit, or press Ctrl-C or the board's button, to end with the outputs off.\n");
        if let Some(fault) = dialogue.probe.session.status()?.fault {
            tell(&format!(
                "The board has a fault, which will be cleared: {fault}."
            ));
        }
        dialogue
            .confirm("THE OUTPUTS WILL GO OFF, so a raised pendulum will fall. Press Enter.")?;
        dialogue.probe.take_outputs()?;

        let scale = sensor::find_scale(dialogue, self.scale, found)?;
        sensor::find_limits(dialogue, scale, found)?;
        match self.actuator {
            Some(Actuator::Servo { .. }) => servo::find_pulses(dialogue, scale, found),
            Some(Actuator::Bridge { full_duty }) => {
                motor::find_direction(dialogue, scale, full_duty, found)
            }
            _ => Ok(()),
        }
    }
}
