//! `cargo xtask budget`: each board's flash, code in RAM, static RAM and worst-case stack.

use crate::call_graph::{CallGraph, Nesting};
use crate::elf::flash_contents;
use crate::image::Image;
use crate::target::Board;
use anyhow::{Context, Result, ensure};
use object::{Object, ObjectSection, ObjectSymbol};
use std::io::{self, Write};

const KIB: u32 = 1024;
/// On every one of the chips.
const RAM_START: u32 = 0x2000_0000;

/// RTIC holds the firmware to both: tasks that share a `lock_free` resource must have one priority, and
/// `init` runs with interrupts off.
const PICO_NESTING: Nesting = Nesting {
    peers: &["SW0_IRQ", "USBCTRL_IRQ", "UART0_IRQ"],
    masked: Some("pendulo_pico::tasks::main::__rtic_init_resources"),
};

/// Amounts of memory, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Memory {
    /// Code, constants and the scenario's slot.
    pub flash: u32,
    /// The code and constants that start-up copies from there to RAM.
    pub code_in_ram: u32,
    /// All else that has a fixed address. There is no heap.
    pub static_ram: u32,
    /// At the worst.
    pub stack: u32,
}

impl Memory {
    /// What `board` is allowed. The v1's leave 512 bytes of its RAM; the rest are there to catch growth.
    pub fn budget(board: Board) -> Self {
        let (flash, code_in_ram, static_ram, stack) = match board {
            Board::Pico | Board::Pico2 => (352 * KIB, 128 * KIB, 56 * KIB, 32 * KIB),
            Board::MicrobitV1 => (192 * KIB, 0, 9 * KIB, 6 * KIB + 512),
            Board::MicrobitV2 => (192 * KIB, 0, 16 * KIB, 8 * KIB),
        };
        Self {
            flash,
            code_in_ram,
            static_ram,
            stack,
        }
    }

    /// What the image `elf` can use on `board`.
    pub fn used(board: Board, elf: &[u8]) -> Result<Self> {
        // Eight registers, and a word to align them. With an FPU there are 18 words more.
        let exception_frame = match board {
            Board::Pico | Board::MicrobitV1 => 36,
            Board::Pico2 | Board::MicrobitV2 => 108,
        };
        let nesting = match board {
            Board::Pico | Board::Pico2 => PICO_NESTING,
            Board::MicrobitV1 | Board::MicrobitV2 => Nesting::default(),
        };
        let file = object::File::parse(elf)?;
        let code_in_ram = (file.section_by_name(".in_ram")).map_or(0, |it| it.size() as u32);
        let stack = CallGraph::new(elf).worst_stack(exception_frame, nesting);
        let contents = flash_contents(elf)?;
        Ok(Self {
            flash: contents.iter().map(|(_, bytes)| bytes.len() as u32).sum(),
            code_in_ram,
            static_ram: ram_below(&file, "__sheap")? - code_in_ram,
            stack: stack.with_context(|| format!("{}'s stack has no bound", board.name()))?,
        })
    }

    /// A line for each amount that is over the `budget`.
    pub fn excesses(self, budget: Self) -> Vec<String> {
        let pairs = self.named().into_iter().zip(budget.named());
        let over = pairs.filter(|((_, used), (_, allowed))| used > allowed);
        over.map(|((name, used), (_, allowed))| format!("{name} is {used} bytes, over {allowed}"))
            .collect()
    }

    /// What the three parts of RAM come to.
    pub fn ram(self) -> u32 {
        self.code_in_ram + self.static_ram + self.stack
    }

    fn named(self) -> [(&'static str, u32); 4] {
        [
            ("flash", self.flash),
            ("code in RAM", self.code_in_ram),
            ("static RAM", self.static_ram),
            ("stack", self.stack),
        ]
    }
}

/// The bytes of RAM below one of the linker's symbols.
fn ram_below(file: &object::File<'_>, name: &str) -> Result<u32> {
    let symbol = (file.symbol_by_name(name)).with_context(|| format!("the image has no {name}"))?;
    Ok(symbol.address() as u32 - RAM_START)
}

/// Builds every board's firmware, prints a table in bytes, and fails if any is over its budget or
/// its chip's RAM.
pub fn run() -> Result<()> {
    let mut table = "| Board | Flash | Code in RAM | Static RAM | Stack | All RAM |\n".to_owned();
    table += "|---|---|---|---|---|---|\n";
    let mut excesses = Vec::new();
    for board in Board::ALL {
        let elf = Image::firmware(board)?.elf;
        let (name, used, budget) = (
            board.name(),
            Memory::used(board, &elf)?,
            Memory::budget(board),
        );
        table += &format!("| {name} |");
        for ((_, used), (_, allowed)) in used.named().into_iter().zip(budget.named()) {
            table += &format!(" {used} of {allowed} |");
        }
        let (ram, chips) = (
            used.ram(),
            ram_below(&object::File::parse(&*elf)?, "_stack_start")?,
        );
        table += &format!(" {ram} of {chips} |\n");
        excesses.extend(
            (ram > chips).then(|| format!("{name} needs {ram} bytes of RAM, over {chips}")),
        );
        excesses.extend((used.excesses(budget).iter()).map(|excess| format!("{name}'s {excess}")));
    }
    let printed = write!(io::stdout(), "{table}");
    ensure!(excesses.is_empty(), excesses.join("; "));
    Ok(printed?)
}
