//! A motion diagram: a dot for each position, with arrows for its velocity and acceleration.

use super::{Coordinate, Motion};
use crate::plot::{Axis, Figure, Ink, Panel, Series};
use crate::statistics::extremes;
use pendulo_message::text::significant;

/// More would hide each other.
const MOST_ARROWS: usize = 40;
/// The longest of each kind, as a share of the path's size.
const LONGEST_ARROWS: [f64; 2] = [0.16, 0.11];

type Derivative = fn(&Coordinate) -> &Vec<f64>;

impl Motion {
    /// One coordinate is drawn against time, two as a path, and three as two views of the path.
    pub fn diagram(&self) -> Figure {
        let views: &[(Option<usize>, usize)] = match self.coordinates.len() {
            1 => &[(None, 0)],
            2 => &[(Some(0), 1)],
            _ => &[(Some(0), 1), (Some(0), 2)],
        };
        let panels = views.iter().map(|&(across, up)| self.view(across, up));
        Figure::new("Motion diagram", panels.collect()).aligned()
    }

    fn view(&self, across: Option<usize>, up: usize) -> Panel {
        let rows = (0..self.times.len()).step_by(self.times.len().div_ceil(MOST_ARROWS));
        let (heights, side) = (
            &self.coordinates[up],
            across.map(|axis| &self.coordinates[axis]),
        );
        let place = |row: usize| {
            (
                side.map_or(self.times[row], |side| side.positions[row]),
                heights.positions[row],
            )
        };
        let ranges = self
            .coordinates
            .iter()
            .map(|all| extremes(all.positions.iter().copied()));
        let size = ranges.map(|(low, high)| high - low).fold(0.0, f64::max);
        let unit = if self.unit.is_empty() {
            "units"
        } else {
            &self.unit
        };

        let mut series = Vec::new();
        let kinds: [(&str, &str, Derivative); 2] = [
            ("velocity", "s", |all| &all.velocities),
            ("acceleration", "s²", |all| &all.accelerations),
        ];
        for (index, (name, seconds, list)) in kinds.into_iter().enumerate() {
            let rows = rows.clone().filter(|&row| row < list(heights).len());
            let length = |row: usize| {
                (self.coordinates.iter()).fold(0.0, |sum: f64, all| sum.hypot(list(all)[row]))
            };
            let longest = rows.clone().map(length).fold(0.0, f64::max);
            let reach = |value: f64| {
                if longest > 0.0 {
                    value / longest * LONGEST_ARROWS[index] * size
                } else {
                    0.0
                }
            };
            // Against time both arrows are upright, so one is set a little to the side.
            let span = self.times[self.times.len() - 1] - self.times[0];
            let shift = if side.is_none() {
                0.005 * span * index as f64
            } else {
                0.0
            };
            let arrows = rows.flat_map(|row| {
                let (x, y) = place(row);
                let sideways = side.map_or(0.0, |side| reach(list(side)[row]));
                [
                    (x + shift, y),
                    (x + shift + sideways, y + reach(list(heights)[row])),
                ]
            });
            let name = format!(
                "{name} (longest {} {unit}/{seconds})",
                significant(longest, 3)
            );
            series.push(Series::new(&name, Ink::Arrows(index + 1), arrows));
        }
        series.push(Series::new(
            "position",
            Ink::Dots,
            (0..self.times.len()).map(place),
        ));
        let axis = |axis: usize| Axis::linear(&self.labels[axis], &self.unit);
        match across {
            Some(across) => Panel::new([axis(across), axis(up)], series, 990).true_to_scale(),
            None => Panel::new([Axis::linear("t", "s"), axis(up)], series, 990),
        }
    }
}
