//! Who can call whom in a Cortex-M image, and on how much stack, read from its machine code.
//!
//! Every branch counts, whether or not it is ever taken.

mod stack;
mod thumb;

pub use stack::Nesting;

use object::{File, Object, ObjectSection, ObjectSymbol, SymbolKind};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::RangeBounds;
use thumb::{Decoder, Effect};

/// Stands in for the callee when the code does not say who that is.
pub const UNKNOWN_CALLEE: &str = "(an unknown callee)";

struct Function {
    /// A routine may have several, such as `__aeabi_fmul` and `__mulsf3`.
    names: BTreeSet<String>,
    end: u32,
}

#[derive(Default)]
struct Body {
    /// `None` for a branch through a register.
    callees: Vec<Option<u32>>,
    /// In bytes: all that it takes from the stack, on all of its paths together.
    frame: u32,
    /// Whether it sets the stack pointer in a way that is not understood.
    loses_stack: bool,
}

/// The functions of one ELF file.
pub struct CallGraph<'a> {
    file: File<'a>,
    functions: BTreeMap<u32, Function>,
    /// From each address on, whether the bytes are instructions. The rest are constants and tables.
    is_code: BTreeMap<u32, bool>,
}

impl<'a> CallGraph<'a> {
    /// Reads the symbols of `elf`.
    pub fn new(elf: &'a [u8]) -> Self {
        let file = File::parse(elf).unwrap();
        let (mut functions, mut is_code) = (BTreeMap::new(), BTreeMap::new());
        for symbol in file.symbols() {
            let (name, start) = (symbol.name().unwrap(), symbol.address() as u32 & !1);
            if name.starts_with("$t") || name.starts_with("$d") {
                is_code.insert(start, name.starts_with("$t"));
            } else if symbol.kind() == SymbolKind::Text {
                let names = BTreeSet::new();
                let function = (functions.entry(start)).or_insert(Function { names, end: start });
                function.end = function.end.max(start + symbol.size() as u32);
                (function.names).insert(format!("{:#}", rustc_demangle::demangle(name)));
            }
        }
        Self {
            file,
            functions,
            is_code,
        }
    }

    /// The name of every function in the image.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        (self.functions.values()).flat_map(|function| function.names.iter().map(String::as_str))
    }

    /// Every function that the vector table's entry for `irq` can reach, with the way to it.
    pub fn reachable_from_interrupt(&self, irq: u32) -> BTreeMap<String, String> {
        self.reachable_within(irq, ..)
    }

    /// Only those that start at one of `addresses`, and any unknown callee.
    pub fn reachable_within(
        &self,
        irq: u32,
        addresses: impl RangeBounds<u32>,
    ) -> BTreeMap<String, String> {
        self.search(self.handler(irq), addresses, |_| true)
    }

    /// Only those with a way that passes through no function of `module`.
    pub fn reachable_outside(&self, irq: u32, module: &str) -> BTreeMap<String, String> {
        self.search(self.handler(irq), .., |name| !name.starts_with(module))
    }

    /// Every function that the one of this `name` can reach. If there is none, that is an unknown callee.
    pub fn reachable_from(&self, name: &str) -> BTreeMap<String, String> {
        let found = self.functions.iter().find(|it| it.1.names.contains(name));
        self.search((found.map(|it| *it.0), String::new()), .., |_| true)
    }

    /// Its address, and the start of a way.
    fn handler(&self, irq: u32) -> (Option<u32>, String) {
        let vectors = self.file.section_by_name(".vector_table").unwrap();
        let entry = vectors.address() as u32 + 4 * (16 + irq);
        (Some(self.word(entry) & !1), format!("IRQ {irq}"))
    }

    fn search(
        &self,
        root: (Option<u32>, String),
        addresses: impl RangeBounds<u32>,
        enters: impl Fn(&str) -> bool,
    ) -> BTreeMap<String, String> {
        let mut reached = BTreeMap::new();
        let mut seen = BTreeSet::new();
        let mut queue = VecDeque::from([root]);
        while let Some((address, way)) = queue.pop_front() {
            let Some((start, function)) = address.and_then(|at| self.function_at(at)) else {
                reached.insert(UNKNOWN_CALLEE.to_owned(), way);
                continue;
            };
            if function.names.iter().any(|name| enters(name)) && seen.insert(start) {
                if addresses.contains(&start) {
                    let names = function.names.iter();
                    reached.extend(names.map(|name| (name.clone(), way.clone())));
                }
                let way = format!("{way} → {}", function.names.first().unwrap());
                let targets = self.body(start, function.end).callees;
                queue.extend(targets.into_iter().map(|target| (target, way.clone())));
            }
        }
        reached
    }

    fn function_at(&self, address: u32) -> Option<(u32, &Function)> {
        let (&start, function) = self.functions.range(..=address).next_back()?;
        (address < function.end).then_some((start, function))
    }

    fn halfword(&self, address: u32) -> u32 {
        self.any_halfword(address).unwrap()
    }

    fn any_halfword(&self, address: u32) -> Option<u32> {
        let mut sections = self.file.sections();
        let bytes = sections.find_map(|section| section.data_range(address.into(), 2).unwrap());
        Some(u16::from_le_bytes(bytes?.try_into().unwrap()).into())
    }

    fn word(&self, address: u32) -> u32 {
        self.halfword(address) | self.halfword(address + 2) << 16
    }

    fn is_code(&self, address: u32) -> bool {
        *self.is_code.range(..=address).next_back().unwrap().1
    }

    /// Where a branch to `address` leads, and on how much stack. Between flash and RAM, the linker adds
    /// a thunk, whose last instruction would pass for a return.
    fn past_thunk(&self, address: u32) -> (Option<u32>, u32) {
        let names = self.functions.get(&address).map(|function| &function.names);
        if !names.is_some_and(|names| names.iter().any(|name| name.contains("Thunk_"))) {
            return (Some(address), 0);
        }
        // One of ten bytes may end its section.
        let half = |offset| self.any_halfword(address + offset).unwrap_or(0);
        match thumb::thunk([0, 4, 8].map(|offset| half(offset) | half(offset + 2) << 16)) {
            Some((target, bytes)) => (Some(target & !1), bytes),
            None => (None, 0),
        }
    }

    /// Reads the instructions from `start` to `end`.
    fn body(&self, start: u32, end: u32) -> Body {
        let (mut body, mut address) = (Body::default(), start);
        let (mut decoder, mut thunk_frame) = (Decoder::default(), 0);
        while address < end {
            if !self.is_code(address) {
                address += 2;
                continue;
            }
            let (effect, length) = decoder.decode(address, |at| self.halfword(at));
            address += length;
            match effect {
                Effect::None => {}
                Effect::Grows(bytes) => body.frame += bytes,
                Effect::LosesStack => body.loses_stack = true,
                Effect::Jump(target) if (start..end).contains(&target) => {}
                // In a long function, ARMv6-M uses BL as a far jump.
                Effect::Call(target) if (start + 1..end).contains(&target) => {}
                Effect::Jump(target) | Effect::Call(target) => {
                    let (target, bytes) = self.past_thunk(target);
                    body.callees.push(target);
                    thunk_frame = thunk_frame.max(bytes);
                }
                // It is a `match` if the table holds the function's own addresses.
                Effect::Switch(table)
                    if !self.is_code(table) && (start..end).contains(&self.word(table)) => {}
                Effect::Switch(_) | Effect::Indirect => body.callees.push(None),
            }
        }
        body.frame += thunk_frame;
        body
    }
}
