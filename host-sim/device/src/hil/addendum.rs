//! What a run in the loop adds to its report.

use serde_json::{Map, Value};

#[derive(Default)]
pub struct Addendum {
    /// For the summary.
    pub lines: Vec<String>,
    /// For JSON.
    pub fields: Map<String, Value>,
    pub warnings: Vec<String>,
}
