//! One run of a system's real loop, reduced to what a search weighs.

use crate::tune::trial::{Trial, figure};
use pendulo_sim::{Error, Figure, Run, Settings, Unit};

/// With no `error`, it has settled within this share of its furthest.
const BAND: f64 = 0.02;
/// The share of a run, at its end, that counts as steady.
const STEADY: f64 = 0.1;

/// What is to be small: the sum of each column's distance from a value.
#[derive(Clone)]
pub(super) struct Aim(pub(super) Vec<(String, f64)>);

pub(super) struct Outcome {
    /// The mean size of the error.
    pub(super) error: f64,
    /// The same once it is steady.
    pub(super) steady: f64,
    /// In s, and infinite if it does not settle.
    pub(super) settling_time: f64,
    /// Whether the error ends far below its largest.
    pub(super) is_held: bool,
    /// An output's steady change in a step, as a share of its whole motion. It is the worst RMS.
    pub(super) chatter: f64,
    pub(super) trial: Trial,
}

impl Aim {
    pub(super) fn error() -> Self {
        Self(vec![("error".into(), 0.0)])
    }

    pub(super) fn is_error(&self) -> bool {
        self.0 == Self::error().0
    }

    /// If the run fails, it gives the share of it that was done, too.
    pub(super) fn run(&self, settings: &Settings) -> Result<Outcome, (f64, Error)> {
        let mut run = Run::start(settings).map_err(|error| (0.0, error))?;
        let column = |name: &str| run.columns().iter().position(|it| it.name() == name);
        let terms = Vec::from_iter(
            self.0
                .iter()
                .flat_map(|(name, value)| Some((column(name)?, value))),
        );
        let outputs = settings.system().into_iter().flat_map(|system| {
            (system.outputs.iter().flatten()).flat_map(|&it| column(&system.names[it].text))
        });
        // Each with its last value, its lowest, its highest and the sum of its steady squared changes.
        let mut outputs = Vec::from_iter(outputs.map(|it| (it, [run.row()[it], 0.0, 0.0, 0.0])));
        let steps = run.total_steps() as f64;
        let [mut sum, mut largest, mut steady, mut last_outside] = [0f64; 4];
        loop {
            let (row, done) = (run.row(), run.steps() as f64 / steps);
            let error: f64 = terms
                .iter()
                .map(|&(column, value)| (row[column] - value).abs())
                .sum();
            let is_steady = f64::from(done > 1.0 - STEADY);
            // The last row lasts no time.
            sum += error * f64::from(done < 1.0);
            (largest, steady) = (largest.max(error), steady + is_steady * error);
            if error > BAND * largest {
                last_outside = run.time();
            }
            for (column, [last, low, high, squares]) in &mut outputs {
                *squares += is_steady * (row[*column] - *last).powi(2);
                (*last, *low, *high) =
                    (row[*column], low.min(row[*column]), high.max(row[*column]));
            }
            if !run.step().map_err(|error| (done, error))? {
                break;
            }
        }
        let (error, steady_rows) = (sum / steps, (STEADY * steps).ceil());
        let mut figures = run.figures();
        if !self.is_error() {
            let times = settings.events().iter().map(|it| it.time);
            let time = last_outside - times.filter(|&it| it < last_outside).fold(0.0, f64::max);
            let time = if last_outside < run.time() {
                time
            } else {
                f64::INFINITY
            };
            figures = vec![Figure::new("settling_time", time, Unit::TIME)];
        }
        // A swing that happens to end within the band has not settled.
        let time = figure(&figures, "settling_time");
        let is_lucky = settings.events().is_empty() && time > (1.0 - STEADY) * run.time();
        let unit = if self.is_error() {
            settings.unit("settling_band")
        } else {
            Unit::NONE
        };
        figures.insert(0, Figure::new("mean_error", error, unit));
        let chatters = outputs
            .iter()
            .map(|(_, [_, low, high, squares])| (squares / steady_rows).sqrt() / (high - low));
        Ok(Outcome {
            error,
            steady: steady / steady_rows,
            settling_time: if is_lucky { f64::INFINITY } else { time },
            is_held: steady / steady_rows <= 0.2 * largest,
            chatter: chatters.fold(0.0, f64::max),
            trial: Trial {
                figures,
                warnings: run.warnings(),
                duration: run.time(),
                chatter: 0.0,
                saturated: run.saturations() > 0,
            },
        })
    }
}
