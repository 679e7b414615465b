//! The micro:bit v2: an nRF52833.
//!
//! It has a PWM and a UART with DMA, but it also has all of the v1's peripherals. It uses those, so
//! that it runs the code that the emulator tests.

use crate::pins::Pins;
use microbit::hal::gpio::{Level, p0, p1};
use microbit::pac::{self, Interrupt};

pub const NAME: &str = "microbit-v2";
pub const UART_INTERRUPT: Interrupt = Interrupt::UARTE0_UART0;

/// The row and column line of each LED, as one sees them.
pub const LEDS: [[(u8, u8); 5]; 5] = [
    [(0, 0), (0, 1), (0, 2), (0, 3), (0, 4)],
    [(1, 0), (1, 1), (1, 2), (1, 3), (1, 4)],
    [(2, 0), (2, 1), (2, 2), (2, 3), (2, 4)],
    [(3, 0), (3, 1), (3, 2), (3, 3), (3, 4)],
    [(4, 0), (4, 1), (4, 2), (4, 3), (4, 4)],
];

/// The chip's pin behind P0 of the edge connector.
pub const SERVO_PIN: u32 = 2;

pub fn pins(port0: pac::P0, port1: pac::P1) -> Pins {
    let (p0, p1) = (p0::Parts::new(port0), p1::Parts::new(port1));
    Pins {
        servo: p0.p0_02.into_push_pull_output(Level::Low).degrade(),
        leds: microbit::display_pins!(p0, p1),
        buttons: [p0.p0_14.degrade(), p0.p0_23.degrade()],
        transmit: p0.p0_06.degrade(),
        receive: p1.p1_08.degrade(),
    }
}

#[allow(unsafe_code)]
pub fn route_uart(uart: &pac::UART0, transmit: u32, receive: u32) {
    // SAFETY: they are the numbers of pins that the caller owns.
    unsafe {
        uart.psel.txd.write(|pin| pin.bits(transmit));
        uart.psel.rxd.write(|pin| pin.bits(receive));
    }
}
