//! Friction and restitution, as stored.

use crate::number::{Real, larger};
use crate::{Dimension, Error, Units};

#[derive(Clone, Copy, Debug)]
pub(super) struct Surface<T> {
    pub(super) friction: T,
    pub(super) restitution: T,
}

impl<T: Real> Surface<T> {
    pub(super) fn new(friction: f64, restitution: f64) -> Result<Self, Error> {
        Error::check_not_negative("friction", friction)?;
        Error::check_share("restitution", restitution)?;
        Ok(Self {
            friction: Units::SI.encode("friction", friction, Dimension::NUMBER)?,
            restitution: T::narrow(restitution),
        })
    }

    /// The larger of each, so that setting one side's is enough.
    pub(super) fn against(self, other: Self) -> Self {
        Self {
            friction: larger(self.friction, other.friction),
            restitution: larger(self.restitution, other.restitution),
        }
    }
}
