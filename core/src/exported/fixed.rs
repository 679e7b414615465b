//! On the bits of a `Fixed`. A `count` is of saturations.

pub use super::{count, mix_word};

use super::{evaluated, time};
use crate::integrate::system::GOLDEN_STEP;
use crate::kernel::Coefficient;
use crate::model::gain;
use crate::number::engine::{Constant, Function, Signals, Stepping, Stride};
use crate::number::{Fixed, SIXTH, carry_constant, divisor_constant, range};
use crate::signal::backend::Backend;
use crate::signal::evaluator::Total;
use core::cell::Cell;

#[inline(always)]
const fn of(bits: i32) -> Fixed {
    Fixed::from_bits(bits)
}

#[inline(always)]
const fn total(bits: i32) -> Total<Fixed, 0> {
    Total::of(of(bits))
}

#[inline(always)]
const fn slot(first: i32, second: u32) -> Constant {
    Constant(first as u32, second)
}

#[inline(always)]
const fn split(coefficient: i32) -> Constant {
    let Coefficient { high, low } = Coefficient::new(coefficient);
    slot(high, low as u32)
}

// Signals. A controller's products are odd, so that they have no bias.
kernels! {
    fn add(a: i32, b: i32) -> i32 {
        Fixed::add_sums(of(a), of(b)).to_bits()
    }

    fn sub(a: i32, b: i32) -> i32 {
        Fixed::subtract_sums(of(a), of(b)).to_bits()
    }

    fn times(x: i32, factor: i32) -> i32 {
        Fixed::fill(slot(factor, 0), of(x)).to_bits()
    }

    /// `x × coefficient / 2³²`, for a coefficient within ±2³⁰.
    fn term(x: i32, coefficient: i32) -> i32 {
        Fixed::term::<false>(split(coefficient), of(x), false).to_bits()
    }

    fn odd_term(x: i32, coefficient: i32) -> i32 {
        Fixed::term::<true>(split(coefficient), of(x), false).to_bits()
    }

    fn product(a: i32, b: i32) -> i32 {
        Fixed::multiply::<false>(of(a), of(b)).to_bits()
    }

    fn odd_product(a: i32, b: i32) -> i32 {
        Fixed::multiply::<true>(of(a), of(b)).to_bits()
    }

    /// `a × 2^scale / b`, for a `scale` of up to 32.
    fn divide(a: i32, b: i32, scale: u32) -> i32 {
        Fixed::divide::<true>(divisor_constant(scale, None), of(a), of(b)).to_bits()
    }

    /// With the shifts of its divisor and of its result.
    fn quick_divide(a: i32, b: i32, scale: u32, before: u32, after: u32) -> i32 {
        let slot = divisor_constant(scale, Some([before, after]));
        Fixed::divide::<false>(slot, of(a), of(b)).to_bits()
    }

    fn shr(x: i32, shift: u32) -> i32 {
        probe(0, x, shift)
    }

    fn odd_shr(x: i32, shift: u32) -> i32 {
        Fixed::make_room(Constant(shift, 0), of(x)).to_bits()
    }

    fn sin(angle: i32) -> i32 {
        Fixed::sine::<true>(of(angle)).to_bits()
    }

    fn cos(angle: i32) -> i32 {
        Fixed::cosine::<true>(of(angle)).to_bits()
    }

    fn quick_sin(angle: i32) -> i32 {
        Fixed::sine::<false>(of(angle)).to_bits()
    }

    fn quick_cos(angle: i32) -> i32 {
        Fixed::cosine::<false>(of(angle)).to_bits()
    }

    fn atan2(y: i32, x: i32) -> i32 {
        Fixed::arctangent(of(y), of(x)).to_bits()
    }

    fn abs(x: i32) -> i32 {
        Fixed::magnitude(of(x)).to_bits()
    }

    fn sqrt(x: i32) -> i32 {
        Fixed::root(of(x)).to_bits()
    }

    fn exp(sum: i32, largest: i32, scale: u32) -> i32 {
        Fixed::function(Function::Exp, slot(largest, scale), of(sum)).to_bits()
    }

    fn ln(sum: i32, offset: i32, shift: u32) -> i32 {
        Fixed::function(Function::Ln, slot(offset, shift), of(sum)).to_bits()
    }

    fn tanh(sum: i32, scale: u32) -> i32 {
        Fixed::function(Function::Tanh, slot(0, scale), of(sum)).to_bits()
    }

    fn tan(sum: i32, shift: u32, scale: u32) -> i32 {
        Fixed::function(Function::Tan, Constant(shift, scale), of(sum)).to_bits()
    }

    fn clamp(x: i32, low: i32, high: i32) -> i32 {
        Fixed::clamp_sum(slot(low, 0), slot(high, 0), of(x)).to_bits()
    }

    fn hold(x: i32, low: i32, high: i32, count: &mut u32) -> i32 {
        range::hold([low, high], of(x), Cell::from_mut(count)).to_bits()
    }

    /// It gives a signal, which is four times the sum.
    fn min(a: i32, b: i32) -> i32 {
        evaluated(of(0), |it| it.extreme(total(a), total(b), false)).to_bits()
    }

    fn max(a: i32, b: i32) -> i32 {
        evaluated(of(0), |it| it.extreme(total(a), total(b), true)).to_bits()
    }

    fn choose(test: i32, then: i32, otherwise: i32) -> i32 {
        evaluated(of(0), |it| it.choose(total(test), total(then), total(otherwise)).sum).to_bits()
    }

    fn positive(x: i32, one: i32) -> i32 {
        evaluated(of(one), |it| it.positive(total(x))).to_bits()
    }

    fn sign(x: i32, one: i32) -> i32 {
        evaluated(of(one), |it| it.sign(total(x))).to_bits()
    }

    fn oscillation(per_step: u64, steps: u64, halves: u32) -> i32 {
        super::oscillation::<Fixed>(per_step, time(steps, halves)).to_bits()
    }

    fn elapsed(step: u64, steps: u64, halves: u32, count: &mut u32) -> i32 {
        let (step, count) = (Constant::from_word(step), Cell::from_mut(count));
        Fixed::elapsed(step, time(steps, halves), count).to_bits()
    }
}

