//! Writes statements and functions, in either language.

use crate::names::{Scope, harmless};
use std::cell::RefCell;
use std::fmt::Display;

/// Longer lines are broken between words.
const WIDTH: usize = 110;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Language {
    C,
    Rust,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Type {
    /// The number type.
    Number,
    Signed,
    Unsigned,
    Long,
    Flag,
}

/// How one file spells things.
pub(crate) struct Style {
    pub(crate) language: Language,
    pub(crate) prefix: String,
    pub(crate) is_float: bool,
    /// In C, the prototype of each function that is for the user.
    pub(crate) prototypes: RefCell<String>,
}

/// A call of a kernel.
macro_rules! call {
    ($style:expr, $kernel:expr $(, $argument:expr)*) => {
        $style.call($kernel, &[$(&$argument),*])
    };
}
pub(crate) use call;

impl Style {
    pub(crate) fn new(language: Language, prefix: &str, is_float: bool) -> Self {
        Self {
            language,
            prefix: prefix.into(),
            is_float,
            prototypes: RefCell::default(),
        }
    }

    pub(crate) fn is_c(&self) -> bool {
        self.language == Language::C
    }

    pub(crate) fn either<T>(&self, c: T, rust: T) -> T {
        if self.is_c() { c } else { rust }
    }

    pub(crate) fn call(&self, kernel: &str, arguments: &[&dyn Display]) -> String {
        let arguments = Vec::from_iter(arguments.iter().map(ToString::to_string)).join(", ");
        let path = self.either(format!("{}_", self.prefix), "op::".into());
        format!("{path}{kernel}({arguments})")
    }

    /// A macro of the kernels, in C alone.
    pub(crate) fn constant(&self, name: &str) -> String {
        format!("{}_{name}", self.prefix.to_uppercase())
    }

    /// The number that has these `bits`.
    pub(crate) fn number(&self, bits: u32) -> String {
        let float = f32::from_bits(bits);
        match (self.is_float, bits as i32, self.language) {
            (true, ..) if float.is_finite() => format!("{float:?}{}", self.either("f", "")),
            (true, ..) => call!(self, "from_bits", self.word(bits)),
            (_, i32::MAX, Language::C) => self.constant("WORD_MAX"),
            (_, i32::MIN, Language::C) => self.constant("WORD_MIN"),
            (_, i32::MAX, _) => "i32::MAX".into(),
            (_, i32::MIN, _) => "i32::MIN".into(),
            (_, whole, _) => whole.to_string(),
        }
    }

    pub(crate) fn word(&self, word: u32) -> String {
        format!("{word:#010x}{}", self.either("u", ""))
    }

    pub(crate) fn long(&self, word: u64) -> String {
        format!("{word:#x}{}", self.either("ull", ""))
    }

    pub(crate) fn address(&self, place: &str) -> String {
        format!("{}{place}", self.either("&", "&mut "))
    }

    pub(crate) fn type_name(&self, kind: Type) -> &'static str {
        match kind {
            Type::Number if self.is_float => self.either("float", "f32"),
            Type::Number | Type::Signed => self.either("int32_t", "i32"),
            Type::Unsigned => self.either("uint32_t", "u32"),
            Type::Long => self.either("uint64_t", "u64"),
            Type::Flag => self.either("uint8_t", "u8"),
        }
    }

    pub(crate) fn declared(&self, name: &str, kind: Type) -> String {
        let kind = self.type_name(kind);
        self.either(format!("{kind} {name}"), format!("{name}: {kind}"))
    }

    /// Whole lines at this `depth`. In Rust, each starts with the `marker`.
    pub(crate) fn comment(&self, depth: usize, marker: &str, text: &str) -> String {
        let (indent, text) = ("    ".repeat(depth), harmless(text));
        match self.language {
            Language::C => wrapped(
                &format!("{indent}/* {text} */"),
                " ",
                &format!("{indent}   "),
            ),
            Language::Rust => wrapped(
                &format!("{indent}{marker} {text}"),
                " ",
                &format!("{indent}{marker} "),
            ),
        }
    }
}

/// A `line` with its end, broken after a `gap` where it is too long. Each later piece starts with `lead`.
pub(crate) fn wrapped(line: &str, gap: &str, lead: &str) -> String {
    let (mut text, mut length) = (String::new(), 0);
    for piece in line.split_inclusive(gap) {
        let more = piece.chars().count();
        // A backslash at the end of a line would join the next one to it.
        if length + more > WIDTH && length > lead.len() && !text.trim_end().ends_with('\\') {
            text = format!("{}\n{lead}", text.trim_end());
            length = lead.len();
        }
        (text, length) = (text + piece, length + more);
    }
    text + "\n"
}

