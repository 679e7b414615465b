//! The figures of a closed loop, gathered in constant memory.

use crate::Settings;
use crate::settings::Unit;
use crate::simulation::Figure;
use std::f64::consts::PI;

/// The steady error is taken over this share of the run, at its end.
const STEADY_SHARE: f64 = 0.1;
/// With no band stated, an error that is no angle has settled within this share of its largest size.
const BAND_SHARE: f64 = 0.02;

/// How an error has behaved. Times are counts of rows.
#[derive(Default)]
pub struct Response {
    dt: f64,
    band: f64,
    /// The band is at least this share of every error so far.
    share: f64,
    /// The error's.
    unit: Unit,
    steady_from: u64,
    rows: u64,
    /// When the disturbance that is being timed began.
    began: u64,
    /// The row after the last that was outside the band.
    inside_from: u64,
    /// The longest settling of the disturbances before this one.
    longest: u64,
    /// The sign of the first error outside the band since the last event, or zero before it.
    side: f64,
    last_error: f64,
    overshoot: f64,
    steady_sum: f64,
    rows_at_limit: u64,
    was_at_limit: bool,
}

impl Response {
    /// For the keys `dt`, `duration` and `settling_band`.
    pub fn new(settings: &Settings) -> Self {
        let (dt, unit) = (settings.number("dt"), settings.unit("settling_band"));
        let (band, share) = match settings.optional("settling_band") {
            Some(band) => (band, 0.0),
            None if unit == Unit::ANGLE => (1f64.to_radians(), 0.0),
            None => (0.0, BAND_SHARE),
        };
        Self {
            dt,
            band,
            share,
            steady_from: (settings.number("duration") / dt * (1.0 - STEADY_SHARE)).round() as u64,
            unit,
            ..Self::default()
        }
    }

    /// Marks an event at the next row. If the last has not settled yet, its clock runs on.
    pub(crate) fn disturb(&mut self) {
        if self.inside_from < self.rows {
            self.longest = self.settling_rows();
            self.began = self.rows;
        }
        self.side = 0.0;
    }

    /// Takes in a row, from the one at time zero on.
    pub fn record(&mut self, error: f64, at_limit: bool) {
        // Until the last tenth begins, the latest error stands for the steady one.
        if self.rows <= self.steady_from {
            self.steady_sum = 0.0;
        }
        self.steady_sum += error.abs();
        self.rows += 1;
        self.band = self.band.max(self.share * error.abs());
        if error.abs() > self.band {
            self.inside_from = self.rows;
            // An angle that wraps changes sign opposite its target, which is no overshoot.
            let has_wrapped = self.unit == Unit::ANGLE && (error - self.last_error).abs() > PI;
            if self.side == 0.0 || has_wrapped {
                self.side = error.signum();
            }
        }
        self.overshoot = self.overshoot.max(-self.side * error);
        // A row's command acts over the step after it.
        self.rows_at_limit += u64::from(self.was_at_limit);
        (self.last_error, self.was_at_limit) = (error, at_limit);
    }

    /// The error within which a run has settled.
    pub(crate) fn band(&self) -> f64 {
        self.band
    }

    /// Counts the last row as outside the band, whatever its error was.
    pub(crate) fn unsettle(&mut self) {
        self.inside_from = self.rows;
    }

    fn settling_rows(&self) -> u64 {
        self.longest
            .max(self.inside_from.saturating_sub(self.began))
    }

    /// The settling time is infinite while the error is outside the band.
    pub fn figures(&self) -> Vec<Figure> {
        let settling_time = match self.inside_from < self.rows {
            true => self.settling_rows() as f64 * self.dt,
            false => f64::INFINITY,
        };
        let steady_rows = self.rows.saturating_sub(self.steady_from).max(1);
        let at_limit = self.rows_at_limit as f64 * self.dt;
        vec![
            Figure::new("settling_time", settling_time, Unit::TIME),
            Figure::new("overshoot", self.overshoot.abs(), self.unit),
            Figure::new(
                "steady_error",
                self.steady_sum / steady_rows as f64,
                self.unit,
            ),
            Figure::new("time_at_limit", at_limit, Unit::TIME),
        ]
    }
}
