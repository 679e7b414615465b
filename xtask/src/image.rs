//! Builds the firmware, and the Pico's image of it.

use crate::elf::fill_slot;
use crate::target::Board;
use crate::{setup, tools, uf2};
use anyhow::{Context, Result};
use std::fs;
use std::path::PathBuf;

pub(crate) const BOARDS: &str = "firmware/boards";

/// One build of a program for the Pico.
#[derive(Clone, Debug)]
pub struct Image {
    /// The linker's output, which has the symbols and the log's strings.
    pub elf: Vec<u8>,
    /// Where the linker left that, before any scenario was put in.
    pub linked: PathBuf,
    /// The file to copy to a board.
    pub uf2: PathBuf,
}

impl Image {
    /// Builds the firmware, after adding the Rust target if that is missing.
    pub fn firmware() -> Result<Self> {
        Self::build("--bin", "pendulo-pico", "")
    }

    /// Builds one of the programs in `firmware/boards/pico/examples`.
    pub fn example(name: &str) -> Result<Self> {
        Self::build("--example", name, "examples")
    }

    fn build(kind: &str, name: &str, subfolder: &str) -> Result<Self> {
        let (elf, linked) = link(Board::Pico, kind, name, subfolder)?;
        Self::write(elf, linked, products().join(name).with_extension("uf2"))
    }

    /// A copy with its scenario's slot filled in.
    pub fn with_slot(&self, slot: &[u8]) -> Result<Self> {
        let (elf, tag) = fill_slot(&self.elf, slot)?;
        let uf2 = (self.uf2).with_extension(format!("{tag}.uf2"));
        Self::write(elf, self.linked.clone(), uf2)
    }

    fn write(elf: Vec<u8>, linked: PathBuf, uf2: PathBuf) -> Result<Self> {
        pendulo_io::destination::replace(&uf2, uf2::from_elf(&elf)?)?;
        Ok(Self { elf, linked, uf2 })
    }
}

/// Where images are left.
pub(crate) fn products() -> PathBuf {
    tools::root().join("target").join("boards")
}

/// Builds a program for `board`, and returns its ELF file and where that is.
pub(crate) fn link(
    board: Board,
    kind: &str,
    name: &str,
    subfolder: &str,
) -> Result<(Vec<u8>, PathBuf)> {
    let target = board.rust_target();
    setup::targets(&[target])?;
    let build = format!("build --release {} {kind} {name}", board.packages());
    let mut cargo = tools::cargo(BOARDS, &build);
    // These outrank any variables of the user's, which are meant for desktop builds.
    cargo.env("CARGO_TARGET_DIR", products());
    cargo.env("CARGO_BUILD_TARGET", target);
    tools::run(&mut cargo)?;

    let linked = (products().join(target).join("release").join(subfolder)).join(name);
    let elf = fs::read(&linked).with_context(|| format!("cannot read {}", linked.display()))?;
    Ok((elf, linked))
}
