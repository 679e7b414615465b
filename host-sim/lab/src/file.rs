//! A scenario file, and the form that the page makes of it.

use crate::maths;
use pendulo::scenario::BUILT_IN;
use pendulo_sim::session::usual_speed;
use pendulo_sim::settings::FormEntry;
use pendulo_sim::{Error, Settings, Unit};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::fs;
use std::path::Path;
use toml_edit::{Document, Item};

#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct File {
    /// Without `.toml`.
    name: String,
    text: String,
}

impl File {
    /// That of a scenario which is built in, with some keys `set`.
    pub(crate) fn named(name: &str, set: &[(String, String)]) -> Result<Self, Error> {
        let mut settings = Settings::named(name, BUILT_IN)?;
        let mut text = settings.to_toml();
        // A board may choose a key's value, but only if the file does not state it.
        if let Some((head, keys)) = text
            .split_once("\nnumeric = ")
            .filter(|_| settings.system().is_none())
        {
            let keys = format!("numeric = {keys}");
            let comment = |line: &str| match line.starts_with(char::is_alphabetic) {
                true => format!("# {line}\n"),
                false => format!("{line}\n"),
            };
            text = format!("{head}\n\n{}", String::from_iter(keys.lines().map(comment)));
        }
        let mut file = Self {
            name: name.into(),
            text,
        };
        (set.iter()).try_for_each(|(key, text)| settings.set(key, text))?;
        file.update(&settings).map(|()| file)
    }

    pub(crate) fn settings(&self) -> Result<Settings, Error> {
        Settings::parse(&self.text, &format!("{}.toml", self.name), BUILT_IN)
    }

    /// Changes only the keys in which `settings` differ from it, as saving over a file does.
    pub(crate) fn update(&mut self, settings: &Settings) -> Result<(), Error> {
        let path = Path::new("edited.toml");
        fs::write(path, &self.text).map_err(|cause| Error::Failed(cause.to_string()))?;
        settings.to_toml_over(path).map(|text| self.text = text)
    }

    pub(crate) fn describe(&self, settings: &Settings) -> Value {
        let (scenario, document) = (settings.scenario(), Document::parse(&*self.text).ok());
        let root = document.as_ref().map_or(&Item::None, Document::as_item);
        let columns = (scenario.columns)(settings);
        let columns = columns
            .iter()
            .map(|it| json!({ "name": it.name(), "unit": it.unit().symbol() }));
        let form = settings.form();
        json!({
            "file": self,
            "scenario": settings.system().is_none().then_some(scenario.name),
            "about": scenario.about,
            "columns": Vec::from_iter(columns),
            "keys": Vec::from_iter(form.iter().map(|it| key(it, root))),
            "states": settings.state_names(),
            "parameters": settings.own_parameters(),
            "takesMethod": scenario.takes_method(),
            "speed": usual_speed(settings),
            "duration": settings.number("duration"),
            "maths": maths::of(settings, root),
        })
    }
}

fn key(entry: &FormEntry, root: &Item) -> Value {
    let size = |unit: Unit, symbol| unit.parse(&format!("1 {symbol}")).unwrap_or(1.0);
    let units = entry.unit.map(|unit| {
        Vec::from_iter(
            unit.symbols()
                .map(|it| json!({ "symbol": it, "size": size(unit, it) })),
        )
    });
    let tables = [
        Some(root),
        root.get("parameters"),
        root.get("plant").and_then(|it| it.get("start")),
    ];
    let written = tables
        .into_iter()
        .find_map(|it| it?.get(entry.name)?.as_str());
    // Nobody thinks in radians until they must.
    let usual = (entry.unit == Some(Unit::ANGLE)).then_some("1deg");
    let shown = entry.unit.and_then(|unit| {
        let mut texts = [written, usual, Some(entry.default)].into_iter().flatten();
        texts.find_map(|text| {
            let symbol = text.trim_start_matches(|it: char| !it.is_alphabetic() && it != '°');
            unit.symbols().find(|it| *it == symbol && !it.is_empty())
        })
    });
    json!({
        "name": entry.name,
        "about": entry.about,
        "text": entry.text,
        "choices": entry.choices,
        "units": units,
        "shown": shown,
        "mayBeNegative": entry.may_be_negative,
        "mayBeZero": entry.may_be_zero,
    })
}

/// The line that an error names, and any text on it that is marked, with what comes before that.
pub(crate) fn place(error: &Error) -> Option<Value> {
    let message = error.to_string();
    let line: usize = message
        .split_once(", line ")?
        .1
        .split_once(':')?
        .0
        .parse()
        .ok()?;
    let mut parts = [""; 2].map(String::from);
    if let Error::Mistake(_, [shown, mark]) = error {
        let marks = mark.split_once("| ")?.1.chars();
        for (letter, mark) in shown.split_once("| ")?.1.chars().zip(marks) {
            parts[usize::from(mark == '^')].extend((letter != '…').then_some(letter));
        }
    }
    Some(json!({ "line": line, "before": parts[0], "marked": parts[1] }))
}
