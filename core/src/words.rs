//! Prepared values as 64-bit words, so that a build script can make them and the chip need not.
//!
//! The first word is a tag for the layout, the number type and the shape. The last is a checksum.
//!
//! Version 2 adds a [`Label`] after the body, and keeps the tag. Version 1 ignores any words there, so
//! each version loads the other's words, and a desktop can send the same ones to any board.
//!
//! Version 3 is only for a model whose accelerations have gains. Earlier versions would ignore those, so
//! it has another tag.
//!
//! Version 4 is only for an equation with a range that has ends, and has another tag for the same reason.
//! After the label comes a word for each range.

use crate::Error;
use crate::number::Range;
use crate::number::engine::Constant;

/// Raise it whenever the meaning of a slot or the order of the body changes. Users keep the words
/// that `tune --rust` wrote, so those of each earlier version must still load.
const LAYOUT_VERSION: u64 = 1;

/// FNV-1a's constants, over whole words. The rotation lets high bits reach low ones.
const fn mix(hash: u64, word: u64) -> u64 {
    (hash.rotate_left(29) ^ word).wrapping_mul(0x0100_0000_01b3)
}
const SEED: u64 = 0xcbf2_9ce4_8422_2325;

/// `shape` lists the const parameters; models and controllers have different numbers of them.
pub(crate) const fn tag(number_id: u32, mut shape: &[usize]) -> u64 {
    let mut tag = mix(mix(SEED, LAYOUT_VERSION), number_id as u64);
    while let [size, rest @ ..] = shape {
        (tag, shape) = (mix(tag, *size as u64), rest);
    }
    tag
}

/// What `tag` becomes in version 3.
pub(crate) const fn tag_with_gains(tag: u64) -> u64 {
    mix(tag, 3)
}

/// What `tag` becomes in version 4.
const fn tag_with_ends(tag: u64) -> u64 {
    mix(tag, 4)
}

/// The form of an equation that its type does not give. It matches any.
pub(crate) const NO_FORM: u16 = 0;

/// Names a built-in type's equation, with the const parameters that choose its terms.
pub(crate) const fn form(name: &str, mut choices: &[u32]) -> u16 {
    let (mut hash, mut name) = (SEED, name.as_bytes());
    while let [letter, rest @ ..] = name {
        (hash, name) = (mix(hash, *letter as u64), rest);
    }
    while let [choice, rest @ ..] = choices {
        (hash, choices) = (mix(hash, *choice as u64), rest);
    }
    ((hash % u16::MAX as u64) as u16).saturating_add(1)
}

/// The word that names the equation.
#[derive(Clone, Copy)]
pub(crate) struct Label {
    /// From a [`Tracer`](crate::signal::tracer::Tracer). Only running the equation can check it.
    pub(crate) trace: u32,
    /// From [`form`]. A `const fn` can check it.
    pub(crate) form: u16,
    /// A controller's slow cells.
    pub(crate) slow: u16,
}

/// The tag, the body, the label, the ends of the body's `ranges` if they have any, and the checksum.
pub(crate) fn seal(
    tag: u64,
    body: impl Iterator<Item = u64> + Clone,
    label: Label,
    ranges: impl Iterator<Item = Range> + Clone,
) -> impl Iterator<Item = u64> {
    let label = u64::from(label.trace) | u64::from(label.form) << 32 | u64::from(label.slow) << 48;
    let has_ends = ranges.clone().any(|range| range.stored_ends().is_some());
    let ends = ranges.filter(move |_| has_ends).map(Range::ends_word);
    let tag = if has_ends { tag_with_ends(tag) } else { tag };
    checksummed(core::iter::once(tag).chain(body).chain([label]).chain(ends))
}

/// `words`, and then their checksum.
pub fn checksummed(words: impl Iterator<Item = u64> + Clone) -> impl Iterator<Item = u64> {
    let checksum = words.clone().fold(SEED, mix);
    words.chain([checksum])
}

/// The tag, and the words between it and the checksum.
pub(crate) const fn unseal(words: &[u64]) -> Result<(u64, &[u64]), Error> {
    let [tag, body @ .., checksum] = words else {
        return Err(Error::DamagedWords);
    };
    let (mut hash, mut unread) = (mix(SEED, *tag), body);
    while let [word, rest @ ..] = unread {
        (hash, unread) = (mix(hash, *word), rest);
    }
    match hash == *checksum {
        true => Ok((*tag, body)),
        false => Err(Error::DamagedWords),
    }
}

/// Refuses words that do not have a body of `length`, or whose label has another trace than `trace`
/// gives. That takes the step in s, which ends every body.
pub(crate) fn check_trace(
    words: &[u64],
    length: usize,
    trace: impl FnOnce(f64) -> u32,
) -> Result<(), Error> {
    match unseal(words)?.1.split_at_checked(length) {
        Some((_, [])) => Ok(()),
        Some((&[.., step], &[label, ..])) if label as u32 == trace(f64::from_bits(step)) => Ok(()),
        _ => Err(Error::ForeignWords),
    }
}

/// Reads the body of sealed words.
pub(crate) struct Reader<'a> {
    body: &'a [u64],
    ends: &'a [u64],
}

impl<'a> Reader<'a> {
    /// For a body of `length`, of any version. It also gives the label's slow cells.
    pub(crate) const fn open(
        tag: u64,
        form: u16,
        length: usize,
        words: &'a [u64],
    ) -> Result<(Self, u16), Error> {
        let (found_tag, body) = match unseal(words) {
            Ok(parts) => parts,
            Err(error) => return Err(error),
        };
        let (label, ends): (_, &[_]) = match body.split_at_checked(length) {
            Some((_, [label, ends @ ..])) => (*label, ends),
            _ => (0, &[]),
        };
        let gained = tag_with_gains(tag);
        let has_tag = match ends {
            [] => found_tag == tag || found_tag == gained,
            _ => found_tag == tag_with_ends(tag) || found_tag == tag_with_ends(gained),
        };
        let found_form = (label >> 32) as u16;
        let has_form = found_form == form || found_form == NO_FORM || form == NO_FORM;
        if !has_tag || !has_form {
            return Err(Error::ForeignWords);
        }
        Ok((Self { body, ends }, (label >> 48) as u16))
    }

    /// Whether any range has ends. Ask before reading one.
    pub(crate) const fn has_ends(&self) -> bool {
        !self.ends.is_empty()
    }

    pub(crate) const fn word(&mut self) -> u64 {
        take(&mut self.body)
    }

    pub(crate) const fn slot(&mut self) -> Constant {
        Constant::from_word(self.word())
    }

    pub(crate) const fn range(&mut self) -> Range {
        Range::from_word(self.word()).with_ends_word(take(&mut self.ends))
    }
}

/// The first word, or zero if there is none.
const fn take(words: &mut &[u64]) -> u64 {
    let [word, rest @ ..] = *words else {
        return 0;
    };
    *words = rest;
    *word
}

/// An array whose elements are each `$element`, in a `const fn`, which can call no closure.
macro_rules! read_array {
    ($blank:expr, $len:expr, $element:expr) => {{
        let mut array = [$blank; $len];
        let mut index = 0;
        while index < $len {
            array[index] = $element;
            index += 1;
        }
        array
    }};
}
pub(crate) use read_array;
