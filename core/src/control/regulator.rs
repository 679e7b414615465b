//! Feeds an estimated state back.

use super::{Controller, Observer, Sample, StateFeedback};
use crate::signal::{Arithmetic, Signal, Sum};
use crate::words::form;
use crate::{Error, each};

/// [`StateFeedback`] from the estimate of an [`Observer`], for one to four sensors.
///
/// Its inputs are the target, then the readings. output = target gain × target − Σ gain × estimate,
/// within the feedback's limit, which must be finite. The observer sees the limited output, so
/// nothing winds up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Regulator<const STATES: usize, const SENSORS: usize, const SLOTS: usize = 86> {
    observer: Observer<STATES, SENSORS>,
    feedback: StateFeedback<STATES>,
    target_gain: f64,
    output_range: f64,
    /// The output stays within `lead` of this state. As one `Option`, they would take 8 bytes more.
    led_state: Option<usize>,
    lead: f64,
}

impl<const STATES: usize, const SENSORS: usize> Regulator<STATES, SENSORS> {
    /// With enough slots for six states and two sensors.
    pub const fn new(
        observer: Observer<STATES, SENSORS>,
        feedback: StateFeedback<STATES>,
        target_gain: f64,
    ) -> Self {
        Self {
            observer,
            feedback,
            target_gain,
            output_range: feedback.limit(),
            led_state: None,
            lead: 0.0,
        }
    }

    /// Keeps the output within `lead` of the estimate of `state`. If that is a position servo's
    /// position, this limits its speed. It takes five more slots.
    pub const fn with_lead_limit(mut self, state: usize, lead: f64) -> Self {
        (self.led_state, self.lead) = (Some(state), lead);
        self
    }

    /// Makes a `Fixed` output a fraction of this, in place of the feedback's limit, which still
    /// holds. With π, the output is an angle.
    pub const fn with_output_range(mut self, range: f64) -> Self {
        self.output_range = range;
        self
    }

    /// Sets the number of slots. It needs `STATES` + 5 more than its [observer](Observer::update).
    pub const fn with_slots<const SLOTS: usize>(self) -> Regulator<STATES, SENSORS, SLOTS> {
        Regulator {
            observer: self.observer,
            feedback: self.feedback,
            target_gain: self.target_gain,
            output_range: self.output_range,
            led_state: self.led_state,
            lead: self.lead,
        }
    }
}

impl<const STATES: usize, const SENSORS: usize, const SLOTS: usize>
    Regulator<STATES, SENSORS, SLOTS>
{
    /// What estimates the state from the readings.
    pub const fn observer(&self) -> Observer<STATES, SENSORS> {
        self.observer
    }

    /// The gains on the estimate, and the output's limit.
    pub const fn feedback(&self) -> StateFeedback<STATES> {
        self.feedback
    }

    /// The output for each unit of the target.
    pub const fn target_gain(&self) -> f64 {
        self.target_gain
    }

    #[inline(always)]
    fn command<A: Arithmetic>(
        &self,
        target: Signal<A>,
        estimate: [Signal<A>; STATES],
    ) -> Signal<A> {
        let mut wanted = self.feedback.command(estimate) + self.target_gain * target;
        if let Some(state) = self.led_state {
            // Indexing the signals would put them in memory, and with them the cursor over the slots.
            let mut base = estimate[0];
            #[allow(clippy::needless_range_loop)]
            for other in 1..STATES {
                if other == state {
                    base.value = estimate[other].value;
                }
            }
            wanted = (wanted - base).clamp(-self.lead, self.lead) + base;
        }
        wanted.clamp(-self.feedback.limit(), self.feedback.limit())
    }
}

/// Stable Rust cannot write `SENSORS + 1` for the number of inputs.
macro_rules! controller_for {
    ($($sensors:literal),*) => {$(
        impl<const STATES: usize, const SLOTS: usize> Controller<{ $sensors + 1 }, 1, STATES, SLOTS>
            for Regulator<STATES, $sensors, SLOTS>
        {
            const FORM: u16 = form("Regulator", &[]);

            #[inline(always)]
            fn limits(&self) -> [f64; 1] {
                [self.output_range]
            }

            #[inline(always)]
            fn outputs<A: Arithmetic>(
                &self,
                now: &mut Sample<A, { $sensors + 1 }, STATES>,
            ) -> [Sum<A>; 1] {
                let target = now.input(0);
                let readings = each(target, #[inline(always)] |i| now.input(i + 1));
                let command = self.observer.update(now, readings, #[inline(always)] |estimate| {
                    self.command(target, estimate)
                });
                [command.into()]
            }

            fn check(&self) -> Result<(), Error> {
                let (limit, range) = (self.feedback.limit(), self.output_range);
                Error::check_positive("the output limit", limit)?;
                Error::check(range >= limit, "the output range", range, "at least the limit")?;
                if let Some(state) = self.led_state {
                    let name = "the lead limit's state";
                    Error::check(state < STATES, name, state as f64, "under STATES")?;
                    Error::check_positive("the lead limit", self.lead)?;
                }
                Error::check_finite("the target gain", self.target_gain)?;
                self.feedback.check().and(self.observer.check())
            }
        }
    )*};
}
controller_for!(1, 2, 3, 4);
