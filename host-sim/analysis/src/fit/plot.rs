//! The data, the fit and the residuals, as a picture.

use super::Job;
use super::follow::Fit;
use crate::plot::{Axis, Figure, Ink, Panel, Series, thinned};

/// The fitted curve is drawn through this many points, or two for each row if that is more.
const FEWEST_POINTS: usize = 6000;
/// Of more than this, only the envelope is drawn.
const MOST_POINTS: usize = 30_000;

pub(super) fn comparison(job: &Job, fit: &Fit) -> Option<Figure> {
    let (samples, size, unit) = (fit.samples, job.unit_size(), job.symbol());
    let states = fit.states(fit.window.clone())?;
    let points = FEWEST_POINTS.max(2 * fit.window.len());
    let times: Vec<_> = (0..=points)
        .map(|at| fit.span() * at as f64 / points as f64)
        .collect();
    let curve = fit.model.trace(&fit.parameters, &times)?;
    // Labels of six digits could not tell the seconds of a calendar clock apart.
    let origin = if samples.times[0].abs() > 1e3 * samples.span() {
        samples.times[0]
    } else {
        0.0
    };
    let across = match &job.distance_label {
        Some(label) => Axis::linear(label, job.si_symbol()),
        None if origin != 0.0 => Axis::linear(format!("t − {origin}"), "s"),
        None => Axis::linear("t", "s"),
    };
    let is_used = |row: &usize| fit.window.contains(row) && !fit.is_glitch[*row];

    let panel = |label: &str, series, height| {
        Panel::new([across.clone(), Axis::linear(label, unit)], series, height)
    };
    let mut panels = Vec::new();
    for (axis, (values, label)) in samples.values.iter().zip(&job.series.labels).enumerate() {
        let point = |row: usize| (samples.times[row] - origin, values[row] / size);
        let (used, unused): (Vec<_>, Vec<_>) = (0..samples.len()).partition(is_used);
        let fitted = times
            .iter()
            .zip(&curve)
            .map(|(time, state)| (fit.start() - origin + time, state[2 * axis] / size));
        let mut fitted = Vec::from_iter(fitted);
        if points > MOST_POINTS {
            fitted = thinned(&fitted);
        }
        let residuals = used.iter().map(|&row| {
            let (time, value) = point(row);
            let state = states[row - fit.window.start];
            (time, value - state[2 * axis] / size)
        });
        let series = vec![
            Series::new("left out", Ink::Faint, unused.into_iter().map(point)),
            Series::new("data", Ink::Dots, used.iter().copied().map(point)),
            Series::new("fit", Ink::Line(1), fitted),
        ];
        panels.push(panel(label, series, 690));
        let series = vec![Series::new("", Ink::Dots, residuals)];
        panels.push(panel("residual", series, 390));
    }
    if let Some(drive) = &job.series.drive {
        let corners = drive.corners(samples.times[samples.len() - 1]);
        let mut line = Vec::from_iter(corners.iter().map(|&(time, level)| (time - origin, level)));
        if line.len() > MOST_POINTS {
            line = thinned(&line);
        }
        let axes = [across.clone(), Axis::linear(&drive.label, drive.symbol())];
        let series = vec![Series::new("", Ink::Line(0), line)];
        panels.push(Panel::new(axes, series, 390));
    }
    let rows = fit.used_rows().len();
    let title = format!("{} fitted to {rows} rows", job.subject.name());
    Some(Figure::new(&title, panels).aligned())
}
