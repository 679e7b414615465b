//! What goes into a file, in either language.

use crate::code::Style;
use crate::component::Component;
use crate::{controller, plant};

pub(crate) struct Contents {
    /// What every name in the C starts with.
    pub(crate) name: String,
    /// One line for the top of each file.
    pub(crate) about: String,
    pub(crate) components: Vec<Component>,
}

impl Contents {
    pub(crate) fn is_float(&self) -> bool {
        self.components.iter().any(|it| it.is_float)
    }

    /// The comments at the top of a file, which end with a `note` on its language.
    pub(crate) fn introduction(&self, note: &str, style: &Style) -> String {
        let version = env!("CARGO_PKG_VERSION");
        let written = format!(
            "Written by pendulo {version}. To change it, change the equations and export them again."
        );
        let lines = [self.about.as_str(), &written, note]
            .into_iter()
            .filter(|it| !it.is_empty());
        lines.map(|line| style.comment(0, "//", line)).collect()
    }
}

/// A step or an update, with whatever that calls.
pub(crate) fn functions(it: &Component, style: &Style) -> String {
    match it.part.method {
        Some((method, substeps)) => plant::functions(it, method, substeps, style),
        None => controller::update(it, style),
    }
}
