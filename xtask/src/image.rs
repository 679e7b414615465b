//! Builds the firmware, and the file that a board's USB drive takes.

use crate::elf::flash_contents;
use crate::target::{Board, Build};
use crate::{reproducible, setup, tools};
use anyhow::{Context, Result};
use pendulo_image::Firmware;
use pendulo_io::destination::replace;
use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::PathBuf;

pub(crate) const BOARDS: &str = "firmware/boards";

/// One build of a program for a board.
#[derive(Clone, Debug)]
pub struct Image {
    board: Board,
    /// The linker's output, which has the symbols and the log's strings. Its slot is blank.
    pub elf: Vec<u8>,
    /// Where the linker left that.
    pub linked: PathBuf,
    /// The file to copy to a board: UF2 for a Pico, and Intel HEX for a micro:bit.
    pub file: PathBuf,
    /// The folders of other people's crates in it.
    pub(crate) crates: Vec<PathBuf>,
}

impl Image {
    /// Builds the firmware, after adding the Rust target if that is missing.
    pub fn firmware(board: Board) -> Result<Self> {
        let program = if board.is_pico() {
            "pendulo-pico"
        } else {
            "pendulo-microbit"
        };
        let file = format!("pendulo-{board}.{}", board.extension());
        Self::build(board, "--bin", program, &file)
    }

    /// Builds one of the programs in `firmware/boards/pico/examples`.
    pub fn example(name: &str) -> Result<Self> {
        Self::build(Board::Pico, "--example", name, &format!("{name}.uf2"))
    }

    fn build(board: Board, kind: &str, name: &str, file: &str) -> Result<Self> {
        let (target, products) = (
            board.rust_target(),
            tools::root().join("target").join("boards"),
        );
        setup::targets(&[target])?;
        let build = format!("build --release {} {kind} {name}", board.packages());
        let mut cargo = tools::cargo(BOARDS, &build);
        // These outrank any variables of the user's, which are meant for desktop builds.
        cargo.env("CARGO_TARGET_DIR", &products);
        cargo.env("CARGO_BUILD_TARGET", target);
        reproducible::configure(&mut cargo, &products)?;
        let crates = tools::build(&mut cargo, target)?;

        let subfolder = if kind == "--bin" { "" } else { "examples" };
        let linked = (products.join(target).join("release").join(subfolder)).join(name);
        let elf = fs::read(&linked).with_context(|| format!("cannot read {}", linked.display()))?;
        let file = products.join(file);
        let image = Self {
            board,
            elf,
            linked,
            file,
            crates,
        };
        replace(&image.file, image.contents()?.to_file())?;
        Ok(image)
    }

    /// A copy whose file has its scenario's slot filled in.
    pub fn with_slot(&self, slot: &[u8]) -> Result<Self> {
        let tag = BuildHasherDefault::<DefaultHasher>::new().hash_one(slot) as u32;
        let file = (self.file).with_extension(format!("{tag:08x}.{}", self.board.extension()));
        replace(&file, self.contents()?.with_slot(slot)?.to_file())?;
        Ok(Self {
            file,
            ..self.clone()
        })
    }

    fn contents(&self) -> Result<Firmware> {
        Ok(Firmware::linked(self.board, &flash_contents(&self.elf)?)?)
    }
}
