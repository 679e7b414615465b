//! The loop closed at the pins: a virtual board's outputs drive a plant, whose motion goes back as the
//! sensors' signals. Times are in ns of board time.

use super::Bench;
use pendulo_app::config::{ACCEL_COUNTS_PER_G, BridgeInputs, Drives, Input};
use pendulo_sim::Error;
use serde::{Deserialize, Serialize};

const MILLISECOND: u64 = 1_000_000;
/// A servo knows a pulse's width only when it ends. Taking each at one time after its start keeps
/// the plant's frames in step with the board's.
const PULSE_KNOWN_AFTER: u64 = 3 * MILLISECOND;
const PULSE_FORGOTTEN_AFTER: u64 = 30 * MILLISECOND;
const LETS_GO_AT: u64 = 1000 * MILLISECOND;
/// What an MPU-6050 reads on the axes that a file does not model.
const UPRIGHT: [[i32; 3]; 2] = [[0, 0, ACCEL_COUNTS_PER_G as i32], [0; 3]];

/// A command to the emulator, which moves one of its sensors.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Signal {
    As5600 {
        count: i32,
    },
    /// With 4096 counts from rail to rail.
    Adc {
        index: u8,
        count: i32,
    },
    /// Its edges are spread over the next 0.9 ms.
    Encoder {
        index: u8,
        count: i32,
    },
    /// In counts on the ranges of ±4 g and ±1000 °/s.
    Mpu6050 {
        accel: [i32; 3],
        gyro: [i32; 3],
    },
}

/// An event of the emulator, on an actuator's pins.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Output {
    Pulse {
        index: usize,
        start: u64,
        width: u64,
    },
    /// How long each input was high.
    Bridge { index: usize, high: [u64; 2] },
}

pub struct Wiring {
    /// A fault: added to the first sensor's count.
    pub miscount: i32,
    /// Whether the hand lets go by itself: when the actuator first moves, or else after a second
    /// unless the board waits for its button.
    pub lets_go: bool,
    /// The start and the width of each servo's.
    pulses: [Option<(u64, u64)>; 2],
    next_pulses: [Option<(u64, u64)>; 2],
}

impl Default for Wiring {
    fn default() -> Self {
        Self {
            miscount: 0,
            lets_go: true,
            pulses: [None; 2],
            next_pulses: [None; 2],
        }
    }
}

impl Wiring {
    /// What to tell the board before each millisecond.
    pub fn signals(&self, bench: &mut dyn Bench) -> Vec<Signal> {
        let mut counts = bench.counts();
        if let Some((_, count)) = counts.first_mut() {
            *count = count.saturating_add(self.miscount);
        }
        let (mut signals, mut motion) = (Vec::new(), None);
        for (input, count) in counts {
            match input {
                Input::As5600 => signals.push(Signal::As5600 { count }),
                Input::Adc(index) => signals.push(Signal::Adc { index, count }),
                Input::Encoder(index) => signals.push(Signal::Encoder { index, count }),
                Input::Accel(axis) => motion.get_or_insert(UPRIGHT)[0][usize::from(axis)] = count,
                Input::Gyro(axis) => motion.get_or_insert(UPRIGHT)[1][usize::from(axis)] = count,
            }
        }
        signals.extend(motion.map(|[accel, gyro]| Signal::Mpu6050 { accel, gyro }));
        signals
    }

    /// Moves the plant as the pins asked in the millisecond up to `now`.
    pub fn advance(
        &mut self,
        bench: &mut dyn Bench,
        outputs: impl Iterator<Item = Output>,
        now: u64,
    ) -> Result<(), Error> {
        let mut drives = Drives::OFF;
        for output in outputs {
            match output {
                Output::Pulse {
                    index,
                    start,
                    width,
                } => self.next_pulses[index] = Some((start, width)),
                Output::Bridge { index, high } => {
                    let [first, second] = high.map(|nanos| nanos as f64 / MILLISECOND as f64);
                    let duty = match bench.bridges()[index] {
                        BridgeInputs::In1In2 => first - second,
                        BridgeInputs::PwmDirection => first * (1.0 - 2.0 * second),
                    };
                    drives.duties[index] = Some((duty * f64::from(i32::MAX)) as i32);
                }
            }
        }
        for (index, pulse) in self.pulses.iter_mut().enumerate() {
            let known = self.next_pulses[index].take_if(|it| now >= it.0 + PULSE_KNOWN_AFTER);
            *pulse = (known.or(*pulse)).filter(|it| now < it.0 + PULSE_FORGOTTEN_AFTER);
            drives.pulses[index] = pulse.map_or(0, |(_, width)| ((width + 500) / 1000) as u16);
        }
        let is_due = drives != Drives::OFF || now >= LETS_GO_AT && !bench.waits_for_button();
        if is_due && std::mem::take(&mut self.lets_go) {
            bench.release()?;
        }
        bench.advance(drives);
        Ok(())
    }
}
