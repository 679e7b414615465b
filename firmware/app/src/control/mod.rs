//! All that a tick decides. It touches no hardware.

pub(crate) mod angle_sensor;
mod control_loop;
pub(crate) mod laws;
pub(crate) mod output;
mod plant;
pub(crate) mod supervisor;
mod telemetry;
