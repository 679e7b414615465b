//! A PID controller's output, term by term.

use super::pid::{DAMPING, FED, PROPORTIONAL, WEIGHT};
use super::{Memory, Pid, PreparedController};
use crate::number::{Number, Range};

/// The parts of a [`Pid`]'s output, before any limit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Terms<N> {
    /// kp (weight × target − measured)
    pub proportional: N,
    /// The integral, as the update left it.
    pub integral: N,
    /// −kd × rate
    pub derivative: N,
    /// From gravity and from the third input.
    pub feed_forward: N,
    /// What each is a fraction of in `Fixed`. It is the output's limit times a power of two.
    pub range: Range,
}

impl<
    N: Number,
    const WRAPS: bool,
    const GRAVITY: bool,
    const FULL: bool,
    const INPUTS: usize,
    const ONE_SIDED: bool,
> PreparedController<Pid<WRAPS, GRAVITY, FULL, INPUTS, ONE_SIDED>, N, INPUTS, 1, 1>
{
    /// As [`Self::update`], and gives each term too.
    #[inline]
    pub fn update_with_terms(
        &self,
        memory: &mut Memory<N, 1, 1>,
        inputs: [N; INPUTS],
    ) -> (N, Terms<N>) {
        let ([output], readout) = self.advance(memory, inputs, None);
        let noted = readout
            .notes
            .map(|note| note.map_or(N::ZERO, |total| total.sum));
        let terms = Terms {
            proportional: noted[PROPORTIONAL],
            integral: memory.registers.integral[0],
            derivative: N::subtract_sums(N::ZERO, noted[DAMPING]),
            feed_forward: N::add_sums(noted[WEIGHT], noted[FED]),
            range: Range::within(self.output_ranges()[0].limit() * f64::from(readout.gain)),
        };
        (output, terms)
    }
}
