//! The micro:bit v1: an nRF51822.

use crate::pins::Pins;
use microbit::hal::gpio::{Level, p0};
use microbit::pac::{self, Interrupt};

pub const NAME: &str = "microbit-v1";
pub const UART_INTERRUPT: Interrupt = Interrupt::UART0;

/// The row and column line of each LED, as one sees them. They are wired as 3 × 9.
pub const LEDS: [[(u8, u8); 5]; 5] = [
    [(0, 0), (1, 3), (0, 1), (1, 4), (0, 2)],
    [(2, 3), (2, 4), (2, 5), (2, 6), (2, 7)],
    [(1, 1), (0, 8), (1, 2), (2, 8), (1, 0)],
    [(0, 7), (0, 6), (0, 5), (0, 4), (0, 3)],
    [(2, 2), (1, 6), (2, 0), (1, 5), (2, 1)],
];

/// The chip's pin behind P0 of the edge connector.
pub const SERVO_PIN: u32 = 3;

pub fn pins(port: pac::GPIO) -> Pins {
    let p0 = p0::Parts::new(port);
    Pins {
        servo: p0.p0_03.into_push_pull_output(Level::Low).degrade(),
        leds: microbit::display_pins!(p0),
        buttons: [p0.p0_17.degrade(), p0.p0_26.degrade()],
        transmit: p0.p0_24.degrade(),
        receive: p0.p0_25.degrade(),
    }
}

#[allow(unsafe_code)]
pub fn route_uart(uart: &pac::UART0, transmit: u32, receive: u32) {
    // SAFETY: they are the numbers of pins that the caller owns.
    unsafe {
        uart.pseltxd.write(|pin| pin.bits(transmit));
        uart.pselrxd.write(|pin| pin.bits(receive));
    }
}
