//! What a reader has to say of a file.

use pendulo_io::tell;
use pendulo_message::text::printable;
use pendulo_sim::Error;

/// What was assumed in reading or fitting, and what may be wrong.
#[derive(Clone, Default)]
pub struct Remarks {
    pub(crate) notes: Vec<String>,
    pub(crate) warnings: Vec<String>,
}

impl Remarks {
    /// On standard error.
    pub fn tell_notes(&self) {
        (self.notes.iter()).for_each(|note| tell(&format!("note: {}", printable(note))));
    }

    pub fn tell_warnings(&self) {
        (self.warnings.iter()).for_each(|text| tell(&format!("warning: {}", printable(text))));
    }
}

pub(super) fn refuse<T>(message: impl Into<String>) -> Result<T, Error> {
    Err(Error::Input(message.into()))
}

/// Such as "line 7" or "lines 7, 9, 12 and 40 more".
pub(crate) fn list_lines(lines: &[u32]) -> String {
    const SHOWN: usize = 6;
    let shown: Vec<_> = lines.iter().take(SHOWN).map(u32::to_string).collect();
    match lines.len() {
        1 => format!("line {}", shown[0]),
        ..=SHOWN => format!("lines {}", shown.join(", ")),
        count => format!("lines {} and {} more", shown.join(", "), count - SHOWN),
    }
}
