//! Vectors in two and three dimensions.

use crate::each;
use crate::number::Real;
use core::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

/// A vector of up to four components. Where there is an up, it is the last.
///
/// ```
/// use pendulo_core::Vector;
/// use pendulo_core::number::{Q16_16, Real};
///
/// // Its square would not fit the format, but its length does.
/// let far = Vector::<Q16_16, 2>::from_f64([3000.0, 4000.0]);
/// assert_eq!(far.length().to_f64(), 5000.0);
/// assert_eq!(Vector([1.0, 2.0, 0.0]).dot(Vector([2.0, -4.0, 0.0])), -6.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Vector<T, const D: usize>(pub [T; D]);

impl<T: Real, const D: usize> Vector<T, D> {
    /// Every component zero.
    pub const ZERO: Self = Self([T::ZERO; D]);

    #[inline(always)]
    pub(crate) fn each(component: impl FnMut(usize) -> T) -> Self {
        Self(each(T::ZERO, component))
    }

    /// A vector of `size` in a `direction` from `quick_polar`.
    #[inline(always)]
    pub(crate) fn towards(direction: [T::Weight; D], size: T) -> Self {
        Self::each(
            #[inline(always)]
            |i| T::weigh([direction[i]], [size]),
        )
    }

    /// The nearest vector, as [`Real::from_f64`].
    pub fn from_f64(components: [f64; D]) -> Self {
        Self::each(|i| T::from_f64(components[i]))
    }

    /// The exact components.
    pub fn to_f64(self) -> [f64; D] {
        each(0.0, |i| self.0[i].to_f64())
    }

    /// The dot product. A Q format rounds once, and saturates only if the result does not fit.
    #[inline]
    pub fn dot(self, other: Self) -> T {
        T::dot(self.0, other.0)
    }

    /// The length, and the direction as a unit vector, which is zero for the zero vector.
    ///
    /// Neither overflows on the way. In a Q format this takes no division.
    #[inline]
    pub fn polar(self) -> (T, Self) {
        let (length, direction) = T::polar(self.0);
        (length, Self(direction))
    }

    /// As in [`Self::polar`].
    #[inline]
    pub fn length(self) -> T {
        self.polar().0
    }

    /// As in [`Self::polar`].
    #[inline]
    pub fn direction(self) -> Self {
        self.polar().1
    }

    /// The signed length of its part along `axis`, which may have any length.
    #[inline]
    pub fn component_along(self, axis: Self) -> T {
        self.dot(axis.direction())
    }

    /// Its part along `axis`, which may have any length.
    #[inline]
    pub fn projected_on(self, axis: Self) -> Self {
        let direction = axis.direction();
        direction * self.dot(direction)
    }
}

impl<T: Real> Vector<T, 2> {
    /// The cross product's one component: positive if `other` is anticlockwise from this.
    #[inline]
    pub fn cross(self, other: Self) -> T {
        self.perpendicular().dot(other)
    }

    /// A quarter turn anticlockwise.
    #[inline]
    pub fn perpendicular(self) -> Self {
        Self([-self.0[1], self.0[0]])
    }

    /// Turned anticlockwise by `angle` rad.
    #[inline]
    pub fn rotated(self, angle: T) -> Self {
        self * angle.cos() + self.perpendicular() * angle.sin()
    }
}

impl<T: Real> Vector<T, 3> {
    /// The right-handed cross product.
    #[inline]
    pub fn cross(self, other: Self) -> Self {
        let ([a, b, c], [x, y, z]) = (self.0, other.0);
        Self([
            T::dot([b, -c], [z, y]),
            T::dot([c, -a], [x, z]),
            T::dot([a, -b], [y, x]),
        ])
    }

    /// Turned by `angle` rad about `axis`, right-handed. The axis may have any length; if it has none,
    /// nothing turns.
    pub fn rotated(self, axis: Self, angle: T) -> Self {
        let axis = axis.direction();
        if axis == Self::ZERO {
            return self;
        }
        let along = axis * self.dot(axis);
        along + (self - along) * angle.cos() + axis.cross(self) * angle.sin()
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident($self:ident, $other:ident: $type:ty) |$i:ident| $component:expr;)*) => {$(
        impl<T: Real, const D: usize> $trait<$type> for Vector<T, D> {
            type Output = Self;

            #[inline(always)]
            fn $method($self, $other: $type) -> Self {
                Self::each(#[inline(always)] |$i| $component)
            }
        }
    )*};
}

operators! {
    Add add(self, other: Self) |i| self.0[i] + other.0[i];
    Sub sub(self, other: Self) |i| self.0[i] - other.0[i];
    Mul mul(self, factor: T) |i| self.0[i] * factor;
    Div div(self, divisor: T) |i| self.0[i] / divisor;
}

impl<T: Real, const D: usize> Neg for Vector<T, D> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::each(|i| -self.0[i])
    }
}

impl<T: Real, const D: usize> AddAssign for Vector<T, D> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<T: Real, const D: usize> SubAssign for Vector<T, D> {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
