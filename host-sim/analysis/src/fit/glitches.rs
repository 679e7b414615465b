//! Finds single rows that are not to be believed.

use super::model::Samples;
use crate::statistics::{quantile, widest_range};

/// In standard deviations of the residuals: how far off a row is, to be a glitch or a departure.
pub(super) const FAR: f64 = 6.0;

/// The motion's range, and the rows so far from their neighbours that they would wreck a first fit.
pub(super) fn spikes(samples: &Samples) -> (f64, Vec<bool>) {
    let smooth = samples.smoothed(0..samples.len());
    let range = widest_range(&smooth);
    let gap = |row: usize| {
        let pairs = samples.values.iter().zip(&smooth);
        let gaps = pairs.map(|(values, smooth)| (values[row] - smooth[row]).abs());
        gaps.fold(0.0, f64::max)
    };
    let gaps: Vec<_> = (0..samples.len()).map(gap).collect();
    // In a coarse log, every peak stands out from its neighbours.
    let limit = (0.2 * range).max(3.0 * quantile(&mut gaps.clone(), 0.8));
    (range, gaps.iter().map(|&gap| gap > limit).collect())
}

/// Whether each row is far further from the model than those round it.
pub(super) fn glitches(distances: &[f64], least_noise: f64) -> Vec<bool> {
    const FEWEST_ROWS: usize = 15;
    const BLOCK: usize = 60;
    if distances.len() < FEWEST_ROWS {
        return vec![false; distances.len()];
    }
    // Four fifths of normal noise lies within 1.28 standard deviations.
    let noise = |distances: &[f64]| quantile(&mut distances.to_vec(), 0.8) / 1.28;
    // The fewer the rows, the less sure is that estimate.
    let far = FAR * (1.0 + 10.0 / distances.len() as f64);
    let overall = noise(distances).max(least_noise);
    let mut is_far = Vec::new();
    for (index, block) in distances.chunks(BLOCK).enumerate() {
        let around = index.saturating_sub(1) * BLOCK..distances.len().min((index + 2) * BLOCK);
        let limit = far * noise(&distances[around]).max(overall);
        is_far.extend(block.iter().map(|&gap| gap > limit));
    }
    is_far
}
