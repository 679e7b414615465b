//! What the lights show.

use super::Frame;
use super::glyphs::Glyph;
use crate::angle::degrees;
use pendulo_core::number::Fixed;
use pendulo_link::{Fault, Mode};

/// What a board shows, before it is drawn for a screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Picture {
    /// The pendulum.
    Arm {
        /// Zero is hanging, and positive is to the right.
        angle: Fixed,
        /// The controller's output, as a fraction of its limit.
        effort: Fixed,
    },
    /// An LED show, which was drawn for this board's screen.
    Dots(Frame),
    /// A sign for a mode in which the board's own scenario is not running.
    Idle(Mode),
    /// A letter for a fault.
    Fault(Fault),
}

impl Picture {
    /// On 8×8 dots. Above the arm is a bar for the effort, of four dots at its limit.
    pub fn large(self) -> Frame {
        match self {
            Self::Arm { angle, effort } => {
                let mut frame = arm(angle, LARGE_ARM);
                frame[0] = effort_bar(effort);
                frame
            }
            Self::Dots(frame) => frame,
            _ => {
                let [a, b, c, d, e, ..] = self.small().map(|row| row >> 1);
                [0, 0, a, b, c, d, e, 0]
            }
        }
    }

    /// On 5×5 dots, at the top left of the frame.
    pub fn small(self) -> Frame {
        match self {
            Self::Arm { angle, .. } => arm(angle, SMALL_ARM),
            Self::Dots(frame) => frame,
            Self::Idle(mode) => Glyph::of_mode(mode).frame(),
            Self::Fault(fault) => Glyph::of_fault(fault).frame(),
        }
    }
}

/// The pivot is on a dot, with as many more on every side, so a hanging arm is one steady line.
struct Arm {
    pivot_row: i32,
    /// Also the pivot's column.
    dots: i32,
}

const LARGE_ARM: Arm = Arm {
    pivot_row: 4,
    dots: 3,
};
const SMALL_ARM: Arm = Arm {
    pivot_row: 2,
    dots: 2,
};

fn arm(angle: Fixed, Arm { pivot_row, dots }: Arm) -> Frame {
    // Q2.30 to Q16.16, which leaves room to multiply.
    let right = angle.quick_sin().to_bits() >> 14;
    let down = angle.quick_cos().to_bits() >> 14;
    let nearest = |distance: i32| (distance + (1 << 15)) >> 16;

    let mut frame = Frame::default();
    for dot in 0..=dots {
        let row = pivot_row + nearest(dot * down);
        let column = dots + nearest(dot * right);
        // Both are in range already; the masks tell the compiler so.
        frame[row as usize & 7] |= 0x80 >> (column & 7);
    }
    frame
}

/// Grows from the middle of the row, towards the side that the effort lifts a hanging pendulum to.
fn effort_bar(effort: Fixed) -> u8 {
    let dots = (effort.to_bits().unsigned_abs() + (1 << 28)) >> 29;
    if effort.to_bits() < 0 {
        (0x0f << dots) & 0xf0
    } else {
        (0xf0 >> dots) & 0x0f
    }
}

/// A [`Picture`] on a single LED.
#[derive(Default)]
pub(crate) struct Blinker {
    /// Ticks into the pattern.
    ticks: u32,
}

impl Blinker {
    /// Whether it is lit for this tick.
    #[inline]
    pub(crate) fn tick(&mut self, picture: Picture) -> bool {
        /// Of 256 ticks.
        const BEAT_BITS: u32 = 8;
        const BEATS_OF_REST: u32 = 4;
        let (ticks, beat) = (self.ticks, self.ticks >> BEAT_BITS);
        self.ticks = ticks.wrapping_add(1);
        match picture {
            Picture::Arm { angle, .. } => {
                self.ticks = 0;
                // Once in each swing. It is clear of zero, so that it does not flicker at rest.
                angle > const { degrees(5.0) }
            }
            Picture::Dots(_) => {
                self.ticks = 0;
                false
            }
            Picture::Idle(Mode::Waiting) => ticks & 64 == 0,
            Picture::Idle(_) => true,
            Picture::Fault(fault) => {
                let beats = 2 * (fault as u32 + 1);
                if beat >= beats + BEATS_OF_REST {
                    self.ticks = 0;
                }
                beat < beats && beat & 1 == 0
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dots(angle: f64, torque: f64) -> [String; 8] {
        let (angle, effort) = (degrees(angle), Fixed::from_fraction(torque));
        let frame = Picture::Arm { angle, effort }.large();
        frame.map(|row| format!("{row:08b}").replace('0', ".").replace('1', "#"))
    }

    #[test]
    fn draws_the_arm_and_the_torque() {
        let poses = [(0.0, 0.0), (90.0, 0.5), (-45.0, -1.0), (180.0, 1.0)];
        let expected = [
            "........ ....##.. ####.... ....####",
            "........ ........ ........ ...#....",
            "........ ........ ........ ...#....",
            "........ ........ ........ ...#....",
            "...#.... ...####. ...#.... ...#....",
            "...#.... ........ ..#..... ........",
            "...#.... ........ .#...... ........",
            "...#.... ........ ........ ........",
        ];
        let pictures = poses.map(|(angle, torque)| dots(angle, torque));
        for (row, expected) in expected.iter().enumerate() {
            let drawn = pictures.each_ref().map(|picture| picture[row].as_str());
            assert_eq!(&drawn.join(" "), expected);
        }
    }

    #[test]
    fn the_small_screen_has_the_pivot_in_its_middle() {
        let (angle, effort) = (degrees(90.0), Fixed::from_fraction(1.0));
        assert_eq!(
            Picture::Arm { angle, effort }.small(),
            [0, 0, 0b0011_1000, 0, 0, 0, 0, 0]
        );
    }

    #[test]
    fn a_fault_blinks_its_number_and_rests() {
        let mut blinker = Blinker::default();
        let lit = (0..5200).map(|_| blinker.tick(Picture::Fault(Fault::BusHang)));
        let beats: String = (lit.skip(128).step_by(256))
            .map(|lit| if lit { '#' } else { '.' })
            .collect();
        assert_eq!(beats, "#.#.#.....#.#.#.....");
    }

    #[test]
    fn the_tip_is_on_the_nearest_dot_all_the_way_round() {
        for angle in (0..360).map(|whole| f64::from(whole) + 0.25) {
            let (right, down) = angle.to_radians().sin_cos();
            let (row, column) = ((4.0 + 3.0 * down).round(), (3.0 + 3.0 * right).round());
            let picture = dots(angle, 0.0);
            assert_eq!(picture[row as usize].as_bytes()[column as usize], b'#');
            assert_eq!(picture[0], "........", "at {angle}°");
        }
    }
}
