//! What the board does.

/// What the board has done. Times are in its own µs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// It came out of reset.
    Start,
    /// A tick ended.
    Tick {
        /// When.
        end: u64,
        /// A bit for each pin that was then high.
        pins: u32,
    },
    /// A pulse ended on P0.
    Pulse {
        /// When it rose.
        start: u64,
        /// How long it lasted.
        width: u64,
    },
    /// It wrote to the watchdog, which QEMU lacks.
    Watchdog {
        /// The offset.
        register: u32,
        /// The word.
        value: u32,
    },
    /// The UART sent these.
    Serial(Vec<u8>),
}
