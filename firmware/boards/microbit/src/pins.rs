//! The pins that both versions have.

use microbit::gpio::DisplayPins;
use microbit::hal::gpio::{Disconnected, Output, Pin, PushPull};

pub type OutputLine = Pin<Output<PushPull>>;

/// What each version provides.
pub struct Pins {
    /// It is low.
    pub servo: OutputLine,
    pub leds: DisplayPins,
    pub buttons: [Pin<Disconnected>; 2],
    /// To the chip that serves USB.
    pub transmit: Pin<Disconnected>,
    pub receive: Pin<Disconnected>,
}
