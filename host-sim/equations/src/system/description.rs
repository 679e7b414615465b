//! What a file says, before any of its text is understood.

use crate::source::{Label, Source, Span};
use pendulo_message::Unit;

/// Each span is of an expression, unless its comment says otherwise.
#[derive(Default)]
#[allow(missing_docs)]
pub struct Description {
    pub source: Source,
    /// The keys of a run, which no parameter, state or input may be called.
    pub reserved: &'static [&'static str],
    pub parameters: Vec<(Label, Unit)>,
    /// Names that the user has set elsewhere. Any that the file uses and does not define is a parameter.
    pub given: Vec<(String, Unit)>,
    /// The lines of the plant, and of the controller.
    pub plant: Option<Span>,
    pub controller: Option<Span>,
    pub start: Vec<(Label, Span)>,
    pub coordinates: Vec<Label>,
    pub kinetic: Option<Span>,
    pub potential: Option<Span>,
    pub forces: Vec<(Label, Span)>,
    pub sensors: Vec<(Label, Sensor<Span>)>,
    pub outputs: Vec<Label>,
    /// The low end, unless that is minus the high one, and the high end.
    pub ranges: Vec<(Label, Option<Span>, Span)>,
    /// Each span is a list of places.
    pub drawing: Vec<(Shape, Span)>,
}

/// What a sensor measures, and its faults.
#[derive(Clone, Copy)]
pub struct Sensor<T> {
    /// What it measures.
    pub of: T,
    /// In the order of [`Sensor::FAULTS`].
    pub faults: [Option<T>; 5],
}

impl Sensor<Span> {
    /// Their keys.
    pub const FAULTS: [&str; 5] = ["counts", "step", "noise", "offset", "delay"];
}

/// A part of a drawing.
#[derive(Clone, Copy, PartialEq)]
#[allow(missing_docs)]
pub enum Shape {
    Point,
    Rod,
    Spring,
}
