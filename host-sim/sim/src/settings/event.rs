//! What a scenario file schedules.

use super::{Key, Unit};

pub(crate) const TIME: Key = Key::not_negative("time", Unit::TIME);

/// One thing that happens during a run.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// In s from the start.
    pub time: f64,
    /// One of the scenario's [`EVENTS`](crate::scenario::Scenario::EVENTS).
    pub key: &'static str,
    /// In SI units.
    pub value: f64,
}
