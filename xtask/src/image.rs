//! Builds the firmware, and the Pico's image of it.

use crate::target::Board;
use crate::{tools, uf2};
use anyhow::{Context, Result, ensure};
use object::elf::PT_LOAD;
use object::read::elf::{ElfFile32, ProgramHeader};
use object::{LittleEndian, Object, ObjectSection, ObjectSymbol};
use pendulo_app::config::{SLOT_BYTES, SLOT_SYMBOL};
use pendulo_link::frame::checksum;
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
    pub fn with_slot(&self, slot: &[u8; SLOT_BYTES]) -> Result<Self> {
        let uf2 = (self.uf2).with_extension(format!("{:08x}.uf2", checksum(slot)));
        Self::write(fill_slot(&self.elf, slot)?, self.linked.clone(), uf2)
    }

    fn write(elf: Vec<u8>, linked: PathBuf, uf2: PathBuf) -> Result<Self> {
        pendulo::replace_file(&uf2, uf2::from_elf(&elf)?)?;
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
    tools::ensure_target(target)?;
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

/// A copy of `elf` with its scenario's slot filled in.
pub(crate) fn fill_slot(elf: &[u8], slot: &[u8; SLOT_BYTES]) -> Result<Vec<u8>> {
    let file = object::File::parse(elf)?;
    let place = file.symbol_by_name(SLOT_SYMBOL).and_then(|symbol| {
        let section = file.section_by_index(symbol.section_index()?).ok()?;
        Some((section.file_range()?.0 + symbol.address() - section.address()) as usize)
    });
    let mut elf = elf.to_vec();
    elf[place.context("the image has no slot for a scenario")?..][..SLOT_BYTES]
        .copy_from_slice(slot);
    Ok(elf)
}

/// All that goes into flash, by address. The initial values for RAM are among it.
pub(crate) fn flash_contents(elf: &[u8]) -> Result<Vec<(u32, &[u8])>> {
    let file = ElfFile32::<LittleEndian>::parse(elf).context("not a 32-bit ELF file")?;
    let mut contents = Vec::new();
    for segment in file.elf_program_headers() {
        let bytes = (segment.data(LittleEndian, elf).ok()).context("the ELF file is cut short")?;
        if segment.p_type(LittleEndian) == PT_LOAD && !bytes.is_empty() {
            contents.push((segment.p_paddr(LittleEndian), bytes));
        }
    }
    ensure!(!contents.is_empty(), "the ELF file has nothing to load");
    contents.sort();
    Ok(contents)
}
