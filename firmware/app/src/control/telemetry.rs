//! Samples on their way from the tick to the link. When the link lags, they are dropped.

use super::control_loop::Update;
use super::laws::MemoryWords;
use heapless::Deque;
use pendulo_link::{Checkpoint, Report, Sample, Values};

/// After a dropped sample, a replay loses at most this many more.
const SAMPLES_PER_CHECKPOINT: u8 = 64;

#[derive(Default)]
pub(crate) struct Telemetry {
    /// Zero while it is off.
    every: u32,
    until_sample: u32,
    until_checkpoint: u8,
    samples: Deque<Sample, 8>,
    checkpoint: Option<Checkpoint>,
}

impl Telemetry {
    pub(crate) fn stream(&mut self, every: u32) {
        (self.every, self.until_sample, self.until_checkpoint) = (every, 0, 0);
        self.samples.clear();
        self.checkpoint = None;
    }

    /// Notes one control period, if it is one to be sent.
    #[inline]
    pub(crate) fn record(
        &mut self,
        tick: u32,
        update: Update,
        values: impl FnOnce() -> Values,
        memory: impl FnOnce() -> MemoryWords,
    ) {
        if self.every == 0 {
            return;
        }
        if self.until_sample > 0 {
            self.until_sample -= 1;
            return;
        }
        self.until_sample = self.every - 1;
        let (follows, values) = (update == Update::Ordinary, values());
        let _ = self.samples.push_back(Sample::new(tick, follows, values));

        // A replay needs every sample, so a thinned stream has no use for these.
        if self.every == 1 && update != Update::Off && (!follows || self.until_checkpoint == 0) {
            let memory = memory();
            self.checkpoint = Some(Checkpoint::new(tick, memory));
            self.until_checkpoint = SAMPLES_PER_CHECKPOINT;
        }
        self.until_checkpoint = self.until_checkpoint.saturating_sub(1);
    }

    /// The oldest that is waiting. A checkpoint comes just after its sample.
    pub(crate) fn next(&mut self) -> Option<Report<'static>> {
        let oldest = self.samples.front().map(|sample| sample.tick);
        let is_due = |checkpoint: &mut Checkpoint| {
            oldest.is_none_or(|tick| tick.wrapping_sub(checkpoint.tick) as i32 > 0)
        };
        match self.checkpoint.take_if(is_due) {
            Some(checkpoint) => Some(Report::Checkpoint(checkpoint)),
            None => self.samples.pop_front().map(Report::Sample),
        }
    }
}
