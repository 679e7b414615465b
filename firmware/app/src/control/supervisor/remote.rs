//! What the link's side asks of the supervisor.

use super::Supervisor;
use crate::control::laws::AnyLaw;
use crate::control::output::PULSE_LIMITS;
use crate::control::plant::PlantState;
use crate::demos::DemoState;
use pendulo_core::number::Fixed;
use pendulo_link::{Drive, Mode, Refusal, Report};

impl Supervisor {
    pub(crate) fn stop(&mut self) {
        self.enter(Mode::Stopped);
    }

    /// Pauses the scenario, with the outputs off.
    pub(crate) fn host(&mut self, will_drive: bool) -> Result<(), Refusal> {
        if will_drive {
            self.check_fit_to_drive()?;
        }
        self.enter(Mode::Hosted);
        Ok(())
    }

    /// As [`Self::obey`], except that off first takes the outputs.
    pub(crate) fn jog(&mut self, drive: Drive) -> Result<(), Refusal> {
        if drive == Drive::Off {
            self.enter(Mode::Hosted);
            self.is_jogged = true;
        }
        self.obey(drive)
    }

    fn check_fit_to_drive(&self) -> Result<(), Refusal> {
        match (self.fault, &self.plant) {
            (Some(fault), _) => Err(Refusal::Faulted(fault)),
            (None, PlantState::Real(sensor)) if !sensor.is_ready() => Err(Refusal::SensorNotReady),
            _ => Ok(()),
        }
    }

    /// Sets the outputs for the desktop, which must have them.
    pub(crate) fn obey(&mut self, drive: Drive) -> Result<(), Refusal> {
        if self.mode != Mode::Hosted {
            return Err(Refusal::NotBegun);
        }
        if matches!(drive, Drive::Pulse(width) if !PULSE_LIMITS.contains(&width)) {
            return Err(Refusal::OutOfRange);
        }
        if drive != Drive::Off {
            self.check_fit_to_drive()?;
        }
        (self.drive, self.silence) = (drive, 0);
        Ok(())
    }

    /// Takes the outputs back from the desktop. A rig stays off, since hands may be in it.
    pub(crate) fn release(&mut self) {
        match (self.mode, self.fault, &self.plant) {
            (Mode::Hosted, None, PlantState::Simulated(_) | PlantState::Demo(_)) => {
                self.enter(Mode::Running)
            }
            (Mode::Hosted, ..) => self.stop(),
            _ => {}
        }
    }

    pub(crate) fn running_demo(&mut self) -> Option<&mut DemoState> {
        match (&mut self.plant, self.mode) {
            (PlantState::Demo(demo), Mode::Running) => Some(demo),
            _ => None,
        }
    }

    pub(crate) fn set_target(&mut self, target: i32) -> Result<(), Refusal> {
        self.control_loop.set_target(target)
    }

    pub(crate) fn retune(&mut self, gains: &AnyLaw<Fixed>) -> Result<(), Refusal> {
        self.control_loop.retune(gains)
    }

    pub(crate) fn stream(&mut self, every: u32) {
        self.telemetry.stream(every);
    }

    pub(crate) fn next_notice(&mut self) -> Option<Report<'static>> {
        self.telemetry.next()
    }

    /// The number of the next sample.
    pub(crate) fn next_period(&self) -> u32 {
        self.periods
    }

    pub(crate) fn ticks(&self) -> u32 {
        self.ticks
    }
}
