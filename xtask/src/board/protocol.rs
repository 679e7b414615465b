//! The conversation with the emulator. Its other side is `firmware/emulator/src/protocol.js`.

use serde::{Deserialize, Serialize};

/// In board time.
pub const MILLISECOND: u64 = 1_000_000;
/// In board time.
pub const SECOND: u64 = 1000 * MILLISECOND;

/// Something done to the board from outside.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)] // Of the fields.
pub enum Command {
    #[doc(hidden)]
    Run { until: u64 },
    /// Presses or releases the button.
    Button { pressed: bool },
    /// Turns the magnet.
    As5600 { count: i32 },
    /// Moves the wiper.
    Potentiometer { count: i32 },
    /// Turns the encoder, over the next millisecond.
    Encoder { count: i32 },
    /// Plugs USB in, and says whether a program there takes what the board sends.
    Usb { reading: bool },
    /// Sends bytes to the board.
    Serial { port: Port, bytes: Vec<u8> },
    /// Breaks or mends the AS5600.
    Trouble(Option<Trouble>),
    /// A fault: holds the core still, while the peripherals carry on.
    Stall { nanos: u64 },
    /// A fault: the next tick begins at this address.
    Jump { address: u64 },
    /// A fault: the next tick takes a hard fault.
    HardFault,
    /// A fault: both of the encoder's lines change at once.
    SkipEdge,
    /// A fault: the probe asks for a blocking log, lets it fill, and never reads it again.
    HangProbe,
}

/// What can be wrong with an AS5600.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Trouble {
    /// Its status says so.
    NoMagnet,
    /// It acknowledges nothing.
    Unplugged,
    /// It holds the clock low.
    StuckBus,
    /// It holds the data line low until it is clocked to the end of a byte.
    OutOfStep,
}

/// The Pico's serial ports.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Port {
    /// USB CDC.
    Usb,
    /// On GP0 and GP1.
    Uart,
}

/// Something that was seen from outside the firmware.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// The timer interrupt returned.
    Tick(Tick),
    /// The servo's pin fell.
    Pulse(Pulse),
    /// The matrix latched its last row, or was switched on or off.
    Frame(Frame),
    /// The board's own LED changed.
    Led {
        /// When.
        at: u64,
        /// Its new state.
        lit: bool,
    },
    /// Either of the H-bridge's inputs was high during a run.
    Bridge {
        /// When the run ended.
        at: u64,
        /// For how long each was.
        high: [u64; 2],
    },
    /// The board sent bytes during a run.
    Serial {
        /// Where.
        port: Port,
        /// What.
        bytes: Vec<u8>,
    },
    /// The watchdog reset the chip.
    Reset {
        /// When.
        at: u64,
    },
    /// A line of the defmt log.
    #[serde(skip)]
    Line(String),
    /// Undecoded log, which the board turns into lines.
    #[doc(hidden)]
    Log { bytes: Vec<u8> },
    /// The end of a run, which the board keeps to itself.
    #[doc(hidden)]
    Paused { at: u64 },
}

/// One run of the timer interrupt.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct Tick {
    /// When its first instruction began.
    pub start: u64,
    /// When it returned.
    pub end: u64,
    /// The core's cycles between the two, with waits for SPI.
    pub cycles: u64,
    /// Writes to the RP2040's hardware divider.
    pub divider_accesses: u64,
}

/// One pulse to the servo.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct Pulse {
    /// When it rose.
    pub start: u64,
    /// How long it stayed high.
    pub width: u64,
}

/// What the matrix shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub struct Frame {
    /// Since when.
    pub at: u64,
    /// From the top, each with its leftmost dot in the highest bit.
    pub rows: [u8; 8],
}
