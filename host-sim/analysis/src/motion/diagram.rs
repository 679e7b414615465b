//! A motion diagram: a dot for each position, with arrows for its velocity and acceleration.

use super::{Motion, size};
use crate::plot::{Axis, Figure, Ink, MOST_DOTS, Panel, Series};
use crate::statistics::{scattered, widest_range};
use pendulo_message::text::significant;

/// More would hide each other.
const MOST_ARROWS: usize = 40;
/// The longest of each kind, as a share of the path's size.
const LONGEST_ARROWS: [f64; 2] = [0.16, 0.11];

impl Motion {
    /// One coordinate is drawn against time, two as a path, and three as two views of the path.
    pub fn diagram(&self) -> Figure {
        let views: &[(Option<usize>, usize)] = match self.positions.len() {
            1 => &[(None, 0)],
            2 => &[(Some(0), 1)],
            _ => &[(Some(0), 1), (Some(0), 2)],
        };
        let panels = views.iter().map(|&(across, up)| self.view(across, up));
        Figure::new("Motion diagram", panels.collect()).aligned()
    }

    fn view(&self, across: Option<usize>, up: usize) -> Panel {
        let rows = (0..self.times.len()).step_by(self.times.len().div_ceil(MOST_ARROWS));
        let value = |axis, row, order: usize| self.state(axis, row)[order].unwrap_or(0.0);
        let place = |row: usize| {
            let side = across.map_or(self.times[row], |axis| value(axis, row, 0));
            (side, value(up, row, 0))
        };
        let extent = widest_range(&self.positions);
        let unit = if self.unit.is_empty() {
            "units"
        } else {
            &self.unit
        };

        let mut series = Vec::new();
        for (index, (name, seconds)) in [("velocity", "s"), ("acceleration", "s²")]
            .into_iter()
            .enumerate()
        {
            let length = |row: usize| size(self.states(row), index + 1);
            let rows = rows.clone().filter(|&row| length(row).is_some());
            let longest = rows.clone().filter_map(length).fold(0.0, f64::max);
            let reach = |value: f64| {
                if longest > 0.0 {
                    value / longest * LONGEST_ARROWS[index] * extent
                } else {
                    0.0
                }
            };
            // Against time both arrows are upright, so one is set a little to the side.
            let span = self.times[self.times.len() - 1] - self.times[0];
            let shift = if across.is_none() {
                0.005 * span * index as f64
            } else {
                0.0
            };
            let arrows = rows.flat_map(|row| {
                let (x, y) = place(row);
                let sideways = across.map_or(0.0, |axis| reach(value(axis, row, index + 1)));
                [
                    (x + shift, y),
                    (x + shift + sideways, y + reach(value(up, row, index + 1))),
                ]
            });
            let name = format!(
                "{name} (longest {} {unit}/{seconds})",
                significant(longest, 3)
            );
            series.push(Series::new(&name, Ink::Arrows(index + 1), arrows));
        }
        let dots = scattered(self.times.len(), self.times.len().div_ceil(MOST_DOTS));
        series.push(Series::new("position", Ink::Dots, dots.map(place)));
        let axis = |axis: usize| Axis::linear(&self.labels[axis], &self.unit);
        match across {
            Some(across) => Panel::new([axis(across), axis(up)], series, 990).true_to_scale(),
            None => Panel::new([Axis::linear("t", "s"), axis(up)], series, 990),
        }
    }
}
