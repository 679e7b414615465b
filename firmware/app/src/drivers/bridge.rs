//! An H-bridge with two inputs, such as a DRV8871: one high drives, both high brake, both low coast.

use super::Motor;
use embedded_hal::pwm::SetDutyCycle;
use pendulo_link::Fault;

/// It switches between driving and braking, so that the mean voltage is in proportion to the duty
/// cycle, as the motor's model assumes. Switching between driving and coasting is far from linear.
pub struct Bridge<Forward, Backward> {
    forward: Forward,
    backward: Backward,
}

impl<Forward: SetDutyCycle, Backward: SetDutyCycle> Bridge<Forward, Backward> {
    /// From two outputs of one timer.
    pub const fn new(forward: Forward, backward: Backward) -> Self {
        Self { forward, backward }
    }
}

impl<Forward: SetDutyCycle, Backward: SetDutyCycle> Motor for Bridge<Forward, Backward> {
    #[inline]
    fn set(&mut self, duty: Option<i32>) -> Result<(), Fault> {
        let whole = self.forward.max_duty_cycle();
        let (forward, backward) = duty.map_or((0, 0), |duty| {
            let driven = ((duty.unsigned_abs() >> 15) * u32::from(whole) + (1 << 15)) >> 16;
            match (duty < 0, whole - driven as u16) {
                (false, braked) => (whole, braked),
                (true, braked) => (braked, whole),
            }
        });
        let forward = self.forward.set_duty_cycle(forward).is_ok();
        match self.backward.set_duty_cycle(backward).is_ok() && forward {
            true => Ok(()),
            false => Err(Fault::Driver),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use embedded_hal_mock::eh1::pwm::{Mock, Transaction};

    #[test]
    fn it_drives_against_a_brake_and_coasts_when_off() {
        let cases = [
            (None, 6250, [0, 0]),
            (Some(0), 6250, [6250, 6250]),
            (Some(1 << 30), 6250, [6250, 3125]),
            (Some(-(1 << 29)), 1000, [750, 1000]),
            (Some(i32::MAX), 6250, [6250, 0]),
            (Some(i32::MIN), 65_535, [0, 65_535]),
        ];
        for (duty, whole, [first, second]) in cases {
            let mut forward = Mock::new(&[
                Transaction::max_duty_cycle(whole),
                Transaction::set_duty_cycle(first),
            ]);
            let mut backward = Mock::new(&[Transaction::set_duty_cycle(second)]);
            Bridge::new(forward.clone(), backward.clone())
                .set(duty)
                .unwrap();
            forward.done();
            backward.done();
        }
    }
}
