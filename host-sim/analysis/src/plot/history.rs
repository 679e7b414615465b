//! Every column of a run against time: one panel for each unit. A field's shapes come first.

use super::envelope::Envelope;
use super::{Axis, Figure, Ink, Panel, Series};
use crate::titles::title;
use pendulo_sim::Run;

/// In letters. More names than this overrun the side of a panel, and are left to the legend.
const LONGEST_LIST: usize = 18;

pub fn figure(run: &Run, envelope: &Envelope) -> Figure {
    let (columns, mut panels) = (run.columns(), Vec::new());
    let profiles = envelope.profiles.kept.iter().enumerate();
    let shapes =
        profiles.map(|(index, it)| Series::new(&it.label, Ink::Line(index), it.points.clone()));
    let axes = [Axis::linear("x", "m"), Axis::linear("height", "m")];
    panels.extend(Some(Panel::new(axes, shapes.collect(), 640)).filter(|it| !it.is_empty()));

    for (first, unit) in columns.iter().map(|column| column.unit()).enumerate() {
        let alike = Vec::from_iter((0..columns.len()).filter(|&it| columns[it].unit() == unit));
        if alike[0] != first {
            continue;
        }
        let names = Vec::from_iter(alike.iter().map(|&index| columns[index].name()));
        let listed = match names.join(", ") {
            all if all.len() > LONGEST_LIST && names.len() > 1 => format!("{}, …", names[0]),
            all => all,
        };
        let lines = alike
            .iter()
            .zip(&names)
            .enumerate()
            .map(|(colour, (&column, name))| {
                let name = if names.len() > 1 { name } else { "" };
                Series::new(name, Ink::Line(colour), envelope.line(column))
            });
        let axes = [Axis::linear("t", "s"), Axis::linear(listed, unit.symbol())];
        let mut panel = Panel::new(axes, lines.collect(), 460);
        panel.bounds[0] = (0.0, run.time());
        panels.push(panel);
    }
    Figure::new(&title(run), panels)
}
