//! A file's lines, without comment marks and a serial monitor's time stamps.

use super::cell::clock;
use std::ops::RangeInclusive;

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// From 1.
    pub(super) number: u32,
    pub(super) text: &'a str,
    /// In s from midnight.
    pub(super) stamp: Option<f64>,
    /// A comment is never data, but may be the header.
    pub(super) is_comment: bool,
    /// Whether the file ends in it, with no line end.
    pub(super) is_open: bool,
}

/// Those that are not blank.
pub(super) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let (mut rest, mut next_number) = (text, 1);
    let all = std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let (end, spanned) = line_end(rest);
        let line = Line::new(next_number, &rest[..end], end == rest.len());
        rest = rest.get(end + 1..).unwrap_or("");
        next_number += spanned;
        Some(line)
    });
    all.filter(|line| !line.text.trim_start().is_empty())
}

/// The first lines in `range`, and others from all through it: about a thousand, with no comments.
pub(super) fn sample<'a>(text: &'a str, range: &RangeInclusive<u32>) -> Vec<Line<'a>> {
    const HEAD: usize = 100;
    const SPREAD: usize = 1000;
    let (mut sample, mut stride) = (Vec::new(), 1);
    let wanted = lines(text).filter(|line| range.contains(&line.number) && !line.is_comment);
    for (index, line) in wanted.enumerate() {
        if index < HEAD || index % stride == 0 {
            sample.push((index, line));
        }
        if sample.len() > HEAD + SPREAD {
            stride *= 2;
            sample.retain(|(index, _)| *index < HEAD || index % stride == 0);
        }
    }
    sample.into_iter().map(|(_, line)| line).collect()
}

/// Where the first line ends, and how many of the file's it spans: a quoted cell may hold line ends.
fn line_end(text: &str) -> (usize, u32) {
    const MOST_SPANNED: u32 = 4;
    let end_from = |start: usize| text[start..].find('\n').map_or(text.len(), |at| start + at);
    let is_odd = |part: &str| part.contains('"') && part.matches('"').count() % 2 == 1;
    let first = end_from(0);
    // A quote after a digit stands for inches.
    let opens_cell =
        |(before, _): (&str, &str)| before.is_empty() || before.ends_with([',', ';', '\t']);
    if is_odd(&text[..first]) && text[..first].rsplit_once('"').is_some_and(opens_cell) {
        let mut end = first;
        for spanned in 2..=MOST_SPANNED {
            if end == text.len() {
                break;
            }
            end = end_from(end + 1);
            if !is_odd(&text[..end]) {
                return (end, spanned);
            }
        }
    }
    (first, 1)
}

impl<'a> Line<'a> {
    fn new(number: u32, text: &'a str, is_open: bool) -> Self {
        // A logger that loses power leaves zeros. Tabs stay, since they mark blank cells.
        let text = text.trim_matches([' ', '\0', '\x1a']);
        let (stamp, text) = split_stamp(text).map_or((None, text), |(at, rest)| (Some(at), rest));
        // MicroPython prints a row as a tuple or a list.
        let inside = text
            .strip_prefix(['(', '['])
            .and_then(|rest| rest.strip_suffix([')', ']']));
        let text = inside
            .filter(|row| row.contains(", ") && !row.contains([')', ']']))
            .unwrap_or(text);
        let comment = ["#", "//", "%"]
            .iter()
            .find_map(|mark| text.strip_prefix(mark));
        // A first column may be named `#`, or start with an error such as `#N/A`.
        let comment = comment.filter(|rest| {
            let first = rest.split([',', ';', '\t']).next().unwrap_or("");
            let is_error = !first.contains(' ') && (first.ends_with(['!', '?']) || first == "N/A");
            !first.is_empty() && !is_error
        });
        Self {
            number,
            text: comment.map_or(text, str::trim_start),
            stamp,
            is_comment: comment.is_some(),
            is_open,
        }
    }
}

/// Takes `12:34:56.789 -> `, `12:34:56.789 > ` or `[12:34:56.789] ` off the front.
fn split_stamp(text: &str) -> Option<(f64, &str)> {
    let (stamp, rest) = match text.strip_prefix('[') {
        Some(rest) => rest.split_once(']')?,
        None => text.split_once('>')?,
    };
    Some((
        clock(stamp.trim_end_matches([' ', '-']))?,
        rest.trim_start(),
    ))
}
