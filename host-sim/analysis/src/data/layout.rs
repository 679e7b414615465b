//! Works out a table's separator, width and decimal marks from a sample of its lines.

use super::cell::{Cell, Mark, shown_mark};
use super::lines::Line;
use super::remarks::refuse;
use super::split::Splitter;
use pendulo_message::text::quoted;
use pendulo_sim::Error;
use std::collections::BTreeMap;

pub(super) struct Layout {
    pub(super) splitter: Splitter,
    /// How many cells most rows have.
    pub(super) usual_cells: usize,
    /// How many cells most rows have, up to the last that is a value.
    pub(super) usual_width: usize,
    /// The greatest such width that is no rarity.
    pub(super) full_width: usize,
    /// Whether each column holds more values than words.
    pub(super) is_numeric: Vec<bool>,
    /// Whether no number has a point, so that commas may have split them.
    pub(super) is_all_whole: bool,
    pub(super) marks: Marks,
}

pub(super) fn kind(cell: &str) -> Cell {
    Cell::read(cell, Mark::Point)
}

impl Layout {
    pub(super) fn find(sample: &[Line], decimal: Option<Mark>) -> Result<Self, Error> {
        let mut splitter = Splitter::new(separator(sample, decimal)?);
        let rows = sample
            .iter()
            .map(|line| (line.number, splitter.cells(line.text)));
        let width = |cells: &[String]| cells.iter().rposition(|cell| kind(cell).is_value());
        let rows: Vec<_> = rows.filter(|(_, cells)| width(cells).is_some()).collect();
        if rows.is_empty() {
            return refuse("it has no rows of numbers");
        }
        let widths = rows.iter().filter_map(|(_, cells)| Some(width(cells)? + 1));
        let mut widths: Vec<_> = widths.collect();
        widths.sort_unstable();

        let mut lead = vec![0; widths[widths.len() - 1]];
        for (_, cells) in &rows {
            for (lead, cell) in lead.iter_mut().zip(cells) {
                *lead += i32::from(kind(cell).is_value()) - i32::from(kind(cell) == Cell::Text);
            }
        }
        let cells = || {
            let numbered = rows.iter().flat_map(|(line, cells)| {
                (cells.iter().enumerate()).map(|(column, cell)| (*line, column, cell.as_str()))
            });
            numbered.filter(|(.., cell)| matches!(kind(cell), Cell::Number(..)))
        };
        Ok(Self {
            splitter,
            usual_cells: commonest(rows.iter().map(|(_, cells)| cells.len())),
            usual_width: commonest(widths.iter().copied()),
            full_width: widths[widths.len() - 1 - widths.len() / 20],
            is_numeric: lead.iter().map(|&lead| lead > 0).collect(),
            is_all_whole: cells().all(|(.., cell)| !cell.contains(['.', ','])),
            marks: Marks::find(cells(), decimal)?,
        })
    }
}

fn commonest(counts: impl Iterator<Item = usize>) -> usize {
    let mut tally = BTreeMap::new();
    counts.for_each(|count| *tally.entry(count).or_insert(0) += 1);
    let commonest = tally.into_iter().max_by_key(|&(_, times)| times);
    commonest.map_or(0, |(count, _)| count)
}

/// The one that leaves the most numbers, and the fewest scraps of numbers.
fn separator(sample: &[Line], decimal: Option<Mark>) -> Result<char, Error> {
    let score = |&separator: &char| {
        let (mut splitter, mut score) = (Splitter::new(separator), 0i64);
        for line in sample {
            splitter.split(line.text, |cell| {
                let has_digit = cell.contains(|letter: char| letter.is_ascii_digit());
                let is_scrap = || {
                    let is_mark = |letter| "\t;,|".contains(letter);
                    has_digit && (cell.contains(is_mark) || !cell.contains(char::is_alphabetic))
                };
                score += match kind(cell) {
                    // It may be two numbers as well as one with its thousands set apart.
                    Cell::Number(_, None) if cell.contains(' ') => 0,
                    Cell::Number(_, Some(_)) => 3,
                    Cell::Number(..) | Cell::Clock(_) => 2,
                    Cell::Text if is_scrap() => -2,
                    _ => 0,
                };
            });
        }
        score
    };
    // The last wins a tie.
    let best = [' ', '|', ',', ';', '\t'].into_iter().max_by_key(score);
    match best {
        Some(',') if is_one_column(sample, decimal)? => Ok(';'),
        best => Ok(best.unwrap_or(',')),
    }
}

/// Whether lines such as `12,5` each hold one number, and not two.
fn is_one_column(sample: &[Line], decimal: Option<Mark>) -> Result<bool, Error> {
    let has_value = |line: &&Line| {
        line.text
            .split(',')
            .any(|cell| kind(cell.trim()).is_value())
    };
    let rows: Vec<_> = sample.iter().filter(has_value).collect();
    let single = rows.iter().filter(|line| kind(line.text).is_value());
    let halves = single.clone().filter_map(|line| line.text.split_once(','));
    let firsts: Vec<f64> = halves.filter_map(|(first, _)| first.parse().ok()).collect();
    if single.count() * 10 < rows.len() * 9 || firsts.len() * 3 < rows.len() || rows.is_empty() {
        return Ok(false);
    }
    let header = sample.iter().take_while(|line| !has_value(line)).last();
    let counts_up =
        firsts.windows(2).filter(|pair| pair[0] >= pair[1]).count() <= firsts.len() / 10;
    match (decimal, header) {
        (Some(mark), _) => Ok(mark == Mark::Comma),
        _ if counts_up => Ok(false),
        (_, Some(header)) => Ok(!header.text.contains(',')),
        _ => refuse(format!(
            "line {}, {}, may be one number or two; give --decimal comma or --decimal point",
            rows[0].number,
            quoted(rows[0].text)
        )),
    }
}

/// How to read a number such as `1,234` in each column.
pub(super) struct Marks {
    columns: BTreeMap<usize, Mark>,
    pub(super) usual: Mark,
}

impl Marks {
    /// From numbers, each after its line and its column. A column's other numbers settle it, or
    /// else those of the other columns.
    pub(super) fn find<'a>(
        numbers: impl Iterator<Item = (u32, usize, &'a str)>,
        stated: Option<Mark>,
    ) -> Result<Self, Error> {
        let (mut commas_ahead, mut doubtful) = (BTreeMap::new(), None);
        for (line, column, text) in numbers.filter(|_| stated.is_none()) {
            match shown_mark(text) {
                Some(Mark::Comma) => *commas_ahead.entry(column).or_insert(0) += 1,
                Some(Mark::Point) => *commas_ahead.entry(column).or_insert(0) -= 1,
                None if text.contains(',') => doubtful = doubtful.or(Some((line, text))),
                None => {}
            }
        }
        if let Some((line, text)) = doubtful.filter(|_| commas_ahead.is_empty()) {
            return refuse(format!(
                "in line {line}, the comma in {} may mark decimals or thousands; \
                 give --decimal comma or --decimal point",
                quoted(text)
            ));
        }
        let mark = |ahead: i64| if ahead > 0 { Mark::Comma } else { Mark::Point };
        Ok(Self {
            usual: stated.unwrap_or(mark(commas_ahead.values().sum())),
            columns: (commas_ahead.into_iter())
                .map(|(column, ahead)| (column, mark(ahead)))
                .collect(),
        })
    }

    pub(super) fn of(&self, column: usize) -> Mark {
        self.columns.get(&column).copied().unwrap_or(self.usual)
    }
}
