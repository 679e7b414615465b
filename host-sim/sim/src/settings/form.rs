//! Settings as the entries of a form.

#![allow(missing_docs)] // None of it is a public API.

use super::{Settings, Unit, Value};

/// A key and its value.
pub struct FormEntry {
    pub name: &'static str,
    pub about: &'static str,
    /// Only a number has one.
    pub unit: Option<Unit>,
    pub choices: &'static [&'static str],
    /// As a user would write it, in SI units.
    pub text: String,
    /// As the scenario writes it, perhaps with a unit.
    pub default: &'static str,
    pub may_be_negative: bool,
    pub may_be_zero: bool,
}

#[doc(hidden)]
impl Settings {
    /// Those of every scenario come first.
    pub fn form(&self) -> Vec<FormEntry> {
        let entry = |(key, value): &(super::Key, Value)| {
            let mut own = self.schema().defaults().iter();
            let own = own.find(|it| it.0 == key.name);
            FormEntry {
                name: key.name,
                about: key.about,
                unit: key.unit(),
                choices: key.choices(),
                text: value.to_string().trim_matches('"').into(),
                default: own.map_or(key.default, |it| super::intern(it.1)),
                may_be_negative: key.parse("-1").is_ok(),
                may_be_zero: key.parse("0").is_ok(),
            }
        };
        self.values.iter().map(entry).collect()
    }
}
