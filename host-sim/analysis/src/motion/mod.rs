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

/// One coordinate. A derivative's list may end before the last row.
struct Coordinate {
    positions: Vec<f64>,
    velocities: Vec<f64>,
    accelerations: Vec<f64>,
}

pub struct Motion {
    times: Vec<f64>,
    coordinates: Vec<Coordinate>,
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
        let is_repeat = |&row: &usize| row > 0 && series.times[row] == series.times[row - 1];
        let (repeats, rows): (Vec<_>, Vec<_>) = (0..series.times.len()).partition(is_repeat);
        let lines: Vec<_> = repeats.iter().map(|&row| series.lines[row]).collect();
        let cause = "the time repeats. If it has too few digits, give --rate";
        series.remarks.warnings.extend(left_out(&lines, cause));
        series.keep(&rows);
        if rows.len() < smoothing {
            let cause = if smoothing > 3 {
                "--smooth"
            } else {
                "an acceleration"
            };
            return Err(Error::Input(format!(
                "too few rows: {cause} needs {smoothing}, but it has {}",
                rows.len()
            )));
        }
        warn_of_gaps(series);
        let (times, unit) = (std::mem::take(&mut series.times), series.unit.as_ref());
        let (size, mut coordinates) = (unit.map_or(1.0, |unit| unit.size), Vec::new());
        for mut positions in std::mem::take(&mut series.values) {
            positions.iter_mut().for_each(|position| *position *= size);
            if unit.is_some_and(|unit| unit.kind == Kind::Angle) && unwrap(&mut positions, TAU) > 0
            {
                series.remarks.note("the angle is unwrapped");
            }
            let coordinate = Coordinate::new(&times, positions, difference, smoothing);
            coordinates.push(coordinate.filter(Coordinate::is_finite).ok_or_else(|| {
                Error::Input(
                    "the times are too close together for the values; see --time and --rate".into(),
                )
            })?);
        }
        let unit = unit.map_or("", Measure::si_symbol).to_owned();
        series.remarks.note(match unit.as_str() {
            "" => "the results are in the values' own unit, and s".into(),
            unit => format!("the results are in {unit} and s"),
        });
        Ok(Self {
            times,
            coordinates,
            labels: series.labels.clone(),
            unit,
        })
    }

    /// The columns' names are fixed, so that none of the file's text reaches a spreadsheet.
    pub fn write_csv(&self, out: &mut impl Write) -> io::Result<()> {
        let axes = &AXES[..self.coordinates.len()];
        let name = |prefix| axes.iter().map(move |axis| format!(",{prefix}{axis}"));
        let names: String = ["", "v", "a"].into_iter().flat_map(name).collect();
        writeln!(out, "t{names},speed")?;
        let lists: [fn(&Coordinate) -> &Vec<f64>; 3] = [
            |all| &all.positions,
            |all| &all.velocities,
            |all| &all.accelerations,
        ];
        let mut digits = ryu::Buffer::new();
        for (row, &time) in self.times.iter().enumerate() {
            out.write_all(digits.format(time).as_bytes())?;
            let cells = lists.iter().flat_map(|list| {
                self.coordinates
                    .iter()
                    .map(move |all| list(all).get(row).copied())
            });
            let speed = (self.coordinates.iter()).try_fold(0.0, |speed: f64, all| {
                Some(speed.hypot(*all.velocities.get(row)?))
            });
            for cell in cells.chain([speed]) {
                out.write_all(b",")?;
                out.write_all(cell.map_or("", |value| digits.format(value)).as_bytes())?;
            }
            out.write_all(b"\n")?;
        }
        Ok(())
    }
}

fn warn_of_gaps(series: &mut Series) {
    let steps = step_sizes(&series.times);
    let usual = quantile(&mut steps.clone(), 0.5);
    let gaps = (0..steps.len()).filter(|&row| steps[row] > 10.0 * usual);
    let lines: Vec<_> = gaps.map(|row| series.lines[row + 1]).collect();
    if !lines.is_empty() {
        series.remarks.warn(format!(
            "the times have a long gap before {}, so the derivatives there are rough",
            list_lines(&lines)
        ));
    }
}

impl Coordinate {
    fn new(
        times: &[f64],
        mut positions: Vec<f64>,
        difference: Difference,
        smoothing: usize,
    ) -> Option<Self> {
        let first_row = |row: usize| {
            row.saturating_sub(smoothing / 2)
                .min(times.len() - smoothing)
        };
        let mut central = (Vec::new(), Vec::new());
        if smoothing > 3 {
            let local = |row| {
                let rows = first_row(row)..first_row(row) + smoothing;
                parabola(&times[rows.clone()], &positions[rows], times[row])
            };
            let curves: Vec<_> = (0..times.len()).map(local).collect::<Option<_>>()?;
            positions = curves.iter().map(|curve| curve[0]).collect();
            central = curves.iter().map(|curve| (curve[1], curve[2])).unzip();
        }
        // Newton's divided differences, which hold for uneven steps.
        let slope =
            |row: usize| (positions[row + 1] - positions[row]) / (times[row + 1] - times[row]);
        let bend = |row: usize| 2.0 * (slope(row + 1) - slope(row)) / (times[row + 2] - times[row]);
        let (velocities, accelerations) = match difference {
            Difference::Forward => (
                (0..times.len() - 1).map(slope).collect(),
                (0..times.len() - 2).map(bend).collect(),
            ),
            Difference::Central if smoothing > 3 => central,
            Difference::Central => (0..times.len())
                .map(|row| {
                    let first = first_row(row);
                    let from_middle =
                        ((times[row] - times[first]) + (times[row] - times[first + 1])) / 2.0;
                    (slope(first) + bend(first) * from_middle, bend(first))
                })
                .unzip(),
        };
        Some(Self {
            positions,
            velocities,
            accelerations,
        })
    }

    fn is_finite(&self) -> bool {
        // Far enough from overflow for a speed and for an arrow.
        let lists = [&self.positions, &self.velocities, &self.accelerations];
        lists.into_iter().flatten().all(|value| value.abs() < 1e200)
    }
}
