//! Reads and patches the linker's output.

use anyhow::{Context, Result, ensure};
use object::elf::PT_LOAD;
use object::read::elf::{ElfFile32, ProgramHeader};
use object::{LittleEndian, Object, ObjectSection, ObjectSymbol};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// The room that every image has for a scenario.
const SLOT_SYMBOL: &str = "PENDULO_SCENARIO";

/// A copy of `elf` with its scenario's slot filled in, and a word that tells it from other copies.
pub(crate) fn fill_slot(elf: &[u8], slot: &[u8]) -> Result<(Vec<u8>, String)> {
    let file = object::File::parse(elf)?;
    let symbol = file.symbol_by_name(SLOT_SYMBOL);
    let place = symbol
        .filter(|it| it.size() == slot.len() as u64)
        .and_then(|symbol| {
            let section = file.section_by_index(symbol.section_index()?).ok()?;
            Some((section.file_range()?.0 + symbol.address() - section.address()) as usize)
        });
    let mut elf = elf.to_vec();
    elf[place.context("the image has no slot for this scenario")?..][..slot.len()]
        .copy_from_slice(slot);
    let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(slot);
    Ok((elf, format!("{:08x}", hash as u32)))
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
