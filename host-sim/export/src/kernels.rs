//! Picks the C kernels that a system uses, and fills their tables from the core's.

use crate::code::wrapped;
use pendulo_core::internal::{TURNS_PER_RADIAN, tables};
use std::collections::BTreeSet;

const COMMON: &str = include_str!("../c/common.h");
const FIXED: &str = include_str!("../c/fixed.h");
const FLOAT: &str = include_str!("../c/float.h");

const OUR_PREFIX: &str = "pendulo";

/// The names in a piece of C that have this `prefix` or its capitals, without it.
fn names_in<'a>(text: &'a str, prefix: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let (lower, upper) = (format!("{prefix}_"), format!("{}_", prefix.to_uppercase()));
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    words.flat_map(move |word| word.strip_prefix(&lower).or(word.strip_prefix(&upper)))
}

/// Each with the name that it defines, which is its first new one. It needs only earlier ones.
fn kernels(is_float: bool) -> Vec<(&'static str, &'static str)> {
    let (mut kernels, mut known) = (Vec::new(), BTreeSet::new());
    for file in [COMMON, if is_float { FLOAT } else { FIXED }] {
        for text in file.split("\n\n").skip(1) {
            kernels.extend(
                names_in(text, OUR_PREFIX)
                    .find(|name| known.insert(*name))
                    .map(|name| (name, text.trim_end())),
            );
        }
    }
    kernels
}

/// Those that some `code` calls and all that they need, with its `prefix`.
pub(crate) fn used_by(code: &str, is_float: bool, prefix: &str) -> String {
    let (mut wanted, mut texts) = (BTreeSet::from_iter(names_in(code, prefix)), Vec::new());
    for (name, text) in kernels(is_float).into_iter().rev() {
        if wanted.contains(name) {
            wanted.extend(names_in(text, OUR_PREFIX));
            texts.push(format!(
                "\n{}\n",
                with_prefix(&text.replace("{0}", &table(name)), prefix)
            ));
        }
    }
    texts.into_iter().rev().collect()
}

/// For the check against the core's.
pub fn all_kernels(is_float: bool) -> String {
    used_by(if is_float { FLOAT } else { FIXED }, is_float, OUR_PREFIX)
}

/// Our own C, with a user's `prefix` in place of ours.
pub(crate) fn with_prefix(text: &str, prefix: &str) -> String {
    let pieces = text
        .split("PENDULO_")
        .map(|piece| piece.replace("pendulo_", &format!("{prefix}_")));
    Vec::from_iter(pieces).join(&format!("{}_", prefix.to_uppercase()))
}

fn table(name: &str) -> String {
    let values: Vec<i32> = match name {
        // The first word only aligns the core's loads.
        "sines" => tables::SINES[1..].into(),
        "seeds" => tables::SEEDS.map(i32::from).into(),
        "rotations" => tables::ROTATIONS.into(),
        "powers" => tables::POWERS.into(),
        "logarithms" => tables::NODES
            .iter()
            .flat_map(|&(inverse, base)| [inverse, base as i32])
            .collect(),
        "turns_per_radian" => TURNS_PER_RADIAN.map(|word| word as i32).into(),
        _ => Vec::new(),
    };
    let values = Vec::from_iter(values.iter().map(i32::to_string)).join(", ");
    format!("{{\n{}}}", wrapped(&format!("    {values},"), ", ", "    "))
}
