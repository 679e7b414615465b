//! A PID controller as a block of another controller.

use super::{Controller, Pid, Sample};
use crate::signal::{Arithmetic, Signal, planned};

impl<A: Arithmetic, const I: usize, const M: usize> Sample<A, I, M> {
    /// The output of a `pid` inside this controller, such as one loop of a cascade.
    ///
    /// `inputs` are the target, the measurement and any feed-forward, with any ranges. The integral
    /// stands still at the `pid`'s own limits. It takes one cell, and three more with an integral, a
    /// weighted target or a slew limit.
    #[inline(always)]
    pub fn pid<
        const WRAPS: bool,
        const GRAVITY: bool,
        const FULL: bool,
        const INPUTS: usize,
        const ONE_SIDED: bool,
    >(
        &mut self,
        pid: &Pid<WRAPS, GRAVITY, FULL, INPUTS, ONE_SIDED>,
        inputs: [Signal<A>; INPUTS],
    ) -> Signal<A> {
        let backend = self.backend;
        planned(backend, || pid.check());
        let outer = (
            self.increment.take(),
            self.slew_limit.take(),
            self.integral_is_idle,
        );
        let (target, measured, fed) = (inputs[0], inputs[1], inputs[INPUTS - 1]);
        let sum = if WRAPS {
            pid.terms_of_angles(self, [target.radians(), measured.radians()], fed)
        } else {
            // With room for it to cross its whole range in a step.
            let value = backend.make_room(measured.value, 2.0);
            let measured = Signal { value, ..measured };
            pid.terms_of_signals(self, (target - measured).signal(), [target, measured, fed])
        };
        let limits = (pid.lower_limits().map(|[low]| low), pid.limits()[0]);
        let held = [self.cell(0), self.cell(1)];
        let governed = self.governed(sum.total, limits, held, self.cell(2), None);
        self.has_failed |= governed.is_none();
        let (output, [integral, remainder]) = governed.unwrap_or((backend.zero(), held));
        if FULL {
            self.put([integral, remainder, output]);
        }
        (self.increment, self.slew_limit, self.integral_is_idle) = outer;
        Signal::new(backend, output)
    }
}
