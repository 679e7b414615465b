//! A scenario's plant, seen from a board's pins.

mod bench;
mod pendulum;
mod system;
mod wiring;

pub use bench::Bench;
pub use wiring::{Output, Signal, Wiring};

use pendulo_sim::{Error, Settings};

/// The rig of any scenario.
pub type VirtualRig = Box<dyn Bench>;

/// `None` unless the scenario is a rig that a board can run.
pub fn virtual_rig(settings: &Settings) -> Result<Option<VirtualRig>, Error> {
    Ok(match settings.scenario().hardware() {
        Some(hardware) => Some(Box::new(pendulum::PendulumRig::new(hardware, settings)?)),
        None if settings.ties().iter().all(|it| it.input().is_none()) => None,
        None => Some(Box::new(system::SystemRig::new(settings)?)),
    })
}
