//! The numbers of a state, bit by bit.

use crate::settings::Unit;

/// One stored number of a state, as a chip holds it.
#[derive(Clone, Debug, PartialEq)]
pub struct Word {
    /// That of its column, if it has one.
    pub name: String,
    /// That of `step` and `value`.
    pub unit: Unit,
    /// In the low `width` bits: two's complement for an integer, and IEEE 754 for a float.
    pub bits: u64,
    /// How many bits it has.
    pub width: u32,
    /// The worth of an integer's lowest bit. A float has none.
    pub step: Option<f64>,
    /// What it stands for.
    pub value: f64,
}
