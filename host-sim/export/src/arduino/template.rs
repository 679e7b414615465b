//! What both of a sketch's templates need.

use crate::component::Component;
use crate::field::Field;
use crate::kernels::with_prefix;

/// With each `@key@` replaced by its value, and with the `name` as its prefix.
pub(super) fn filled(
    template: &str,
    it: &Component,
    name: &str,
    values: &[(&str, &str)],
) -> String {
    let values = [
        values,
        &[("name", name), ("noun", it.noun), ("verb", it.verb())],
    ]
    .concat();
    let template = with_prefix(template, name);
    let pieces = template.split('@').enumerate();
    String::from_iter(pieces.map(|(place, piece)| {
        match place % 2 {
            0 => piece,
            _ => {
                values
                    .iter()
                    .find(|it| it.0 == piece)
                    .expect("each key has a value")
                    .1
            }
        }
    }))
}

/// A field of `owner` in SI units.
pub(super) fn in_si(it: &Component, field: &Field, owner: &str, name: &str) -> String {
    let value = format!("{owner}.{} * {}", field.id, it.unit_macro(name, field));
    match it.extra(&format!("{}_turns", field.stem)) {
        Some(turns) => format!("{value} + {owner}.{turns} * TWO_PI"),
        None => value,
    }
}
