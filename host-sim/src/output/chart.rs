//! A run's first column against time and a field's last shape, or one column against another, in plain text.

use pendulo_analysis::plot::envelope::Envelope;
use pendulo_analysis::plot::portrait::Portrait;
use pendulo_analysis::plot::profiles;
use pendulo_analysis::plot::scale::{Point, Scale, evened};
use pendulo_message::text::significant;
use pendulo_sim::Run;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::symbols::Marker;
use ratatui::widgets::{Axis, Chart, Dataset, GraphType, Widget};

/// `height` lines of at most `width` characters. A field takes at least 16 lines.
pub(crate) fn draw(run: &Run, envelope: &Envelope, width: u16, height: u16) -> String {
    let Some(column) = run.columns().first() else {
        return String::new();
    };
    let times = Scale::new((0.0, run.time()), 0.0);
    let (low, high) = envelope.extremes(&[0]);
    // A swing about zero is centred, so that the middle label is zero.
    let size = high.max(-low);
    let swings = high.min(-low) > size / 2.0;
    let values = Scale::new(if swings { (-size, size) } else { (low, high) }, 0.0);
    let title = values.label(column.name(), column.unit().symbol());
    let history = |height| {
        let curve = curve(&envelope.line(0), [&times, &values], width, height);
        format!("{title} against {}\n{curve}", times.label("t", "s"))
    };
    let Some(last) = envelope.profiles.kept.last() else {
        return history(height);
    };
    let [places, heights] = profiles::scales(std::slice::from_ref(last), 0.0);
    let half = (height / 2).max(8) & !1;
    format!(
        "{} against {} at {}\n{}{}",
        heights.label("height", "m"),
        places.label("x", "m"),
        last.label,
        curve(&last.points, [&places, &heights], width, half),
        history(half)
    )
}

/// As [`draw`], for one column against another.
pub(crate) fn path(portrait: &Portrait, width: u16, height: u16) -> String {
    // Labels of a known width leave a known width for the path.
    let gutter = 11.min(width / 3);
    let (track, mut bounds) = (&portrait.track, portrait.track.bounds);
    if portrait.is_to_scale() {
        // A letter is about twice as high as wide, so its 2 by 4 dots are square.
        let dots = [2 * (width - gutter - 1), 4 * (height - 3)];
        bounds = evened(bounds, dots.map(|dots| f64::from(dots - 1)));
    }
    // A slight margin keeps rounding from pushing an extreme off the chart.
    let scales = bounds.map(|bounds| Scale::new(bounds, 1e-9));
    let [across, up] = [0, 1].map(|axis| {
        let column = &portrait.columns[axis];
        scales[axis].label(column.name(), column.unit().symbol())
    });
    let scales = scales.each_ref();
    let (dots, start) = (
        placed(&track.dots(), scales),
        placed(&[track.start], scales),
    );
    let marks = vec![
        Dataset::default().marker(Marker::Braille).data(&dots),
        Dataset::default().marker(Marker::Dot).data(&start),
    ];
    let chart = text(marks, scales, gutter, width, height);
    format!("{up} against {across}, from •\n{chart}")
}

fn placed(points: &[Point], [across, up]: [&Scale; 2]) -> Vec<Point> {
    let place = |&(x, y): &Point| (across.of(x), up.of(y));
    points.iter().map(place).collect()
}

fn curve(line: &[Point], scales: [&Scale; 2], width: u16, height: u16) -> String {
    let line = placed(line, scales);
    let curve = Dataset::default()
        .marker(Marker::Braille)
        .graph_type(GraphType::Line)
        .data(&line);
    text(vec![curve], scales, 0, width, height)
}

/// One line fewer than `height`, since the widget would draw a title over the curve.
fn text(
    marks: Vec<Dataset<'_>>,
    [across, up]: [&Scale; 2],
    gutter: u16,
    width: u16,
    height: u16,
) -> String {
    let area = Rect::new(0, 0, width, height - 1);
    let mut buffer = Buffer::empty(area);
    let chart = Chart::new(marks)
        .x_axis(axis(across, 0))
        .y_axis(axis(up, gutter.into()));
    chart.render(area, &mut buffer);

    let mut text = String::new();
    for row in buffer.content().chunks(width.into()) {
        let row: String = row.iter().map(|cell| cell.symbol()).collect();
        text += row.trim_end();
        text.push('\n');
    }
    text
}

fn axis(scale: &Scale, least_width: usize) -> Axis<'static> {
    let Scale { low, high, .. } = *scale;
    let digits = if high - low < 0.1 * high.abs() { 6 } else { 3 };
    let middle = Some(low.midpoint(high)).filter(|it| it.abs() > 1e-3 * (high - low));
    let labels = [low, middle.unwrap_or(0.0), high]
        .map(|value| format!("{:>least_width$}", significant(value, digits)));
    Axis::default().bounds([low, high]).labels(labels)
}
