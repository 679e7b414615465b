//! `cargo xtask lessons`: runs each lesson's command, for its figure and its table.

use crate::tools::{cargo, output, root};
use anyhow::{Context, Result};

const FOLDER: &str = "docs/lessons";

/// A page, cut round the two fenced blocks that hold its command and what that prints.
pub struct Lesson<'a> {
    /// After `pendulo`.
    pub arguments: Vec<&'a str>,
    /// As the page has it.
    pub printed: &'a str,
    /// All that comes before that, and after it.
    pub around: [&'a str; 2],
}

impl<'a> Lesson<'a> {
    /// `None` unless it has both blocks.
    pub fn parse(page: &'a str) -> Option<Self> {
        let (command, _) = page.split_once("```sh\npendulo ")?.1.split_once("```")?;
        let (before, rest) = page.split_at(page.find("```text\n")? + "```text\n".len());
        let (printed, after) = rest.split_at(rest.find("```")?);
        Some(Self {
            arguments: command
                .split_whitespace()
                .filter(|word| *word != "\\")
                .collect(),
            printed,
            around: [before, after],
        })
    }
}

/// Every lesson's page.
pub fn pages() -> Result<Vec<std::path::PathBuf>> {
    let mut pages = Vec::new();
    for entry in std::fs::read_dir(root().join(FOLDER))? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if name.starts_with(|it: char| it.is_ascii_digit()) && name.ends_with(".md") {
            pages.push(path);
        }
    }
    pages.sort();
    Ok(pages)
}

/// Rewrites every figure and table.
pub fn run() -> Result<()> {
    for path in pages()? {
        let page = std::fs::read_to_string(&path)?;
        let lesson = Lesson::parse(&page)
            .with_context(|| format!("{} lacks a command or a table", path.display()))?;
        let printed =
            output(cargo(FOLDER, "run --quiet --package pendulo --").args(&lesson.arguments))?;
        std::fs::write(&path, lesson.around.join(&printed))?;
        eprintln!("Wrote {}", path.display());
    }
    Ok(())
}
