//! What one cell holds.

use super::measure::symbol;

/// What stands between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub(super) enum Mark {
    Point,
    Comma,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cell {
    Blank,
    /// A word that stands for a value which could not be had, such as `NaN` or `#DIV/0!`.
    Missing,
    /// It is finite, and may have had a unit after it.
    Number(f64, Option<&'static str>),
    /// A time of day, in s from midnight.
    Clock(f64),
    Text,
}

impl Cell {
    /// `mark` settles only such numbers as `1,234`. Any other has a single reading.
    pub(super) fn read(text: &str, mark: Mark) -> Self {
        if text.is_empty() {
            return Self::Blank;
        }
        if mark == Mark::Point
            && let Ok(number) = text.parse()
        {
            return Self::finite(number, None);
        }
        if let Some(plain) = respelt(text) {
            return Self::read(&plain, mark);
        }
        let (digits, rest) = split_unit(text);
        let unit = (!rest.is_empty()).then(|| symbol(rest));
        if unit != Some(None)
            && let Some(number) = number(digits, mark)
        {
            return Self::finite(number, unit.flatten());
        }
        match clock(text) {
            Some(seconds) => Self::Clock(seconds),
            None if is_missing(text) => Self::Missing,
            None => Self::Text,
        }
    }

    fn finite(number: f64, unit: Option<&'static str>) -> Self {
        match number.is_finite() {
            true => Self::Number(number, unit),
            false => Self::Missing,
        }
    }

    pub(super) fn is_value(self) -> bool {
        matches!(self, Self::Number(..) | Self::Clock(_))
    }
}

/// A number in an East Asian keyboard's wide digits, or negative as in accounts: `(1.5)`, `1.5-`.
fn respelt(text: &str) -> Option<String> {
    let is_wide = |letter| ('＋'..='９').contains(&letter);
    if !text.is_ascii() && text.contains(is_wide) {
        let narrow = |letter: char| match is_wide(letter) {
            true => char::from((u32::from(letter) - 0xfee0) as u8),
            false => letter,
        };
        return Some(text.chars().map(narrow).collect());
    }
    let size = (text.strip_suffix('-')).or_else(|| text.strip_prefix('(')?.strip_suffix(')'))?;
    let is_digit = |letter: char| letter.is_ascii_digit();
    (size.starts_with(is_digit) && size.ends_with(is_digit)).then(|| format!("-{size}"))
}

/// Up to the last digit,, and what follows it.
fn split_unit(text: &str) -> (&str, &str) {
    let digits = text.trim_end_matches(|letter: char| !letter.is_ascii_digit());
    (digits, text[digits.len()..].trim_start())
}

fn is_missing(text: &str) -> bool {
    const WORDS: [&str; 13] = [
        "nan", "-nan", "inf", "-inf", "infinity", "ovf", "na", "n/a", "null", "none", "-", "--",
        "—",
    ];
    let is_formula_error = text.starts_with('#') && (text.ends_with(['!', '?']) || text == "#N/A");
    is_formula_error || WORDS.iter().any(|word| word.eq_ignore_ascii_case(text))
}

fn number(text: &str, mark: Mark) -> Option<f64> {
    let decimal = match shown_mark(text).unwrap_or(mark) {
        Mark::Point => '.',
        Mark::Comma => ',',
    };
    let (whole, fraction) = text.split_once(decimal).unwrap_or((text, ""));
    let is_grouping = |letter| matches!(letter, '.' | ',' | ' ' | '\'' | '’' | '\u{202f}');
    if whole.contains(is_grouping) && !is_grouped(whole, is_grouping) {
        return None;
    }
    let mut plain = String::with_capacity(text.len() + 1);
    plain.extend(whole.chars().filter(|&letter| !is_grouping(letter)));
    if whole.len() < text.len() {
        plain.extend([".", fraction]);
    }
    if !plain.is_ascii() {
        plain = plain.replace(['−', '–'], "-");
    }
    plain.parse().ok()
}

/// Whether `text` is a whole number with its thousands set apart.
fn is_grouped(text: &str, is_grouping: impl Fn(char) -> bool) -> bool {
    let mut groups = text.trim_start_matches(['-', '+', '−']).split(is_grouping);
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let is_first = |group: &str| (1..=3).contains(&group.len()) && !group.starts_with('0');
    (groups.next()).is_some_and(|group| is_first(group) && is_digits(group))
        && groups.all(|group| group.len() == 3 && is_digits(group))
}

/// The decimal mark, if the number could be read with no other.
pub(super) fn shown_mark(text: &str) -> Option<Mark> {
    let (text, _) = split_unit(text);
    let at = text.rfind(['.', ','])?;
    let (last, own, other) = match text.as_bytes()[at] {
        b'.' => ('.', Mark::Point, Mark::Comma),
        _ => (',', Mark::Comma, Mark::Point),
    };
    match is_grouped(text, |letter| letter == last) {
        true => text[..at].contains(last).then_some(other),
        false => Some(own),
    }
}

/// The seconds in `12:34:56.789` or `34:56.7`, after any date and before any zone.
pub(super) fn clock(text: &str) -> Option<f64> {
    let (before, _) = text.split_once(':')?;
    let date = before.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let is_date = date.starts_with(|letter: char| letter.is_ascii_digit())
        && date.ends_with([' ', 'T'])
        && (date.bytes()).all(|byte| byte.is_ascii_digit() || b"-/., T".contains(&byte));
    if !date.is_empty() && !is_date {
        return None;
    }
    let time = &text[date.len()..];
    let (time, zone) = time.split_at(time.find(['Z', '+', '-', ' ']).unwrap_or(time.len()));
    let half_day = match zone.trim() {
        "AM" | "am" => Some(0.0),
        "PM" | "pm" => Some(43_200.0),
        zone if zone.is_empty() || is_date => None,
        _ => return None,
    };
    let mut seconds = 0.0;
    for (index, part) in time.split(':').enumerate() {
        if part.len() > 12 || !part.bytes().all(|byte| b"0123456789.,".contains(&byte)) {
            return None;
        }
        let number: f64 = part.replace(',', ".").parse().ok()?;
        seconds = match index {
            0 => number,
            1 | 2 if number < 61.0 => seconds * 60.0 + number,
            // Some terminals put a colon before the milliseconds.
            3 if part.len() == 3 => seconds + number / 1e3,
            _ => return None,
        };
    }
    Some(half_day.map_or(seconds, |start| seconds % 43_200.0 + start))
}
