//! The built-in LEDs, one row line in each tick: 333 frames a second on a v1, and 200 on a v2.

use crate::board::LEDS;
use crate::pins::OutputLine;
use embedded_hal::digital::OutputPin;
use microbit::gpio::{DisplayPins, NUM_COLS, NUM_ROWS};
use pendulo_app::Picture;
use pendulo_app::drivers::Screen;

/// An LED is lit while its row is high and its column is low.
pub struct Leds {
    rows: [OutputLine; NUM_ROWS],
    columns: [OutputLine; NUM_COLS],
    /// For each row, a bit for each column that is lit.
    lit: [u16; NUM_ROWS],
    row: usize,
}

impl Leds {
    pub fn new(pins: DisplayPins) -> Self {
        let (columns, rows) = pins.degrade();
        Self {
            rows,
            columns,
            lit: [0; NUM_ROWS],
            row: NUM_ROWS - 1,
        }
    }

    fn draw(&mut self, picture: Picture) {
        self.lit = [0; NUM_ROWS];
        for (dots, places) in picture.small().into_iter().zip(LEDS) {
            for (x, (row, column)) in places.into_iter().enumerate() {
                self.lit[usize::from(row)] |= u16::from(dots >> (7 - x) & 1) << column;
            }
        }
    }
}

impl Screen for Leds {
    fn tick(&mut self, picture: impl FnOnce() -> Picture) {
        let last = self.row;
        self.row = if last + 1 < NUM_ROWS { last + 1 } else { 0 };
        if self.row == 0 {
            self.draw(picture());
        }
        // Dark while the columns change, or the last row would show a ghost of the next.
        let Ok(()) = self.rows[last].set_low();
        for (column, pin) in self.columns.iter_mut().enumerate() {
            let Ok(()) = pin.set_state((self.lit[self.row] >> column & 1 == 0).into());
        }
        let Ok(()) = self.rows[self.row].set_high();
    }
}
