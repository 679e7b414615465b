//! The values that a run in `f64` reached.

use pendulo_core::internal::Interval;

/// What a run in `f64` has seen. An interval whose ends are the wrong way round has seen nothing.
#[derive(Clone, Default)]
pub struct Survey {
    /// Of each name.
    pub names: Vec<Interval>,
    /// Of each probe, in the order that they were recorded.
    pub probes: Vec<Interval>,
    /// Of the run, in s.
    pub duration: f64,
}
