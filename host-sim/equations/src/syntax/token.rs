//! Splits text into numbers, names and signs. Text that is pasted from a document means what it looks like.

use crate::source::{Mistake, Source, Span};
use pendulo_message::Unit;
use pendulo_message::text::quoted;

const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
/// In letters, as in `N*m*s/rad`.
const LONGEST_UNIT: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token {
    /// In SI units, with the span of its unit, which may be empty.
    Number(f64, Span),
    Name,
    Primes(usize),
    /// A raised exponent, as in x².
    Raised(f64),
    /// One of `+ - * / ^ ( ) [ ] , = < > ≤ ≥`.
    Sign(char),
    LineEnd,
}

fn starts_name(letter: char) -> bool {
    letter.is_alphabetic() || letter == '_'
}

fn continues_name(letter: char) -> bool {
    starts_name(letter) || matches!(letter, '0'..='9' | '₀'..='₉' | '\u{300}'..='\u{36f}')
}

pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(starts_name) && text.chars().all(continues_name)
}

fn primes(letter: char) -> usize {
    match letter {
        '\'' | '′' | '’' | '‘' | '´' => 1,
        '"' | '″' | '”' | '“' => 2,
        '‴' => 3,
        _ => 0,
    }
}

/// A key as its column spells it: `x'` is `x_dot`.
pub fn with_dots(key: &str) -> String {
    let name = key.trim_end_matches(|letter| primes(letter) > 0);
    name.to_owned() + &"_dot".repeat(key[name.len()..].chars().map(primes).sum())
}

/// The length in bytes of the letters at the start of `text` that `belong`.
fn run(text: &str, belong: impl Fn(char) -> bool) -> usize {
    text.len() - text.trim_start_matches(belong).len()
}

pub(super) fn tokens(source: &Source, whole: Span) -> Result<Vec<(Token, Span)>, Mistake> {
    let (mut rest, mut tokens) = (source.get(whole), Vec::new());
    while let Some(letter) = rest.chars().next() {
        let start = whole.end - rest.len();
        let span = |length: usize| Span::from(start..start + length);
        let sign = |sign| (Some(Token::Sign(sign)), letter.len_utf8());
        let is_digit_next = rest[letter.len_utf8()..].starts_with(|it: char| it.is_ascii_digit());
        let (token, length) = match letter {
            '#' => (None, run(rest, |it| it != '\n')),
            '\n' | ';' => (Some(Token::LineEnd), 1),
            _ if letter.is_whitespace() || letter == '\u{200b}' => (None, letter.len_utf8()),
            '*' if rest.starts_with("**") => (Some(Token::Sign('^')), 2),
            '<' if rest.starts_with("<=") => (Some(Token::Sign('≤')), 2),
            '>' if rest.starts_with(">=") => (Some(Token::Sign('≥')), 2),
            '=' | '!' if rest[1..].starts_with('=') => {
                let cause = "an equation takes a single `=`, and `if` takes <, <=, > or >=";
                return Err(span(2).mistake(cause));
            }
            '−' | '–' | '‐' | '‑' => sign('-'),
            '×' | '·' | '⋅' | '∙' | '∗' => sign('*'),
            '÷' | '∕' | '⁄' => sign('/'),
            _ if "+-*/^()[],=<>≤≥".contains(letter) => sign(letter),
            _ if letter.is_ascii_digit() || (letter == '.' && is_digit_next) => {
                let (token, length) = number(rest, start)?;
                (Some(token), length)
            }
            _ if starts_name(letter) => (Some(Token::Name), run(rest, continues_name)),
            _ if primes(letter) > 0 => {
                let length = run(rest, |it| primes(it) > 0);
                let count = rest[..length].chars().map(primes).sum();
                (Some(Token::Primes(count)), length)
            }
            _ if letter == '⁻' || SUPERSCRIPTS.contains(letter) => {
                let length = run(rest, |it| it == '⁻' || SUPERSCRIPTS.contains(it));
                let lowered = rest[..length].chars().map(|raised| {
                    let digit = SUPERSCRIPTS.chars().position(|it| it == raised);
                    digit.map_or('-', |digit| char::from(b'0' + digit as u8))
                });
                let exponent = String::from_iter(lowered).parse();
                let exponent =
                    exponent.map_err(|_| span(length).mistake("this is not an exponent"))?;
                (Some(Token::Raised(exponent)), length)
            }
            _ => {
                let hint = match letter {
                    '√' => "; write sqrt(x)",
                    '|' => "; write abs(x)",
                    '{' | '}' => "; use round brackets",
                    '½' | '¼' | '¾' => "; write a fraction such as 1/2",
                    '%' => "; a comment starts with #",
                    _ => "",
                };
                let cause = format!(
                    "{} cannot be in an equation{hint}",
                    quoted(&letter.to_string())
                );
                return Err(span(letter.len_utf8()).mistake(cause));
            }
        };
        tokens.extend(token.map(|token| (token, span(length))));
        rest = &rest[length..];
    }
    Ok(tokens)
}

/// The number at the start of `text`, which is at `offset`, with any unit. Gives its length too.
fn number(text: &str, offset: usize) -> Result<(Token, usize), Mistake> {
    let mut length = run(text, |it| it.is_ascii_digit() || it == '.');
    if let Some(rest) = text[length..].strip_prefix(['e', 'E']) {
        let rest = rest.strip_prefix(['+', '-', '−']).unwrap_or(rest);
        let digits = run(rest, |it| it.is_ascii_digit());
        if digits > 0 {
            length = text.len() - rest.len() + digits;
        }
    }
    let from = length + run(&text[length..], |it| it == ' ').min(1);
    let after = &text[from..];
    let ends = after.char_indices().take(LONGEST_UNIT);
    let ends = ends.take_while(|&(at, it)| {
        it.is_alphabetic() || it == '°' || (at > 0 && "·*/^²³23()".contains(it))
    });
    let ends = Vec::from_iter(ends.map(|(at, it)| at + it.len_utf8()));
    let with_unit = ends.into_iter().rev().find_map(|end| {
        let is_whole = !after[..end].ends_with(['*', '·'])
            && !after[end..].starts_with(|it| continues_name(it) || it == '(');
        is_whole
            .then(|| Unit::with_symbol(&after[..end]))?
            .map(|unit| (unit, from + end))
    });
    let (unit, end) = with_unit.unwrap_or((Unit::NONE, length));
    let mistake = |cause: &str| {
        Span::from(offset..offset + end).mistake(format!("{} {cause}", quoted(&text[..end])))
    };
    match unit.parse(&text[..end]) {
        Ok(value) if value.is_finite() => {
            let unit = (offset + from.min(end)..offset + end).into();
            Ok((Token::Number(value, unit), end))
        }
        Ok(_) => Err(mistake("is too large")),
        Err(_) => Err(mistake("is not a number")),
    }
}
