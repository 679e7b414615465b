//! An output with an integral and a slew limit, on numbers: its anti-windup, and taking over with no bump.

use super::backend::Governed;
use super::evaluator::{Evaluator, Total};
use crate::number::Number;
use core::cell::Cell;

impl<N: Number, const SYMMETRIC: bool, const AUDITS: usize> Evaluator<'_, N, SYMMETRIC, AUDITS> {
    /// The output, and the integral with its remainder. `None` if either is not finite.
    #[inline(always)]
    pub(super) fn governed(&self, governed: Governed<&Self>) -> Option<(N, [N; 2])> {
        let Governed {
            sum: Total { sum, .. },
            integral,
            last,
            ..
        } = governed;
        let (limit, slew) = (self.next_slot(), self.next_slot());
        #[allow(clippy::manual_map)] // A closure is not reliably inlined.
        let bounds = match governed.bounds {
            Some(_) => Some([self.next_slot(), self.next_slot()]),
            None => None,
        };
        let bounded = |output| match bounds {
            Some([low, high]) => N::clamp_sum(low, high, output),
            None => output,
        };
        let most_change = N::from_constant(slew);
        self.last_limit.set(limit);
        if let Some(output) = governed.take_over {
            let wanted = N::output_to_sum(limit, output);
            let output = N::limit_sum(limit, wanted, self.saturations, &Cell::new(false))?;
            let output = bounded(output);
            let integral = match governed.increment.is_some() && !governed.is_idle {
                true => N::unmarked(N::subtract_sums(N::output_to_sum(limit, output), sum)),
                false => N::ZERO,
            };
            return N::finite(integral).then_some((output, [integral, N::ZERO]));
        }

        let increment = governed.increment.map_or(N::ZERO, |total| total.sum);
        let (carry, remainder) = N::carry(slew, integral[1], increment);
        let grown = N::add_sums(integral[0], carry);
        let wanted = N::add_sums(sum, grown);
        let grown = [N::unmarked(grown), remainder];
        let kept = |pushes_down: bool| match pushes_down == (increment < N::ZERO) {
            true => integral,
            false => grown,
        };
        let mut governed = (
            N::limit_sum(limit, wanted, self.saturations, &Cell::new(false))?,
            grown,
        );
        if N::exceeds(wanted, N::from_constant(limit)) {
            core::hint::cold_path();
            governed.1 = kept(wanted < N::ZERO);
        }
        if bounds.is_some() && bounded(governed.0) != governed.0 {
            core::hint::cold_path();
            governed = (bounded(governed.0), kept(governed.0 < bounded(governed.0)));
        }
        // The change may saturate, which does no harm and is not counted.
        let change = N::difference(governed.0, last, &Cell::new(0));
        if N::exceeds(change, most_change) {
            core::hint::cold_path();
            let slewed = match change < N::ZERO {
                true => N::subtract_sums(last, most_change),
                false => N::add_sums(last, most_change),
            };
            governed = (bounded(slewed), kept(change < N::ZERO));
        }
        Some(governed)
    }
}
