//! Holds steps to the wall clock, and times the board's answers.

use super::Addendum;
use pendulo_message::text::significant;
use serde_json::json;
use std::time::{Duration, Instant};

#[derive(Default)]
pub(super) struct Pace {
    /// The control period, or `None` in lockstep.
    period: Option<Duration>,
    due: Option<Instant>,
    steps: u64,
    total_latency: Duration,
    worst_latency: Duration,
    missed: u64,
}

impl Pace {
    pub(super) fn new(dt: f64, realtime: bool) -> Self {
        Self {
            // No clock can count the longest steps, and nobody will wait a day for one.
            period: realtime.then(|| Duration::from_secs_f64(dt.min(86_400.0))),
            ..Self::default()
        }
    }

    /// Waits until a step is due, and times its `exchange` with the board.
    pub(super) fn time<T>(&mut self, exchange: impl FnOnce() -> T) -> T {
        let Some(period) = self.period else {
            return exchange();
        };
        let due = self.due.unwrap_or_else(Instant::now);
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
        let sent = Instant::now();
        let answer = exchange();
        self.record(sent, Instant::now(), due + period);
        answer
    }

    fn record(&mut self, sent: Instant, answered: Instant, deadline: Instant) {
        self.steps += 1;
        self.total_latency += answered - sent;
        self.worst_latency = self.worst_latency.max(answered - sent);
        self.missed += u64::from(answered > deadline);
        // After a miss the schedule slips, so that one stall is one miss and no steps are rushed.
        self.due = Some(deadline.max(answered));
    }

    pub(super) fn report(&self, addendum: &mut Addendum) {
        if self.period.is_none() {
            return;
        }
        let (steps, missed) = (self.steps, self.missed);
        let mean = self.total_latency.as_secs_f64() / steps.max(1) as f64;
        let worst = self.worst_latency.as_secs_f64();
        addendum.link["latency"] = json!({ "mean": mean, "worst": worst });
        addendum.link["missed_deadlines"] = missed.into();
        let [mean, worst] = [mean, worst].map(|latency| significant(latency * 1e3, 3));
        addendum.lines.push(format!(
            "latency {mean} ms on average and {worst} ms at worst; {missed} of {steps} deadlines missed"
        ));
        if missed > 0 {
            addendum.warnings.push(format!(
                "{missed} of {steps} answers came after the next step was due, and the plant waited for them. Try a longer --dt"
            ));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_stall_is_one_miss() {
        let (mut pace, ms) = (Pace::new(0.01, true), Duration::from_millis);
        let mut due = Instant::now();
        for latency in [2, 45, 3, 10] {
            pace.record(due, due + ms(latency), due + ms(10));
            due = pace.due.unwrap();
        }
        let mut addendum = Addendum::default();
        pace.report(&mut addendum);
        assert_eq!(
            addendum.link,
            json!({ "latency": { "mean": 0.015, "worst": 0.045 }, "missed_deadlines": 1 })
        );
    }
}
