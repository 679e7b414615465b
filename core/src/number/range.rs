//! The span of a quantity, and conversions between SI values and numbers.

use super::engine::{Constant, Storage, count_saturation};
use super::{FULL, Fixed, Number};
use crate::Error;
use core::cell::Cell;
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
    /// Of a range with ends, the one nearer zero, as the bits of a `Fixed`.
    near: i32,
    /// How often the limit has been doubled since it was the other end.
    doublings: u8,
    shape: Shape,
}

/// Stored words hold these numbers, so none may change.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
enum Shape {
    Symmetric = 0,
    Angle = 1,
    /// Its ends were given in the wrong order.
    Backwards = 2,
    /// Its high end is the further from zero.
    Rising = 3,
    Falling = 4,
}

/// In last places. A value this little beyond an end is there by rounding, and is not counted.
const ROUNDING: u32 = 256;

impl Range {
    /// An angle in radians that wraps at ±π.
    pub const ANGLE: Self = Self {
        shape: Shape::Angle,
        ..Self::within(PI)
    };

    /// Any size. `Fixed` refuses it.
    pub const UNBOUNDED: Self = Self::within(f64::INFINITY);

    /// From `-limit` to `limit`, in SI units.
    pub const fn within(limit: f64) -> Self {
        Self {
            limit,
            near: 0,
            doublings: 0,
            shape: Shape::Symmetric,
        }
    }

    /// From `low` to `high`, in SI units. A [`Fixed`] is a fraction of the larger magnitude.
    ///
    /// An equation of your own is planned for just these values, so it may divide by one that cannot
    /// be zero. In `Fixed`, it sees a value beyond them as the nearer end, and counts a saturation.
    pub const fn between(low: f64, high: f64) -> Self {
        let (shape, limit, near) = match (low < high, -low <= high) {
            (false, _) => (Shape::Backwards, high, 0.0),
            (true, true) => (Shape::Rising, high, low),
            (true, false) => (Shape::Falling, -low, high),
        };
        Self {
            near: Fixed::from_fraction(near / limit).to_bits(),
            shape,
            ..Self::within(limit)
        }
    }

    /// The least and the greatest value in SI units, to nine digits of the limit.
    pub fn ends(self) -> [f64; 2] {
        let far = libm::ldexp(self.limit, -i32::from(self.doublings));
        let near = f64::from(self.near) / FULL * self.limit;
        match self.shape {
            Shape::Rising if far.is_finite() => [near, far],
            Shape::Falling if far.is_finite() => [-far, near],
            _ => [-far, far],
        }
    }

    /// The largest magnitude, in SI units.
    pub const fn limit(self) -> f64 {
        self.limit
    }

