//! What exported Rust calls: the core's own arithmetic, on bare numbers. Exported C has a kernel of each name.
//!
//! Users keep exported files, so no function here may go, or change its bits.

#![allow(missing_docs)] // `signal::backend` and `number::engine` describe the operations.
#![allow(clippy::too_many_arguments)] // Most are constants, which inlining folds in.

/// Each is inlined, so that its constants are folded in.
macro_rules! kernels {
    ($($(#[$doc:meta])* fn $name:ident($($parameter:tt)*) $(-> $output:ty)? $body:block)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub fn $name($($parameter)*) $(-> $output)? $body
    )*};
}

pub mod fixed;
pub mod float;

use crate::number::Number;
use crate::number::engine::Constant;
use crate::signal::backend::{Backend, Governed};
use crate::signal::evaluator::{Evaluator, Total};
use crate::time::Time;
use core::cell::Cell;

kernels! {
    /// Adds one to a count that stops at its largest value.
    fn count(total: &mut u32) {
        crate::number::engine::count_saturation(Cell::from_mut(total));
    }

    /// The self-test's hash, after one more `word`.
    fn mix_word(hash: u32, word: u32) -> u32 {
        let hash = (hash ^ word).wrapping_mul(0x9e37_79b1).wrapping_add(1);
        hash ^ hash >> 15
    }
}

/// This many `halves` of a step after `steps`.
#[inline(always)]
const fn time(steps: u64, halves: u32) -> Time {
    let fraction = halves << (Time::FRACTION_BITS - 1);
    Time { steps, fraction }
}

/// `per_step` is in 2⁻⁶⁴ turn.
#[inline(always)]
fn oscillation<N: Number>(per_step: u64, time: Time) -> N {
    let (slots, uncounted) = ([Constant::from_word(per_step)], Cell::new(0));
    (&Evaluator::<N, false, 0>::new(&slots, &uncounted)).oscillation(0.0, time)
}

/// The `slots` are the limit, the slew limit and the bounds, which may span the whole type.
#[inline(always)]
fn govern<N: Number>(
    [sum, increment, last]: [N; 3],
    integral: [N; 2],
    slots: [Constant; 4],
    has_bounds: bool,
) -> Option<(N, [N; 2])> {
    let uncounted = Cell::new(0);
    (&Evaluator::<N, true, 0>::new(&slots, &uncounted)).govern(Governed {
        sum: Total::of(sum),
        increment: Some(Total::of(increment)),
        is_idle: false,
        integral,
        last,
        limit: 0.0,
        bounds: has_bounds.then_some([0.0; 2]),
        most_change: 0.0,
        take_over: None,
    })
}

/// Gives the `operation` an evaluator that has one slot, or none to use.
#[inline(always)]
fn evaluated<N: Number>(slot: N, operation: impl FnOnce(&Evaluator<'_, N, true, 0>) -> N) -> N {
    operation(&Evaluator::new(&[N::to_constant(slot)], &Cell::new(0)))
}

#[inline(always)]
fn add_turns(count: &mut i32, turns: i32) {
    if turns != 0 {
        crate::integrate::system::add_turns(count, turns);
    }
}
