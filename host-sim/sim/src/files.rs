//! The only part of the crate that touches a file.

use crate::decode::{read_stream, too_large, unreadable};
use crate::scenario::Entry;
use crate::{Error, Settings};
use std::fs::File;
use std::path::Path;

const MOST_SCENARIO_MIB: u64 = 1;

/// As [`read_stream`].
pub fn read_text(path: &Path, most_mib: u64) -> Result<String, Error> {
    let name = path.display().to_string();
    let file = File::open(path).map_err(|cause| unreadable(&name, cause))?;
    if (file.metadata()).is_ok_and(|found| found.len() > most_mib << 20) {
        return Err(too_large(&name, most_mib));
    }
    read_stream(file, &name, most_mib)
}

impl Settings {
    /// The defaults of the one of `scenarios` with this name, or else the TOML file at this path.
    pub fn load(name_or_path: impl AsRef<Path>, scenarios: &[Entry]) -> Result<Self, Error> {
        let path = name_or_path.as_ref();
        let name = path.to_string_lossy();
        let known = scenarios.iter().any(|entry| entry.name() == name);
        if known || !(path.exists() || name.contains(['.', '/', '\\'])) {
            return Self::named(&name, scenarios);
        }
        let mut settings = Self::parse(&read_text(path, MOST_SCENARIO_MIB)?, &name, scenarios)?;
        settings.file = Some(path.into());
        Ok(settings)
    }
}
