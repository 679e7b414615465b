//! Picks the columns of times and of values.

use super::name::Name;
use super::options::Request;
use super::remarks::refuse;
use super::table::{Column, Table};
use super::time;
use pendulo_message::text::quoted;
use pendulo_sim::Error;

/// What a command is looking for.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Angle,
    /// Any one column.
    Oscillation,
    Height,
    /// Across and up, with or without times.
    Path,
    /// One to three coordinates.
    Positions,
}

/// The column that `option` names with `text`: a number from 1, a label, or part of just one label.
pub(super) fn named(table: &Table, option: &str, text: &str) -> Result<usize, Error> {
    let (text, all) = (text.trim(), 0..table.columns.len());
    let lower = text.to_lowercase();
    type Test<'a> = &'a dyn Fn(usize, &Column) -> bool;
    let tests: [Test; 5] = [
        &|index, _| text.parse() == Ok(index + 1),
        &|_, column| column.label == text,
        &|_, column| column.label.to_lowercase() == lower,
        &|_, column| column.name.is(text),
        &|_, column| {
            let is_word = text.chars().count() > 2 && text.parse::<usize>().is_err();
            is_word && column.label.to_lowercase().contains(&lower)
        },
    ];
    for test in tests {
        let found: Vec<_> = all
            .clone()
            .filter(|&at| test(at, &table.columns[at]))
            .collect();
        match found[..] {
            [] => {}
            [index] => return Ok(index),
            _ => {
                return refuse(format!(
                    "{option} {} could be any of {}; give its number",
                    quoted(text),
                    table.list(found)
                ));
            }
        }
    }
    refuse(format!(
        "{option} {} is not a column; choose from {}",
        quoted(text),
        table.list(all)
    ))
}

/// The column of times, if there is one, and those of the values.
pub(super) fn columns(
    table: &Table,
    request: &Request,
    wanted: Wanted,
) -> Result<(Option<usize>, Vec<usize>), Error> {
    let stated_time = request.time.map(|text| named(table, "--time", text));
    let stated_time = stated_time.transpose()?;
    let chosen = values(table, request, wanted, stated_time)?;
    if stated_time.is_some_and(|index| chosen.contains(&index)) {
        return refuse("--time and --value name the same column");
    }
    let time = stated_time.or_else(|| time::column(table, request, &chosen));
    Ok((time, chosen))
}

fn values(
    table: &Table,
    request: &Request,
    wanted: Wanted,
    stated_time: Option<usize>,
) -> Result<Vec<usize>, Error> {
    let (counts, count_text) = match wanted {
        Wanted::Path => (2..=2, "two columns, across and then up, as in --value x,y"),
        Wanted::Positions => (1..=3, "one to three columns, as in --value x,y"),
        _ => (1..=1, "one column, as in --value 2"),
    };
    let mut stated = Vec::new();
    for text in request.values {
        match named(table, "--value", text) {
            Err(_) if text.contains(',') => {
                for part in text.split(',') {
                    stated.push(named(table, "--value", part)?);
                }
            }
            found => stated.push(found?),
        }
    }
    if !stated.is_empty() {
        return match counts.contains(&stated.len()) {
            true => Ok(stated),
            false => refuse(format!("--value must name {count_text}")),
        };
    }

    let free = candidates(table, request, wanted, stated_time);
    let those = |test: &dyn Fn(&Name) -> bool| -> Vec<usize> {
        let passes = |name: &Name| test(name) && !name.is_derived();
        (free
            .iter()
            .copied()
            .filter(|&at| passes(&table.columns[at].name)))
        .collect()
    };
    let moving = free
        .iter()
        .copied()
        .filter(|&at| spread(&table.columns[at]) > 0.0);
    let preferences = match wanted {
        Wanted::Angle => vec![
            those(&Name::is_plain_angle),
            those(&Name::is_angle),
            those(&Name::is_pivot_position),
        ],
        Wanted::Oscillation => vec![
            those(&Name::is_position),
            those(&Name::is_plain_angle),
            those(&Name::is_angle),
        ],
        Wanted::Height => vec![those(&Name::is_height), those(&Name::is_position)],
        Wanted::Path | Wanted::Positions => {
            vec![
                those(&Name::is_position),
                those(&Name::is_plain_angle),
                those(&Name::is_angle),
            ]
        }
    };
    let mut preferences = preferences
        .into_iter()
        .chain([moving.collect(), free.clone()]);
    let Some(found) = preferences.find(|found| found.len() >= *counts.start()) else {
        return refuse(format!(
            "too few of its columns hold values: it has {}. --value must name {count_text}",
            table.list(0..table.columns.len())
        ));
    };
    let settled = match wanted {
        _ if found.len() == 1 => Some(found.clone()),
        Wanted::Path | Wanted::Positions => coordinates(table, &found),
        _ => main_axis(table, &found).map(|index| vec![index]),
    };
    match settled.filter(|settled| counts.contains(&settled.len())) {
        Some(settled) => Ok(settled),
        None => refuse(format!(
            "the values could be in any of columns {}; --value must name {count_text}",
            table.list(found)
        )),
    }
}

