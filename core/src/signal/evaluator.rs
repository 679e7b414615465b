//! Runs an equation on numbers, with the slots that a planner filled.

use super::backend::{Backend, Governed};
use crate::number::Number;
use crate::number::engine::{Constant, Function};
use crate::time::Time;
use core::cell::Cell;
use core::cmp::Ordering;
use core::marker::PhantomData;

/// One run of an equation. Once inlined, the cursor is a constant at each use and costs nothing.
///
/// With `SYMMETRIC`, negating the inputs negates the outputs exactly, as a controller must. A model
/// does without, since its state updates round away the last bits of every product.
///
/// `AUDITS` is as for [`Total`].
pub(crate) struct Evaluator<'a, N, const SYMMETRIC: bool, const AUDITS: usize> {
    slots: &'a [Constant],
    /// As for `Signals::term`.
    pub(crate) is_long: bool,
    cursor: Cell<usize>,
    pub(super) last_limit: Cell<Constant>,
    overran: Cell<bool>,
    kept_all: Cell<bool>,
    /// Whether two signals have been multiplied or divided. Like the cursor, it folds to a constant.
    pub(crate) has_products: Cell<bool>,
    pub(super) saturations: &'a Cell<u32>,
    number: PhantomData<N>,
}

/// A sum. With `AUDITS` at 1 it also holds what rounding took from it, and with 0 that costs nothing.
#[derive(Clone, Copy)]
pub(crate) struct Total<N, const AUDITS: usize> {
    pub(crate) sum: N,
    lost: [N; AUDITS],
}

impl<N> Total<N, 0> {
    #[inline(always)]
    pub(crate) const fn of(sum: N) -> Self {
        Self { sum, lost: [] }
    }
}

impl<N: Number, const AUDITS: usize> Total<N, AUDITS> {
    #[inline(always)]
    fn new(sum: N, lost: impl FnMut(usize) -> N) -> Self {
        let lost = crate::each(N::ZERO, lost);
        Self { sum, lost }
    }
}

impl<'a, N, const SYMMETRIC: bool, const AUDITS: usize> Evaluator<'a, N, SYMMETRIC, AUDITS> {
    #[inline(always)]
    pub(crate) fn new(slots: &'a [Constant], saturations: &'a Cell<u32>) -> Self {
        Self {
            slots,
            is_long: slots.len() > 16,
            cursor: Cell::new(0),
            last_limit: Cell::new(Constant::EMPTY),
            overran: Cell::new(false),
            kept_all: Cell::new(true),
            has_products: Cell::new(false),
            saturations,
            number: PhantomData,
        }
    }

    /// Whether a remembered value has been held at its limit.
    #[inline(always)]
    pub(crate) fn overran(&self) -> bool {
        self.overran.get()
    }

    #[inline(always)]
    pub(super) fn next_slot(&self) -> Constant {
        let index = self.cursor.get();
        self.cursor.set(index.wrapping_add(1));
        match self.slots.get(index) {
            Some(&slot) => slot,
            None => Constant::EMPTY,
        }
    }
}

