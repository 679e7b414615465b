//! On `f32`. Sums and products are written out in the exported file.

pub use super::{count, mix_word};

use super::{evaluated, time};
use crate::number::Real;
use crate::number::engine::{Constant, Function, RealEngine, Signals, Storage};
use crate::signal::backend::Backend;
use crate::signal::evaluator::Total;
use core::cell::Cell;

#[inline(always)]
const fn slot(value: f32) -> Constant {
    Constant(value.to_bits(), 0)
}

kernels! {
    fn from_bits(bits: u32) -> f32 {
        f32::from_bits(bits)
    }

    fn sin(angle: f32) -> f32 {
        f32::sine::<true>(angle)
    }

    fn cos(angle: f32) -> f32 {
        f32::cosine::<true>(angle)
    }

    fn quick_sin(angle: f32) -> f32 {
        f32::sine::<false>(angle)
    }

    fn quick_cos(angle: f32) -> f32 {
        f32::cosine::<false>(angle)
    }

    fn atan2(y: f32, x: f32) -> f32 {
        f32::arctangent(y, x)
    }

    fn wrap(angle: f32) -> f32 {
        f32::wrap(angle)
    }

    fn abs(x: f32) -> f32 {
        f32::magnitude(x)
    }

    fn sqrt(x: f32) -> f32 {
        f32::root(x)
    }

    fn exp(x: f32) -> f32 {
        f32::function_of(Function::Exp, x)
    }

    fn ln(x: f32) -> f32 {
        f32::function_of(Function::Ln, x)
    }

    fn tanh(x: f32) -> f32 {
        f32::function_of(Function::Tanh, x)
    }

    fn tan(x: f32) -> f32 {
        f32::function_of(Function::Tan, x)
    }

    fn clamp(x: f32, low: f32, high: f32) -> f32 {
        f32::clamp_sum(slot(low), slot(high), x)
    }

    fn min(a: f32, b: f32) -> f32 {
        evaluated(0.0, |it| it.extreme(Total::of(a), Total::of(b), false))
    }

    fn max(a: f32, b: f32) -> f32 {
        evaluated(0.0, |it| it.extreme(Total::of(a), Total::of(b), true))
    }

    fn choose(test: f32, then: f32, otherwise: f32) -> f32 {
        evaluated(0.0, |it| it.choose(Total::of(test), Total::of(then), Total::of(otherwise)).sum)
    }

    fn positive(x: f32, one: f32) -> f32 {
        evaluated(one, |it| it.positive(Total::of(x)))
    }

    fn sign(x: f32, one: f32) -> f32 {
        evaluated(one, |it| it.sign(Total::of(x)))
    }

    fn oscillation(per_step: u64, steps: u64, halves: u32) -> f32 {
        super::oscillation(per_step, time(steps, halves))
    }

    fn elapsed(step: f32, steps: u64, halves: u32) -> f32 {
        f32::time_at(slot(step), time(steps, halves))
    }

    fn spoiled_by(sum: f32, witness: f32) -> f32 {
        f32::spoiled_by(sum, witness)
    }

    fn masked(x: f32, mask: i32) -> f32 {
        f32::masked(x, mask)
    }

    fn start(cell: f32, first: f32, started: i32) -> f32 {
        evaluated(0.0, |it| it.start(cell, first, started))
    }

    /// It has `failed` if the sum is not finite.
    fn limit(sum: f32, largest: f32, failed: &mut u8) -> f32 {
        keep(sum, largest, &mut 0, failed)
    }

    fn keep(sum: f32, largest: f32, overran: &mut u8, failed: &mut u8) -> f32 {
        let beyond = Cell::new(false);
        let kept = f32::limit_sum(slot(largest), sum, &Cell::new(0), &beyond);
        *overran |= u8::from(beyond.get());
        *failed |= u8::from(kept.is_none());
        kept.unwrap_or(0.0)
    }

    fn govern(
        sum: f32,
        increment: f32,
        last: f32,
        integral: &mut f32,
        largest: f32,
        most_change: f32,
        low: f32,
        high: f32,
        failed: &mut u8,
    ) -> f32 {
        let limits = [slot(largest), slot(most_change), slot(low), slot(high)];
        let has_bounds = low != -largest || high != largest;
        let governed = super::govern([sum, increment, last], [*integral, 0.0], limits, has_bounds);
        let Some((output, [grown, _])) = governed else {
            *failed = 1;
            return 0.0;
        };
        *integral = grown;
        output
    }

    fn accumulate(value: f32, increment: f32, remainder: &mut f32) -> f32 {
        let held = [value, *remainder];
        let [value, left] = f32::add_carrying(Constant::EMPTY, held, increment, false, &Cell::new(0));
        *remainder = left;
        value
    }

    fn sixth(sum: f32) -> f32 {
        RealEngine::sixth([sum])
    }

    fn turn(angle: f32, change: f32, turns: &mut i32) -> f32 {
        let (angle, more) = f32::wrapped_sum(angle, change);
        super::add_turns(turns, more);
        angle
    }

    /// Every NaN is alike.
    fn mix(hash: u32, x: f32) -> u32 {
        mix_word(hash, f32::to_constant(x).0)
    }

    /// An input within 1 of `x`, as the `hash` has it.
    fn jitter(x: f32, hash: u32) -> f32 {
        x + super::fixed::jitter(0, hash) as f32 * f32::from_f64(1.0 / crate::number::FULL)
    }
}
