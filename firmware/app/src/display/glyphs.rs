//! Letters and signs on 5×5 dots.

use crate::Frame;
use pendulo_link::{Fault, Mode};

#[derive(Clone, Copy)]
pub(crate) struct Glyph([u8; 5]);

/// From five rows with a space between. It is for constants, where a slip fails the build.
const fn glyph(art: &[u8; 29]) -> Glyph {
    let (mut rows, mut dot) = ([0; 5], 0);
    while dot < art.len() {
        if art[dot] == b'#' {
            rows[dot / 6] |= 0x80 >> (dot % 6);
        }
        dot += 1;
    }
    Glyph(rows)
}

impl Glyph {
    pub(crate) fn of_mode(mode: Mode) -> Self {
        match mode {
            Mode::Waiting => const { glyph(b"##### .#.#. ..#.. .#.#. #####") },
            Mode::Hosted => const { glyph(b"..... .#.#. ##### .#.#. .....") },
            _ => const { glyph(b".#.#. .#.#. .#.#. .#.#. .#.#.") },
        }
    }

    pub(crate) fn of_fault(fault: Fault) -> Self {
        match fault {
            Fault::NoMagnet => const { glyph(b"#...# ##.## #.#.# #...# #...#") },
            Fault::BusError => const { glyph(b".###. ..#.. ..#.. ..#.. .###.") },
            Fault::BusHang => const { glyph(b"#...# #...# ##### #...# #...#") },
            Fault::OutOfRange => const { glyph(b"####. #...# ####. #..#. #...#") },
            Fault::Jump => const { glyph(b"..### ...#. ...#. #..#. .##..") },
            Fault::Travel => const { glyph(b"##### ..#.. ..#.. ..#.. ..#..") },
            Fault::Overrun => const { glyph(b".###. #...# #...# #...# .###.") },
            Fault::LostHost => const { glyph(b"#.... #.... #.... #.... #####") },
            Fault::Panic => const { glyph(b"####. #...# ####. #.... #....") },
            Fault::HardFault => const { glyph(b"##### #.... ####. #.... #....") },
            Fault::Watchdog => const { glyph(b"#...# #...# #.#.# ##.## #...#") },
            Fault::Driver => const { glyph(b"####. #...# #...# #...# ####.") },
            Fault::BadScenario => const { glyph(b"####. #...# ####. #...# ####.") },
            _ => const { glyph(b".#### #.... .###. ....# ####.") },
        }
    }

    pub(crate) fn frame(self) -> Frame {
        let [a, b, c, d, e] = self.0;
        [a, b, c, d, e, 0, 0, 0]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn no_two_are_alike() {
        let faults = Fault::ALL.iter().map(|&fault| Glyph::of_fault(fault));
        let modes = [Mode::Stopped, Mode::Waiting, Mode::Hosted].map(Glyph::of_mode);
        let frames: HashSet<_> = faults.chain(modes).map(Glyph::frame).collect();
        assert_eq!(frames.len(), Fault::ALL.len() + 3);
    }
}
