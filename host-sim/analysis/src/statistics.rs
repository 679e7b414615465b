//! Summaries of measured values.

use nalgebra::{Matrix3, Vector3};

/// The value that a `share` of them lie under, or zero if there are none. It reorders them.
pub(crate) fn quantile(values: &mut [f64], share: f64) -> f64 {
    let Some(last) = values.len().checked_sub(1) else {
        return 0.0;
    };
    let place = (share * last as f64).round() as usize;
    *values.select_nth_unstable_by(place, f64::total_cmp).1
}

pub(crate) fn extremes(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    (values.into_iter()).fold((f64::MAX, f64::MIN), |(low, high), value| {
        (low.min(value), high.max(value))
    })
}

/// The greatest distance from lowest to highest in any of the lists.
pub(crate) fn widest_range<'a>(lists: impl IntoIterator<Item = &'a Vec<f64>>) -> f64 {
    let ranges = lists.into_iter().map(|list| extremes(list.iter().copied()));
    ranges.map(|(low, high)| high - low).fold(0.0, f64::max)
}

/// How far each value is from the one before it.
pub(crate) fn step_sizes(values: &[f64]) -> Vec<f64> {
    let pairs = values.array_windows();
    pairs.map(|[from, to]| (to - from).abs()).collect()
}

pub(crate) fn root_mean_square(values: &[f64]) -> f64 {
    (values.iter().map(|value| value * value).sum::<f64>() / values.len().max(1) as f64).sqrt()
}

/// Each value replaced by the median of the `width` round it. The ends use the nearest full window.
pub(crate) fn running_median(values: &[f64], width: usize) -> Vec<f64> {
    let (width, mut window) = (width.min(values.len()), Vec::new());
    let median = |index: usize| {
        let start = index.saturating_sub(width / 2).min(values.len() - width);
        values[start..start + width].clone_into(&mut window);
        quantile(&mut window, 0.5)
    };
    (0..values.len()).map(median).collect()
}

/// One place from each `stride` of `count`, in order. They are uneven, since even ones would show a
/// quick oscillation as a slow one.
pub(crate) fn scattered(count: usize, stride: usize) -> impl Iterator<Item = usize> {
    let mut random = fastrand::Rng::with_seed(0);
    // In `u32`, so that every machine draws alike. The first is kept, since a fit starts there.
    let mut shift = move || random.u32(..stride as u32) as usize;
    let starts = (0..count).step_by(stride);
    starts.map(move |start| {
        if start == 0 {
            0
        } else {
            (start + shift()).min(count - 1)
        }
    })
}

/// The weights of three terms that best give each value, by least squares.
pub(crate) fn regression(rows: impl Iterator<Item = ([f64; 3], f64)>) -> Option<[f64; 3]> {
    let (mut products, mut moments) = (Matrix3::zeros(), Vector3::zeros());
    for (terms, value) in rows {
        let terms = Vector3::from(terms);
        products += terms * terms.transpose();
        moments += terms * value;
    }
    let weights: [f64; 3] = (products.try_inverse()? * moments).into();
    let is_finite = weights.iter().all(|weight| weight.is_finite());
    is_finite.then_some(weights)
}

/// The value, slope and second derivative at `at` of the parabola nearest to some ordered points.
pub(crate) fn parabola(times: &[f64], values: &[f64], at: f64) -> Option<[f64; 3]> {
    let (span, base) = (times.last()? - times.first()?, *values.first()?);
    let rows = times.iter().zip(values).map(|(time, value)| {
        let share = (time - at) / span;
        ([1.0, share, share * share], value - base)
    });
    let [level, slope, bend] = regression(rows).filter(|_| times.len() >= 3)?;
    Some([base + level, slope / span, 2.0 * bend / (span * span)])
}

/// Adds the whole turns that a sensor dropped. Returns how often it wrapped.
pub(crate) fn unwrap(angles: &mut [f64], turn: f64) -> usize {
    let (mut wraps, mut last_turns) = (0, 0.0);
    for index in 0..angles.len() {
        // A median, so that one glitch does not shift all that follows.
        let start = index.saturating_sub(3).min(angles.len().saturating_sub(3));
        let near = match angles[start..] {
            [a, b, c, ..] => a.min(b).max(a.max(b).min(c)),
            _ => angles[0],
        };
        let turns = ((near - angles[index]) / turn).round();
        angles[index] += turns * turn;
        wraps += usize::from(turns != last_turns);
        last_turns = turns;
    }
    wraps
}
