//! The number types.
//!
//! | Type | Is | Use it for |
//! |---|---|---|
//! | `f64` | IEEE double, with `libm` | References, and the desktop |
//! | `f32` | IEEE single | Chips with an FPU |
//! | [`MicroF32`] | `f32` with `micromath`'s rough functions | Seeing what they cost in accuracy |
//! | [`Q`] | One Q format for every value | Ordinary arithmetic without an FPU, and teaching |
//! | [`Fixed`] | A fraction of a range, on scales that the library picks | Fast loops without an FPU |
//!
//! Every one is a [`Number`], which runs models and controllers. All but `Fixed` are also [`Real`],
//! with ordinary arithmetic on SI values.
//!
//! ```
//! use pendulo_core::number::{Number, Q16_16, Real};
//!
//! fn hypotenuse<T: Real>(a: T, b: T) -> T {
//!     (a * a + b * b).sqrt()
//! }
//! assert_eq!(hypotenuse(3.0, 4.0), 5.0);
//! assert_eq!(hypotenuse(Q16_16::from_f64(3.0), Q16_16::from_f64(4.0)).to_f64(), 5.0);
//! assert!(hypotenuse(Q16_16::from_f64(300.0), Q16_16::ZERO).is_saturated());
//! ```

mod bare;
pub(crate) mod engine;
mod float;
mod format;
mod function;
mod micro;
mod q;
mod q_engine;
pub(crate) mod range;
mod real_engine;
mod root_f32;
pub(crate) mod sine_f32;
mod tuned;
mod tuned_engine;
mod tuned_signals;
mod weights;

use core::fmt::Debug;
use core::ops::{Add, Div, Mul, Neg, Sub};

pub use format::{Format, Layout};
pub use micro::MicroF32;
pub use q::{Q, Q8_8, Q8_24, Q16_16};
pub use range::Range;
pub(crate) use tuned::FULL;
pub use tuned::Fixed;
pub(crate) use tuned_engine::{LARGEST_ACCELERATION, SIXTH};
pub(crate) use tuned_signals::{carry_constant, coefficient_constant, divisor_constant};

/// A type that models, controllers and integrators run in. It is sealed.
#[expect(private_bounds)] // A private supertrait seals it, and users cannot call its items.
pub trait Number: Copy + Debug + PartialOrd + engine::Engine {
    /// Zero.
    const ZERO: Self;
}

/// A [`Number`] with ordinary arithmetic. No operation panics. It is sealed.
///
/// Results are the same on every processor. For that, write `Real::sin(x)` on a plain float:
/// `x.sin()` calls the platform's maths library when `std` is linked.
#[expect(private_bounds)] // A private supertrait seals it, and users cannot call its items.
pub trait Real:
    Number
    + engine::RealEngine
    + Bare
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    /// The nearest value. A [`Q`] saturates, and takes NaN as a saturated zero.
    fn from_f64(value: f64) -> Self;
    /// The exact value.
    fn to_f64(self) -> f64;
    /// The magnitude.
    fn abs(self) -> Self;
    /// The sine of an angle in radians.
    fn sin(self) -> Self;
    /// The cosine of an angle in radians.
    fn cos(self) -> Self;
    /// The square root. Below zero, it is NaN for a float and a saturated zero for a [`Q`].
    fn sqrt(self) -> Self;
    /// The angle of the point (`x`, `self`) in radians, within ±π, and zero at the origin.
    fn atan2(self, x: Self) -> Self;
}

/// A number with no checks. A float is its own. A Q format's is its bits, which wrap as they are added.
pub(crate) trait Bare: engine::Weights {
    type Bare: Number + engine::Weights<Weight = Self::Weight>;
    /// A component of a unit vector. In fixed point it has 15 bits after the point, so a product takes
    /// two multiplies.
    type Cosine: Copy;
    const NO_COSINE: Self::Cosine;
    /// A sum of products, with none of their bits lost.
    type Sum: Copy + PartialOrd;
    const NO_SUM: Self::Sum;

    /// It is held within the range that is safe to work in.
    fn to_bare(value: Self) -> Self::Bare;
    /// It counts as saturated if it is as large as one that was held.
    fn from_bare(value: Self::Bare) -> Self;
    /// `a − b`, held likewise.
    fn held_difference(a: Self::Bare, b: Self::Bare) -> Self::Bare;
    /// `weight × share`, for a `share` within ±1.
    fn cosine_from(weight: Self::Weight, share: Self) -> Self::Cosine;
    /// Σ cosine × value, rounded to nearest, for up to three cosines of one unit vector.
    fn project<const D: usize>(cosines: &[Self::Cosine; D], values: &[Self::Bare; D])
    -> Self::Bare;
    /// `sum + a × b`.
    fn add_product(sum: Self::Sum, a: Self::Bare, b: Self::Bare) -> Self::Sum;
    /// `over / under / 2^halvings`, for sums that are not negative and up to 8 `halvings`.
    fn ratio(over: Self::Sum, under: Self::Sum, halvings: u32) -> Self;
}

#[inline(always)]
pub(crate) fn larger<N: Number>(a: N, b: N) -> N {
    if b > a { b } else { a }
}

#[inline(always)]
pub(crate) fn smaller<N: Number>(a: N, b: N) -> N {
    if b < a { b } else { a }
}

/// Feeds `hasher` the same bytes on every processor.
pub(crate) fn hash_bits<N: Number>(numbers: &[N], hasher: &mut impl core::hash::Hasher) {
    for &number in numbers {
        hasher.write(&N::to_constant(number).word().to_le_bytes());
    }
}
