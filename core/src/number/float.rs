//! `f64` and `f32`. Only IEEE's basic operations and `libm` are used, so the bits are portable.

use super::engine::{Constant, Function, RealEngine, Storage};
use super::{Number, Real};
use crate::Error;
use crate::time::Time;

macro_rules! float {
    ($float:ident, $bits:ident, $id:literal, $turn_high:expr, $functions:ident, $function_of:ident) => {
        impl Number for $float {
            const ZERO: Self = 0.0;
        }

        impl Real for $float {
            #[inline(always)]
            fn from_f64(value: f64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn to_f64(self) -> f64 {
                self.into()
            }

            #[inline(always)]
            fn abs(self) -> Self {
                Self::abs(self)
            }

            #[inline(always)]
            fn sin(self) -> Self {
                $functions::sin(self)
            }

            #[inline(always)]
            fn cos(self) -> Self {
                $functions::cos(self)
            }

            #[inline]
            fn sqrt(self) -> Self {
                $functions::sqrt(self)
            }

            #[inline]
            fn atan2(self, x: Self) -> Self {
                // Adding zero turns −0 into +0, which would otherwise put the origin at ±π.
                libm::Libm::<Self>::atan2(self, x + 0.0)
            }
        }

        impl Storage for $float {
            const ID: u32 = $id;
            const SCALED: bool = false;
            const INLINED_AXES: usize = match cfg!(target_abi = "eabihf") && size_of::<Self>() == 4
            {
                true => 4,
                false => 0,
            };

            #[inline(always)]
            fn widen(value: Self) -> f64 {
                value.into()
            }

            #[inline(always)]
            fn narrow(value: f64) -> Self {
                value as Self
            }

            fn largest() -> f64 {
                Self::MAX.into()
            }

            fn spacing(value: f64) -> f64 {
                (value.abs() * f64::from(Self::EPSILON)).max(Self::MIN_POSITIVE.into())
            }

            #[inline]
            fn to_constant(value: Self) -> Constant {
                let bits = if value.is_nan() {
                    $bits::MAX
                } else {
                    value.to_bits()
                };
                Constant::from_word(bits.into())
            }

            #[inline(always)]
            fn from_constant(slot: Constant) -> Self {
                Self::from_bits(slot.word() as $bits)
            }

            #[inline(always)]
            fn finite(value: Self) -> bool {
                value.is_finite()
            }
        }

        impl RealEngine for $float {
            fn prepare_step(step: f64) -> Result<Constant, Error> {
                super::range::exact::<Self>("step", step).map(Self::to_constant)
            }

            #[inline(always)]
            fn change(rate: Self, step: Constant, halvings: u32) -> Self {
                // 2^-halvings, by lowering the exponent of 1.
                let exponent = $bits::from(halvings) << (Self::MANTISSA_DIGITS - 1);
                let share = Self::from_bits(Self::to_bits(1.0).wrapping_sub(exponent));
                rate * (Self::from_constant(step) * share)
            }

            #[inline(always)]
            fn sixth<const TERMS: usize>(terms: [Self; TERMS]) -> Self {
                let mut sum = -0.0;
                for index in 0..TERMS {
                    sum += terms[index];
                }
                sum * (1.0 / 6.0)
            }

            #[inline(always)]
            fn is_within(value: Self, limit: Self) -> bool {
                // Magnitudes are in the order of their bits, which are quicker to compare.
                value.abs().to_bits() <= limit.to_bits()
            }

            #[inline(always)]
            fn with_sign_of(magnitude: Self, sign_of: Self) -> Self {
                magnitude.copysign(sign_of)
            }

            fn prepare_decay(factor: f64) -> Constant {
                Self::to_constant(factor as Self)
            }

            #[inline(always)]
            fn decayed(value: Self, factor: Constant) -> Self {
                value * Self::from_constant(factor)
            }

            #[inline(always)]
            fn angle_sum(a: Self, b: Self) -> Self {
                a + b
            }

            #[inline(always)]
            fn wrapped_sum(a: Self, b: Self) -> (Self, i32) {
                use core::$float::consts::{PI, TAU};
                const TURN_HIGH: $float = $turn_high;
                const TURN_LOW: $float = (core::f64::consts::TAU - TURN_HIGH as f64) as $float;

                let angle = a + b;
                if angle.abs() > PI {
                    core::hint::cold_path();
                    let whole = (angle * (1.0 / TAU) + Self::copysign(0.5, angle)) as i32;
                    return (
                        angle - whole as Self * TURN_HIGH - whole as Self * TURN_LOW,
                        whole,
                    );
                }
                (angle, 0)
            }

            #[inline(always)]
            fn angle_of_phase(phase: i64) -> Self {
                phase as Self * (core::$float::consts::PI / (1u64 << 63) as Self)
            }

            #[inline(always)]
            fn take_mark(value: Self) -> (Self, bool) {
                (value, false)
            }

            #[inline(always)]
            fn pass_mark(value: Self, _: Self) -> Self {
                value
            }

            #[inline(always)]
            fn one() -> Self {
                1.0
            }

            #[inline(always)]
            fn halved(value: Self) -> Self {
                0.5 * value
            }

            #[inline(always)]
            fn dot<const D: usize>(a: [Self; D], b: [Self; D]) -> Self {
                super::real_engine::float_dot(a, b)
            }

            #[inline(always)]
            fn polar<const D: usize>(vector: [Self; D]) -> (Self, [Self; D]) {
                super::real_engine::float_polar(vector, Self::MIN_POSITIVE / Self::EPSILON)
            }

            #[inline(always)]
            fn function_of(function: Function, value: Self) -> Self {
                function.$function_of(value)
            }

            fn prepare_elapsed(step: f64) -> Constant {
                Self::to_constant(step as Self)
            }

            #[inline(always)]
            fn time_at(step: Constant, time: Time) -> Self {
                let share = time.fraction as Self / (1 << Time::FRACTION_BITS) as Self;
                (time.steps as Self + share) * Self::from_constant(step)
            }

            #[inline(always)]
            fn model_sine(angle: Self) -> Self {
                $functions::model_sin(angle)
            }

            #[inline(always)]
            fn model_cosine(angle: Self) -> Self {
                $functions::model_cos(angle)
            }

            #[inline(always)]
            fn accumulate(sum: &mut Self, more: Self) {
                *sum += more;
            }

            #[inline(always)]
            fn quick_polar<const D: usize>(vector: [Self; D]) -> (Self, [Self; D]) {
                $functions::quick_polar(vector)
            }
        }
    };
}

float!(f64, u64, 1, core::f64::consts::TAU, double, of_f64);
// 6.28125 has eight significant bits, so its multiples are exact up to 65,536 turns.
float!(f32, u32, 2, 6.28125, single, of_f32);

mod double {
    pub(super) use libm::{cos, cos as model_cos, sin, sin as model_sin, sqrt};

    #[inline(always)]
    pub(super) fn quick_polar<const D: usize>(vector: [f64; D]) -> (f64, [f64; D]) {
        super::RealEngine::polar(vector)
    }
}

mod single {
    pub(super) use crate::number::root_f32::{quick_polar, sqrt};
    pub(super) use crate::number::sine_f32::{cos, model_cos, model_sin, sin};
}