    /// Whether this is [`Self::ANGLE`].
    pub const fn wraps(self) -> bool {
        matches!(self.shape, Shape::Angle)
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
        let (number, beyond) = (N::narrow(value / self.unit::<N>()), Cell::new(0));
        let _ = self.hold(number, &beyond);
        Error::check(beyond.get() == 0, name, value, "within its range")?;
        Ok(number)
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

    /// The bits of the ends of a range from [`Self::between`].
    #[inline(always)]
    #[doc(hidden)]
    pub const fn stored_ends(self) -> Option<[i32; 2]> {
        let far = i32::MAX.wrapping_shr(self.doublings as u32);
        match self.shape {
            Shape::Rising => Some([self.near, far]),
            Shape::Falling => Some([far.wrapping_neg(), self.near]),
            _ => None,
        }
    }

    /// Keeps a `Fixed` between the ends, if there are any.
    #[inline(always)]
    pub(crate) fn hold<N: Number>(&self, number: N, saturations: &Cell<u32>) -> N {
        if N::SCALED && self.stored_ends().is_some() {
            return self.hold_rarely(number, saturations);
        }
        number
    }

    #[cold]
    #[inline(never)] // Or its loads would come before the test.
    fn hold_rarely<N: Number>(&self, number: N, saturations: &Cell<u32>) -> N {
        (self.stored_ends()).map_or(number, |ends| hold(ends, number, saturations))
    }

    /// [`Self::hold`] for each of them.
    #[inline(always)]
    pub(crate) fn hold_all<N: Number, const LEN: usize>(
        ranges: &[Self; LEN],
        numbers: [N; LEN],
        saturations: &Cell<u32>,
    ) -> [N; LEN] {
        crate::each(
            N::ZERO,
            #[inline(always)]
            |i| ranges[i].hold(numbers[i], saturations),
        )
    }

    /// With no ends but its limit.
    pub(crate) const fn symmetric(self) -> Self {
        match self.shape {
            Shape::Rising | Shape::Falling => Self::within(self.limit),
            _ => self,
        }
    }

    /// With any ends where they are, and a limit that is doubled this many `times`.
    pub(crate) fn doubled(self, times: u8) -> Self {
        let limit = libm::ldexp(self.limit, times.into());
        match self.stored_ends() {
            Some(_) => Self {
                limit,
                near: crate::kernel::round_shift(self.near.into(), u32::from(times) % 32) as i32,
                doublings: self.doublings.saturating_add(times),
                ..self
            },
            None => Self { limit, ..self },
        }
    }

    /// The SI value of a stored 1.
    pub(crate) fn unit<N: Number>(self) -> f64 {
        if N::SCALED { self.limit } else { 1.0 }
    }

    /// For an angle, its value within ±π and its whole turns.
    pub(crate) fn split(self, value: f64) -> (f64, f64) {
        if !self.wraps() || value.abs() <= PI {
            return (value, 0.0);
        }
        let turns = libm::round(value / TAU);
        ((value - turns * TAU).clamp(-PI, PI), turns)
    }

    /// Whether `N` can work with this range.
    #[doc(hidden)]
    pub fn check<N: Number>(self, name: &'static str) -> Result<(), Error> {
        if self.wraps() {
            check_holds_angles::<N>()
        } else if self.shape == Shape::Backwards {
            self.check_order(name)
        } else if self.limit != f64::INFINITY {
            Error::check_positive(name, self.limit)
        } else if N::SCALED {
            Err(Error::MissingRange { name })
        } else {
            Ok(())
        }
    }

    /// Refuses ends that were given in the wrong order. Its limit must be finite.
    pub(crate) const fn check_order(self, name: &'static str) -> Result<(), Error> {
        let allowed = "a range whose high end is above its low end";
        let is_backwards = matches!(self.shape, Shape::Backwards);
        Error::check(!is_backwards, name, self.limit, allowed)
    }

    /// The limit's bits, with the sign marking an angle.
    pub(crate) const fn word(self) -> u64 {
        self.limit.to_bits() | (self.wraps() as u64) << 63
    }

    pub(crate) const fn from_word(word: u64) -> Self {
        Self {
            shape: match word >> 63 {
                0 => Shape::Symmetric,
                _ => Shape::Angle,
            },
            ..Self::within(f64::from_bits(word << 1 >> 1))
        }
    }

    /// What [`Self::word`] leaves out.
    pub(crate) const fn ends_word(self) -> u64 {
        self.near as u32 as u64 | (self.doublings as u64) << 32 | (self.shape as u64) << 40
    }

    /// A `word` of zero changes nothing.
    pub(crate) const fn with_ends_word(self, word: u64) -> Self {
        let shape = match word >> 40 {
            3 => Shape::Rising,
            4 => Shape::Falling,
            _ => return self,
        };
        Self {
            near: word as i32,
            doublings: (word >> 32) as u8,
            shape,
            ..self
        }
    }
}

/// A `Fixed` between the bits of two `ends`. It counts one that was beyond them.
#[inline]
pub(crate) fn hold<N: Number>([low, high]: [i32; 2], number: N, saturations: &Cell<u32>) -> N {
    let bits = N::to_constant(number).0 as i32;
    let held = bits.max(low).min(high);
    if bits.abs_diff(held) > ROUNDING {
        count_saturation(saturations);
    }
    N::from_constant(Constant(held as u32, 0))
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
