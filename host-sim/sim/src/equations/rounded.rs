//! Sets a value so that an equation file can keep the unit in which it is written.

use crate::{Error, Settings};
use pendulo_equations::with_dots;
use pendulo_message::text::significant;
use toml_edit::DocumentMut;

#[doc(hidden)]
impl Settings {
    /// Sets a parameter or a start to an SI `value`, rounded to `digits` in the file's own unit.
    /// Returns the text that it was set to.
    pub fn set_rounded(&mut self, key: &str, value: f64, digits: usize) -> Result<String, Error> {
        let document = self.to_toml().parse::<DocumentMut>().unwrap_or_default();
        let start = document.get("plant").and_then(|it| it.get("start"));
        let tables = document.get("parameters").into_iter().chain(start);
        let mut lines = tables
            .flat_map(|it| it.as_table_like())
            .flat_map(|it| it.iter());
        let written = lines.find(|it| with_dots(it.0) == key);
        let symbol = (written.and_then(|it| it.1.as_str()).unwrap_or_default())
            .trim_start_matches(|it: char| !it.is_alphabetic() && it != '°');
        let text = match self.unit(key).parse(&format!("1{symbol}")) {
            Ok(size) if size != 1.0 => format!("{}{symbol}", significant(value / size, digits)),
            _ => significant(value, digits),
        };
        self.set(key, &text).map(|()| text)
    }
}
