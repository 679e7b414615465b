//! The scales of a function's argument and result in `Fixed`.

use super::interval::{Interval, floor_log2};
use crate::kernel::{PHASE_UNIT, SINE_ONE};
use crate::number::FULL;
use crate::number::engine::{Constant, Function};
use core::f64::consts::{FRAC_PI_2, LN_2, PI};

/// In the result's last places: more than any function's rounding, beside that of a tangent's sines.
const ERROR: f64 = 12.0;
/// In rad: more than what the rounding of its sine and cosine does to a tangent's argument.
const TANGENT_ERROR: f64 = 1e-7;
/// How far an exponent may reach above zero, or above its least if that is more, and keep two digits there.
const MOST_EXPONENT: f64 = 16.0;

/// How one function is worked out. `Function::of_fixed` describes the slot.
pub(super) struct Scales {
    pub(super) argument_unit: f64,
    pub(super) slot: Constant,
    pub(super) unit: f64,
    pub(super) bits: Interval,
}

/// For an argument that fits any unit from `finest` up, and has these `bits` in a given one.
pub(super) fn scales(
    function: Function,
    finest: f64,
    bits: &dyn Fn(f64) -> Interval,
) -> Result<Scales, &'static str> {
    let one = f64::from(SINE_ONE);
    let halvings = |base: f64| match floor_log2(base / finest).min(32) {
        ..0 => Err("an exponent's range is too wide for fixed point; clamp it"),
        fraction_bits => Ok((libm::ldexp(base, -fraction_bits), fraction_bits as u32)),
    };
    let image = |argument_unit: f64, margin: f64| {
        let argument = bits(argument_unit).scaled(argument_unit);
        argument.widened(margin).map(|x| function.of_f64(x))
    };
    let (argument_unit, slot, unit, result) = match function {
        Function::Exp => {
            let (argument_unit, fraction_bits) = halvings(LN_2)?;
            let top = libm::ceil(bits(argument_unit).high);
            if (top - bits(argument_unit).low.max(0.0)) * argument_unit > MOST_EXPONENT {
                return Err("`exp` spans more than fixed point can resolve; clamp its argument");
            }
            let slot = Constant(top as i32 as u32, fraction_bits);
            let unit = libm::exp(top * argument_unit) / one;
            (argument_unit, slot, unit, image(argument_unit, 0.0))
        }
        Function::Ln => {
            if bits(finest).low < 1.0 {
                return Err("in fixed point the range of `ln` must be above zero; clamp it");
            }
            let result = image(finest, 0.0);
            let shift = (floor_log2(result.largest_magnitude() + 1e-6) + 3).max(2);
            let unit = libm::ldexp(1.0, shift - 32);
            let offset = libm::round(libm::log(finest) / unit) as i64;
            (finest, Constant(offset as u32, shift as u32), unit, result)
        }
        Function::Tanh => {
            let (argument_unit, fraction_bits) = halvings(LN_2 / 2.0)?;
            let result = image(argument_unit, 0.0);
            (argument_unit, Constant(0, fraction_bits), 1.0 / one, result)
        }
        Function::Tan => {
            let shift = (-floor_log2(PHASE_UNIT / finest)).max(0);
            let argument_unit = libm::ldexp(PHASE_UNIT, shift);
            let angle = bits(argument_unit).scaled(argument_unit);
            let branches =
                (angle.widened(TANGENT_ERROR)).map(|x| libm::floor((x + FRAC_PI_2) / PI));
            if branches.low != branches.high {
                return Err("in fixed point the range of `tan` must not hold a pole; clamp it");
            }
            let result = image(argument_unit, TANGENT_ERROR);
            let scale = floor_log2((FULL - 2.0 * ERROR) / result.largest_magnitude()).clamp(0, 32);
            let slot = Constant(shift as u32, scale as u32);
            (argument_unit, slot, libm::ldexp(1.0, -scale), result)
        }
    };
    if !unit.is_normal() {
        return Err("`exp` is too large or too small for fixed point");
    }
    Ok(Scales {
        argument_unit,
        slot,
        unit,
        bits: result.scaled(1.0 / unit).widened(ERROR),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::number::Fixed;
    use crate::number::engine::Signals;
    use crate::random::Random;

    /// The desktop's bound on an equation's rounding takes these figures too.
    #[test]
    fn each_function_adds_no_more_than_its_stated_error() {
        let mut random = Random(1);
        for function in Function::ALL {
            let (mut worst, mut accepted) = (0f64, 0);
            for _ in 0..4000 {
                let size = 10f64.powf(random.between(-4.0, 4.0));
                let mut span = Interval::between(size * random.between(-1.0, 1.0), size);
                span = match (function, random.word() % 3) {
                    (Function::Ln, 0) => Interval::between(size * 1e-8, size),
                    (Function::Tan, 0) => Interval::around_zero(FRAC_PI_2 - size.min(1.0) / 100.0),
                    (_, 1) => span.scaled(-1.0),
                    _ => span,
                };
                let bits = |unit: f64| span.scaled(1.0 / unit).widened(2.0);
                let Ok(scales) = scales(function, 4.0 * size.max(span.high) / FULL, &bits) else {
                    continue;
                };
                accepted += 1;
                let Interval { low, high } = bits(scales.argument_unit);
                let inside = (0..200).map(|_| random.between(low, high));
                for sum in inside.chain([low, high]) {
                    let sum = Fixed::from_bits(sum.clamp(low.ceil(), high.floor()) as i32);
                    let found = f64::from(Fixed::function(function, scales.slot, sum).to_bits());
                    assert!((scales.bits.low..=scales.bits.high).contains(&found));
                    let exact = function.of_f64(f64::from(sum.to_bits()) * scales.argument_unit);
                    let allowed = match function {
                        Function::Exp => 1.5 * scales.unit,
                        Function::Ln => 2e-9 + scales.unit,
                        Function::Tanh => 3.5 * scales.unit,
                        Function::Tan => 4.3e-8 * (1.0 + exact * exact) + scales.unit,
                    };
                    worst = worst.max((found * scales.unit - exact).abs() / allowed);
                }
            }
            println!("{worst:.3} of the bound, in {accepted} ranges");
            assert!(worst <= 1.0 && accepted > 1000);
        }
    }
}
