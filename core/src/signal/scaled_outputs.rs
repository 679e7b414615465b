//! The scales of a limited sum in `Fixed`: an output, its integral, or a remembered value.

use super::backend::{Backend, Governed};
use super::interval::{Interval, floor_log2};
use super::pool::SLEW;
use super::scaled_planner::{MOST_LOST_BITS, ScaledPlanner, shift_to_reach};
use super::scaled_value::{Total, Value};
use crate::Error;
use crate::number::engine::Constant;
use crate::number::{FULL, Fixed, Range};

impl ScaledPlanner<'_, '_> {
    /// Settles a sum that is to be limited, pushes the limit's slot, and returns the sum's unit.
    pub(super) fn settle_for_limit(
        &self,
        sum: Total,
        name: &'static str,
        limit: f64,
        is_fine: bool,
    ) -> f64 {
        self.pool.accept(Range::within(limit).check::<Fixed>(name));
        let (finest, needed) = (limit / FULL, sum.unit_to_fit(FULL, 0.0));
        let shift = shift_to_reach(finest, needed).unwrap_or_else(|| {
            self.pool.fail(Error::TooSmall {
                name,
                value: limit,
                smallest: libm::ldexp(needed * FULL, -MOST_LOST_BITS),
            });
            0
        });
        let mut factor = 1u32.wrapping_shl(shift);
        if is_fine {
            factor = factor.min(((needed / finest) as u32).saturating_add(1));
        }
        let largest = (i32::MAX as u32).checked_div(factor).unwrap_or(0);
        self.settle(sum, finest * f64::from(factor));
        self.pool.push(Constant(largest, factor));
        finest * f64::from(factor)
    }

    /// The second slot holds the most change, and how many bits finer the increment is than the sum.
    pub(super) fn governed(&self, output: Governed<&Self>) -> (Value, [Value; 2]) {
        let (mut sum, limit) = (output.sum, output.limit);
        if let Some(increment) = output.increment {
            // The integral never passes the limit by more than the other terms can take back.
            let swing = sum.span.plus(increment.span).largest_magnitude();
            // That is more than twice the swing if the terms and the increment lie on opposite sides.
            let width = sum.span.high - sum.span.low + increment.span.largest_magnitude();
            sum.span = Interval::around_zero(width.max(2.0 * swing) + limit);
            sum.error = 2.0 * (sum.error + increment.error + 1.0);
            sum.finest_unit = sum.finest_unit.max(increment.unit_to_fit(FULL / 2.0, 0.0));
        }
        let unit = self.settle_for_limit(sum, Error::OUTPUT_LIMIT, limit, false);
        // A large derivative term makes the sum's unit coarse, and small increments would be lost.
        let finer = output.increment.map_or(0, |increment| {
            let finer = floor_log2(unit / increment.unit_to_fit(FULL / 2.0, 0.0)).clamp(0, 30);
            self.settle(increment, libm::ldexp(unit, -finer));
            finer
        });
        self.pool.check_slew(output.most_change);
        let most_change = Fixed::from_fraction(output.most_change / limit);
        if most_change.to_bits() == 0 {
            self.pool.fail(Error::TooSmall {
                name: SLEW,
                value: output.most_change,
                smallest: limit / FULL,
            });
        }
        self.pool
            .push(Constant(most_change.to_bits() as u32, finer as u32));
        let value = self.stored(Range::within(limit), 1.0);
        let bounded = (output.bounds).map_or(value, |[low, high]| self.bound(value, low, high));
        (bounded, [value; 2])
    }
}
