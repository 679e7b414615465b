//! Reads a text file however an editor or a shell saved it.

use crate::Error;
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{self, Read};

/// The text, with `\n` for every line end. No more than `most_mib` MiB is ever read, and UTF-8 and
/// UTF-16 need no more memory than the text itself.
pub fn read_stream(source: impl Read, name: &str, most_mib: u64) -> Result<String, Error> {
    let mut source = source.take((most_mib << 20) + 1);
    let text = decode(&mut source).and_then(|mut bytes| {
        tidy(&mut bytes);
        String::from_utf8(bytes).map_err(io::Error::other)
    });
    let text = text.map_err(|cause| unreadable(name, cause))?;
    match source.limit() {
        0 => Err(too_large(name, most_mib)),
        _ => Ok(text),
    }
}

/// The error for a file of this `name` that cannot be read.
pub fn unreadable(name: &str, cause: io::Error) -> Error {
    Error::Input(format!("cannot read {name}: {cause}"))
}

/// The error for one that is over its limit.
pub fn too_large(name: &str, most_mib: u64) -> Error {
    Error::Input(format!("{name} is over the limit of {most_mib} MiB"))
}

/// As UTF-8, with no byte order mark at the start.
pub(crate) fn decode(source: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    source.by_ref().take(3).read_to_end(&mut start)?;
    // The library goes by a byte order mark, and has no guess for the two kinds of file that lack
    // one. In UTF-16 the first letter is ASCII, half of which is zero.
    let encoding = match start[..] {
        [1..=127, 0, ..] => Some(UTF_16LE),
        [0, 1..=127, ..] => Some(UTF_16BE),
        _ => Encoding::for_bom(&start).map(|(encoding, _)| encoding),
    };
    let mut bytes = to_utf_8((&start[..]).chain(source), encoding)?;
    if str::from_utf8(&bytes).is_err() {
        bytes = to_utf_8(&bytes[..], Some(WINDOWS_1252))?;
    }
    Ok(bytes)
}

/// With no `encoding`, the bytes pass as they are.
fn to_utf_8(source: impl Read, encoding: Option<&'static Encoding>) -> io::Result<Vec<u8>> {
    let (mut builder, mut bytes) = (DecodeReaderBytesBuilder::new(), Vec::new());
    let mut decoder = builder.encoding(encoding).build(source);
    decoder.read_to_end(&mut bytes)?;
    // Reading zeroes the spare room, which then counts as memory in use.
    bytes.shrink_to_fit();
    Ok(bytes)
}

/// Evens out line ends, and what cannot be seen: the byte order marks of joined files, and the
/// no-break spaces that come with text pasted from a web page.
fn tidy(bytes: &mut Vec<u8>) {
    let (mut from, mut to) = (0, 0);
    loop {
        let (byte, length) = match bytes[from..] {
            [] => return bytes.truncate(to),
            [b'\r', b'\n', ..] => (Some(b'\n'), 2),
            [b'\r', ..] => (Some(b'\n'), 1),
            [0xc2, 0xa0, ..] => (Some(b' '), 2),
            [0xef, 0xbb, 0xbf, ..] => (None, 3),
            [byte, ..] => (Some(byte), 1),
        };
        if let Some(byte) = byte {
            bytes[to] = byte;
            to += 1;
        }
        from += length;
    }
}
