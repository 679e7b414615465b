//! The columns of a run against time, with like ones in one panel. A field's shapes come first.

use super::envelope::Envelope;
use super::field::{Quantity, flow};
use super::picture::COLOURS;
use super::portrait::Portrait;
use super::{Axis, Figure, Ink, Panel, Series};
use crate::titles::{listed, title};
use pendulo_sim::{Run, Unit};

/// In letters. More names than this overrun the side of a panel, and are left to the legend.
const LONGEST_LIST: usize = 18;
const MOST_PANELS: usize = 12;
/// A column with no unit shares a panel only if it fills this much of it.
const LEAST_SHARE: f64 = 0.1;

pub fn figure(run: &Run, envelope: &Envelope, portrait: Option<&Portrait>) -> Figure {
    let profiles = envelope.profiles.kept.iter().enumerate();
    let shapes =
        profiles.map(|(index, it)| Series::new(&it.label, Ink::Line(index), it.points.clone()));
    let axes = [Axis::linear("x", "m"), Axis::linear("height", "m")];
    let shapes = Some(Panel::new(axes, shapes.collect(), 640)).filter(|it| !it.is_empty());

    let (groups, left_out) = grouped(run, envelope);
    let histories = groups.iter().map(|group| panel(run, envelope, group));
    let portrait = portrait.map(|portrait| portrait.panel(run));
    let panels = shapes.into_iter().chain(histories).chain(portrait);
    let mut figure = Figure::new(&title(run), panels.collect());
    figure.footnote = (!left_out.is_empty()).then(|| {
        let names = listed(left_out.iter().map(|&it| run.columns()[it].name().into()));
        format!("Left out: {names}. To draw one, add --x t --y NAME.")
    });
    figure
}

/// The columns of each panel, and those that there is no room for.
fn grouped(run: &Run, envelope: &Envelope) -> (Vec<Vec<usize>>, Vec<usize>) {
    let columns = run.columns();
    let are_of_a_size = |group: &[usize]| {
        let (lowest, highest) = envelope.extremes(group);
        group.iter().all(|&column| {
            let (low, high) = envelope.extremes(&[column]);
            // A constant has no detail to lose.
            low == high || high - low >= LEAST_SHARE * (highest - lowest)
        })
    };
    // A lone state's slopes would be wrong for any other column.
    let is_first_alone = flow(run.settings(), against_time(0)).is_some();
    let (mut groups, mut left_out) = (Vec::<Vec<usize>>::new(), Vec::new());
    for (index, column) in columns.iter().enumerate() {
        let takes_it = |group: &Vec<usize>| {
            group.len() < COLOURS.len()
                && !(is_first_alone && group[0] == 0)
                && columns[group[0]].unit() == column.unit()
                && (column.unit() != Unit::NONE || are_of_a_size(&[group, &[index][..]].concat()))
        };
        if !envelope.has_line(index) {
            left_out.push(index);
        } else if let Some(place) = groups.iter().position(takes_it) {
            groups[place].push(index);
        } else if groups.len() < MOST_PANELS {
            groups.push(vec![index]);
        } else {
            left_out.push(index);
        }
    }
    (groups, left_out)
}

fn against_time(column: usize) -> [Quantity; 2] {
    [Quantity::Time, Quantity::Column(column)]
}

fn panel(run: &Run, envelope: &Envelope, group: &[usize]) -> Panel {
    let names = Vec::from_iter(group.iter().map(|&index| run.columns()[index].name()));
    let label = match names.join(", ") {
        all if all.chars().count() > LONGEST_LIST && names.len() > 1 => format!("{}, …", names[0]),
        all => all,
    };
    let lines = (group.iter().zip(&names).enumerate()).map(|(colour, (&column, name))| {
        let name = if names.len() > 1 { name } else { "" };
        Series::new(name, Ink::Line(colour), envelope.line(column))
    });
    let unit = run.columns()[group[0]].unit();
    let axes = [Axis::linear("t", "s"), Axis::linear(label, unit.symbol())];
    let flow = flow(run.settings(), against_time(group[0]));
    let height = if flow.is_some() { 800 } else { 460 };
    let mut panel = Panel::new(axes, lines.collect(), height);
    (panel.bounds[0], panel.flow) = ((0.0, run.time()), flow);
    panel
}
