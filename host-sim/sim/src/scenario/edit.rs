//! Changes the text of a scenario file only where other settings need it to.

use super::file::{event_table, parse, read_event};
use crate::settings::{Key, Value};
use crate::{Error, Settings};
use std::ops::Range;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// Bytes of the text, and what takes their place.
type Edit = (Range<usize>, String);

/// A scenario file, as its user wrote it.
pub(crate) struct Original {
    text: String,
    /// The text as a reader evens it out, but with every byte at the same offset.
    plain: String,
    settings: Settings,
}

impl Original {
    /// `None` unless the text is a valid file of the same scenario as `like`.
    pub(crate) fn new(text: String, like: &Settings) -> Option<Self> {
        let plain = (text.replace("\r\n", " \n").replace('\r', "\n"))
            .replace('\u{a0}', "  ")
            .replace('\u{feff}', "   ");
        let own = like.scenario().name;
        let named = |name: &str| match name == own {
            true => like.reset(),
            false => Err(Error::Input(format!("it is not {own}"))),
        };
        let settings = parse(&plain, "", &[own], named).ok()?;
        Some(Self {
            text,
            plain,
            settings,
        })
    }

    /// The text, changed so that it gives `wanted`.
    pub(crate) fn edited(&self, wanted: &Settings) -> Result<String, Error> {
        let table = DeTable::parse(&self.plain)
            .map_err(|cause| Error::Failed(cause.message().into()))?
            .into_inner();
        let (mut edits, mut added) = (Vec::new(), String::new());
        for ((key, new), (_, old)) in wanted.values.iter().zip(&self.settings.values) {
            match table.get(key.name) {
                _ if new == old => {}
                Some(written) => edits.push(self.change(written.span(), key, new)),
                None => added += &format!("\n{} = {}", key.name, spelling(key, new, "")),
            }
        }
        let keys = table.iter().filter(|(key, _)| key.get_ref() != "event");
        let last = keys.map(|(_, value)| value.span().end).max();
        edits.push(self.add(self.line_end(last.unwrap_or(0)), &added));

        if wanted.events() != self.settings.events() {
            let kept = match table.get_key_value("event") {
                Some((key, tables)) => self.drop_events(key.span(), tables, wanted, &mut edits)?,
                None => 0,
            };
            let added: String = wanted.events()[kept..].iter().map(event_table).collect();
            let end = self.line_end(self.plain.trim_end().len());
            if let Some(added) = added.strip_suffix('\n') {
                edits.push(self.add(end, &format!("\n{added}")));
            }
        }

        edits.sort_by_key(|(range, _)| (range.start, range.end));
        let mut text = self.text.clone();
        for (range, new) in edits.into_iter().rev() {
            text.replace_range(range, &new);
        }
        Ok(text)
    }

    /// A comment that was lined up with others stays in its column, if there is room.
    fn change(&self, span: Range<usize>, key: &Key, value: &Value) -> Edit {
        let old = &self.text[span.clone()];
        let new = spelling(key, value, old);
        let after = &self.text[span.end..];
        let gap = after.len() - after.trim_start_matches(' ').len();
        if gap < 2 || !after[gap..].starts_with('#') {
            return (span, new);
        }
        let width = old.chars().count() + gap - 1;
        (span.start..span.end + gap, format!("{new:width$} "))
    }

    /// Puts in lines, with the line ends that the file has.
    fn add(&self, offset: usize, lines: &str) -> Edit {
        let mut ends = ["\r\n", "\r"].into_iter();
        let end = ends.find(|end| self.text.contains(end)).unwrap_or("\n");
        (offset..offset, lines.replace('\n', end))
    }

    fn line_end(&self, offset: usize) -> usize {
        let length = self.text[offset..].find(['\r', '\n']);
        length.map_or(self.text.len(), |length| offset + length)
    }

    /// Takes out the first event that is not wanted, and all after it. Returns how many stay.
    fn drop_events(
        &self,
        key: Range<usize>,
        tables: &Spanned<DeValue>,
        wanted: &Settings,
        edits: &mut Vec<Edit>,
    ) -> Result<usize, Error> {
        // No table may follow an array that is written as `event = [...]`, so that goes whole.
        if key.start < tables.span().start {
            edits.push((key.start..tables.span().end, String::new()));
            return Ok(0);
        }
        let (mut read, mut kept, mut is_wanted) = (wanted.without_events(), 0, true);
        for table in tables.get_ref().as_array().into_iter().flatten() {
            read_event(table, &mut read).map_err(|(error, _)| error)?;
            is_wanted &= wanted.events().starts_with(read.events());
            if is_wanted {
                kept = read.events().len();
            } else {
                let values = table.get_ref().as_table().into_iter().flatten();
                let last = values.map(|(_, value)| value.span().end).max();
                let start = self.line_end(self.plain[..table.span().start].trim_end().len());
                edits.push((start..self.line_end(last.unwrap_or(start)), String::new()));
            }
        }
        Ok(kept)
    }
}

/// A value as TOML. A number is in the unit of the `old` TOML, if it can be so exactly.
fn spelling(key: &Key, value: &Value, old: &str) -> String {
    let (Some(unit), Value::Number(number)) = (key.unit(), value) else {
        return value.to_string();
    };
    let old = old.trim_matches(['"', '\'']);
    let symbol = old.trim_start_matches(|letter| "0123456789+-−._/eE".contains(letter));
    match unit.spell(*number, symbol) {
        Some((digits, "")) => digits,
        Some((digits, symbol)) => format!("\"{digits}{symbol}\""),
        None => value.to_string(),
    }
}
