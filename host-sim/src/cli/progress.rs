//! A progress bar on standard error, once a run has proved to be long.

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use pendulo_sim::Run;
use std::time::Duration;

const PATIENCE: Duration = Duration::from_millis(500);
/// Reading the clock costs about as much as a step.
const STEPS_PER_UPDATE: u64 = 256;

/// The bar clears itself when it is dropped.
pub(super) struct Progress {
    bar: ProgressBar,
    waiting_to_show: bool,
}

impl Progress {
    /// It never shows unless it is `wanted` and standard error is a terminal.
    pub(super) fn new(run: &Run, wanted: bool) -> Self {
        let style = ProgressStyle::with_template("{msg}{wide_bar} {percent:>3}%, {eta} left")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar =
            ProgressBar::with_draw_target(Some(run.total_steps()), ProgressDrawTarget::hidden());
        Self {
            bar: bar.with_style(style),
            waiting_to_show: wanted,
        }
    }

    pub(super) fn set_message(&self, message: &'static str) {
        self.bar.set_message(message);
    }

    pub(super) fn update(&mut self, run: &Run) {
        if run.steps().is_multiple_of(STEPS_PER_UPDATE) {
            if self.waiting_to_show && self.bar.elapsed() > PATIENCE {
                self.bar.set_draw_target(ProgressDrawTarget::stderr());
                self.waiting_to_show = false;
            }
            self.bar.set_length(run.total_steps());
            self.bar.set_position(run.steps());
        }
    }
}
