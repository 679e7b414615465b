//! An equation file's equations, to be typeset.

use pendulo_equations::latex;
use pendulo_sim::Settings;
use serde_json::{Value, json};
use toml_edit::Item;

/// Groups of rows, each with a title. `root` is the whole file.
pub(crate) fn of(settings: &Settings, root: &Item) -> Vec<Value> {
    let Some(system) = settings.system() else {
        return Vec::new();
    };
    let text = |table: &str, key: &str| root.get(table)?.get(key)?.as_str();
    let energies = [("kinetic", "T"), ("potential", "V")].into_iter();
    let energies =
        energies.flat_map(|(key, symbol)| Some(format!("{symbol} = {}\n", text("plant", key)?)));
    let energies = String::from_iter(energies);
    let derived = (!energies.is_empty()).then(|| system.equations().join("\n"));
    let groups = [
        ("Plant", text("plant", "equations")),
        ("Kinetic and potential energy", Some(&energies)),
        ("Derived by Lagrange's equations", derived.as_deref()),
        ("Controller", text("controller", "equations")),
    ];
    let groups = groups.map(|(title, text)| (title, latex(text.unwrap_or_default())));
    let written = groups.into_iter().filter(|it| !it.1.is_empty());
    Vec::from_iter(written.map(|(title, rows)| json!({ "title": title, "rows": rows })))
}
