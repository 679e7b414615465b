//! Brings an acceleration in `Fixed` from a coarser unit to that of its kick.
//!
//! The bound on a sum takes each of its parts at its worst, and can be thousands of times what a
//! motion reaches. If that is more than a kick holds, the sum gets a unit of its own, and is shifted left.
//!
//! A gain is the second word of an axis's dry friction: the largest sum that does not saturate, whose
//! low five bits are also the shift. It is zero on all of a model's axes, or on none.

use super::Axis;
use crate::each;
use crate::kernel::with_sign_of;
use crate::number::engine::{Constant, count_saturation};
use crate::number::{LARGEST_ACCELERATION, Number};
use core::cell::Cell;

/// Leaves room in the kick for `friction`, which is in the kick's unit.
pub(super) fn slot(friction: u32, shift: u32) -> Constant {
    let largest = (LARGEST_ACCELERATION as u32).wrapping_sub(friction);
    let gain = largest.wrapping_shr(shift).wrapping_sub(32) & !31 | shift;
    Constant(friction, gain)
}

/// In bits.
pub(super) const fn shift(slot: Constant) -> u32 {
    slot.1 % 32
}

/// Whether a model can have gains only if it multiplies or divides signals. Looking for them costs
/// each evaluation about four instructions, which a plain pendulum is spared.
#[inline(always)]
pub(super) const fn needs_products(axes: &[Axis]) -> bool {
    matches!(axes, [Axis::Rotary])
}

/// Only for `Fixed`.
#[inline(always)]
pub(super) const fn are_in(slots: &[Constant]) -> bool {
    matches!(slots, [Constant(_, 1..), ..])
}

/// Only for `Fixed`.
#[inline(always)]
pub(crate) fn apply<N: Number, const AXES: usize>(
    slots: &[Constant; AXES],
    sums: [N; AXES],
    saturations: &Cell<u32>,
) -> [N; AXES] {
    if !are_in(slots) {
        return sums;
    }
    core::hint::cold_path();
    each(
        N::ZERO,
        #[inline(always)]
        |i| {
            let (mut bits, gain) = (N::to_constant(sums[i]).0, slots[i].1);
            if N::exceeds(sums[i], N::from_constant(Constant(gain, 0))) {
                count_saturation(saturations);
                bits = with_sign_of(gain as i32, bits as i32) as u32;
            }
            N::from_constant(Constant(bits.wrapping_shl(gain), 0))
        },
    )
}
