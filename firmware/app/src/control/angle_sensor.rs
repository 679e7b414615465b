//! From a sensor's counts to an angle that can be trusted.

use crate::config::{Sensing, Sensor};
use core::ops::RangeInclusive;
use pendulo_core::number::Fixed;
use pendulo_link::Fault;

/// How many good readings in a row show that a sensor works. An encoder must also be still.
pub const READY_TICKS: u16 = 500;

/// How long a motor may push its hardest with the sensor still. It is jammed, or the sensor is not
/// following it, which an encoder cannot otherwise tell.
const STALL_TICKS: u16 = 500;
/// Movement within this many counts may be noise.
const STALL_COUNTS: u64 = 8;

/// A loose wire pulls a potentiometer's reading to a rail. This leaves out 1 % at each end.
pub const POTENTIOMETER_COUNTS: RangeInclusive<i32> = 41..=4054;

pub(crate) struct AngleSensor {
    sensing: Sensing,
    /// The last reading, if there has been one.
    count: Option<i32>,
    /// Counts from zero, with whole turns.
    position: i64,
    /// False for an encoder until it has hung still.
    has_zero: bool,
    good_ticks: u16,
    /// Where the motor began to strain, and for how many ticks it has since.
    strain: (i64, u16),
}

impl AngleSensor {
    pub(crate) fn new(sensing: Sensing) -> Self {
        Self {
            sensing,
            count: None,
            position: 0,
            has_zero: sensing.sensor != Sensor::Encoder,
            good_ticks: 0,
            strain: (0, 0),
        }
    }

    pub(crate) fn sensor(&self) -> Sensor {
        self.sensing.sensor
    }

    /// Takes one tick's reading, and says what is wrong with it. An encoder takes a zero only while
    /// the board `is_waiting` for it, since a gearbox holds a pendulum still at any angle.
    #[inline]
    pub(crate) fn update(
        &mut self,
        reading: Result<i32, Fault>,
        is_waiting: bool,
        has_limits: bool,
    ) -> Result<(), Fault> {
        let judged = reading.and_then(|count| self.follow(count, has_limits));
        self.good_ticks = self.good_ticks.saturating_add(1);
        if judged.is_err() {
            self.distrust();
        }
        if judged == Err(Fault::Jump) {
            self.lose_count();
        }
        if is_waiting && !self.has_zero {
            if self.position.unsigned_abs() > 1 {
                (self.position, self.good_ticks) = (0, 0);
            }
            self.has_zero = self.is_ready();
        }
        judged
    }

    #[inline]
    fn follow(&mut self, count: i32, has_limits: bool) -> Result<(), Fault> {
        let Sensing { sensor, zero, .. } = self.sensing;
        let last = self.count.replace(count);
        let moved = match (sensor, last) {
            (Sensor::Encoder, None) => 0,
            // The short way round 12 bits.
            (Sensor::As5600, _) => count.wrapping_sub(last.unwrap_or(zero)) << 20 >> 20,
            _ => count.wrapping_sub(last.unwrap_or(zero)),
        };
        self.position = self.position.wrapping_add(moved.into());
        if sensor == Sensor::Potentiometer && !POTENTIOMETER_COUNTS.contains(&count) {
            return Err(Fault::OutOfRange);
        }
        if last.is_some() && moved.unsigned_abs() > self.sensing.most_per_tick {
            if sensor == Sensor::As5600 {
                // Its whole turns are in doubt, so the next reading is taken to have none.
                (self.count, self.position) = (None, 0);
            }
            return Err(Fault::Jump);
        }
        let travel = self.sensing.lowest..=self.sensing.highest;
        match has_limits && self.has_zero && !travel.contains(&self.position) {
            true => Err(Fault::Travel),
            false => Ok(()),
        }
    }

    fn lose_count(&mut self) {
        self.has_zero = self.sensing.sensor != Sensor::Encoder;
    }

    /// Takes whether the motor is pushing its hardest in this tick.
    #[inline]
    pub(crate) fn watch_motor(&mut self, strains: bool) -> Result<(), Fault> {
        let (from, ticks) = self.strain;
        self.strain = match strains && self.position.abs_diff(from) <= STALL_COUNTS {
            true => (from, ticks + 1),
            false => (self.position, 0),
        };
        if self.strain.1 < STALL_TICKS {
            return Ok(());
        }
        self.lose_count();
        Err(Fault::Stalled)
    }

    /// Makes it prove itself again.
    pub(crate) fn distrust(&mut self) {
        self.good_ticks = 0;
    }

    #[inline]
    pub(crate) fn is_ready(&self) -> bool {
        self.good_ticks >= READY_TICKS
    }

    #[inline]
    pub(crate) fn angle(&self) -> Fixed {
        Fixed::from_bits((self.position.wrapping_mul(self.sensing.step) >> 16) as i32)
    }

    /// The last reading, as the sensor gave it.
    pub(crate) fn count(&self) -> i32 {
        self.count.unwrap_or(0)
    }
}
