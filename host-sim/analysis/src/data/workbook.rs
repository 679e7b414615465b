//! A worksheet as text: a line for each of its rows, with tabs between the cells.

use calamine::Data;

#[derive(Default)]
pub(super) struct Sheet {
    text: String,
    /// The row and the column that the text has reached, from 0.
    place: (u32, u32),
}

impl Sheet {
    /// `None` if the cell comes before one that is already in.
    pub(super) fn put(&mut self, place: (u32, u32), value: &Data) -> Option<()> {
        let cell = match value {
            Data::Empty => return Some(()),
            Data::DateTime(days) => clock(days.as_f64()),
            _ => value.to_string().replace(['\t', '\n', '\r', '\u{a0}'], " "),
        };
        let rows = place.0.checked_sub(self.place.0)?;
        let columns = place
            .1
            .checked_sub(if rows == 0 { self.place.1 } else { 0 })?;
        let gap = |letter, count: u32| std::iter::repeat_n(letter, count as usize);
        self.text.extend(gap('\n', rows).chain(gap('\t', columns)));
        self.text += &cell;
        self.place = place;
        Some(())
    }

    pub(super) fn len(&self) -> usize {
        self.text.len()
    }

    pub(super) fn into_text(self) -> String {
        self.text + "\n"
    }
}

/// A date or a time, with its days as hours.
fn clock(days: f64) -> String {
    let micros = (days * 86_400e6).round() as u64;
    let (minutes, seconds) = (micros / 60_000_000, (micros % 60_000_000) as f64 / 1e6);
    format!("{}:{:02}:{seconds:09.6}", minutes / 60, minutes % 60)
}
