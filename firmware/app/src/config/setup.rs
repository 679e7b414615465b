//! The scenario in an image, as the desktop prepared it.

use super::{Input, Script};
use crate::demos::DemoConfig;
use heapless::Vec;
use pendulo_link::{Actuator, Channel};
use serde::{Deserialize, Serialize};

/// The most that a scenario has.
pub(crate) const CHANNELS: usize = match cfg!(feature = "systems") {
    true => pendulo_link::MOST_CHANNELS,
    false => 4,
};

/// All that a board needs to run alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup<'a> {
    /// The scenario's name.
    pub name: &'a str,
    /// Its file, for a desktop to read back.
    pub text: &'a str,
    /// The control period, from 1.
    pub period_ticks: u16,
    /// The target if the controller has one, the angle, the output if there is a controller, and
    /// the count if there is a sensor. An LED show has the dots that are lit, and the steps lost. An
    /// equation file has those of its routes.
    pub channels: Vec<Channel<'a>, CHANNELS>,
    /// Without one, the output is zero.
    pub controller: Option<Program<'a>>,
    /// When the controller is on, and its targets.
    pub script: Script,
    /// Where the angle comes from.
    pub plant: Plant<'a>,
    /// It takes the output, or for a simulated pendulum or the walker an angle.
    pub actuator: Option<Actuator>,
    /// Whether it is stopped at power-up, so that a dip in the supply does not start it.
    pub waits_for_button: bool,
}

/// A prepared controller in `Fixed`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Program<'a> {
    /// One of [`controller_id`](super::controller_id).
    pub kind: &'a str,
    /// Its words, each least significant byte first.
    pub words: &'a [u8],
    /// The largest magnitude of a target, or `None` if the angle is its only input.
    pub target_limit: Option<u32>,
}

/// Where the angle comes from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Plant<'a> {
    /// A pendulum with viscous friction and a torque, stepped by Verlet. Values are `Fixed` bits.
    Simulated {
        /// As in a [`Program`].
        words: &'a [u8],
        /// At reset.
        angle: i32,
        /// At reset.
        velocity: i32,
        /// What a press adds to the speed.
        kick: i32,
    },
    /// A real one.
    Sensed(Sensing),
    /// There is none: the board plays a show on its LEDs, with a step in each period.
    Demo(#[serde(borrow)] DemoConfig<'a>),
    /// An equation file, as the bytes of a `SystemConfig`, which has its own controller and parts.
    System(&'a [u8]),
}

/// A sensor. All but `step` are in its counts, and the limits count from `zero`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sensing {
    /// Which one is wired.
    pub input: Input,
    /// Whether it is a potentiometer, for which a reading at a rail is a fault.
    pub has_track: bool,
    /// The reading at zero, as when a pendulum hangs. An encoder finds its own.
    pub zero: i32,
    /// The angle of one count, in 2⁻⁴⁸ turn. It is negative for a sensor that counts backwards.
    pub step: i64,
    /// A larger change in one tick is impossible.
    pub most_per_tick: u32,
    /// A travel limit.
    pub lowest: i64,
    /// The other.
    pub highest: i64,
}

/// The sensors that a built-in rig can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sensor {
    /// 4096 counts in a turn, which wrap.
    As5600,
    /// 4096 counts from one end of its track to the other.
    Potentiometer,
    /// Counts every edge, from wherever it was at reset.
    Encoder,
}

impl Sensor {
    /// Where a board reads it.
    pub const fn input(self) -> Input {
        match self {
            Self::As5600 => Input::As5600,
            Self::Potentiometer => Input::Adc(0),
            Self::Encoder => Input::Encoder(0),
        }
    }
}

/// Does some `work` on words, from their bytes. Any that do not fit are left out, and then their checksum
/// fails. A list that was returned would take the stack twice.
#[inline(never)]
pub(crate) fn with_words<const ROOM: usize, T>(bytes: &[u8], work: impl FnOnce(&[u64]) -> T) -> T {
    let (mut words, stored) = ([0; ROOM], bytes.as_chunks().0);
    (words.iter_mut().zip(stored)).for_each(|(word, &it)| *word = u64::from_le_bytes(it));
    work(words.get(..stored.len()).unwrap_or(&words))
}
