//! How large a model's values may get.

use crate::number::Range;

/// The largest magnitudes of a model's positions, velocities and inputs, in SI units.
///
/// [`Fixed`](crate::number::Fixed) picks its scales from them, and saturates at or beyond them. It
/// has about nine digits to spend, so a range that is ten times too wide does little harm, unless
/// the equation squares it. A step rounds each change to those digits, so a step that is needlessly
/// short adds noise.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Ranges<const AXES: usize = 1, const INPUTS: usize = 0> {
    #[doc(hidden)]
    pub position: [Range; AXES],
    #[doc(hidden)]
    pub velocity: [Range; AXES],
    #[doc(hidden)]
    pub input: [Range; INPUTS],
}

impl<const AXES: usize, const INPUTS: usize> Ranges<AXES, INPUTS> {
    /// No ranges, which suits every number type but `Fixed`.
    pub const fn new() -> Self {
        Self {
            position: [Range::UNBOUNDED; AXES],
            velocity: [Range::UNBOUNDED; AXES],
            input: [Range::UNBOUNDED; INPUTS],
        }
    }

    /// The largest positions in m, and first-order values. The entry for a rotary axis is ignored.
    pub fn with_position(self, largest: [f64; AXES]) -> Self {
        let position = largest.map(Range::within);
        Self { position, ..self }
    }

    /// As [`Self::with_position`], for ranges that need not be symmetric.
    pub const fn with_position_ranges(self, position: [Range; AXES]) -> Self {
        Self { position, ..self }
    }

    /// As [`Self::with_input`], for ranges that need not be symmetric, such as a controller's
    /// [output ranges](crate::control::PreparedController::output_ranges).
    pub const fn with_input_ranges(self, input: [Range; INPUTS]) -> Self {
        Self { input, ..self }
    }

    /// The largest velocities, in m/s or rad/s. The entry for a first-order axis is ignored.
    pub fn with_velocity(self, largest: [f64; AXES]) -> Self {
        let velocity = largest.map(Range::within);
        Self { velocity, ..self }
    }

    /// The largest inputs. Give a controller's output limits, and its outputs plug straight in.
    pub fn with_input(self, largest: [f64; INPUTS]) -> Self {
        let input = largest.map(Range::within);
        Self { input, ..self }
    }
}

impl<const AXES: usize, const INPUTS: usize> Default for Ranges<AXES, INPUTS> {
    fn default() -> Self {
        Self::new()
    }
}
