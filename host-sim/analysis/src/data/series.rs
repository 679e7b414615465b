//! The rows and columns that a command works on.

use super::choice::{self, Wanted};
use super::measure::{Kind, Measure};
use super::options::Request;
use super::remarks::{Remarks, left_out, refuse};
use super::table::Table;
use super::time;
use pendulo_message::text::{brief, printable, quoted};
use pendulo_sim::Error;
use std::f64::consts::TAU;

/// So that squares and sums of them cannot overflow.
const LARGEST: f64 = 1e100;

/// At least one row. Every number is finite.
#[derive(Clone)]
pub struct Series {
    /// In s, and never falling. It is empty for a [`Wanted::Path`] with no times.
    pub(crate) times: Vec<f64>,
    /// A list for each column, in `unit`.
    pub(crate) values: Vec<Vec<f64>>,
    /// The file's line for each row.
    pub(crate) lines: Vec<u32>,
    /// What the file calls each column, fit to print.
    pub(crate) labels: Vec<String>,
    pub unit: Option<Measure>,
    /// Whether the first column's label is that of a position, or that of a speed or the like.
    pub(crate) is_position: bool,
    pub(crate) is_derived: bool,
    pub remarks: Remarks,
}

impl Series {
    /// Keeps only these rows, in this order.
    pub(crate) fn keep(&mut self, rows: &[usize]) {
        self.lines = rows.iter().map(|&row| self.lines[row]).collect();
        for list in self
            .values
            .iter_mut()
            .chain([&mut self.times])
            .filter(|list| !list.is_empty())
        {
            *list = rows.iter().map(|&row| list[row]).collect();
        }
    }

    pub(super) fn take(table: &Table, request: &Request, wanted: Wanted) -> Result<Self, Error> {
        let stated_time = request
            .time
            .map(|text| choice::named(table, "--time", text))
            .transpose()?;
        let chosen = choice::values(table, request, wanted, stated_time)?;
        if stated_time.is_some_and(|index| chosen.contains(&index)) {
            return refuse("--time and --value name the same column");
        }
        let time_column = stated_time.or_else(|| time::column(table, request, &chosen));
        let mut remarks = table.remarks.clone();
        let mut rows = complete_rows(table, time_column, &chosen, &mut remarks)?;
        let numbers = |index: usize, rows: &[usize]| -> Vec<f64> {
            rows.iter()
                .filter_map(|&row| table.columns[index].get(row))
                .collect()
        };
        let lines =
            |rows: &[usize]| -> Vec<u32> { rows.iter().map(|&row| table.lines[row]).collect() };

        let mut times = Vec::new();
        if let Some(index) = time_column {
            times = numbers(index, &rows);
            time::to_seconds(&mut times, table, index, request, &mut remarks)?;
        } else if let Some(rate) = request.rate {
            remarks.note(format!("the rows are evenly spaced, at {} Hz", brief(rate)));
            times.extend(rows.iter().map(|&row| row as f64 / rate));
        } else if wanted != Wanted::Path || request.span.is_some() {
            return Err(time::missing(table));
        }
        if times.iter().any(|time| time.abs() > LARGEST) {
            return refuse("its times are too large; see --time-unit and --rate");
        }
        if !times.is_empty() {
            let mut order = time::in_order(&times, &lines(&rows), &mut remarks)?;
            if let Some(span) = &request.span {
                let (first, last) = (times[order[0]], times[order[order.len() - 1]]);
                order.retain(|&place| span.contains(&times[place]));
                if order.is_empty() {
                    return refuse(format!(
                        "no row is within --from and --to: its times run from {first} to {last} s"
                    ));
                }
            }
            times = order.iter().map(|&place| times[place]).collect();
            rows = order.into_iter().map(|place| rows[place]).collect();
        }

        let (unit, factors) = common_unit(table, request, &chosen, &mut remarks)?;
        let values = chosen.iter().zip(factors).map(|(&index, factor)| {
            let mut values = numbers(index, &rows);
            values.iter_mut().for_each(|value| *value *= factor);
            values
        });
        let label = |&index: &usize| match table.columns[index].label.as_str() {
            "" => format!("column {}", index + 1),
            label => printable(&label.chars().take(40).collect::<String>()),
        };
        let name = &table.columns[chosen[0]].name;
        Ok(Self {
            times,
            values: values.collect(),
            lines: lines(&rows),
            labels: chosen.iter().map(label).collect(),
            unit,
            is_position: name.is_position(),
            is_derived: name.is_derived(),
            remarks,
        })
    }
}

