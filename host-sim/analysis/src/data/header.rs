//! Finds where a table's rows begin, and the names above them.

use super::cell::Cell;
use super::layout::{Layout, kind};
use super::lines::{Line, lines};
use super::measure::symbol;
use super::name::Name;
use super::remarks::{Remarks, left_out, refuse};
use super::split::Splitter;
use pendulo_message::text::quoted;
use pendulo_sim::Error;
use std::collections::{HashSet, VecDeque};
use std::ops::RangeInclusive;

/// Fewer rows of numbers than this, above a header, are settings or scraps of an earlier run.
const FEWEST_ROWS: usize = 4;
/// How many lines of words above the rows may belong to the header.
const MOST_HEADINGS: usize = 12;

#[derive(Default)]
pub(super) struct Header {
    /// One for each column, or none.
    pub(super) labels: Vec<String>,
    /// The first line that may be a row.
    pub(super) first_line: u32,
    /// Names and values from above the table.
    pub(super) settings: Vec<(String, String)>,
}

struct Heading {
    line: u32,
    cells: Vec<String>,
    has_values: bool,
}

impl Header {
    pub(super) fn find(
        text: &str,
        range: &RangeInclusive<u32>,
        layout: &mut Layout,
        remarks: &mut Remarks,
    ) -> Result<Self, Error> {
        let (mut headings, rows) = opening(text, range, layout, remarks);
        let Some(first) = rows.first() else {
            return refuse("it has no rows of numbers");
        };
        let mut header = Self {
            first_line: first.line,
            ..Self::default()
        };
        let is_lone = |row: &Heading| {
            let values = row.cells.iter().filter(|cell| kind(cell).is_value());
            values.count() > layout.usual_cells && rows.len() == FEWEST_ROWS
        };
        if is_lone(first) && !rows[1..].iter().any(is_lone) {
            let names = headings.pop_back_if(|names| names.cells.len() == first.cells.len());
            let names = names.map_or(Vec::new(), |names| names.cells);
            header.settings = names.into_iter().zip(first.cells.clone()).collect();
            header.first_line += 1;
            remarks.note(format!(
                "line {} is taken as settings, not data",
                first.line
            ));
        }

        let headings = headings.make_contiguous();
        let width = layout.usual_width;
        let fits = |heading: &Heading| match layout.splitter.separator {
            ' ' => heading.cells.len() == layout.usual_cells,
            _ => heading.cells.len() >= width,
        };
        let found = (headings
            .iter()
            .rposition(|row| fits(row) && !row.has_values))
        .or_else(|| {
            headings
                .iter()
                .rposition(fits)
                .filter(|at| at + 1 == headings.len())
        });
        match (found, headings.last()) {
            (Some(at), _) => {
                header.labels = rejoined(labels(&headings[..=at], width), layout.full_width);
                if header.first_line == first.line {
                    header.first_line = (headings[at].line + 1).max(*range.start());
                }
            }
            (None, Some(last)) if last.cells.len() > 1 && !last.has_values => {
                let cause = format!(
                    "line {} has {} names, from {}, but the rows have {width} numbers",
                    last.line,
                    last.cells.len(),
                    quoted(&last.cells[0])
                );
                let separator = layout.splitter.separator;
                if separator == ',' && layout.is_all_whole {
                    return refuse(format!(
                        "{cause}. If commas also mark the decimals, save it with semicolons or \
                         tabs between the columns; if not, name every column"
                    ));
                }
                let list = match separator {
                    ' ' => &mut remarks.notes,
                    _ => &mut remarks.warnings,
                };
                list.push(format!("{cause}, so it is not taken as the header"));
            }
            _ => {}
        }
        Ok(header)
    }
}

/// The last lines of words above the table, and its first few rows.
fn opening(
    text: &str,
    range: &RangeInclusive<u32>,
    layout: &mut Layout,
    remarks: &mut Remarks,
) -> (VecDeque<Heading>, Vec<Heading>) {
    let (mut headings, mut rows) = (VecDeque::<Heading>::new(), Vec::new());
    let mut rows_before_words = Vec::new();
    for line in lines(text).take_while(|line| line.number <= *range.end()) {
        let cells = layout.splitter.cells(line.text);
        let numeric = cells.iter().zip(&layout.is_numeric).filter(|(_, is)| **is);
        let kinds: Vec<_> = numeric.map(|(cell, _)| kind(cell)).collect();
        let has_values = kinds.iter().any(|cell| cell.is_value());
        let has_words = kinds.contains(&Cell::Text);
        let mut found = Heading {
            line: line.number,
            cells,
            has_values,
        };
        if has_values && !has_words && !line.is_comment {
            if range.contains(&line.number) {
                rows.push(found);
            }
            if rows.len() == FEWEST_ROWS {
                break;
            }
        } else if has_words && is_heading(&line) && (rows.is_empty() || !has_values) {
            if layout.splitter.separator == ' ' {
                found.cells = spaced_names(line.text, layout.usual_cells);
            }
            let names = found.cells.iter().filter(|cell| !cell.is_empty()).count();
            if !rows.is_empty() {
                if line.is_comment || names < layout.usual_width.max(2) {
                    continue;
                }
                rows_before_words = std::mem::take(&mut rows);
            }
            if headings.len() == MOST_HEADINGS {
                // Damaged rows must not push the header out.
                headings.remove(headings.iter().position(|row| row.has_values).unwrap_or(0));
            }
            headings.push_back(found);
        }
    }
    // Then the words were a footer.
    if let (Some(first), true) = (rows_before_words.first(), rows.is_empty()) {
        headings.retain(|heading| heading.line < first.line);
        rows = rows_before_words;
    } else {
        let lines: Vec<_> = rows_before_words.iter().map(|row| row.line).collect();
        let note = left_out(&lines, "numbers above the header");
        remarks.notes.extend(note);
    }
    (headings, rows)
}

