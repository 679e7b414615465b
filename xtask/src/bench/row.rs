//! What is measured of one case.

use serde::Serialize;

/// One case on one core. The figures at the top level are for `opt-level = 3`.
#[derive(Serialize)]
pub(super) struct Row {
    pub(super) case: String,
    pub(super) core: &'static str,
    #[serde(flatten)]
    pub(super) fast: Figures,
    #[serde(rename = "opt_level_s")]
    pub(super) small: Figures,
}

#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Figures {
    /// The mean over the calls.
    pub(super) instructions: f64,
    pub(super) worst_instructions: u32,
    /// The worst over the calls, in the case's own unit.
    pub(super) error: f64,
    pub(super) flash_bytes: u64,
    pub(super) links_soft_float: bool,
}
