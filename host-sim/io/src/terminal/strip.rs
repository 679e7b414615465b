//! A live chart of the last few seconds, in a fixed amount of memory and with no peak lost.

use super::layout::cut_top;
use pendulo_message::text::significant;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Stylize};
use ratatui::symbols::Marker;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Axis, Chart, Dataset, GraphType, Widget};
use std::collections::VecDeque;

/// About as many as a wide terminal has dots across.
const SLICES: f64 = 500.0;
/// The legend, and three lines of curve.
const LEAST_PANEL_HEIGHT: u16 = 4;
/// Labels are padded to this, so that the panels line up.
const LABEL_WIDTH: usize = 7;
const LEGEND_GAP: &str = "   ";
const COLOURS: [Color; 5] = [
    Color::Yellow,
    Color::Cyan,
    Color::Magenta,
    Color::Green,
    Color::Red,
];

/// A time in s, and a value.
type Point = (f64, f64);

/// One curve.
pub struct Trace {
    name: String,
    unit: String,
    /// From SI to `unit`.
    scale: f64,
    latest: Option<f64>,
    /// Each slice's number, and its lowest and highest point.
    slices: VecDeque<(f64, [Point; 2])>,
}

impl Trace {
    /// `unit` is SI. An angle is shown in degrees.
    pub fn new(name: String, unit: &str) -> Self {
        let (unit, scale) = match unit {
            "rad" => ("°".into(), 1f64.to_degrees()),
            _ => (format!(" {unit}"), 1.0),
        };
        Self {
            name,
            unit,
            scale,
            latest: None,
            slices: VecDeque::new(),
        }
    }

    fn line(&self) -> Vec<Point> {
        let in_order = |&(_, [low, high]): &(f64, [Point; 2])| match low.0 <= high.0 {
            true => [low, high],
            false => [high, low],
        };
        self.slices.iter().flat_map(in_order).collect()
    }

    fn legend(&self) -> String {
        let value = match self.latest {
            None => "?".into(),
            Some(value) if value.abs() < 1e5 && self.scale != 1.0 => format!("{value:.1}"),
            Some(value) if (1e-3..1e4).contains(&value.abs()) => format!("{value:.3}"),
            Some(value) => significant(value, 3),
        };
        format!("{} {value:>7}{}{LEGEND_GAP}", self.name, self.unit)
    }
}

/// Curves against time, with a panel for each unit.
pub struct Strip {
    /// The time across it, in s.
    span: f64,
    now: f64,
    traces: Vec<Trace>,
}

impl Strip {
    pub fn new(span: f64, traces: Vec<Trace>) -> Self {
        let now = 0.0;
        Self { span, now, traces }
    }

    /// Takes an SI value for each trace. `time` must not go back.
    pub fn push(&mut self, time: f64, values: impl IntoIterator<Item = f64>) {
        self.now = time;
        let slice = (time / self.span * SLICES).floor();
        for (trace, value) in self.traces.iter_mut().zip(values) {
            let value = *trace.latest.insert(value * trace.scale);
            let slices = &mut trace.slices;
            while (slices.pop_front_if(|(old, _)| *old <= slice - SLICES)).is_some() {}
            match slices.back_mut().filter(|(last, _)| *last == slice) {
                _ if !value.is_finite() => {}
                Some((_, [low, _])) if value < low.1 => *low = (time, value),
                Some((_, [_, high])) if value > high.1 => *high = (time, value),
                Some(_) => {}
                None => slices.push_back((slice, [(time, value); 2])),
            }
        }
    }

    /// The traces of each unit, with their colours.
    fn panels(&self) -> Vec<Vec<(&Trace, Color)>> {
        let mut panels: Vec<Vec<(&Trace, Color)>> = Vec::new();
        for coloured in self.traces.iter().zip(COLOURS.into_iter().cycle()) {
            match (panels.iter_mut()).find(|panel| panel[0].0.unit == coloured.0.unit) {
                Some(panel) => panel.push(coloured),
                None => panels.push(vec![coloured]),
            }
        }
        panels
    }

    fn draw_curves(&self, panel: &[(&Trace, Color)], timed: bool, area: Rect, buffer: &mut Buffer) {
        let lines: Vec<_> = panel.iter().map(|(trace, _)| trace.line()).collect();
        let curves = panel.iter().zip(&lines).map(|(&(_, colour), line)| {
            let curve = Dataset::default().data(line).fg(colour);
            curve.marker(Marker::Braille).graph_type(GraphType::Line)
        });
        let [low, high] = round_bounds(lines.iter().flatten().map(|point| point.1));
        let labels = [low, high].map(|value| format!("{:>LABEL_WIDTH$}", significant(value, 5)));
        let end = self.now.max(self.span);
        let ends = [end - self.span, end];
        let times = ends.iter().filter(|_| timed);
        let times = times.map(|time| format!("{time:.1} s"));
        Chart::new(curves.collect())
            .x_axis(Axis::default().bounds(ends).labels(times))
            .y_axis(Axis::default().bounds([low, high]).labels(labels))
            .render(area, buffer);
    }
}

/// A panel for which there is no room keeps only its legend.
impl Widget for &Strip {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        /// For the time axis and its labels.
        const FOOT: u16 = 2;

        let panels = self.panels();
        let spare = area.height.saturating_sub(panels.len() as u16 + FOOT);
        let charted = (spare / (LEAST_PANEL_HEIGHT - 1)).min(panels.len() as u16);
        let mut rest = area;
        for (panel, place) in panels.iter().zip(0..) {
            let legend =
                (panel.iter()).map(|(trace, colour)| Span::from(trace.legend()).fg(*colour));
            // A number that is cut short would read as another.
            let mut room = usize::from(area.width) + LEGEND_GAP.len();
            let whole = legend.take_while(|entry| {
                let rest = room.checked_sub(entry.width());
                rest.inspect(|&rest| room = rest).is_some()
            });
            Line::from_iter(whole).render(cut_top(&mut rest, 1), buffer);
            if place < charted {
                let is_last = place + 1 == charted;
                let odd_lines = if place == 0 { spare % charted } else { 0 };
                let height = spare / charted + odd_lines + if is_last { FOOT } else { 0 };
                self.draw_curves(panel, is_last, cut_top(&mut rest, height.into()), buffer);
            }
        }
    }
}

/// Round numbers on either side of the values, so that the axis seldom moves.
fn round_bounds(values: impl Iterator<Item = f64> + Clone) -> [f64; 2] {
    let low = values.clone().reduce(f64::min).unwrap_or(0.0);
    let high = values.reduce(f64::max).unwrap_or(0.0);
    let size = low.abs().max(high.abs());
    let width = (high - low).max(size / 20.0);
    if !width.is_normal() {
        return [-1.0, 1.0];
    }
    let step = 10f64.powf((width / 2.0).log10().floor());
    let (low, high) = ((low / step).ceil() - 1.0, (high / step).floor() + 1.0);
    [low * step, high * step]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lone_peak_stays_for_the_span_and_memory_does_not_grow() {
        let mut strip = Strip::new(10.0, vec![Trace::new("x".into(), "m")]);
        for step in 0..30_000 {
            let time = f64::from(step) / 1e3;
            strip.push(time, [if step == 15_007 { 9.0 } else { 0.0 }]);
            assert!(strip.traces[0].slices.len() <= SLICES as usize);
            if let 24_900 | 25_100 = step {
                let is_shown = strip.traces[0].line().contains(&(15.007, 9.0));
                assert_eq!(is_shown, step == 24_900);
            }
        }
    }
}
