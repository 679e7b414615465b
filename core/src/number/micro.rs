//! `f32` with `micromath`'s functions.

use super::engine::{Constant, Function, RealEngine, Storage};
use super::{Number, Real};
use crate::Error;
use crate::time::Time;
use core::ops::{Add, Div, Mul, Neg, Sub};
use micromath::F32;

/// An `f32` whose sine, cosine, square root and atan2 are `micromath`'s.
///
/// They are small and rough: the sine is within 1.2e-3, atan2 within 3e-3 rad, and the square root
/// is up to 6.1 % too large. Its other functions are those of `f32`.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct MicroF32(pub f32);

macro_rules! operator {
    ($($trait:ident $method:ident),*) => {$(
        impl $trait for MicroF32 {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
}
operator!(Add add, Sub sub, Mul mul, Div div);

impl Neg for MicroF32 {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Number for MicroF32 {
    const ZERO: Self = Self(0.0);
}

impl Real for MicroF32 {
    #[inline(always)]
    fn from_f64(value: f64) -> Self {
        Self(value as f32)
    }

    #[inline(always)]
    fn to_f64(self) -> f64 {
        self.0.into()
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self(self.0.abs())
    }

    #[inline(always)]
    fn sin(self) -> Self {
        Self(F32(self.0).sin().0)
    }

    #[inline(always)]
    fn cos(self) -> Self {
        Self(F32(self.0).cos().0)
    }

    #[inline]
    fn sqrt(self) -> Self {
        // micromath gives 8e-20 for 0, and 1.5e19 for −0.
        if self.0 == 0.0 {
            self
        } else {
            Self(F32(self.0).sqrt().0)
        }
    }

    #[inline]
    fn atan2(self, x: Self) -> Self {
        // micromath squares both sides, so it gives NaN at the origin and for extreme sizes.
        let size = self.0.abs().max(x.0.abs());
        if self.0 == 0.0 && x.0 == 0.0 {
            Self::ZERO
        } else {
            Self(F32(self.0 / size).atan2(F32(x.0 / size)).0)
        }
    }
}

impl Storage for MicroF32 {
    const ID: u32 = 3;
    const SCALED: bool = false;

    fn widen(value: Self) -> f64 {
        value.to_f64()
    }

    fn narrow(value: f64) -> Self {
        Self::from_f64(value)
    }

    fn largest() -> f64 {
        f32::largest()
    }

    fn spacing(value: f64) -> f64 {
        f32::spacing(value)
    }

    fn to_constant(value: Self) -> Constant {
        f32::to_constant(value.0)
    }

    #[inline(always)]
    fn from_constant(slot: Constant) -> Self {
        Self(f32::from_constant(slot))
    }

    #[inline(always)]
    fn finite(value: Self) -> bool {
        f32::finite(value.0)
    }
}

impl RealEngine for MicroF32 {
    #[inline(always)]
    fn one() -> Self {
        Self(1.0)
    }

    #[inline(always)]
    fn halved(value: Self) -> Self {
        Self(f32::halved(value.0))
    }

    #[inline(always)]
    fn dot<const D: usize>(a: [Self; D], b: [Self; D]) -> Self {
        super::real_engine::float_dot(a, b)
    }

    #[inline(always)]
    fn polar<const D: usize>(vector: [Self; D]) -> (Self, [Self; D]) {
        super::real_engine::float_polar(vector, Self(f32::MIN_POSITIVE / f32::EPSILON))
    }

    fn prepare_step(step: f64) -> Result<Constant, Error> {
        f32::prepare_step(step)
    }

    #[inline(always)]
    fn change(rate: Self, step: Constant, halvings: u32) -> Self {
        Self(f32::change(rate.0, step, halvings))
    }

    #[inline(always)]
    fn sixth<const TERMS: usize>(terms: [Self; TERMS]) -> Self {
        Self(f32::sixth::<TERMS>(crate::each(0.0, |i| terms[i].0)))
    }

    #[inline(always)]
    fn is_within(value: Self, limit: Self) -> bool {
        f32::is_within(value.0, limit.0)
    }

    #[inline(always)]
    fn with_sign_of(magnitude: Self, sign_of: Self) -> Self {
        Self(magnitude.0.copysign(sign_of.0))
    }

    fn prepare_decay(factor: f64) -> Constant {
        f32::prepare_decay(factor)
    }

    #[inline(always)]
    fn decayed(value: Self, factor: Constant) -> Self {
        Self(f32::decayed(value.0, factor))
    }

    #[inline(always)]
    fn angle_sum(a: Self, b: Self) -> Self {
        a + b
    }

    #[inline(always)]
    fn wrapped_sum(a: Self, b: Self) -> (Self, i32) {
        let (angle, turns) = f32::wrapped_sum(a.0, b.0);
        (Self(angle), turns)
    }

    #[inline(always)]
    fn angle_of_phase(phase: i64) -> Self {
        Self(f32::angle_of_phase(phase))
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
    fn function_of(function: Function, value: Self) -> Self {
        Self(f32::function_of(function, value.0))
    }

    fn prepare_elapsed(step: f64) -> Constant {
        f32::prepare_elapsed(step)
    }

    #[inline(always)]
    fn time_at(step: Constant, time: Time) -> Self {
        Self(f32::time_at(step, time))
    }

    #[inline(always)]
    fn model_sine(angle: Self) -> Self {
        angle.sin()
    }

    #[inline(always)]
    fn model_cosine(angle: Self) -> Self {
        angle.cos()
    }

    #[inline(always)]
    fn accumulate(sum: &mut Self, more: Self) {
        *sum = *sum + more;
    }

    #[inline(always)]
    fn quick_polar<const D: usize>(vector: [Self; D]) -> (Self, [Self; D]) {
        Self::polar(vector)
    }
}