/// A `statement` with its end. If it is too long, it is broken after its least nested commas.
fn broken(statement: &str, lead: &str) -> String {
    let (mut text, mut rest, mut depth) = (String::new(), statement.to_owned(), 0);
    while rest.len() > WIDTH {
        let commas = rest
            .bytes()
            .take(WIDTH)
            .enumerate()
            .filter_map(|(place, letter)| {
                depth += i32::from(letter == b'(') - i32::from(letter == b')');
                (letter == b',').then_some((-depth, place))
            });
        let Some((_, place)) = commas.max() else {
            break;
        };
        text += &format!("{}\n", &rest[..=place]);
        rest = format!("{lead}{}", rest[place + 1..].trim_start());
    }
    text + &rest + "\n"
}

/// The statements of one function.
pub(crate) struct Body<'a> {
    pub(crate) style: &'a Style,
    /// What comes before the name of a field.
    receiver: String,
    scope: Scope,
    depth: usize,
    text: String,
}

impl<'a> Body<'a> {
    /// For a function of a `plant` or a `controller`, which C reaches by a pointer named for its initial.
    pub(crate) fn new(style: &'a Style, noun: &str) -> Self {
        let pointer = &noun[..1];
        Self {
            style,
            receiver: style.either(format!("{pointer}->"), "self.".into()),
            scope: Scope::new(&style.prefix, &[pointer, "op"]),
            depth: style.either(1, 2),
            text: String::new(),
        }
    }

    pub(crate) fn field(&self, name: &str) -> String {
        format!("{}{name}", self.receiver)
    }

    /// Lower case keeps it from being a macro.
    pub(crate) fn claim(&mut self, name: &str) -> String {
        self.scope
            .claim(&crate::names::spelled(name).to_lowercase())
    }

    pub(crate) fn line(&mut self, line: &str) {
        let indent = "    ".repeat(self.depth);
        self.text += &broken(&format!("{indent}{line}"), &format!("{indent}    "));
    }

    /// Adds a `note` to the last line, if there is room for it.
    pub(crate) fn note(&mut self, note: &str) {
        let note = harmless(note);
        let note = self
            .style
            .either(format!(" /* {note} */\n"), format!(" // {note}\n"));
        let last = self.text.lines().next_back().unwrap_or_default();
        if last.len() + note.chars().count() <= WIDTH + 10 {
            self.text.pop();
            self.text += &note;
        }
    }

    pub(crate) fn paragraph(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("{\n") {
            self.text.push('\n');
        }
    }

    /// Starts a paragraph, with these lines of comment.
    pub(crate) fn heading(&mut self, lines: &[impl AsRef<str>]) {
        self.paragraph();
        for line in lines {
            self.text += &self.style.comment(self.depth, "//", line.as_ref());
        }
    }

    /// Gives the new local's identifier.
    pub(crate) fn bind(&mut self, name: &str, value: &str) -> String {
        let name = self.claim(name);
        let declared = self.style.declared(&name, Type::Number);
        self.line(&self.style.either(
            format!("{declared} = {value};"),
            format!("let {name} = {value};"),
        ));
        name
    }

    /// Gives a local from [`Self::bind`] a new value.
    pub(crate) fn rebind(&mut self, name: &str, value: &str) {
        self.line(&format!(
            "{}{name} = {value};",
            self.style.either("", "let ")
        ));
    }

    /// As [`Self::bind`], for a local that a kernel or [`Self::set`] changes.
    pub(crate) fn variable(&mut self, name: &str, kind: Type, value: &str) -> String {
        let name = self.claim(name);
        let declared = self.style.declared(&name, kind);
        self.line(&format!(
            "{}{declared} = {value};",
            self.style.either("", "let mut ")
        ));
        name
    }

    pub(crate) fn set(&mut self, place: &str, value: &str) {
        self.line(&format!("{place} = {value};"));
    }

    pub(crate) fn open_if(&mut self, flag: &str) {
        self.open(
            &self
                .style
                .either(format!("if ({flag})"), format!("if {flag} != 0")),
        );
    }

    pub(crate) fn open_loop(&mut self, turns: u32) {
        let index = self.claim("i");
        let c = format!("for (uint32_t {index} = 0; {index} < {turns}; ++{index})");
        self.open(&self.style.either(c, format!("for _ in 0..{turns}")));
    }

    fn open(&mut self, head: &str) {
        self.line(&format!("{head} {{"));
        self.depth += 1;
    }

    pub(crate) fn close(&mut self) {
        self.depth -= 1;
        self.line("}");
    }

    /// The whole function, after a blank line.
    pub(crate) fn finish(self, about: &str, head: &str) -> String {
        let depth = self.style.either(0, 1);
        let (about, indent) = (
            self.style.comment(depth, "///", about),
            "    ".repeat(depth),
        );
        let head = String::from_iter(head.lines().map(|it| format!("{indent}{it}\n")));
        let head = wrapped(
            &format!("{} {{", head.trim_end()),
            ", ",
            &format!("{indent}    "),
        );
        format!("\n{about}{head}{}{indent}}}\n", self.text)
    }
}
