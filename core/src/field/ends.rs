//! The two ends of a string.

use crate::number::Real;

/// What happens at the first and last points of a [`Wave`](super::Wave).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Ends {
    /// They stay at zero, and a pulse comes back upside down.
    Fixed,
    /// They slide, and a pulse comes back upright.
    Free,
    /// They are neighbours on a ring.
    Joined,
}

impl Ends {
    /// What stands outside the two ends, given the `height` of any point.
    #[inline(always)]
    pub(super) fn beyond<T>(self, points: usize, height: impl Fn(usize) -> T) -> [T; 2] {
        match self {
            Self::Joined => [height(points.wrapping_sub(1)), height(0)],
            // A mirror image leaves no slope at the end.
            Self::Fixed | Self::Free => [height(1), height(points.wrapping_sub(2))],
        }
    }

    /// Zeroes the values of ends that are fixed.
    #[inline]
    pub(super) fn hold<T: Real>(self, values: &mut [T], points: usize) {
        if let (Self::Fixed, Some([first, .., last])) = (self, values.get_mut(..points)) {
            (*first, *last) = (T::ZERO, T::ZERO);
        }
    }
}