/// Rules, code fences and Excel's `sep=;` are not.
fn is_heading(line: &Line) -> bool {
    let has_word = line
        .text
        .contains(|letter: char| letter.is_alphanumeric() || letter == '°');
    has_word && !line.text.starts_with("```") && !line.text.starts_with("sep=")
}

/// Over columns that spaces separate, names may hold spaces too. This tries for `count` names.
fn spaced_names(text: &str, count: usize) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let all = Splitter::new(' ').cells(text);
    let is_units = all.iter().all(|word| word.starts_with(['(', '[']));
    for word in all {
        match words.last_mut() {
            Some(last)
                if !is_units && (word.starts_with(['(', '[', '/']) || last.ends_with('/')) =>
            {
                *last += &format!(" {word}");
            }
            _ => words.push(word),
        }
    }
    let apart = |gap: &str| {
        let names = text
            .split(gap)
            .map(str::trim)
            .filter(|name| !name.is_empty());
        Some(names.map(String::from).collect::<Vec<_>>()).filter(|names| names.len() == count)
    };
    ["\t", ",", "  "]
        .into_iter()
        .find_map(apart)
        .unwrap_or(words)
}

/// Puts each unit back with its name, if separators part them as in `Time,(s),Angle,(deg)`, so that
/// there are more labels than the `width` of the rows.
fn rejoined(labels: Vec<String>, width: usize) -> Vec<String> {
    // `s`, `m` and `h` are also names.
    let is_unit =
        |cell: &str| cell.starts_with(['(', '[']) || (cell.len() > 1 && symbol(cell).is_some());
    let mut joined: Vec<String> = Vec::new();
    for label in &labels {
        match joined.last_mut() {
            Some(name) if is_unit(label) && !is_unit(name) && Name::new(name).unit.is_none() => {
                *name += &format!(" {label}");
            }
            _ => joined.push(label.clone()),
        }
    }
    let has_surplus = labels.iter().skip(width).any(|label| !label.is_empty());
    let names = joined.iter().rposition(|label| !label.is_empty());
    match has_surplus && names.is_some_and(|last| last + 1 >= width) {
        true => joined,
        false => labels,
    }
}

/// From the last of `headings`, which may be a row of units, and may be under a row of runs' names.
fn labels(headings: &[Heading], width: usize) -> Vec<String> {
    fn bare(cell: &str) -> &str {
        cell.trim_matches(['(', ')', '[', ']'])
    }
    let mut rows = headings.iter().rev().map(|row| &row.cells).peekable();
    let mut labels = rows.next().cloned().unwrap_or_default();
    let written = || labels.iter().filter(|cell| !cell.is_empty());
    let units = written().filter(|cell| {
        let unit = bare(cell);
        unit.len() < cell.len() || symbol(unit.split('/').next().unwrap_or(unit)).is_some()
    });
    // `t, s` and `t, h` are names.
    let is_units = units.count() * 2 >= written().count()
        && !written().any(|cell| Name::new(cell).has_time_word());
    if let Some(names) = rows.next_if(|names| is_units && names.len() >= width) {
        let units = labels
            .iter()
            .map(|unit| bare(unit))
            .chain(std::iter::repeat(""));
        let label = |(name, unit): (&String, &str)| match unit {
            "" | "-" => name.clone(),
            _ => format!("{name} ({unit})"),
        };
        labels = names.iter().zip(units).map(label).collect();
    }
    let mut seen = HashSet::new();
    if labels
        .iter()
        .any(|label| !label.is_empty() && !seen.insert(label.clone()))
        && let Some(runs) = rows
            .take(2)
            .filter(|runs| runs.len() > 1)
            .reduce(|_, upper| upper)
    {
        let mut run = "";
        for (index, label) in labels.iter_mut().enumerate() {
            run = runs
                .get(index)
                .filter(|name| !name.is_empty())
                .map_or(run, String::as_str);
            if !run.is_empty() && !label.is_empty() {
                *label = format!("{run}: {label}");
            }
        }
    }
    // CASSY writes `DEF="Zeit" t / s`.
    let tidy = |label: &String| {
        label
            .trim_start_matches("DEF=")
            .replace('"', "")
            .replace('\n', " ")
    };
    labels.iter().map(tidy).collect()
}