// What a controller remembers, and its limits.
kernels! {
    fn masked(x: i32, mask: i32) -> i32 {
        Fixed::masked(of(x), mask).to_bits()
    }

    fn start(cell: i32, first: i32, started: i32) -> i32 {
        evaluated(of(0), |it| it.start(of(cell), of(first), started)).to_bits()
    }

    fn difference(a: i32, b: i32, count: &mut u32) -> i32 {
        Fixed::difference(of(a), of(b), Cell::from_mut(count)).to_bits()
    }

    fn limit(sum: i32, largest: i32, factor: i32) -> i32 {
        keep(sum, largest, factor, &mut 0)
    }

    fn keep(sum: i32, largest: i32, factor: i32, overran: &mut u8) -> i32 {
        let (limit, beyond) = (slot(largest, factor as u32), Cell::new(false));
        let kept = Fixed::limit_sum(limit, of(sum), &Cell::new(0), &beyond);
        *overran |= u8::from(beyond.get());
        kept.unwrap_or_default().to_bits()
    }

    /// The increment is this many bits `finer` than the sum.
    fn govern(
        sum: i32,
        increment: i32,
        last: i32,
        integral: &mut i32,
        remainder: &mut i32,
        largest: i32,
        factor: i32,
        finer: u32,
        most_change: i32,
        low: i32,
        high: i32,
    ) -> i32 {
        let limits = [slot(largest, factor as u32), slot(most_change, finer), slot(low, 0), slot(high, 0)];
        let (signals, held) = ([of(sum), of(increment), of(last)], [of(*integral), of(*remainder)]);
        let has_bounds = low != i32::MIN || high != i32::MAX;
        let (output, held) = super::govern(signals, held, limits, has_bounds).unwrap_or_default();
        (*integral, *remainder) = (held[0].to_bits(), held[1].to_bits());
        output.to_bits()
    }

    fn accumulate(value: i32, increment: i32, remainder: &mut i32, finer: u32, count: &mut u32) -> i32 {
        let (slot, held) = (carry_constant(finer as i32), [of(value), of(*remainder)]);
        let [value, left] = Fixed::add_carrying(slot, held, of(increment), false, Cell::from_mut(count));
        *remainder = left.to_bits();
        value.to_bits()
    }

    fn accumulate_angle(angle: i32, increment: i32, remainder: &mut i32, finer: u32) -> i32 {
        let (slot, held) = (carry_constant(finer as i32), [of(angle), of(*remainder)]);
        let [angle, left] = Fixed::add_carrying(slot, held, of(increment), true, &Cell::new(0));
        *remainder = left.to_bits();
        angle.to_bits()
    }
}

// A step. Each `shift` is at most 31.
kernels! {
    /// Brings an acceleration to the unit of its kick. The low five bits of `largest` are the shift.
    fn gain(sum: i32, largest: i32, count: &mut u32) -> i32 {
        gain::apply(&[slot(0, largest as u32)], [of(sum)], Cell::from_mut(count))[0].to_bits()
    }

    fn probe(from: i32, rate: i32, shift: u32) -> i32 {
        Fixed::probe_angle(of(from), of(rate), &Stride::rounding(shift), 0).to_bits()
    }

    fn probe_position(from: i32, rate: i32, shift: u32) -> i32 {
        Fixed::probe_position(of(from), of(rate), &Stride::rounding(shift), 0).to_bits()
    }

    fn half(impulse: i32) -> i32 {
        Fixed::half_kick(of(impulse), of(0), &Stride::EMPTY, 0).to_bits()
    }

    /// Not by `sixth_of_sum`, whose loop makes the optimiser take the stages' sums apart.
    fn sixth(sum: i32) -> i32 {
        SIXTH.times(sum)
    }

    fn rounded(rate: i32, shift: u32) -> i32 {
        Fixed::impulse(of(rate), &Stride::rounding(shift), 0).to_bits()
    }

    fn dithered(rate: i32, shift: u32, dither: u32) -> i32 {
        Fixed::impulse(of(rate), &Stride::dithered(Stride::rounding(shift).shift, dither), 0).to_bits()
    }

    /// After this many `axes` have used it.
    fn next_dither(dither: u32, axes: u32) -> u32 {
        dither.wrapping_add(GOLDEN_STEP.wrapping_mul(axes))
    }

    fn kick(velocity: i32, impulse: i32, count: &mut u32) -> i32 {
        Fixed::kick(of(velocity), of(impulse), Cell::from_mut(count)).to_bits()
    }

    fn drift(position: i32, change: i32, count: &mut u32) -> i32 {
        Fixed::drift(of(position), of(change), &Stride::EMPTY, 0, Cell::from_mut(count)).to_bits()
    }

    fn turn(angle: i32, change: i32, turns: &mut i32) -> i32 {
        let (angle, more) = Fixed::turn(of(angle), of(change), &Stride::EMPTY, 0);
        super::add_turns(turns, more);
        angle.to_bits()
    }
}

// The self-test.
kernels! {
    fn mix(hash: u32, x: i32) -> u32 {
        mix_word(hash, x as u32)
    }

    /// An input near `x`, or anywhere, as the `hash` has it.
    fn jitter(x: i32, hash: u32) -> i32 {
        add(x, hash as i32 >> (hash & 15))
    }
}
