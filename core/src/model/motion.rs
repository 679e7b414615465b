//! What a model's equation can read.

use crate::signal::{Angle, Arithmetic, Signal, Sum, pick};
use crate::time::Time;

/// How a degree of freedom moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Axis {
    /// Along a line. In fixed point, its position saturates at the end of its range.
    Linear,
    /// About a pivot. Its angle wraps at ±π, and whole turns are counted beside it.
    Rotary,
}

/// The state and the inputs at one instant. An index out of range is refused when preparing.
pub struct Motion<A: Arithmetic, const AXES: usize = 1, const INPUTS: usize = 0> {
    pub(super) backend: A,
    pub(super) axes: [Axis; AXES],
    pub(super) position: [A::Value; AXES],
    pub(super) velocity: [A::Value; AXES],
    pub(super) input: [A::Value; INPUTS],
    /// `None` unless the model is timed.
    pub(super) time: Option<Time>,
}

impl<A: Arithmetic, const AXES: usize, const INPUTS: usize> Motion<A, AXES, INPUTS> {
    #[inline(always)]
    fn is_rotary(&self, axis: usize) -> bool {
        matches!(self.axes.get(axis), Some(Axis::Rotary))
    }

    /// For a model that holds another, which has no inputs.
    #[inline(always)]
    pub(crate) fn without_inputs(&self) -> Motion<A, AXES> {
        Motion {
            backend: self.backend,
            axes: self.axes,
            position: self.position,
            velocity: self.velocity,
            input: [],
            time: self.time,
        }
    }

    /// The position of an axis as an angle.
    #[inline(always)]
    pub fn angle(&self, axis: usize) -> Angle<A> {
        let value = pick(self.backend, &self.position, axis);
        if self.is_rotary(axis) {
            Angle::new(self.backend, value)
        } else {
            Signal::new(self.backend, value).radians()
        }
    }

    /// The position of an axis, in m. For a rotary one, that is its angle within ±π rad.
    #[inline(always)]
    pub fn position(&self, axis: usize) -> Signal<A> {
        let value = pick(self.backend, &self.position, axis);
        if self.is_rotary(axis) {
            Angle::new(self.backend, value).signal()
        } else {
            Signal::new(self.backend, value)
        }
    }

    /// The velocity of an axis, in m/s or rad/s.
    #[inline(always)]
    pub fn velocity(&self, axis: usize) -> Signal<A> {
        Signal::new(self.backend, pick(self.backend, &self.velocity, axis))
    }

    /// An input in SI units, which is held over the whole step.
    #[inline(always)]
    pub fn input(&self, index: usize) -> Signal<A> {
        Signal::new(self.backend, pick(self.backend, &self.input, index))
    }

    /// A sum that holds only a constant, for an acceleration that depends on nothing.
    #[inline(always)]
    pub fn constant(&self, value: f64) -> Sum<A> {
        Sum::constant(self.backend, value)
    }

    /// The time multiplied by a `frequency` in rad/s. It needs [`Model::TIMED`](super::Model::TIMED).
    ///
    /// It comes from a count of steps, so it does not lose precision as time goes on.
    #[inline(always)]
    pub fn oscillation(&self, frequency: f64) -> Angle<A> {
        let time = self.time.unwrap_or_else(|| {
            let cause = "a model that calls `oscillation` must set `const TIMED: bool = true`";
            self.backend.refuse(cause);
            Time::START
        });
        Angle::new(self.backend, self.backend.oscillation(frequency, time))
    }
}
