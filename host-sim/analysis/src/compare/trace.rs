//! A run, sampled in a bounded amount of memory.

use pendulo_sim::{Column, Error, Run, Settings, Unit};

/// A run with more steps than this is compared at every second, third or later one.
const MOST_SAMPLES: u64 = 20_000;

/// Which columns are kept.
#[derive(Clone, Copy)]
pub(super) struct Focus {
    /// The one whose error is measured.
    pub(super) value: usize,
    pub(super) is_angle: bool,
    /// The other axis of its phase portrait.
    pub(super) partner: Option<usize>,
    pub(super) energy: Option<usize>,
}

impl Focus {
    pub(super) fn new(columns: &[Column], value: usize) -> Self {
        let find = |name: &str| columns.iter().position(|column| column.name() == name);
        let suffix = columns[value]
            .name()
            .trim_start_matches(char::is_alphabetic);
        let others = [find(&format!("velocity{suffix}")), Some(0), Some(1)];
        let is_other = |&index: &usize| index != value && index < columns.len();
        Self {
            value,
            is_angle: columns[value].unit() == Unit::ANGLE,
            partner: others.into_iter().flatten().find(is_other),
            energy: find("energy"),
        }
    }
}

/// One instant. A column that the scenario lacks reads zero.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub(super) time: f64,
    pub(super) value: f64,
    pub(super) partner: f64,
    pub(super) energy: f64,
}

/// What a column did over every step of a run, in its SI unit.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub(super) lowest: f64,
    pub(super) highest: f64,
    /// The smallest change in a step that was not zero. It is infinite for a constant.
    pub(super) finest_change: f64,
    last: f64,
}

impl Extent {
    fn at(value: f64) -> Self {
        Self {
            lowest: value,
            highest: value,
            finest_change: f64::INFINITY,
            last: value,
        }
    }

    fn add(&mut self, value: f64) {
        (self.lowest, self.highest) = (self.lowest.min(value), self.highest.max(value));
        if value != self.last {
            self.finest_change = self.finest_change.min((value - self.last).abs());
        }
        self.last = value;
    }

    pub(super) fn size(&self) -> f64 {
        self.lowest.abs().max(self.highest.abs())
    }
}

pub(super) struct Trace {
    /// They end early if the run diverged.
    pub(super) samples: Vec<Sample>,
    pub(super) extents: Vec<Extent>,
    pub(super) saturations: u64,
    /// The name of the input, if all of those were of inputs beyond their ranges.
    pub(super) clipped: Option<&'static str>,
    /// When it diverged, in s, and how.
    pub(super) divergence: Option<(f64, Error)>,
    pub(super) warnings: Vec<String>,
}

impl Trace {
    /// Runs to the end. With `substeps`, the samples are at the times of a run whose step is that many
    /// times longer. The error is a refusal to start.
    pub(super) fn record(settings: &Settings, focus: Focus, substeps: u64) -> Result<Self, Error> {
        let mut run = Run::start(settings)?;
        let stride = substeps * (run.total_steps() / substeps).div_ceil(MOST_SAMPLES).max(1);
        let mut extents: Vec<_> = run.row().iter().copied().map(Extent::at).collect();
        let mut samples = Vec::new();
        let divergence = loop {
            let row = run.row();
            (extents.iter_mut().zip(row)).for_each(|(extent, &value)| extent.add(value));
            if run.steps().is_multiple_of(stride) || run.steps() == run.total_steps() {
                samples.push(Sample {
                    time: run.time(),
                    value: row[focus.value],
                    partner: focus.partner.map_or(0.0, |index| row[index]),
                    energy: focus.energy.map_or(0.0, |index| row[index]),
                });
            }
            match run.step() {
                Ok(true) => {}
                Ok(false) => break None,
                Err(error) => break Some((run.time(), error)),
            }
        };
        Ok(Self {
            samples,
            extents,
            saturations: run.saturations(),
            clipped: (run.saturations() > 0 && run.watch().clipped == run.saturations())
                .then_some(run.watch().saturated),
            divergence,
            warnings: run.warnings(),
        })
    }

    /// The time and the size of each difference, for as long as both last.
    pub(super) fn gaps<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (f64, f64)> + 'a {
        let pairs = self.samples.iter().zip(&other.samples);
        pairs.map(|(ours, theirs)| (ours.time, (ours.value - theirs.value).abs()))
    }

    /// `None` unless both ran to the end.
    pub(super) fn worst_gap(&self, other: &Self) -> Option<f64> {
        let are_whole = self.divergence.is_none() && other.divergence.is_none();
        are_whole.then(|| self.gaps(other).map(|(_, gap)| gap).fold(0.0, f64::max))
    }
}
