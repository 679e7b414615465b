//! Puts a new controller into an equation file.

use crate::{Error, Settings};
use pendulo_equations::Role;
use toml_edit::{DocumentMut, Item, Table, value};

/// A controller that a tool has designed.
pub struct Controller {
    /// Its first line, a comment by which a later design knows it.
    pub heading: &'static str,
    /// The rest.
    pub lines: Vec<String>,
    /// Those that it brings.
    pub parameters: Vec<(String, f64)>,
    /// The names of its outputs.
    pub outputs: Vec<String>,
}

/// The user's own controller stays as comments, with its parameters. An earlier design goes.
pub(super) fn with_controller(settings: &Settings, new: &Controller) -> Result<String, Error> {
    /// Heads the comments.
    const BEFORE: &str = "# The controller that it replaced:";
    let system = &settings.instance()?.system;
    let document = settings.to_toml().parse::<DocumentMut>();
    let mut document = document.map_err(|error| Error::Input(error.to_string()))?;
    let old = document
        .get("controller")
        .and_then(|it| it.get("equations"));
    let old = match old.and_then(Item::as_array) {
        Some(lines) => Vec::from_iter(lines.iter().flat_map(|it| it.as_str())).join("\n"),
        None => old.and_then(Item::as_str).unwrap_or_default().trim().into(),
    };
    let is_design = old.starts_with(new.heading);
    let kept = match old.find(BEFORE) {
        _ if old.is_empty() => String::new(),
        _ if !is_design => format!("\n{BEFORE}\n# {}\n", old.replace('\n', "\n# ")),
        place => place.map_or(String::new(), |place| format!("\n{}\n", &old[place..])),
    };
    let lines = format!("{}\n{}\n{kept}", new.heading, new.lines.join("\n"));

    let text = |name: usize| system.names[name].text.as_str();
    let is_output = |name: &str| new.outputs.iter().any(|it| it == name);
    let mut elsewhere = system.read_by_plant();
    elsewhere.extend(
        system
            .with_role(&[Role::Definition])
            .flat_map(|it| system.read_by(it)),
    );
    let words = Vec::from_iter(lines.split(|it: char| !it.is_alphanumeric() && it != '_'));
    let is_stale =
        |&name: &usize| is_design && !elsewhere.contains(&name) && !words.contains(&text(name));
    let mut gone = Vec::from_iter(
        system
            .read_by_controller()
            .into_iter()
            .filter(is_stale)
            .map(text),
    );
    gone.extend(new.outputs.iter().map(String::as_str));

    let parameters = document["parameters"].or_insert(Table::new().into());
    if let Some(parameters) = parameters.as_table_like_mut() {
        gone.iter().for_each(|name| drop(parameters.remove(name)));
        for (name, number) in &new.parameters {
            *parameters.entry(name).or_insert(Item::None) = value(*number);
        }
    }
    // With no definition, a name that has a range would be an input.
    if let Some(ranges) = document.get_mut("ranges").and_then(Item::as_table_like_mut) {
        let defined = system.with_role(&[Role::Control]).map(text);
        defined
            .filter(|name| !is_output(name))
            .for_each(|name| drop(ranges.remove(name)));
    }
    if let Some(events) = document
        .get_mut("event")
        .and_then(Item::as_array_of_tables_mut)
    {
        events
            .iter_mut()
            .for_each(|it| it.retain(|key, _| !gone.contains(&key)));
        events.retain(|event| event.len() > 1);
    }
    let controller = document["controller"].or_insert(Table::new().into());
    controller["equations"] = value(lines);
    controller
        .as_table_like_mut()
        .map(|it| it.remove("outputs"));
    Ok(document.to_string())
}
