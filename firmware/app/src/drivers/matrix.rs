//! An 8×8 LED matrix on a MAX7219, written one register a tick so that no tick waits long for it.

use super::Screen;
use crate::{Frame, Picture};
use embedded_hal::spi::SpiDevice;
use max7219::connectors::SpiConnector;
use max7219::{Command, DataError, MAX7219};

/// The ticks from one frame to the next.
pub const FRAME_TICKS: u8 = 20;

/// Sent again after every frame. The chip cannot be read, so this is how it recovers from a dip in
/// its supply or from a word that the servo's noise has garbled.
const SETUP: [(Command, u8); 5] = [
    (Command::DisplayTest, 0),
    (Command::DecodeMode, 0),
    (Command::ScanLimit, 7),
    (Command::Intensity, 3), // Of 15.
    (Command::Power, 1),
];

/// The [`Screen`] of a MAX7219, in SPI mode 0 at up to 10 MHz.
pub struct Matrix<Spi: SpiDevice> {
    chip: MAX7219<SpiConnector<Spi>>,
    frame: Frame,
    /// Ticks since the frame was drawn.
    age: u8,
}

impl<Spi: SpiDevice> Matrix<Spi> {
    /// The driver clears the rows, which are undefined at power-up, before the chip is woken.
    pub fn new(spi: Spi) -> Result<Self, DataError> {
        let mut chip = MAX7219::from_spi(1, spi)?;
        chip.power_on()?;
        Ok(Self {
            chip,
            frame: Frame::default(),
            age: 0,
        })
    }
}

impl<Spi: SpiDevice> Screen for Matrix<Spi> {
    /// Sends at most one word. It draws on the first tick of each frame.
    fn tick(&mut self, picture: impl FnOnce() -> Picture) {
        let age = self.age;
        self.age = if age + 1 < FRAME_TICKS { age + 1 } else { 0 };
        if age == 0 {
            self.frame = picture().large();
        }
        let slot = usize::from(age);
        let (register, value) = if let Some(&row) = self.frame.get(slot) {
            (Command::Digit0 as u8 + age, row)
        } else if let Some(&(register, value)) = SETUP.get(slot - self.frame.len()) {
            (register as u8, value)
        } else {
            return;
        };
        // The next frame sends it again.
        let _ = self.chip.write_raw_byte(0, register, value);
    }
}
