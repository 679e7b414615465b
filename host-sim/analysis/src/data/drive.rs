//! What a motor was given.

use super::measure::Measure;

pub(crate) struct Drive {
    pub(crate) label: String,
    pub(crate) unit: Option<Measure>,
    /// The time in s from which each level holds, in order. The first is that of the first row.
    pub(crate) levels: Vec<(f64, f64)>,
}

impl Drive {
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
