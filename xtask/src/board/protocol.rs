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
    /// Sets the voltage on GP26 or GP27, with 4096 counts from rail to rail.
    Adc { index: usize, count: i32 },
    /// Turns an encoder, with its edges spread over the next 0.9 ms.
    Encoder { index: usize, count: i32 },
    /// Plugs USB in, and says whether a program there takes what the board sends.
    Usb { reading: bool },
    /// Sets the USB port's baud rate, and then its DTR.
    UsbLine { baud: u32, dtr: bool },
    /// Sends bytes to the board.
    Serial { port: Port, bytes: Vec<u8> },
    /// Breaks or mends the parts on both I2C buses.
    Trouble(Option<Trouble>),
    /// A fault: from now on, each I2C transfer goes unacknowledged with this chance. Zero ends it.
    Unanswered { one_in: u32, seed: u32 },
    /// A fault: the next conversion of this input is wrong, and has its error bit.
    AdcError { index: usize },
    /// A fault: holds the core still, while the peripherals carry on.
    Stall { nanos: u64 },
    /// A fault: the next tick begins at this address.
    Jump { address: u64 },
    /// A fault: when the core next comes to one address, in this life, it goes to another.
    Divert { from: u64, to: u64 },
    /// A fault: the next tick takes a hard fault.
    HardFault,
    /// A fault: both lines of each encoder change at once.
    SkipEdge,
    /// A fault: noise turns both lines of each encoder over, for this long.
    Glitch { nanos: u64 },
    /// A fault: the probe asks for a blocking log, lets it fill, and never reads it again.
    HangProbe,
}

/// What can be wrong with the AS5600 and the MPU-6050.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Trouble {
    /// The AS5600's status says so.
    NoMagnet,
    /// It acknowledges nothing.
    Unplugged,
    /// It holds the clock low.
    StuckBus,
    /// It holds the data line low until it is clocked to the end of a byte.
    OutOfStep,
    /// The MPU-6050 is reset, once: it sleeps on its default ranges, and answers with its last sample.
    BrownOut,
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
    /// A servo's pin fell.
    Pulse(Pulse),
    /// The matrix latched its last row, or was switched on or off.
    Frame(Frame),
    /// The LEDs on GP25 and GP22 both changed.
    Led {
        /// When.
        at: u64,
        /// Its new state.
        lit: bool,
    },
    /// Either of an H-bridge's inputs was high during a run.
    Bridge {
        /// 0 for GP10 and GP11, and 1 for GP12 and GP13.
        index: usize,
        /// When the run ended.
        at: u64,
        /// For how long each was.
        high: [u64; 2],
    },
    /// An I2C transfer began that [`Command::Unanswered`] leaves unacknowledged.
    Unanswered {
        /// When.
        at: u64,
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
    /// The chip became its boot ROM's USB drive. It starts the same image again 100 ms later.
    BootRom {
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
    /// Reads of flash, from that of the interrupt's vector on. Each could miss the cache.
    pub flash_reads: u64,
}

/// One pulse to a servo.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct Pulse {
    /// 0 for GP16, and 1 for GP14.
    pub index: usize,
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
