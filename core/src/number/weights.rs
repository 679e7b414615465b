//! Multiplying by a value within ±1. In fixed point the product cannot outgrow the other side, so it
//! needs no 64 bits, and takes half the time.

use super::engine::{Constant, RealEngine, Storage, Weights};
use super::q::Mark;
use super::{Fixed, Format, Q, Real};
use crate::each;
use crate::kernel::{self, Coefficient, widening_product, with_sign_of};

/// Σ a × b / 2³⁰, as 4 × the first result + the second. Each cross term first drops some bits.
///
/// Unless `CLOSE`, it leaves out low × low, which is at most 1 for each term, and under 3e-5 of a small value.
#[inline(always)]
#[allow(clippy::needless_range_loop)] // A counted loop unrolls where an iterator may not.
fn weighed<const CLOSE: bool, const D: usize>(
    a: [Coefficient; D],
    b: [Coefficient; D],
    dropped: u32,
) -> [i32; 2] {
    const { assert!(D <= 3, "more terms could overflow") };
    let (mut coarse, mut fine) = (0i32, 1i32 << (13 - dropped));
    for i in 0..D {
        let mut cross =
            (a[i].high.wrapping_mul(b[i].low)).wrapping_add(a[i].low.wrapping_mul(b[i].high));
        if CLOSE {
            cross = cross.wrapping_add(a[i].low.wrapping_mul(b[i].low) >> 16);
        }
        coarse = coarse.wrapping_add(a[i].high.wrapping_mul(b[i].high));
        fine = fine.wrapping_add(cross >> dropped);
    }
    [coarse, fine >> (14 - dropped)]
}

impl Weights for Fixed {
    type Weight = Coefficient;

    fn prepare_weight(value: f64) -> Constant {
        // A round weight such as ½ makes many ties, which would all go up and add to a steady push.
        // With one more last place they go either way, by the sign of the value.
        match super::coefficient_constant(value.clamp(-1.0, 1.0) / 4.0) {
            Constant(high, 0) if high % (1 << 14) != 0 => Constant(high, 1),
            slot => slot,
        }
    }

    #[inline(always)]
    fn weight(Constant(high, low): Constant) -> Coefficient {
        let (high, low) = (high as i32, low as i32);
        Coefficient { high, low }
    }

    #[inline(always)]
    fn half_weight(value: Self) -> Coefficient {
        Coefficient::new(value.0)
    }

    #[inline(always)]
    fn negated(Coefficient { high, low }: Coefficient) -> Coefficient {
        let (high, low) = (high.wrapping_neg(), low.wrapping_neg());
        Coefficient { high, low }
    }

    #[inline(always)]
    fn weigh_as<const CLOSE: bool, const D: usize>(
        weights: [Coefficient; D],
        values: [Self; D],
    ) -> Self {
        let [coarse, fine] = weighed::<CLOSE, D>(
            weights,
            each(
                Coefficient::new(0),
                #[inline(always)]
                |i| Coefficient::new(values[i].0),
            ),
            0,
        );
        Self((coarse << 2).wrapping_add(fine))
    }

    #[inline(always)]
    fn product(a: Self, b: Self) -> Self {
        Self::weigh([Coefficient::new(a.0 << 1)], [b])
    }

    #[inline(always)]
    fn shifted_down(value: Self, halvings: u32) -> Self {
        Self(value.0.wrapping_shr(halvings.wrapping_add(1)))
    }
}

impl<F: Format> Weights for Q<F> {
    type Weight = Coefficient;

    fn prepare_weight(value: f64) -> Constant {
        Fixed::prepare_weight(value)
    }

    #[inline(always)]
    fn weight(slot: Constant) -> Coefficient {
        Fixed::weight(slot)
    }

    #[inline(always)]
    fn half_weight(value: Self) -> Coefficient {
        let bits = F::layout().fraction_bits();
        let Some(spare) = 29u32.checked_sub(bits) else {
            return Coefficient::new(value.bits.wrapping_shr(bits.wrapping_sub(29)));
        };
        if (value.bits >> (30 - spare)).wrapping_add(1) as u32 > 1 {
            core::hint::cold_path();
            return Coefficient::new(with_sign_of(1 << 30, value.bits));
        }
        Coefficient::new(value.bits << spare)
    }

    #[inline(always)]
    fn negated(weight: Coefficient) -> Coefficient {
        Fixed::negated(weight)
    }

    #[inline(always)]
    #[allow(clippy::needless_range_loop)] // A counted loop unrolls where an iterator may not.
    fn weigh_as<const CLOSE: bool, const D: usize>(
        weights: [Coefficient; D],
        values: [Self; D],
    ) -> Self {
        let (mut halves, mut exact, mut mark) = (weights, 0i64, Mark::NONE);
        for i in 0..D {
            let Self { bits, .. } = values[i];
            // As `Coefficient::new`, which would overflow at the top of the word.
            (halves[i].high, halves[i].low) =
                ((bits >> 15).wrapping_add(1) >> 1, (bits as i16).into());
            exact = exact.wrapping_add(widening_product(weights[i].whole(), bits));
            mark = mark | values[i].mark;
        }
        if let Some(bits) = F::shifted(exact, 30) {
            return Self::fit(bits, mark);
        }
        let [coarse, fine] = weighed::<CLOSE, D>(weights, halves, if D > 1 { 2 } else { 0 });
        // One value's test serves for all that it is weighed by.
        if match &values[..] {
            [value] => value.bits.checked_add(value.bits).is_none(),
            _ => coarse.wrapping_add(1 << 28) >> 29 != 0,
        } {
            core::hint::cold_path();
            return Self::fit((i64::from(coarse) << 2).wrapping_add(fine.into()), mark);
        }
        Self::fit_moderate((coarse << 2).wrapping_add(fine), mark)
    }

    #[inline(always)]
    fn product(a: Self, b: Self) -> Self {
        a * b
    }

    #[inline(always)]
    fn shifted_down(value: Self, halvings: u32) -> Self {
        let bits = match F::shifted(value.bits.into(), halvings.wrapping_add(1)) {
            Some(bits) => bits as i32,
            None => kernel::rounded_half(value.bits, halvings),
        };
        Self::new(bits, value.mark)
    }
}

macro_rules! floats {
    ($($float:ty),*) => {$(
        impl Weights for $float {
            type Weight = Self;

            fn prepare_weight(value: f64) -> Constant {
                Self::to_constant(Self::from_f64(value))
            }

            #[inline(always)]
            fn weight(slot: Constant) -> Self {
                Self::from_constant(slot)
            }

            #[inline(always)]
            fn half_weight(value: Self) -> Self {
                Self::halved(value)
            }

            #[inline(always)]
            fn negated(weight: Self) -> Self {
                -weight
            }

            #[inline(always)]
            fn weigh_as<const CLOSE: bool, const D: usize>(weights: [Self; D], values: [Self; D]) -> Self {
                Self::dot(weights, values)
            }

            #[inline(always)]
            fn product(a: Self, b: Self) -> Self {
                a * b
            }

            #[inline(always)]
            fn shifted_down(value: Self, halvings: u32) -> Self {
                Self::change(value, Self::to_constant(Self::from_f64(0.5)), halvings)
            }
        }
    )*};
}
floats!(f64, f32, super::MicroF32);
