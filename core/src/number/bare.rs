//! Numbers with no checks, for the impulse solver's sweeps. A Q format's would take two thirds of the time.

use super::engine::Weights;
use super::q::Mark;
use super::{Fixed, Format, Number, Q};
use crate::kernel::{Coefficient, rounded_half, widening_product, with_sign_of};

/// Three eighths of a word's range, so that sums of a few fit.
const LARGEST: i32 = 3 << 28;

/// A float is its own bare number. A Q format's is its bits, which wrap as they are added.
pub(crate) trait Bare: Weights {
    type Bare: Number + Weights<Weight = Self::Weight>;
    /// A component of a unit vector. In fixed point it has 15 bits after the point, so a product takes two multiplies.
    type Cosine: Copy;
    const NO_COSINE: Self::Cosine;
    /// A sum of products, with none of their bits lost.
    type Sum: Copy + PartialOrd;
    const NO_SUM: Self::Sum;

    /// It is [held](Self::held).
    fn to_bare(value: Self) -> Self::Bare;
    /// It counts as saturated if it is as large as one that was held.
    fn from_bare(value: Self::Bare) -> Self;
    /// Within the range that is safe to work in.
    fn held(value: Self::Bare) -> Self::Bare;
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

impl<F: Format> Bare for Q<F> {
    type Bare = Fixed;
    type Cosine = i32;
    const NO_COSINE: i32 = 0;
    type Sum = i64;
    const NO_SUM: i64 = 0;

    #[inline(always)]
    fn to_bare(value: Self) -> Fixed {
        Self::held(Fixed(value.bits))
    }

    #[inline(always)]
    fn from_bare(Fixed(bits): Fixed) -> Self {
        let is_held = bits.unsigned_abs() >= LARGEST as u32;
        Self::fit_moderate(bits, if is_held { Mark::SATURATED } else { Mark::NONE })
    }

    #[inline(always)]
    fn held(Fixed(bits): Fixed) -> Fixed {
        if bits.unsigned_abs() > LARGEST as u32 {
            core::hint::cold_path();
            return Fixed(with_sign_of(LARGEST, bits));
        }
        Fixed(bits)
    }

    #[inline(always)]
    fn cosine_from(weight: Coefficient, share: Self) -> i32 {
        let share = match F::layout().fraction_bits() {
            bits @ ..16 => share.bits << (15 - bits),
            bits => rounded_half(share.bits, bits - 16),
        };
        rounded_half(rounded_half(weight.whole(), 14).wrapping_mul(share), 14)
    }

    #[inline(always)]
    #[allow(clippy::needless_range_loop)] // A counted loop unrolls where an iterator may not.
    fn project<const D: usize>(cosines: &[i32; D], values: &[Fixed; D]) -> Fixed {
        let (mut coarse, mut fine) = (0i32, 1i32 << 14);
        for i in 0..D {
            coarse = coarse.wrapping_add(cosines[i].wrapping_mul(values[i].0 >> 15));
            fine = fine.wrapping_add(cosines[i].wrapping_mul(values[i].0 & 0x7fff));
        }
        Fixed(coarse.wrapping_add(fine >> 15))
    }

    #[inline(always)]
    fn add_product(sum: i64, a: Fixed, b: Fixed) -> i64 {
        sum.saturating_add(widening_product(a.0, b.0))
    }

    #[inline(never)]
    fn ratio(over: i64, under: i64, halvings: u32) -> Self {
        let over = over.wrapping_shr(halvings);
        let excess = 33u32.saturating_sub((over | under).leading_zeros());
        let word = |sum: i64| Self::new(sum.wrapping_shr(excess) as i32, Mark::NONE);
        word(over) / word(under)
    }
}

macro_rules! floats {
    ($($float:ty),*) => {$(
        impl Bare for $float {
            type Bare = Self;
            type Cosine = Self;
            const NO_COSINE: Self = <Self as Number>::ZERO;
            type Sum = Self;
            const NO_SUM: Self = <Self as Number>::ZERO;

            #[inline(always)]
            fn to_bare(value: Self) -> Self {
                value
            }

            #[inline(always)]
            fn from_bare(value: Self) -> Self {
                value
            }

            #[inline(always)]
            fn held(value: Self) -> Self {
                value
            }

            #[inline(always)]
            fn cosine_from(weight: Self, share: Self) -> Self {
                weight * share
            }

            #[inline(always)]
            fn project<const D: usize>(cosines: &[Self; D], values: &[Self; D]) -> Self {
                Self::weigh(*cosines, *values)
            }

            #[inline(always)]
            fn add_product(sum: Self, a: Self, b: Self) -> Self {
                sum + a * b
            }

            #[inline(always)]
            fn ratio(over: Self, under: Self, halvings: u32) -> Self {
                Self::shifted_down((over + over) / under, halvings)
            }
        }
    )*};
}
floats!(f64, f32, super::MicroF32);
