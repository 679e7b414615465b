//! Numbers with no checks, for the impulse solver's sweeps. A Q format's would take two thirds of the time.

use super::engine::Weights;
use super::q::Mark;
use super::{Bare, Fixed, Format, Number, Q};
use crate::kernel::{Coefficient, rounded_half, widening_product, with_sign_of};

/// Half of a word's range, so that what a row measures fits.
const LARGEST: i32 = (1 << 30) - 1;

impl<F: Format> Bare for Q<F> {
    type Bare = Fixed;
    type Cosine = i32;
    const NO_COSINE: i32 = 0;
    type Sum = i64;
    const NO_SUM: i64 = 0;

    #[inline(always)]
    fn to_bare(value: Self) -> Fixed {
        Self::held_difference(Fixed(value.bits), Fixed(0))
    }

    #[inline(always)]
    fn from_bare(Fixed(bits): Fixed) -> Self {
        let is_held = bits.unsigned_abs() >= LARGEST as u32;
        Self::fit_moderate(bits, if is_held { Mark::SATURATED } else { Mark::NONE })
    }

    #[inline(always)]
    fn held_difference(Fixed(a): Fixed, Fixed(b): Fixed) -> Fixed {
        let (bits, has_wrapped) = a.overflowing_sub(b);
        if has_wrapped || bits.unsigned_abs() > LARGEST as u32 {
            core::hint::cold_path();
            return Fixed(with_sign_of(LARGEST, if has_wrapped { a } else { bits }));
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
            fn held_difference(a: Self, b: Self) -> Self {
                a - b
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
