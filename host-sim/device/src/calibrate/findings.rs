//! What calibrating has found so far.

use pendulo_io::tell;
use pendulo_sim::{Error, Settings};
use std::fmt::Display;

/// The scenario with what has been found so far.
pub struct Findings {
    pub settings: Settings,
    /// `key=value` for each.
    pub changes: Vec<String>,
}

impl Findings {
    /// For what a later step will make sure of.
    pub(super) fn set_for_now(&mut self, key: &str, value: impl Display) -> Result<(), Error> {
        self.settings.set(key, &value.to_string())?;
        let start = format!("{key}=");
        self.changes.retain(|change| !change.starts_with(&start));
        self.changes.push(format!("{start}{value}"));
        Ok(())
    }

    pub(super) fn set(&mut self, key: &str, value: impl Display) -> Result<(), Error> {
        self.set_for_now(key, &value)?;
        tell(&format!("Found {key}={value}\n"));
        Ok(())
    }
}

/// From rad.
pub(super) fn in_degrees(angle: f64) -> String {
    format!("{:.1}deg", angle.to_degrees())
}
