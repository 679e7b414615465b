//! The keys that say how a real rig is put together. `pendulo calibrate` finds most of them.

use crate::scenario::{Key, Unit};
use crate::text::brief;
use crate::{Error, Settings};
use pendulo_app::config::{Sensing, Sensor};
use pendulo_app::{PULSE_LIMITS, TICK_MICROS};
use pendulo_core::actuator::{HobbyServo, Pulses};
use pendulo_core::number::Fixed;
use pendulo_link::Actuator;
use std::f64::consts::TAU;

/// Of an AS5600 in a turn, and of the ADC from rail to rail.
pub(crate) const COUNTS: f64 = 4096.0;

pub(crate) const SENSOR_KEYS: &[Key] = &[
    Key::choice("sensor", &["as5600", "potentiometer", "encoder"]).about("on a board"),
    Key::not_negative("sensor_zero", Unit::new(""))
        .about("its count when hanging; an encoder finds its own"),
    Key::switch("sensor_reversed").about("it counts down as the angle grows"),
    Key::positive("sensor_travel", Unit::ANGLE)
        .default("300deg")
        .about("of a potentiometer's whole track"),
    Key::number("lowest_angle", Unit::ANGLE).about("a board turns its outputs off past this"),
    Key::number("highest_angle", Unit::ANGLE).about("likewise"),
    Key::positive("top_speed", Unit::ANGULAR_SPEED)
        .default("100")
        .about("a board takes a faster change for a fault"),
];

pub(crate) const SERVO_KEYS: &[Key] = &[
    Key::positive("servo_travel", Unit::ANGLE)
        .default("180deg")
        .about("between the next two pulses"),
    Key::positive("pulse_low", Unit::TIME)
        .default("500us")
        .about("at the negative end"),
    Key::positive("pulse_high", Unit::TIME).default("2500us"),
];

pub(crate) const MOTOR_KEYS: &[Key] =
    &[Key::switch("motor_reversed").about("on a board, its wires are the other way round")];

/// The pulses at the negative and positive ends, in µs.
pub(crate) fn pulse_ends(settings: &Settings) -> Result<[u16; 2], Error> {
    let micros = |key| match settings.number(key) {
        width if width < HobbyServo::FRAME => Ok((width * 1e6).round() as u16),
        width => Err(Error::Input(format!(
            "{key} is {} s, which is not within a frame of 20 ms",
            brief(width)
        ))),
    };
    Ok([micros("pulse_low")?, micros("pulse_high")?])
}

pub(crate) fn servo(settings: &Settings) -> Result<Actuator, Error> {
    let ([pulse_low, pulse_high], travel) =
        (pulse_ends(settings)?, settings.number("servo_travel"));
    if !(PULSE_LIMITS.contains(&pulse_low) && PULSE_LIMITS.contains(&pulse_high)) {
        return Err(Error::Input(format!(
            "on a board, pulse_low and pulse_high must be from {} to {} µs",
            PULSE_LIMITS.start(),
            PULSE_LIMITS.end()
        )));
    }
    Pulses::new(pulse_low, pulse_high, travel).map_err(|error| {
        Error::Input(format!(
            "{error}; see pulse_low, pulse_high and servo_travel"
        ))
    })?;
    Ok(Actuator::Servo {
        pulse_low,
        pulse_high,
        travel,
    })
}

/// `share` is the duty cycle at the controller's limit.
pub(crate) fn bridge(share: f64, settings: &Settings) -> Actuator {
    let full_duty = Fixed::from_fraction(share * sign("motor_reversed", settings)).to_bits();
    Actuator::Bridge { full_duty }
}

fn sign(reversed: &str, settings: &Settings) -> f64 {
    if settings.switch(reversed) { -1.0 } else { 1.0 }
}

/// How a sensor sits on the pivot.
#[derive(Clone, Copy)]
pub(super) struct Mounting {
    pub(super) sensor: Sensor,
    pub(super) zero: f64,
    /// Negative if it counts backwards.
    pub(super) counts_per_radian: f64,
}

impl Mounting {
    pub(super) fn new(settings: &Settings) -> Result<Self, Error> {
        let (counts, travel) = (
            settings.number("sensor_counts"),
            settings.number("sensor_travel"),
        );
        let refuse = |cause: &str| Err(Error::Input(cause.into()));
        let (sensor, per_turn, usual_zero) = match settings.choice("sensor") {
            "encoder" if !(16.0..=100_000.0).contains(&counts) => {
                return refuse(
                    "sensor_counts must be from 16 to 100,000 for an encoder: four for each of its lines",
                );
            }
            "encoder" => (Sensor::Encoder, counts, 0.0),
            "potentiometer" if !(0.5..=20.0 * TAU).contains(&travel) => {
                return refuse("sensor_travel must be from 0.5 rad to 20 turns");
            }
            "potentiometer" => (Sensor::Potentiometer, COUNTS * TAU / travel, COUNTS / 2.0),
            _ if counts != COUNTS => return refuse("sensor_counts must be 4096 for an AS5600"),
            _ => (Sensor::As5600, COUNTS, 0.0),
        };
        let zero = settings.optional("sensor_zero").unwrap_or(usual_zero);
        if zero.fract() != 0.0 || zero >= COUNTS {
            return refuse("sensor_zero must be a whole count from 0 to 4095");
        }
        Ok(Self {
            sensor,
            zero: if sensor == Sensor::Encoder { 0.0 } else { zero },
            counts_per_radian: sign("sensor_reversed", settings) * per_turn / TAU,
        })
    }

    /// What it reads at an angle, before any wrapping.
    pub(super) fn count(&self, angle: f64) -> f64 {
        (self.zero + angle * self.counts_per_radian).round()
    }

    pub(super) fn sensing(&self, settings: &Settings) -> Result<Sensing, Error> {
        let [lowest, highest] = travel(settings);
        if lowest >= highest {
            return Err(Error::Input(
                "lowest_angle must be under highest_angle".into(),
            ));
        }
        let ends = [lowest, highest].map(|angle| angle * self.counts_per_radian);
        let per_tick = settings.number("top_speed") * f64::from(TICK_MICROS) / 1e6;
        // For rounding, and for the ADC's noise and its few wide codes.
        let slack = if self.sensor == Sensor::Potentiometer {
            32.0
        } else {
            2.0
        };
        Ok(Sensing {
            sensor: self.sensor,
            zero: self.zero as i32,
            step: ((1u64 << 48) as f64 / (TAU * self.counts_per_radian)).round() as i64,
            most_per_tick: (per_tick * self.counts_per_radian.abs() + slack) as u32,
            lowest: ends[0].min(ends[1]).round() as i64,
            highest: ends[0].max(ends[1]).round() as i64,
        })
    }
}

/// Negative if the sensor counts backwards.
pub(crate) fn counts_per_radian(settings: &Settings) -> Result<f64, Error> {
    Ok(Mounting::new(settings)?.counts_per_radian)
}

/// The travel limits in rad, which may be infinite.
pub(super) fn travel(settings: &Settings) -> [f64; 2] {
    [
        settings
            .optional("lowest_angle")
            .unwrap_or(f64::NEG_INFINITY),
        settings.optional("highest_angle").unwrap_or(f64::INFINITY),
    ]
}
