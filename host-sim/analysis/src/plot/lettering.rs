//! Text that must fit its place. A user's names may be of any length, and in any letters.

use super::picture::FONT;
use plotters::prelude::*;

pub(super) const TEXT_SIZE: u32 = 32;

/// In pixels, with a little to spare for any font that a browser may pick.
pub(super) fn width_of(text: &str, size: u32) -> u32 {
    let measured = (FONT, size).into_font().box_size(text);
    // The bundled font lacks the square letters of East Asia.
    let squares = text.chars().filter(|&letter| letter >= '\u{2e80}').count() as u32;
    let usual = text.chars().count() as u32 * size / 2;
    usual.max(measured.map_or(0, |(width, _)| width) + squares * size / 3)
}

/// `text`, without as much of its middle as it takes to fit in `room` pixels. The end may hold a unit.
pub(super) fn fitted(text: &str, size: u32, room: u32) -> String {
    if width_of(text, size) <= room {
        return text.into();
    }
    let letters = Vec::from_iter(text.chars());
    let cut = |kept: usize| {
        let (head, tail) = (&letters[..kept], &letters[letters.len() - kept..]);
        String::from_iter(head.iter().chain(&['…']).chain(tail))
    };
    let mut cuts = (0..=(letters.len() / 2).min((room / size) as usize)).map(cut);
    (cuts.rfind(|cut| width_of(cut, size) <= room)).unwrap_or_default()
}
