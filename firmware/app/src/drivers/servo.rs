//! A hobby servo on a PWM output.

use embedded_hal::pwm::SetDutyCycle;

/// The time from one pulse to the next, in µs. A board sets its PWM period to this.
pub const SERVO_PERIOD_MICROS: u16 = 20_000;

pub(super) struct Servo<Pwm> {
    pwm: Pwm,
    /// In Q16.16. `set_duty_cycle_fraction` would divide on every tick.
    counts_per_micro: u32,
}

impl<Pwm: SetDutyCycle> Servo<Pwm> {
    pub(super) fn new(pwm: Pwm) -> Self {
        let counts_per_period = u32::from(pwm.max_duty_cycle());
        Self {
            pwm,
            counts_per_micro: (counts_per_period << 16) / u32::from(SERVO_PERIOD_MICROS),
        }
    }

    /// Zero stops the pulses.
    pub(super) fn set_pulse(&mut self, micros: u16) -> Result<(), Pwm::Error> {
        let counts = (u32::from(micros) * self.counts_per_micro + (1 << 15)) >> 16;
        self.pwm.set_duty_cycle(counts as u16)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use embedded_hal_mock::eh1::pwm::{Mock, Transaction};

    #[test]
    fn the_duty_cycle_is_scaled_to_the_timer() {
        // 1.5 ms is 7.5 % of the period.
        for (period, duty) in [(20_000, 1500), (65_535, 4915), (1000, 75)] {
            let mut pwm = Mock::new(&[
                Transaction::max_duty_cycle(period),
                Transaction::set_duty_cycle(duty),
            ]);
            Servo::new(pwm.clone()).set_pulse(1500).unwrap();
            pwm.done();
        }
    }
}
