//! Attitudes and turns in three dimensions.

use crate::Vector;
use crate::number::Real;
use core::ops::Mul;

/// A turn, as a unit quaternion. As an attitude, it turns the body's frame into the world's.
///
/// ```
/// use pendulo_core::Vector;
/// use pendulo_core::body::Quaternion;
///
/// let quarter = Quaternion::about(Vector([0.0, 0.0, 1.0]), core::f64::consts::FRAC_PI_2);
/// let nose = quarter.to_world(Vector([1.0, 0.0, 0.0]));
/// assert!((nose - Vector([0.0, 1.0, 0.0])).length() < 1e-15);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Quaternion<T>(pub(super) [T; 4]);

impl<T: Real> Quaternion<T> {
    /// No turn.
    pub fn identity() -> Self {
        Self([T::one(), T::ZERO, T::ZERO, T::ZERO])
    }

    /// From w, x, y and z, scaled to unit length. If all are zero, it is no turn.
    #[inline]
    pub fn new(components: [T; 4]) -> Self {
        match Vector(components).direction() {
            unit if unit == Vector::ZERO => Self::identity(),
            unit => Self(unit.0),
        }
    }

    /// A right-handed turn by `angle` rad about an `axis` of any length. If it has none, nothing turns.
    pub fn about(axis: Vector<T, 3>, angle: T) -> Self {
        let half = T::halved(angle);
        let [x, y, z] = (axis.direction() * half.sin()).0;
        Self::new([half.cos(), x, y, z])
    }

    /// w, x, y and z.
    pub const fn components(self) -> [T; 4] {
        self.0
    }

    /// The turn that undoes this one.
    #[inline]
    #[must_use]
    pub fn inverse(self) -> Self {
        let [w, x, y, z] = self.0;
        Self([w, -x, -y, -z])
    }

    /// Turns a vector: from the body's frame to the world's.
    pub fn to_world(self, vector: Vector<T, 3>) -> Vector<T, 3> {
        let [w, x, y, z] = self.0;
        let axis = Vector([x, y, z]);
        let across = axis.cross(vector);
        let half_change = across * w + axis.cross(across);
        vector + half_change + half_change
    }

    /// Turns a vector back: from the world's frame to the body's.
    pub fn to_body(self, vector: Vector<T, 3>) -> Vector<T, 3> {
        self.inverse().to_world(vector)
    }
}

/// `a * b` turns by `b` and then by `a`. After many products, [`Quaternion::new`] restores unit length.
impl<T: Real> Mul for Quaternion<T> {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        let [w, x, y, z] = self.0;
        let rows = [[w, -x, -y, -z], [x, w, -z, y], [y, z, w, -x], [z, -y, x, w]];
        Self(crate::each(T::ZERO, |i| T::dot(rows[i], other.0)))
    }
}
