//! What calibrating has found so far.

use pendulo_io::tell;
use pendulo_sim::{Error, Settings};
use std::fmt::Display;

/// The scenario with what has been found so far.
pub struct Findings {
    pub settings: Settings,
    /// A line of `key=value` for each.
    pub summary: String,
}

impl Findings {
    pub(super) fn set(&mut self, key: &str, value: impl Display) -> Result<(), Error> {
        self.settings.set(key, &value.to_string())?;
        self.summary += &format!("{key}={value}\n");
        tell(&format!("Found {key}={value}\n"));
        Ok(())
    }

    pub(super) fn set_angle(&mut self, key: &str, angle: f64) -> Result<(), Error> {
        self.set(key, format!("{:.1}deg", angle.to_degrees()))
    }
}
