//! The span of a quantity, and conversions between SI values and numbers.

use super::engine::Storage;
use super::{Fixed, Number};
use crate::Error;
use core::f64::consts::{PI, TAU};

/// The values that a quantity can take.
///
/// A [`Fixed`](super::Fixed) is a fraction of its range, so it needs the range to become an SI
/// value. The other number types hold SI values and use only whether the quantity is an angle.
///
/// ```
/// use pendulo_core::number::{Fixed, Range};
///
/// let torque = Range::within(0.5);
/// let half: Fixed = torque.encode("torque", 0.25)?;
/// assert_eq!(half, Fixed::from_fraction(0.5));
/// assert_eq!(torque.decode(half), 0.25);
/// # Ok::<(), pendulo_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Range {
    limit: f64,
    wraps: bool,
}

impl Range {
    /// An angle in radians that wraps at ±π.
    pub const ANGLE: Self = Self {
        limit: PI,
        wraps: true,
    };

    /// Any size. `Fixed` refuses it.
    pub const UNBOUNDED: Self = Self::within(f64::INFINITY);

    /// From `-limit` to `limit`, in SI units.
    pub const fn within(limit: f64) -> Self {
        Self {
            limit,
            wraps: false,
        }
    }

    /// The largest magnitude, in SI units.
    pub const fn limit(self) -> f64 {
        self.limit
    }

    /// Whether this is [`Self::ANGLE`].
    pub const fn wraps(self) -> bool {
        self.wraps
    }

    /// The number nearest to an SI `value`. `name` names the value if it is refused.
    pub fn encode<N: Number>(self, name: &'static str, value: f64) -> Result<N, Error> {
        Error::check_finite(name, value)?;
        let value = self.split(value).0;
        let largest = if N::SCALED { self.limit } else { N::largest() };
        if N::SCALED {
            self.check::<N>(name)?;
        }
        Error::check_fits(name, value, largest)?;
        Ok(N::narrow(value / self.unit::<N>()))
    }

    /// The number nearest to an SI `value`, which saturates if it does not fit.
    pub fn encode_saturating<N: Number>(self, value: f64) -> N {
        N::narrow(self.split(value).0 / self.unit::<N>())
    }

    /// The SI value of a number.
    pub fn decode<N: Number>(self, number: N) -> f64 {
        N::widen(number) * self.unit::<N>()
    }

    /// A number as a fraction of this range. Only a `Fixed` gets there without `f64`.
    #[inline]
    pub(crate) fn fraction_of<N: Number>(self, number: N) -> Fixed {
        match N::SCALED {
            true => Fixed::from_constant(N::to_constant(number)),
            false => self.encode_saturating(N::widen(number)),
        }
    }

    /// The inverse of [`Self::fraction_of`].
    #[inline]
    pub(crate) fn number_at<N: Number>(self, fraction: Fixed) -> N {
        match N::SCALED {
            true => N::from_constant(Fixed::to_constant(fraction)),
            false => N::narrow(self.decode(fraction)),
        }
    }

    /// The SI value of a stored 1.
    pub(crate) fn unit<N: Number>(self) -> f64 {
        if N::SCALED { self.limit } else { 1.0 }
    }

    /// For an angle, its value within ±π and its whole turns.
    pub(crate) fn split(self, value: f64) -> (f64, f64) {
        if !self.wraps || value.abs() <= PI {
            return (value, 0.0);
        }
        let turns = libm::round(value / TAU);
        ((value - turns * TAU).clamp(-PI, PI), turns)
    }

    /// Whether `N` can work with this range.
    pub(crate) fn check<N: Number>(self, name: &'static str) -> Result<(), Error> {
        if self.wraps {
            check_holds_angles::<N>()
        } else if self.limit != f64::INFINITY {
            Error::check_positive(name, self.limit)
        } else if N::SCALED {
            Err(Error::MissingRange { name })
        } else {
            Ok(())
        }
    }

    /// The limit's bits, with the sign marking an angle.
    pub(crate) const fn word(self) -> u64 {
        self.limit.to_bits() | (self.wraps as u64) << 63
    }

    pub(crate) const fn from_word(word: u64) -> Self {
        Self {
            limit: f64::from_bits(word << 1 >> 1),
            wraps: word >> 63 == 1,
        }
    }
}

pub(crate) fn check_holds_angles<N: Number>() -> Result<(), Error> {
    if N::SCALED {
        return Ok(());
    }
    exact::<N>("half a turn", PI).map(drop)
}

/// An SI constant in a `Real`. It is refused if it overflows, or if rounding would make it zero.
pub(crate) fn exact<N: Number>(name: &'static str, value: f64) -> Result<N, Error> {
    let number = Range::UNBOUNDED.encode(name, value)?;
    if number == N::ZERO && value != 0.0 {
        return Err(Error::TooSmall {
            name,
            value,
            smallest: N::spacing(0.0),
        });
    }
    Ok(number)
}
