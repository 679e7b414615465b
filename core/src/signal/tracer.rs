//! Hashes an equation's operations, and not its parameters, to tell whether slots are meant for it.
//!
//! Each value is a hash of how it was made and of the slots that it read. So work that takes no slot may
//! be reordered. Stored words hold these hashes, so no operation's number may ever change.

use super::backend::{Backend, Governed};
use crate::each;
use crate::number::engine::Function;
use crate::time::Time;
use core::cell::Cell;

/// FNV-1a's constants. The rotation lets high bits reach low ones.
#[inline(always)]
const fn mix(hash: u32, value: u32) -> u32 {
    (hash.rotate_left(13) ^ value).wrapping_mul(0x0100_0193)
}
const SEED: u32 = 0x811c_9dc5;

/// An operation that takes no slot.
#[inline(always)]
const fn free(operation: u32, a: u32, b: u32) -> u32 {
    mix(mix(mix(SEED, operation), a), b)
}

/// Every `f64` is dead code here, so no floating point is linked.
pub(crate) struct Tracer {
    /// How many variables, and operations that take slots, there have been.
    count: Cell<u32>,
    results: Cell<u32>,
}

impl Tracer {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self {
            count: Cell::new(0),
            results: Cell::new(SEED),
        }
    }

    /// Values that differ from all others.
    #[inline(always)]
    pub(crate) fn variables<const LEN: usize>(&self) -> [u32; LEN] {
        each(
            0,
            #[inline(always)]
            |_| self.numbered(0, 0, 0),
        )
    }

    /// Adds one of the equation's results, and gives the hash of them all.
    #[inline(always)]
    pub(crate) fn note(&self, result: u32) -> u32 {
        self.results.set(mix(self.results.get(), result));
        self.results.get()
    }

    /// An operation whose place among the others matters.
    #[inline(always)]
    fn numbered(&self, operation: u32, a: u32, b: u32) -> u32 {
        let place = self.count.replace(self.count.get().wrapping_add(1));
        mix(free(operation, a, b), place)
    }
}

/// Takes `method(parameters) = hash;`, with the tracer as the first parameter.
macro_rules! operations {
    ($($method:ident($tracer:ident $(, $name:tt: $type:ty)*) = $hash:expr;)*) => {$(
        #[inline(always)]
        fn $method($tracer $(, $name: $type)*) -> u32 {
            $hash
        }
    )*};
}

impl Backend for &Tracer {
    const READS_PARAMETERS: bool = false;

    type Value = u32;
    type Total = u32;

    operations! {
        scale(self, _: f64, sum: u32) = sum;
        recall(self, value: u32, _: f64) = value;
        recall_as(self, value: u32, _: u32) = value;

        term(self, _: f64, signal: u32) = self.numbered(1, signal, 0);
        constant(self, _: f64) = self.numbered(2, 0, 0);
        to_angle(self, sum: u32) = self.numbered(3, sum, 0);
        clamp(self, sum: u32, _: f64, _: f64) = self.numbered(4, sum, 0);
        positive(self, sum: u32) = self.numbered(5, sum, 0);
        divide(self, a: u32, b: u32) = self.numbered(6, a, b);
        decay(self, _: f64, signal: u32) = self.numbered(7, signal, 0);
        oscillation(self, _: f64, _: Time) = self.numbered(8, 0, 0);
        elapsed(self, _: f64, _: Time) = self.numbered(27, 0, 0);
        function(self, function: Function, sum: u32) = self.numbered(28, sum, function as u32);
        sign(self, sum: u32) = self.numbered(29, sum, 0);
        bound(self, signal: u32, _: f64, _: f64) = self.numbered(30, signal, 0);
        fill(self, signal: u32) = self.numbered(31, signal, 0);
        make_room(self, signal: u32, _: f64) = self.numbered(32, signal, 0);

        zero(self) = free(11, 0, 0);
        add(self, a: u32, b: u32) = free(12, a, b);
        subtract(self, a: u32, b: u32) = free(13, a, b);
        to_signal(self, sum: u32) = free(14, sum, 0);
        masked(self, signal: u32, _: i32) = free(15, signal, 0);
        arctangent(self, y: u32, x: u32) = free(16, y, x);
        multiply(self, a: u32, b: u32) = free(17, a, b);
        difference(self, a: u32, b: u32) = free(18, a, b);
        approach(self, signal: u32, lag: u32) = free(19, signal, lag);
        magnitude(self, signal: u32) = free(20, signal, 0);
        root(self, signal: u32) = free(21, signal, 0);
        sine(self, angle: u32) = free(22, angle, 0);
        cosine(self, angle: u32) = free(23, angle, 0);
        add_angles(self, a: u32, b: u32) = free(24, a, b);
        subtract_angles(self, a: u32, b: u32) = free(25, a, b);
        wrap(self, angle: u32) = free(26, angle, 0);
        extreme(self, a: u32, b: u32, is_greater: bool) = mix(free(34, a, b), is_greater.into());
        choose(self, test: u32, then: u32, otherwise: u32) = mix(free(35, then, otherwise), test);
        start(self, cell: u32, first: u32, _: i32) = free(36, cell, first);
    }

    #[inline(always)]
    fn limit(self, sum: u32, _: &'static str, _: f64) -> Option<u32> {
        Some(self.numbered(9, sum, 0))
    }

    #[inline(always)]
    fn govern(self, output: Governed<Self>) -> Option<(u32, [u32; 2])> {
        let governed = self.numbered(10, output.sum, output.increment.unwrap_or(0));
        match output.bounds {
            Some(_) => Some((self.bound(governed, 0.0, 0.0), output.integral)),
            None => Some((governed, output.integral)),
        }
    }

    #[inline(always)]
    fn accumulate(self, [value, remainder]: [u32; 2], increment: u32, wraps: bool) -> [u32; 2] {
        [
            mix(self.numbered(33, value, increment), wraps.into()),
            remainder,
        ]
    }

    #[inline(always)]
    fn drift(self, [value, remainder]: [u32; 2], _: f64, signal: u32) -> [u32; 2] {
        [self.numbered(37, value, signal), remainder]
    }
}
