//! How a plant differs from what its controller assumes: by the keys `plant_NAME`.

use crate::Settings;
use pendulo_equations::{Role, System};

/// Each parameter that both the plant and the controller read, with the key for the plant's value.
pub(super) fn shared(system: &System) -> impl Iterator<Item = (usize, String)> {
    let of_controller = system.read_by_controller();
    let names = system.read_by_plant().into_iter().filter(move |name| {
        system.names[*name].role == Role::Parameter && of_controller.contains(name)
    });
    let keys = names.map(|name| (name, format!("plant_{}", system.names[name].text)));
    // The user's own name comes first.
    keys.filter(|(_, key)| system.find(key).is_none_or(|it| !system.names[it].is_used))
}

/// Each parameter whose value in the plant is not the one assumed, with those two values.
pub(super) fn differing(system: &System, settings: &Settings) -> Vec<(usize, [f64; 2])> {
    let values = |(name, key): (usize, String)| {
        let assumed = settings.find(&system.names[name].text)?;
        Some((name, [settings.find(&key)?, assumed]))
    };
    shared(system).filter_map(values).collect()
}
