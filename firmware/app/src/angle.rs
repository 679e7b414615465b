//! Angles in constants.

use pendulo_core::number::Fixed;

pub(crate) const fn degrees(angle: f64) -> Fixed {
    Fixed::from_radians(angle.to_radians())
}
