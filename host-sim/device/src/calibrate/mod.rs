//! Finds how a real rig is put together, in a dialogue with someone at the bench.

mod dialogue;
mod findings;
mod motor;
mod probe;
mod sensor;
mod servo;

use crate::link::Session;
use dialogue::Dialogue;
use findings::Findings;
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
        // So that a model which cannot run is refused before anyone has started work.
        crate::virtual_rig::VirtualRig::new(&settings)?;
        Ok(Self {
            scale: sensor::assumed_scale(&settings)?,
            actuator: settings.actuator()?,
            settings,
        })
    }

    /// However it ends, a board whose outputs were taken is left stopped.
    pub fn carry_out(self, session: Session, scenarios: &[Entry]) -> Result<Findings, Error> {
        let mut dialogue = Dialogue::new(Probe::new(session, &self.settings, scenarios)?);
        (self.converse(&mut dialogue))
            .map_err(|cause| Error::Failed(format!("nothing was saved: {cause}")))
    }

    fn converse(self, dialogue: &mut Dialogue) -> Result<Findings, Error> {
        tell("Type quit, or press Ctrl-C or the board's button, to end with the outputs off.\n");
        if let Some(fault) = dialogue.probe.session.status()?.fault {
            tell(&format!(
                "The board has a fault, which will be cleared: {fault}."
            ));
        }
        dialogue
            .confirm("THE OUTPUTS WILL GO OFF, so a raised pendulum will fall. Press Enter.")?;
        dialogue.probe.take_outputs()?;

        let mut found = Findings {
            settings: self.settings,
            summary: String::new(),
        };
        let scale = sensor::find_scale(dialogue, self.scale, &mut found)?;
        sensor::find_limits(dialogue, scale, &mut found)?;
        match self.actuator {
            Some(Actuator::Servo { .. }) => servo::find_pulses(dialogue, scale, &mut found)?,
            Some(Actuator::Bridge { full_duty }) => {
                motor::find_direction(dialogue, scale, full_duty, &mut found)?;
            }
            _ => {}
        }
        Ok(found)
    }
}