impl<N: Number, const SYMMETRIC: bool, const AUDITS: usize> Backend
    for &Evaluator<'_, N, SYMMETRIC, AUDITS>
{
    const READS_PARAMETERS: bool = false;

    type Value = N;
    type Total = Total<N, AUDITS>;

    #[inline(always)]
    fn zero(self) -> N {
        N::ZERO
    }

    #[inline(always)]
    fn term(self, _: f64, signal: N) -> Self::Total {
        let coefficient = self.next_slot();
        let sum = N::term::<SYMMETRIC>(coefficient, signal, self.is_long);
        Total::new(
            sum,
            #[inline(always)]
            |_| N::lost_in_term(coefficient, signal, sum),
        )
    }

    #[inline(always)]
    fn constant(self, _: f64) -> Self::Total {
        Total::new(
            N::from_constant(self.next_slot()),
            #[inline(always)]
            |_| N::ZERO,
        )
    }

    #[inline(always)]
    fn scale(self, _: f64, sum: Self::Total) -> Self::Total {
        sum
    }

    #[inline(always)]
    fn add(self, a: Self::Total, b: Self::Total) -> Self::Total {
        Total::new(
            N::add_sums(a.sum, b.sum),
            #[inline(always)]
            |i| {
                let earlier = N::add_sums(a.lost[i], b.lost[i]);
                N::add_sums(earlier, N::lost_in_sum(a.sum, b.sum))
            },
        )
    }

    #[inline(always)]
    fn subtract(self, a: Self::Total, b: Self::Total) -> Self::Total {
        Total::new(
            N::subtract_sums(a.sum, b.sum),
            #[inline(always)]
            |i| {
                let earlier = N::subtract_sums(a.lost[i], b.lost[i]);
                N::add_sums(
                    earlier,
                    N::lost_in_sum(a.sum, N::subtract_sums(N::ZERO, b.sum)),
                )
            },
        )
    }

    #[inline(always)]
    fn to_signal(self, Total { sum, .. }: Self::Total) -> N {
        N::sum_to_signal(sum)
    }

    #[inline(always)]
    fn to_angle(self, Total { sum, .. }: Self::Total) -> N {
        N::sum_to_angle(self.next_slot(), sum)
    }

    #[inline(always)]
    fn clamp(self, Total { sum, .. }: Self::Total, _: f64, _: f64) -> N {
        N::clamp_sum(self.next_slot(), self.next_slot(), sum)
    }

    #[inline(always)]
    fn limit(self, Total { sum, .. }: Self::Total, _: &'static str, _: f64) -> Option<N> {
        self.last_limit.set(self.next_slot());
        N::limit_sum(
            self.last_limit.get(),
            sum,
            self.saturations,
            &Cell::new(false),
        )
    }

    #[inline(always)]
    fn govern(self, governed: Governed<Self>) -> Option<(N, [N; 2])> {
        self.governed(governed)
    }

    #[inline(always)]
    fn keep(self, Total { sum, .. }: Self::Total, _: f64) -> N {
        self.last_limit.set(self.next_slot());
        let kept = N::limit_sum(self.last_limit.get(), sum, self.saturations, &self.overran);
        if kept.is_none() {
            self.kept_all.set(false);
        }
        kept.unwrap_or(sum)
    }

    #[inline(always)]
    fn kept_all(self) -> bool {
        self.kept_all.get()
    }

    #[inline(always)]
    fn swallows(self, total: Self::Total, last: N) -> bool {
        let change = N::subtract_sums(total.sum, N::output_to_sum(self.last_limit.get(), last));
        matches!(total.lost.first(), Some(&lost) if N::is_much_of(lost, change))
    }

    #[inline(always)]
    fn last_limit_gain(self) -> u32 {
        if N::SCALED {
            self.last_limit.get().1
        } else {
            1
        }
    }

    #[inline(always)]
    fn positive(self, Total { sum, .. }: Self::Total) -> N {
        let one = N::from_constant(self.next_slot());
        // NaN must not pass for a plain "no".
        N::spoiled_by(if sum > N::ZERO { one } else { N::ZERO }, sum)
    }

    #[inline(always)]
    fn recall(self, value: N, _: f64) -> N {
        value
    }

    #[inline(always)]
    fn recall_as(self, value: N, _: N) -> N {
        value
    }

    #[inline(always)]
    fn spoiled_by(self, total: Self::Total, witness: N) -> Self::Total {
        let sum = N::spoiled_by(total.sum, witness);
        Total { sum, ..total }
    }

    #[inline(always)]
    fn masked(self, signal: N, mask: i32) -> N {
        N::masked(signal, mask)
    }

    #[inline(always)]
    fn arctangent(self, y: Self::Total, x: Self::Total) -> N {
        N::arctangent(y.sum, x.sum)
    }

    #[inline(always)]
    fn multiply(self, a: N, b: N) -> N {
        self.has_products.set(true);
        N::multiply::<SYMMETRIC>(a, b)
    }

    #[inline(always)]
    fn divide(self, a: N, b: N) -> N {
        self.has_products.set(true);
        N::divide::<SYMMETRIC>(self.next_slot(), a, b)
    }

    #[inline(always)]
    fn difference(self, a: N, b: N) -> N {
        N::difference(a, b, self.saturations)
    }

    #[inline(always)]
    fn decay(self, _: f64, signal: N) -> N {
        N::decay(self.next_slot(), signal)
    }

    #[inline(always)]
    fn approach(self, signal: N, lag: N) -> N {
        N::subtract_sums(signal, lag)
    }

    #[inline(always)]
    fn magnitude(self, signal: N) -> N {
        N::magnitude(signal)
    }

    #[inline(always)]
    fn root(self, signal: N) -> N {
        N::root(signal)
    }

    #[inline(always)]
    fn sine(self, angle: N) -> N {
        N::sine::<SYMMETRIC>(angle)
    }

    #[inline(always)]
    fn cosine(self, angle: N) -> N {
        N::cosine::<SYMMETRIC>(angle)
    }

    #[inline(always)]
    fn add_angles(self, a: N, b: N) -> N {
        N::add_angles(a, b)
    }

    #[inline(always)]
    fn subtract_angles(self, a: N, b: N) -> N {
        N::subtract_angles(a, b)
    }

    #[inline(always)]
    fn wrap(self, angle: N) -> N {
        N::wrap(angle)
    }

    /// The slot is the phase that one step adds, in units of 2⁻⁶⁴ turn.
    #[inline(always)]
    fn oscillation(self, _: f64, time: Time) -> N {
        let per_step = self.next_slot().word() as i64;
        let within_step = (per_step >> Time::FRACTION_BITS).wrapping_mul(time.fraction.into());
        N::from_phase(
            per_step
                .wrapping_mul(time.steps as i64)
                .wrapping_add(within_step),
        )
    }

    #[inline(always)]
    fn elapsed(self, _: f64, time: Time) -> N {
        N::elapsed(self.next_slot(), time, self.saturations)
    }

    #[inline(always)]
    fn function(self, function: Function, Total { sum, .. }: Self::Total) -> N {
        N::function(function, self.next_slot(), sum)
    }

    #[inline(always)]
    fn sign(self, Total { sum, .. }: Self::Total) -> N {
        let one = N::from_constant(self.next_slot());
        let sign = match sum.partial_cmp(&N::ZERO) {
            Some(Ordering::Greater) => one,
            Some(Ordering::Less) => N::subtract_sums(N::ZERO, one),
            _ => sum,
        };
        N::marked_as(sign, sum)
    }

    #[inline(always)]
    fn extreme(self, a: Self::Total, b: Self::Total, is_greater: bool) -> N {
        let extreme = match a.sum.partial_cmp(&b.sum) {
            Some(order) if order.is_gt() == is_greater => a.sum,
            Some(_) => b.sum,
            None => N::add_sums(a.sum, b.sum),
        };
        N::sum_to_signal(N::marked_as(N::marked_as(extreme, a.sum), b.sum))
    }

    #[inline(always)]
    fn choose(self, test: Self::Total, then: Self::Total, otherwise: Self::Total) -> Self::Total {
        let chosen = match test.sum.partial_cmp(&N::ZERO) {
            Some(Ordering::Greater) => then,
            Some(_) => otherwise,
            None => test,
        };
        let sum = N::marked_as(chosen.sum, test.sum);
        Total { sum, ..chosen }
    }

    #[inline(always)]
    fn bound(self, signal: N, _: f64, _: f64) -> N {
        N::clamp_sum(self.next_slot(), self.next_slot(), signal)
    }

    #[inline(always)]
    fn fill(self, signal: N) -> N {
        N::fill(self.next_slot(), signal)
    }

    #[inline(always)]
    fn make_room(self, signal: N, _: f64) -> N {
        N::make_room(self.next_slot(), signal)
    }

    #[inline(always)]
    fn start(self, cell: N, first: N, started: i32) -> N {
        match N::SCALED {
            // An unused cell is zero, and this needs no branch.
            true => N::add_sums(cell, N::masked(first, !started)),
            false if started == 0 => first,
            false => cell,
        }
    }

    #[inline(always)]
    fn accumulate(self, held: [N; 2], Total { sum, .. }: Self::Total, wraps: bool) -> [N; 2] {
        let slot = self.next_slot();
        let increment = N::fill(Constant(slot.1 >> 8, 0), sum);
        N::add_carrying(slot, held, increment, wraps, self.saturations)
    }

    #[inline(always)]
    fn drift(self, held: [N; 2], _: f64, signal: N) -> [N; 2] {
        let slot = self.next_slot();
        let increment = match N::SCALED {
            true => signal,
            false => N::term::<SYMMETRIC>(slot, signal, false),
        };
        N::add_carrying(slot, held, increment, false, self.saturations)
    }
}
