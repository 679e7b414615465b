//! Units that bring a problem's values within one fixed-point format.

use crate::number::Real;
use crate::{Error, Vector};

/// The format that [`Units::fitting`] picks units for. On the command line, it is `fixed` for
/// scenarios in ordinary arithmetic.
pub type Scaled = crate::number::Q8_24;

/// What a fitted quantity comes to at most. The format holds eight times as much.
const FITTED: f64 = 16.0;
/// What a fitted rate comes to at most, so that its square fits too.
const FITTED_RATE: f64 = 4.0;

/// The powers of length, mass and time in a quantity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dimension([i8; 3]);

impl Dimension {
    /// A ratio, or an angle in rad.
    pub const NUMBER: Self = Self::new(0, 0, 0);
    /// In m.
    pub const LENGTH: Self = Self::new(1, 0, 0);
    /// In kg.
    pub const MASS: Self = Self::new(0, 1, 0);
    /// In s.
    pub const TIME: Self = Self::new(0, 0, 1);
    /// In 1/s, or rad/s.
    pub const RATE: Self = Self::new(0, 0, -1);
    /// In m/s.
    pub const SPEED: Self = Self::new(1, 0, -1);
    /// In m/s².
    pub const ACCELERATION: Self = Self::new(1, 0, -2);
    /// In N.
    pub const FORCE: Self = Self::new(1, 1, -2);
    /// In N·m.
    pub const TORQUE: Self = Self::new(2, 1, -2);
    /// In N/m.
    pub const STIFFNESS: Self = Self::new(0, 1, -2);
    /// In N·s/m.
    pub const DAMPING: Self = Self::new(0, 1, -1);

    /// That of m^`length` kg^`mass` s^`time`.
    pub const fn new(length: i8, mass: i8, time: i8) -> Self {
        Self([length, mass, time])
    }

    /// That of the same thing for each kilogram.
    pub(crate) const fn per_mass(self) -> Self {
        Self::new(self.0[0], self.0[1].wrapping_sub(1), self.0[2])
    }
}

/// The units of length, mass and time that stored numbers are in. Parameters are always SI.
///
/// Each is a power of two of its SI unit, so converting rounds nothing.
///
/// ```
/// use pendulo_core::number::Real;
/// use pendulo_core::{Dimension, Scaled, Units};
///
/// // The Earth's orbit.
/// let units = Units::fitting(1.5e11, 3e4, 6e-3);
/// let radius: Scaled = units.encode("radius", 1.496e11, Dimension::LENGTH)?;
/// assert!(radius.to_f64() <= 16.0);
/// assert!((units.decode(radius, Dimension::LENGTH) - 1.496e11).abs() < 1e3);
/// # Ok::<(), pendulo_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Units {
    /// Powers of two.
    length: i16,
    mass: i16,
    time: i16,
}

/// The largest n with 2ⁿ ≤ `value`, or `None` unless that is finite and above zero.
///
/// `frexp` would do, but it is recursive, so a firmware's stack would have no bound.
fn floor_log(value: f64) -> Option<i16> {
    (value > 0.0 && value.is_finite()).then(|| libm::ilogb(value) as i16)
}

/// `value × 2^exponent`. Between normal numbers that needs no floating point.
#[inline]
pub(crate) fn scaled(value: f64, exponent: i32) -> f64 {
    let before = (value.to_bits() >> 52 & 0x7ff) as i32;
    match (1..0x7ff).contains(&before) && (1..0x7ff).contains(&before.wrapping_add(exponent)) {
        true => f64::from_bits(value.to_bits().wrapping_add((exponent as u64) << 52)),
        false => libm::scalbn(value, exponent),
    }
}

impl Units {
    /// Metres, kilograms and seconds: for floating point, and for a Q format of your own choosing.
    pub const SI: Self = Self {
        length: 0,
        mass: 0,
        time: 0,
    };

    /// Units for [`Scaled`], from the largest coordinate, speed and acceleration to be expected, in
    /// SI. Each may then grow eight times before it saturates. One that is zero sets no bound.
    pub fn fitting(reach: f64, speed: f64, acceleration: f64) -> Self {
        let length = floor_log(FITTED / reach).map_or(0, i16::wrapping_neg);
        let room = libm::scalbn(FITTED, length.into());
        let time = floor_log((room / speed).min(libm::sqrt(room / acceleration))).unwrap_or(0);
        Self {
            length,
            mass: 0,
            time,
        }
    }

    /// Also fits the lightest mass that forces act on, in kg.
    pub fn with_mass(self, lightest: f64) -> Self {
        let mass = floor_log(lightest).unwrap_or(self.mass);
        Self { mass, ..self }
    }

    /// Also fits a rate in 1/s, such as the stiffest spring's √(k / m), or damping's c / m.
    pub fn with_rate(self, rate: f64) -> Self {
        let time = floor_log(FITTED_RATE / rate).map_or(self.time, |time| time.min(self.time));
        Self { time, ..self }
    }

    fn exponent(self, Dimension([length, mass, time]): Dimension) -> i32 {
        let term = |unit: i16, power: i8| i32::from(unit).wrapping_mul(power.into());
        (term(self.length, length).wrapping_add(term(self.mass, mass)))
            .wrapping_add(term(self.time, time))
    }

    /// An SI value in these units.
    pub fn from_si(self, value: f64, dimension: Dimension) -> f64 {
        scaled(value, self.exponent(dimension).wrapping_neg())
    }

    /// A value in these units, in SI.
    pub fn to_si(self, value: f64, dimension: Dimension) -> f64 {
        scaled(value, self.exponent(dimension))
    }

    /// The number nearest to an SI `value`. `name` names it if it is not finite or does not fit.
    pub fn encode<T: Real>(
        self,
        name: &'static str,
        value: f64,
        dimension: Dimension,
    ) -> Result<T, Error> {
        Error::check_fits(name, value, self.to_si(T::largest(), dimension))?;
        Ok(T::narrow(self.from_si(value, dimension)))
    }

    /// As [`Self::encode`], and refuses a value that rounding would make zero.
    pub fn coefficient<T: Real>(
        self,
        name: &'static str,
        value: f64,
        dimension: Dimension,
    ) -> Result<T, Error> {
        match self.encode(name, value, dimension)? {
            number if number == T::ZERO && value != 0.0 => {
                let smallest = self.to_si(T::spacing(0.0), dimension);
                Err(Error::TooSmall {
                    name,
                    value,
                    smallest,
                })
            }
            number => Ok(number),
        }
    }

    /// As [`Self::encode`], for each component.
    pub fn encode_vector<T: Real, const D: usize>(
        self,
        name: &'static str,
        components: [f64; D],
        dimension: Dimension,
    ) -> Result<Vector<T, D>, Error> {
        let mut vector = Vector::ZERO;
        for (number, value) in vector.0.iter_mut().zip(components) {
            *number = self.encode(name, value, dimension)?;
        }
        Ok(vector)
    }

    /// The SI value of a number.
    pub fn decode<T: Real>(self, number: T, dimension: Dimension) -> f64 {
        self.to_si(number.to_f64(), dimension)
    }

    /// The SI components of a vector.
    pub fn decode_vector<T: Real, const D: usize>(
        self,
        vector: Vector<T, D>,
        dimension: Dimension,
    ) -> [f64; D] {
        crate::each(0.0, |i| self.decode(vector.0[i], dimension))
    }
}