/// The columns of numbers that are neither times nor counters.
fn candidates(table: &Table, request: &Request, wanted: Wanted, time: Option<usize>) -> Vec<usize> {
    let is_free = |&index: &usize| {
        let column = &table.columns[index];
        let is_data = column.numbers().count() > column.unreadable.0.len();
        is_data && Some(index) != time && !time::is_named(column) && !time::is_counter(column)
    };
    let mut free: Vec<_> = (0..table.columns.len()).filter(is_free).collect();
    let has_time = time.is_some()
        || table
            .columns
            .iter()
            .any(|column| time::is_named(column) && !column.is_stamp);
    let needed = if wanted == Wanted::Path { 2 } else { 1 };
    // With --rate, a first column that rises may be a coordinate.
    let may_be_value = request.rate.is_some() && matches!(wanted, Wanted::Path | Wanted::Positions);
    if !has_time && !may_be_value && free.len() > needed && time::may_be(&table.columns[free[0]]) {
        free.remove(0);
    }
    free
}

/// In order, if they are the coordinates of one point and not several runs.
fn coordinates(table: &Table, found: &[usize]) -> Option<Vec<usize>> {
    let name = |index: usize| &table.columns[index].name;
    let mut axes: Vec<_> = found
        .iter()
        .filter_map(|&at| Some((name(at).axis()?, at)))
        .collect();
    axes.sort_unstable();
    let is_unlabelled = found.iter().all(|&at| table.columns[at].label.is_empty());
    match *found {
        _ if axes.windows(2).any(|pair| pair[0].0 == pair[1].0) => None,
        _ if axes.len() > 1 => Some(axes.into_iter().map(|(_, index)| index).collect()),
        [across, up] | [up, across] if name(up).is_height() && !name(across).is_height() => {
            Some(vec![across, up])
        }
        _ => is_unlabelled.then(|| found.to_vec()),
    }
}

/// Of x, y and z, the one that moves at least three times as far as the others.
fn main_axis(table: &Table, found: &[usize]) -> Option<usize> {
    let has_axis = |&index: &usize| table.columns[index].name.axis().is_some();
    let axes = coordinates(table, found).filter(|axes| axes.iter().all(has_axis))?;
    let mut spreads: Vec<_> = axes
        .iter()
        .map(|&at| (spread(&table.columns[at]), at))
        .collect();
    spreads.sort_by(|a, b| b.0.total_cmp(&a.0));
    (spreads[0].0 > 3.0 * spreads[1].0).then_some(spreads[0].1)
}

/// The mean distance from the mean, or zero for a constant.
fn spread(column: &Column) -> f64 {
    let (count, first) = (
        column.numbers().count() as f64,
        column.numbers().next().unwrap_or(0.0),
    );
    let changes = column.numbers().map(|value| value - first);
    let mean = changes.clone().sum::<f64>() / count;
    changes.map(|change| (change - mean).abs()).sum::<f64>() / count
}
