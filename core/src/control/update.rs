//! One update of a controller, on any backend.

use super::memory::Registers;
use super::sample::{CellSet, Notes};
use super::{Controller, Sample};
use crate::Error;
use crate::number::Range;
use crate::signal::Arithmetic;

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
    /// It changes nothing, and gives `None`, if a value to be kept is not finite.
    #[inline(always)]
    #[allow(clippy::needless_range_loop)] // One index serves four arrays.
    pub fn run<const OUTPUTS: usize, const MEMORY: usize, const SLOTS: usize>(
        self,
        controller: &impl Controller<INPUTS, OUTPUTS, MEMORY, SLOTS>,
        registers: &mut Registers<A::Value, OUTPUTS, MEMORY>,
    ) -> Option<Readout<A::Total>> {
        let backend = self.backend;
        let mut sample = Sample::new(backend, self.inputs, self.ranges, self.step, registers);
        let sums = controller.outputs(&mut sample);
        if sample.cells_used > MEMORY {
            let (capacity, needed) = (MEMORY, sample.cells_used);
            backend.fail(Error::MemoryFull { capacity, needed });
        }
        if !self.can_fail {
            // Storing now frees registers.
            (registers.cells, registers.started) = (sample.cells, -1);
        }

        let (limits, lower_limits) = (controller.limits(), controller.lower_limits());
        let (mut outputs, mut integral, mut gain) = (registers.outputs, registers.integral, 1);
        for i in 0..OUTPUTS {
            let mut sum = sums[i].total;
            let limits = (lower_limits.map(|lower| lower[i]), limits[i]);
            if i == 0 {
                for (cell, is_checked) in sample.cells.into_iter().zip(sample.is_checked) {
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
