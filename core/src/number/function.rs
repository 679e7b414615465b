//! The functions of one sum, in each number type.

use super::engine::{Constant, Function};
use super::q::Mark;
use super::{Fixed, Format, Q};
use crate::kernel::{self, SINE_ONE, round_shift, widening_product, with_sign_of};

impl Function {
    /// In the order of their numbers.
    pub(crate) const ALL: [Self; 4] = [Self::Exp, Self::Ln, Self::Tanh, Self::Tan];

    /// With `libm`, so with the same bits everywhere.
    #[inline(always)]
    pub fn of_f64(self, x: f64) -> f64 {
        match self {
            Self::Exp => libm::exp(x),
            Self::Ln => libm::log(x),
            Self::Tanh => libm::tanh(x),
            Self::Tan => libm::tan(x),
        }
    }

    #[inline(always)]
    pub(super) fn of_f32(self, x: f32) -> f32 {
        match self {
            Self::Exp => libm::expf(x),
            Self::Ln => libm::logf(x),
            Self::Tanh => libm::tanhf(x),
            Self::Tan => libm::tanf(x),
        }
    }

    /// | Function | The sum counts | The slot's words | The result counts |
    /// |---|---|---|---|
    /// | `Exp` | 2⁻ᵏ ln 2 | Its largest value, and k | 2⁻³⁰ of its value there |
    /// | `Ln` | Anything | What the sum's unit adds, and a shift s | 2ˢ⁻³² |
    /// | `Tanh` | 2⁻ᵏ ln 2 / 2 | Nothing, and k | 2⁻³⁰ |
    /// | `Tan` | 2ˢ of phase | s, and a scale k | 2⁻ᵏ |
    #[inline(always)]
    pub(super) fn of_fixed(self, Constant(first, second): Constant, Fixed(sum): Fixed) -> Fixed {
        let halvings = |count: u32| (u64::from(count) << 32).wrapping_shr(second);
        Fixed(match self {
            Self::Exp => kernel::power_of_half(halvings(first.wrapping_sub(sum as u32))),
            Self::Ln => {
                let rounded = round_shift(kernel::logarithm(sum.max(1)), second % 32);
                (rounded as i32).wrapping_add(first as i32)
            }
            Self::Tanh => {
                let size = kernel::hyperbolic_tangent(halvings(sum.unsigned_abs()));
                with_sign_of(size, sum)
            }
            Self::Tan => {
                let (size, sign) = tangent(sum.wrapping_shl(first), second % 33);
                with_sign_of(size as i32, sign)
            }
        })
    }

    /// A result that does not fit saturates, as does the logarithm of zero or less.
    #[inline(always)]
    pub(super) fn of_q<F: Format>(self, x: Q<F>) -> Q<F> {
        const LOG2_E_Q30: i32 = (core::f64::consts::LOG2_E * SINE_ONE as f64 + 0.5) as i32;
        let bits = F::layout().fraction_bits();
        // x / ln 2 in Q32.32. Beyond ±64, no format can tell one result from another.
        let exponent = || {
            let most = (1i64 << 36).wrapping_shl(bits.min(26));
            let product = widening_product(x.bits, LOG2_E_Q30).min(most).max(-most);
            match bits.checked_sub(2) {
                Some(excess) => round_shift(product, excess),
                None => product.wrapping_shl(2u32.wrapping_sub(bits)),
            }
        };
        match self {
            Self::Exp => {
                let fall = exponent().wrapping_neg();
                let mantissa = i64::from(kernel::power_of_half((fall as u32).into()));
                let dropped = ((fall >> 32) as i32).wrapping_add(30i32.wrapping_sub(bits as i32));
                let result = match dropped {
                    0.. => round_shift(mantissa, dropped.min(62) as u32),
                    _ => mantissa << dropped.unsigned_abs().min(31),
                };
                Q::fit(result, x.mark)
            }
            Self::Ln if x.bits <= 0 => Q::fit(-1 << 62, Mark::SATURATED),
            Self::Ln => {
                let of_one = kernel::LN_2_Q32.wrapping_mul(bits.into());
                Q::rescaled(kernel::logarithm(x.bits).wrapping_sub(of_one), 32, x.mark)
            }
            Self::Tanh => {
                let size = kernel::hyperbolic_tangent(exponent().unsigned_abs() << 1);
                Q::from_unit(with_sign_of(size, x.bits), x.mark)
            }
            Self::Tan => {
                let (size, sign) = tangent(x.phase_of_magnitude(), bits);
                let is_negative = (sign ^ x.bits) < 0;
                Q::fit(i64::from(size) * if is_negative { -1 } else { 1 }, x.mark)
            }
        }
    }
}

/// The magnitude of tan × 2^`scale`, or `u32::MAX` if that does not fit; and a word with its sign.
#[inline(never)]
fn tangent(phase: i32, scale: u32) -> (u32, i32) {
    let angle = Fixed(phase);
    let (sine, cosine) = (angle.sin().to_bits(), angle.cos().to_bits());
    let size = kernel::quotient(sine.unsigned_abs(), cosine.unsigned_abs(), scale, true);
    (size, sine ^ cosine)
}
