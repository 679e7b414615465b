//! One way to do a piece of work, and how it is measured.

use crate::meter::{Meter, Tally};
use core::array::from_fn;
use core::f64::consts::{PI, TAU};
use core::hint::black_box;
use pendulo_core::Units;
use pendulo_core::number::Real;

/// Only `step` is counted. It takes `IN` inputs, and `OUT` values are checked after it.
pub struct Case<Plan, State, Input, const IN: usize, const OUT: usize> {
    pub plan: Plan,
    pub state: State,
    /// From the SI value of an input, and its index.
    pub encode: fn(&Plan, f64, usize) -> Input,
    pub step: fn(&Plan, &mut State, &[Input; IN]),
    /// To SI values.
    pub read: fn(&Plan, &State) -> [f64; OUT],
}

/// A [`Case`], whatever its types.
pub trait Measure {
    /// Calls it once for each row of a `reference` from the build script, and prints its line.
    fn measure(self, name: &str, reference: &[u8], meter: &Meter);
}

impl<P, S, I, const IN: usize, const OUT: usize> Measure for Case<P, S, I, IN, OUT> {
    #[inline(never)]
    fn measure(mut self, name: &str, reference: &[u8], meter: &Meter) {
        let (plan, mut tally) = (black_box(&self.plan), Tally::default());
        for row in reference.as_chunks().0.chunks(IN + OUT) {
            let value = |index: usize| f64::from_le_bytes(row[index]);
            let inputs = from_fn(|index| (self.encode)(plan, value(index), index));
            let (count, ()) = meter.count(self.step, |step| step(plan, &mut self.state, &inputs));
            let errors = (IN..).zip((self.read)(plan, &self.state));
            let errors = errors.map(|(index, found)| distance(found, value(index)));
            // In this order a NaN is the greatest, so it is not lost.
            tally.add(count, errors.max_by(f64::total_cmp).unwrap());
        }
        tally.print(name);
    }
}

/// Less any whole turns, which the peers do not keep. No value but an angle spans a turn.
fn distance(found: f64, expected: f64) -> f64 {
    match (found - expected).abs() {
        near if near < PI => near,
        far => libm::remainder(far, TAU).abs(),
    }
}

/// The `encode` of a case that has no inputs.
pub fn no_input<Plan>(_: &Plan, _: f64, _: usize) {}

/// As on the desktop: `fitted` for fixed point, and otherwise SI.
pub fn units<T: Real>(fitted: Units) -> Units {
    let is_float = T::from_f64(1e9).to_f64() == 1e9;
    if is_float { Units::SI } else { fitted }
}

/// `core::array::from_fn`, but always inlined.
#[inline(always)]
#[allow(clippy::needless_range_loop)] // A counted loop unrolls where an iterator may not.
pub fn each<T: Copy + Default, const N: usize>(element: impl Fn(usize) -> T) -> [T; N] {
    let mut array = [T::default(); N];
    for index in 0..N {
        array[index] = element(index);
    }
    array
}
