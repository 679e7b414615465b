//! Counting leading zeros, for which a Cortex-M0 has no instruction.

use super::HAS_LONG_MULTIPLY;

/// How far `value` must be shifted left to reach 2³⁰. It is 31 for zero.
#[inline(always)]
pub(super) fn headroom(mut value: u32) -> u32 {
    if HAS_LONG_MULTIPLY {
        return value.leading_zeros().saturating_sub(1);
    }
    // On a Cortex-M0, `leading_zeros` is a long call.
    static OF_TOP_BYTE: [u8; 256] = {
        let (mut table, mut byte) = ([0; 256], 0);
        while byte < 128 {
            table[byte] = (byte as u8).leading_zeros() as u8 - 1;
            byte += 1;
        }
        table
    };
    let mut shift = 0;
    if value >> 23 == 0 {
        if value >> 15 == 0 {
            core::hint::cold_path();
            shift = if value >> 7 == 0 { 24 } else { 16 };
        } else {
            shift = 8;
        }
        value <<= shift;
    }
    shift | u32::from(OF_TOP_BYTE[(value >> 24) as usize])
}
