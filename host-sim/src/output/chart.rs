//! A run's first column against time, and a field's last shape, in plain text.

use pendulo_analysis::plot::envelope::Envelope;
use pendulo_analysis::plot::profiles;
use pendulo_analysis::plot::scale::{Point, Scale};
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

/// One line fewer than `height`, since the widget would draw a title over the curve.
fn curve(line: &[Point], [across, up]: [&Scale; 2], width: u16, height: u16) -> String {
    let line: Vec<_> = line
        .iter()
        .map(|&(x, y)| (across.of(x), up.of(y)))
        .collect();
    let curve = Dataset::default()
        .marker(Marker::Braille)
        .graph_type(GraphType::Line)
        .data(&line);

    let area = Rect::new(0, 0, width, height - 1);
    let mut buffer = Buffer::empty(area);
    let chart = Chart::new(vec![curve])
        .x_axis(axis(across))
        .y_axis(axis(up));
    chart.render(area, &mut buffer);

    let mut text = String::new();
    for row in buffer.content().chunks(width.into()) {
        let row: String = row.iter().map(|cell| cell.symbol()).collect();
        text += row.trim_end();
        text.push('\n');
    }
    text
}

fn axis(scale: &Scale) -> Axis<'static> {
    let Scale { low, high, .. } = *scale;
    let digits = if high - low < 0.1 * high.abs() { 6 } else { 3 };
    let labels = [low, low.midpoint(high), high].map(|value| significant(value, digits));
    Axis::default().bounds([low, high]).labels(labels)
}
