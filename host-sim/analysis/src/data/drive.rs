//! What a motor was given.

use super::measure::Measure;

pub(crate) struct Drive {
    pub(crate) label: String,
    pub(crate) unit: Option<Measure>,
    /// The time in s from which each level holds, in order. They may begin before `--from`.
    pub(crate) levels: Vec<(f64, f64)>,
    /// The level that gives the whole supply, if the user has said.
    pub(crate) full: Option<f64>,
}

impl Drive {
    /// From a level for each time.
    pub(crate) fn new(label: String, unit: Option<Measure>, times: &[f64], levels: &[f64]) -> Self {
        let mut levels = Vec::from_iter(times.iter().copied().zip(levels.iter().copied()));
        levels.dedup_by_key(|level| level.1);
        Self {
            label,
            unit,
            levels,
            full: None,
        }
    }

    /// Of its unit. Blank if that is not known.
    pub(crate) fn symbol(&self) -> &str {
        self.unit.as_ref().map_or("", |unit| &unit.symbol)
    }

    /// The corners of its graph, up to the time `end`.
    pub(crate) fn corners(&self, end: f64) -> Vec<(f64, f64)> {
        let levels = &self.levels[..self.levels.partition_point(|level| level.0 <= end)];
        let ends = levels.iter().skip(1).map(|level| level.0).chain([end]);
        let sides = |(&(from, level), to)| [(from, level), (to, level)];
        levels.iter().zip(ends).flat_map(sides).collect()
    }
}
