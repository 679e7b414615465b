//! One update of a controller, on any backend.

use super::Sample;
use super::memory::Registers;
use super::sample::{CellSet, Notes};
use crate::number::Range;
use crate::signal::{Arithmetic, Sum};

/// What an update leaves beside its registers.
pub struct Readout<T> {
    /// The terms that it noted.
    pub(super) notes: Notes<T>,
    /// In `Fixed`, their range over the output's.
    pub(super) gain: u32,
    /// As the `Sample` left it.
    pub(super) slow: CellSet,
}

/// What one update is given, beside its controller and registers.
pub struct Update<A: Arithmetic, const INPUTS: usize> {
    /// What works it out.
    pub backend: A,
    /// Their values.
    pub inputs: [A::Value; INPUTS],
    /// Those of the inputs.
    pub ranges: [Range; INPUTS],
    /// In s.
    pub step: f64,
    /// As for [`PreparedController::take_over`](super::PreparedController::take_over).
    pub take_over: Option<A::Value>,
    /// Whether a value can be NaN or infinite.
    pub can_fail: bool,
}

impl<A: Arithmetic, const INPUTS: usize> Update<A, INPUTS> {
    /// Runs an `equation`, and limits its outputs. It changes nothing, and gives `None`, if a value to be
    /// kept is not finite.
    #[inline(always)]
    #[allow(clippy::needless_range_loop)] // One index serves four arrays.
    pub(super) fn run<const OUTPUTS: usize, const MEMORY: usize>(
        self,
        equation: impl FnOnce(&mut Sample<A, INPUTS, MEMORY>) -> [Sum<A>; OUTPUTS],
        (lower_limits, limits): (Option<[f64; OUTPUTS]>, [f64; OUTPUTS]),
        registers: &mut Registers<A::Value, OUTPUTS, MEMORY>,
    ) -> Option<Readout<A::Total>> {
        let backend = self.backend;
        let mut sample = Sample::new(backend, self.inputs, self.ranges, self.step, registers);
        let sums = equation(&mut sample);
        sample.check_room();
        if !self.can_fail {
            // Storing now frees registers.
            (registers.cells, registers.started) = (sample.cells, -1);
        }

        let (mut outputs, mut integral, mut gain) = (registers.outputs, registers.integral, 1);
        for i in 0..OUTPUTS {
            let mut sum = sums[i].total;
            let limits = (lower_limits.map(|lower| lower[i]), limits[i]);
            if i == 0 {
                for cell in 0..if self.can_fail { MEMORY } else { 0 } {
                    let (cell, is_checked) = (sample.cells[cell], sample.is_checked[cell]);
                    // Adding zero still turns −0 into +0, as a cell would.
                    sum = backend.spoiled_by(sum, if is_checked { backend.zero() } else { cell });
                }
                (outputs[i], integral) =
                    sample.governed(sum, limits, integral, outputs[i], self.take_over)?;
                gain = backend.last_limit_gain();
            } else {
                outputs[i] = sample.limited(sum, limits)?;
            }
        }
        if !backend.kept_all() || sample.has_failed {
            return None;
        }
        if self.can_fail {
            (registers.cells, registers.started) = (sample.cells, -1);
        }
        (registers.outputs, registers.integral) = (outputs, integral);
        Some(Readout {
            notes: sample.notes,
            gain,
            slow: sample.slow,
        })
    }
}
