//! Velocity and acceleration from sampled positions.

mod diagram;

use crate::data::{Kind, Measure, Series, left_out, list_lines};
use crate::statistics::{parabola, quantile, step_sizes, unwrap};
use pendulo_sim::Error;
use std::f64::consts::TAU;
use std::io::{self, Write};

/// So that a row's work is bounded.
pub const WIDEST_SMOOTHING: usize = 201;
const AXES: [&str; 3] = ["x", "y", "z"];

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Difference {
    /// From the rows on both sides. It is exact for a steady acceleration
    Central,
    /// From each row and those after it, so the last rows have none
    Forward,
}

/// Of one coordinate in one row: the position, velocity and acceleration, where it has them.
type State = [Option<f64>; 3];

/// Derivatives are worked out as they are needed, since a long log leaves no room for them.
pub struct Motion {
    times: Vec<f64>,
    /// A list for each coordinate.
    positions: Vec<Vec<f64>>,
    difference: Difference,
    /// How many rows each parabola is fitted to.
    smoothing: usize,
    labels: Vec<String>,
    /// Of the positions, which are in SI units if theirs is known.
    unit: String,
}

impl Motion {
    /// `smoothing` is an odd number of rows, and 3 is none. What was assumed is added to `series`.
    pub fn new(
        series: &mut Series,
        difference: Difference,
        smoothing: usize,
    ) -> Result<Self, Error> {
        let times = &series.times;
        let is_new = |row: usize| row == 0 || times[row] != times[row - 1];
        let is_new: Vec<_> = (0..times.len()).map(is_new).collect();
        let repeats = series.lines.iter().zip(&is_new).filter(|(_, is)| !**is);
        let lines: Vec<_> = repeats.map(|(&line, _)| line).collect();
        let cause = "the time repeats. If it has too few digits, give --rate";
        series.remarks.warnings.extend(left_out(&lines, cause));
        series.retain(&is_new);
        if series.times.len() < smoothing {
            let cause = if smoothing > 3 {
                "--smooth"
            } else {
                "an acceleration"
            };
            return Err(Error::Input(format!(
                "too few rows: {cause} needs {smoothing}, but it has {}",
                series.times.len()
            )));
        }
        warn_of_gaps(series);
        let (times, unit) = (std::mem::take(&mut series.times), series.unit.as_ref());
        let size = unit.map_or(1.0, |unit| unit.size);
        let mut positions = std::mem::take(&mut series.values);
        for positions in &mut positions {
            positions.iter_mut().for_each(|position| *position *= size);
            if unit.is_some_and(|unit| unit.kind == Kind::Angle) && unwrap(positions, TAU) > 0 {
                series.remarks.note("the angle is unwrapped");
            }
        }
        let unit = unit.map_or("", Measure::si_symbol).to_owned();
        series.remarks.note(match unit.as_str() {
            "" => "the results are in the values' own unit, and s".into(),
            unit => format!("the results are in {unit} and s"),
        });
        let mut motion = Self {
            times,
            positions,
            difference: Difference::Central,
            smoothing,
            labels: series.labels.clone(),
            unit,
        };
        let (axes, rows) = (0..motion.positions.len(), 0..motion.times.len());
        if difference == Difference::Forward && smoothing > 3 {
            for axis in axes.clone() {
                let smooth = |row| motion.state(axis, row)[0].unwrap_or(f64::NAN);
                motion.positions[axis] = rows.clone().map(smooth).collect();
            }
        }
        motion.difference = difference;
        let states = axes.flat_map(|axis| rows.clone().map(move |row| (axis, row)));
        let mut numbers = states
            .flat_map(|(axis, row)| motion.state(axis, row))
            .flatten();
        // Far enough from overflow for a speed and for an arrow.
        if !numbers.all(|number| number.abs() < 1e200) {
            let cause = "the times are too close together for the values; see --time and --rate";
            return Err(Error::Input(cause.into()));
        }
        Ok(motion)
    }

    fn state(&self, axis: usize, row: usize) -> State {
        let (times, positions) = (&self.times, &self.positions[axis]);
        // Newton's divided differences, which hold for uneven steps.
        let slope =
            |row: usize| (positions[row + 1] - positions[row]) / (times[row + 1] - times[row]);
        let bend = |row: usize| 2.0 * (slope(row + 1) - slope(row)) / (times[row + 2] - times[row]);
        let first = (row.saturating_sub(self.smoothing / 2)).min(times.len() - self.smoothing);
        match self.difference {
            Difference::Forward => [
                Some(positions[row]),
                (row + 1 < times.len()).then(|| slope(row)),
                (row + 2 < times.len()).then(|| bend(row)),
            ],
            Difference::Central if self.smoothing > 3 => {
                let rows = first..first + self.smoothing;
                let curve = parabola(&times[rows.clone()], &positions[rows], times[row]);
                curve.unwrap_or([f64::NAN; 3]).map(Some)
            }
            Difference::Central => {
                let from_middle =
                    ((times[row] - times[first]) + (times[row] - times[first + 1])) / 2.0;
                let velocity = slope(first) + bend(first) * from_middle;
                [positions[row], velocity, bend(first)].map(Some)
            }
        }
    }

    /// Of each coordinate.
    fn states(&self, row: usize) -> impl Iterator<Item = State> {
        (0..self.positions.len()).map(move |axis| self.state(axis, row))
    }

    /// The columns' names are fixed, so that none of the file's text reaches a spreadsheet.
    pub fn write_csv(&self, out: &mut impl Write) -> io::Result<()> {
        let axes = &AXES[..self.positions.len()];
        let name = |prefix| axes.iter().map(move |axis| format!(",{prefix}{axis}"));
        let names: String = ["", "v", "a"].into_iter().flat_map(name).collect();
        writeln!(out, "t{names},speed")?;
        let (mut digits, mut states) = (ryu::Buffer::new(), Vec::new());
        for (row, &time) in self.times.iter().enumerate() {
            out.write_all(digits.format(time).as_bytes())?;
            states.clear();
            states.extend(self.states(row));
            let cells = (0..3).flat_map(|order| states.iter().map(move |state| state[order]));
            for cell in cells.chain([size(states.iter().copied(), 1)]) {
                out.write_all(b",")?;
                out.write_all(cell.map_or("", |value| digits.format(value)).as_bytes())?;
            }
            out.write_all(b"\n")?;
        }
        Ok(())
    }
}

/// The length of the vector of derivatives of this `order`.
fn size(states: impl IntoIterator<Item = State>, order: usize) -> Option<f64> {
    (states.into_iter()).try_fold(0.0, |sum: f64, state| Some(sum.hypot(state[order]?)))
}

fn warn_of_gaps(series: &mut Series) {
    let times = &series.times;
    let usual = quantile(&mut step_sizes(times), 0.5);
    let gaps = (1..times.len()).filter(|&row| times[row] - times[row - 1] > 10.0 * usual);
    let lines: Vec<_> = gaps.map(|row| series.lines[row]).collect();
    if !lines.is_empty() {
        series.remarks.warn(format!(
            "the times have a long gap before {}, so the derivatives there are rough",
            list_lines(&lines)
        ));
    }
}
