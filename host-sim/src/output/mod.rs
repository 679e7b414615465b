//! The forms that a run's result takes as text.

pub(crate) mod chart;
pub(crate) mod report;
