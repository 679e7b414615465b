//! From a controller's output to what the pins do.

use core::ops::RangeInclusive;
use pendulo_core::actuator::Pulses;
use pendulo_core::number::Fixed;
use pendulo_link::{Actuator, Drive, Refusal};

/// In µs. A pulse outside these would drive any hobby servo into its end stop.
pub const PULSE_LIMITS: RangeInclusive<u16> = 400..=2600;

/// A checked [`Actuator`].
#[derive(Clone, Copy)]
pub(crate) enum Output {
    Servo(Pulses),
    Bridge { full_duty: i32 },
}

impl Output {
    pub(crate) fn new(actuator: Actuator) -> Result<Self, Refusal> {
        match actuator {
            Actuator::Servo {
                pulse_low,
                pulse_high,
                travel,
            } => {
                let safe = PULSE_LIMITS.contains(&pulse_low) && PULSE_LIMITS.contains(&pulse_high);
                let pulses = Pulses::new(pulse_low, pulse_high, travel)
                    .ok()
                    .filter(|_| safe);
                pulses.map(Self::Servo).ok_or(Refusal::OutOfRange)
            }
            Actuator::Bridge { full_duty } => Ok(Self::Bridge {
                full_duty: full_duty.max(-i32::MAX),
            }),
            _ => Err(Refusal::NoSuchPart),
        }
    }

    /// Whether `drive` is a motor at seven eighths of its limit or more.
    #[inline]
    pub(crate) fn strains(&self, drive: Drive) -> bool {
        let (&Self::Bridge { full_duty }, Drive::Duty(duty)) = (self, drive) else {
            return false;
        };
        duty.unsigned_abs() >= (full_duty.unsigned_abs() >> 3) * 7
    }

    #[inline]
    pub(crate) fn drive(&self, output: Fixed) -> Drive {
        match *self {
            Self::Servo(ref pulses) => Drive::Pulse(pulses.width(output)),
            Self::Bridge { full_duty } => {
                Drive::Duty(((i64::from(output.to_bits()) * i64::from(full_duty)) >> 31) as i32)
            }
        }
    }
}
