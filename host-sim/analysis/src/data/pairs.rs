//! Lines that name each of their values, such as `t:1.5,angle:20` or `Time = 15 ms  Angle = 3°`.

use super::cell::Cell;
use super::layout::kind;
use super::lines::Line;
use super::measure::symbol;

const BETWEEN: [char; 9] = [' ', '\t', ',', ';', '|', '>', '{', '}', '"'];

/// Whether most lines with numbers in them are of this form.
pub(super) fn are_usual(sample: &[Line]) -> bool {
    let has_digit = |line: &&Line| line.text.contains(|letter: char| letter.is_ascii_digit());
    let rows = sample.iter().filter(has_digit);
    rows.clone()
        .filter(|line| split(line.text).is_some())
        .count()
        * 2
        > rows.count()
}

/// Each name, and the text of its value. A value may come first with no name.
pub(super) fn split(line: &str) -> Option<Vec<(&str, &str)>> {
    let mut parts = line.split([':', '=']);
    let (first, mut name) = split_value(parts.next()?);
    let mut pairs = Vec::new();
    match kind(first) {
        Cell::Number(..) => pairs.push(("", first)),
        _ => name = line.split([':', '=']).next()?.trim_matches(BETWEEN),
    }
    let mut parts = parts.peekable();
    parts.peek()?;
    while let Some(part) = parts.next() {
        let (mut value, mut next) = split_value(part);
        // In `t:5 ms angle:3` a unit follows the value, but in `t:5 deg:3` a name does.
        let word = next.split(BETWEEN).next().unwrap_or("");
        let is_last = parts.peek().is_none();
        if symbol(word).is_some() && (word.len() < next.len() || is_last) {
            let part = part.trim_matches(BETWEEN);
            next = next[word.len()..].trim_matches(BETWEEN);
            value = part[..part.len() - next.len()].trim_matches(BETWEEN);
        }
        // Numbers that are left over belong to some other form.
        let is_left_over = is_last && next.contains(|letter: char| letter.is_ascii_digit());
        if !name.starts_with(char::is_alphabetic) || is_left_over {
            return None;
        }
        pairs.push((name, value));
        name = next;
    }
    pairs
        .iter()
        .any(|(_, value)| kind(value).is_value())
        .then_some(pairs)
}

/// The first word, and the rest. A comma before a digit is a decimal one.
fn split_value(text: &str) -> (&str, &str) {
    let text = text.trim_matches(BETWEEN);
    let is_decimal = |at: usize| matches!(text.as_bytes()[at..], [b',', b'0'..=b'9', ..]);
    let end = text
        .match_indices(BETWEEN)
        .map(|(at, _)| at)
        .find(|&at| !is_decimal(at));
    let (value, rest) = text.split_at(end.unwrap_or(text.len()));
    (value, rest.trim_matches(BETWEEN))
}