/// The rows with a number in each of these columns.
fn complete_rows(
    table: &Table,
    time: Option<usize>,
    values: &[usize],
    remarks: &mut Remarks,
) -> Result<Vec<usize>, Error> {
    let used: Vec<_> = time.iter().chain(values).copied().collect();
    let has = |index: usize, row| {
        table.columns[index]
            .get(row)
            .is_some_and(|value| value.abs() < LARGEST)
    };
    let all = 0..table.lines.len();
    let rows: Vec<_> = all
        .clone()
        .filter(|&row| used.iter().all(|&index| has(index, row)))
        .collect();
    for &index in &used {
        let (column, source) = (&table.columns[index], table.describe(index));
        let (lines, text) = &column.unreadable;
        if column.numbers().next().is_none() {
            return refuse(match lines.first() {
                Some(line) => format!("{source} has no numbers: line {line} has {}", quoted(text)),
                None => format!("{source} has no numbers"),
            });
        }
        let cause = format!(
            "{source} has {}, which is not a number like the others",
            quoted(text)
        );
        remarks.warnings.extend(left_out(lines, &cause));
        // Where a run is merely shorter than those beside it, nothing is lost.
        let is_lost = |&row: &usize| {
            let is_within = rows.first() < Some(&row) && Some(&row) < rows.last();
            !has(index, row)
                && (is_within
                    || values.iter().any(|&index| has(index, row))
                    || table.columns.len() == 2)
                && lines.binary_search(&table.lines[row]).is_err()
                && used.iter().any(|&index| has(index, row))
        };
        let lost: Vec<_> = all
            .clone()
            .filter(is_lost)
            .map(|row| table.lines[row])
            .collect();
        let cause = format!("{source} has no value");
        remarks.notes.extend(left_out(&lost, &cause));
    }
    match rows.is_empty() {
        true => refuse(format!(
            "no row has a number in each of columns {}; see --time and --value",
            table.list(used)
        )),
        false => Ok(rows),
    }
}

/// The unit of the values, and what to multiply each column by to have it.
fn common_unit(
    table: &Table,
    request: &Request,
    chosen: &[usize],
    remarks: &mut Remarks,
) -> Result<(Option<Measure>, Vec<f64>), Error> {
    let own = |index: usize| table.columns[index].name.unit.clone();
    let unit = (request.unit.clone())
        .or_else(|| chosen.iter().find_map(|&index| own(index)))
        .or_else(|| is_monitored_angle(table, chosen[0]).then(|| Measure::named("rad")));
    let mut factors = Vec::new();
    for &index in chosen {
        let source = table.describe(index);
        let column_unit = request.unit.clone().or(own(index)).or(unit.clone());
        factors.push(match (&column_unit, &unit) {
            (Some(own), Some(unit)) if own.kind == unit.kind && own.kind != Kind::Other => {
                own.size / unit.size
            }
            (own, unit) if own == unit => 1.0,
            _ => {
                return refuse(format!(
                    "{source} is not in the unit of the other values; see --value and --unit"
                ));
            }
        });
        if let (Some(own), Some(stated)) = (own(index), &request.unit)
            && own.kind != Kind::Other
            && own != *stated
        {
            remarks.warn(format!("--unit overrides the {} of {source}", own.symbol));
        }
        let unit = column_unit.map_or(String::new(), |unit| format!(", in {}", unit.symbol));
        remarks.note(format!("values are {source}{unit}"));
    }
    Ok((unit, factors))
}

/// Whether it has the labels and the unrounded radians that `pendulo monitor` writes.
fn is_monitored_angle(table: &Table, index: usize) -> bool {
    let labels: Vec<_> = table
        .columns
        .iter()
        .map(|column| column.label.as_str())
        .collect();
    let mut angles = table.columns[index].numbers();
    matches!(labels[..], ["t", .., "count"])
        && labels[index] == "angle"
        && angles.clone().all(|angle| angle.abs() < 4.0 * TAU)
        && angles.any(|angle| (angle * 1e6 - (angle * 1e6).round()).abs() > 0.01)
}
