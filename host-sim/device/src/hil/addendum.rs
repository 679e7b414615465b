//! What a run in the loop adds to its report.

use serde_json::Value;

#[derive(Default)]
pub struct Addendum {
    /// For the summary.
    pub lines: Vec<String>,
    /// For JSON. It is null if no board took part.
    pub link: Value,
    pub warnings: Vec<String>,
}
