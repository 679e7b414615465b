//! The data, the fit and the residuals, as a picture.

use super::Job;
use super::follow::Fit;
use crate::plot::{Axis, Figure, Ink, Panel, Point, Series, thinned};
use crate::statistics::extremes;
use pendulo_message::text::counted;

/// The fitted curve is drawn through this many points, or two for each row if that is more.
const FEWEST_POINTS: usize = 6000;
/// Of more than this, only the envelope is drawn.
const MOST_POINTS: usize = 30_000;

/// One measured column, or else one drive, whose line is `fitted` and which has no data.
#[derive(Default)]
pub(super) struct Curves<'a> {
    pub(super) label: &'a str,
    pub(super) unit: &'a str,
    pub(super) left_out: Vec<Point>,
    pub(super) data: Vec<Point>,
    pub(super) fitted: Vec<Point>,
    pub(super) residuals: Vec<Point>,
}

/// Those at which to draw a fit to so many `rows`, from zero to `span`.
pub(super) fn curve_times(span: f64, rows: usize) -> Vec<f64> {
    let points = FEWEST_POINTS.max(2 * rows);
    Vec::from_iter((0..=points).map(|at| span * at as f64 / points as f64))
}

/// They are against time, unless there is another axis `across`.
pub(super) fn figure(model: &str, rows: usize, across: Option<Axis>, all: Vec<Curves>) -> Figure {
    let (first, last) = extremes(all[0].left_out.iter().chain(&all[0].data).map(|it| it.0));
    // Labels of six digits could not tell the seconds of a calendar clock apart.
    let is_far = across.is_none() && last > first && first.abs() > 1e3 * (last - first);
    let (origin, label) = if is_far {
        (first, format!("t − {first}"))
    } else {
        (0.0, "t".into())
    };
    let across = across.unwrap_or(Axis::linear(label, "s"));
    let series = |name, ink, points: Vec<Point>| {
        Series::new(
            name,
            ink,
            points
                .into_iter()
                .map(|(time, value)| (time - origin, value)),
        )
    };
    let mut panels = Vec::new();
    for mut curves in all {
        let mut add = |label: &str, series, height| {
            let axes = [across.clone(), Axis::linear(label, curves.unit)];
            panels.push(Panel::new(axes, series, height));
        };
        if curves.fitted.len() > MOST_POINTS {
            curves.fitted = thinned(&curves.fitted);
        }
        if curves.data.is_empty() {
            add(
                curves.label,
                vec![series("", Ink::Line(0), curves.fitted)],
                390,
            );
            continue;
        }
        let compared = vec![
            series("left out", Ink::Faint, curves.left_out),
            series("data", Ink::Dots, curves.data),
            series("fit", Ink::Line(1), curves.fitted),
        ];
        add(curves.label, compared, 690);
        add(
            "residual",
            vec![series("", Ink::Dots, curves.residuals)],
            390,
        );
    }
    let title = format!("{model} fitted to {}", counted(rows as u64, "row"));
    Figure::new(&title, panels).aligned()
}

/// Of a built-in model.
pub(super) fn comparison(job: &Job, fit: &Fit) -> Option<Figure> {
    let (samples, size) = (fit.samples, job.unit_size());
    let (states, times) = (
        fit.states(fit.window.clone())?,
        curve_times(fit.span(), fit.window.len()),
    );
    let curve = fit.model.trace(&fit.parameters, &times)?;
    let is_used = |row: &usize| fit.window.contains(row) && !fit.is_glitch[*row];
    let (used, unused): (Vec<_>, Vec<_>) = (0..samples.len()).partition(is_used);
    let mut all = Vec::new();
    for (axis, (values, label)) in samples.values.iter().zip(&job.series.labels).enumerate() {
        let point = |&row: &usize| (samples.times[row], values[row] / size);
        let fitted = (times.iter().zip(&curve))
            .map(|(time, state)| (fit.start() + time, state[2 * axis] / size));
        let residual = |&row: &usize| {
            let state = states[row - fit.window.start];
            (samples.times[row], (values[row] - state[2 * axis]) / size)
        };
        all.push(Curves {
            label,
            unit: job.symbol(),
            left_out: unused.iter().map(point).collect(),
            data: used.iter().map(point).collect(),
            fitted: fitted.collect(),
            residuals: used.iter().map(residual).collect(),
        });
    }
    all.extend(job.series.drive.as_ref().map(|drive| Curves {
        label: &drive.label,
        unit: drive.symbol(),
        fitted: drive.corners(samples.times[samples.len() - 1]),
        ..Curves::default()
    }));
    let across = (job.distance_label.as_ref()).map(|label| Axis::linear(label, job.si_symbol()));
    Some(figure(job.subject.name(), used.len(), across, all))
}
