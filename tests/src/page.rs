//! Reads a page of the manual.

use std::fs;
use std::path::Path;
use xtask::tools::root;

/// The text of each of its fenced blocks in this `language`. The path is from the repository's root.
pub fn blocks(page: impl AsRef<Path>, language: &str) -> Vec<String> {
    let text = fs::read_to_string(root().join(page)).unwrap();
    let fence = format!("```{language}\n");
    let rests = text.split(&fence).skip(1);
    rests
        .map(|rest| rest.split("```").next().unwrap().into())
        .collect()
}
