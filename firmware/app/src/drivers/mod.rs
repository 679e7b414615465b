//! The drivers, and one tick's work with them: read the buttons, decide, drive the outputs.

mod as5600;
mod bridge;
mod button;
mod matrix;
mod quadrature;
mod servo;

pub use as5600::{As5600, BusError, SplitRead};
pub use bridge::Bridge;
pub use button::{DEBOUNCE_TICKS, LONG_PRESS_TICKS};
pub use matrix::{FRAME_TICKS, Matrix};
pub use quadrature::Quadrature;
pub use servo::SERVO_PERIOD_MICROS;

use crate::display::picture::Blinker;
use crate::{Picture, Supervisor};
use button::{Debouncer, Gesture};
use core::convert::Infallible;
use embedded_hal::digital::{ErrorType, InputPin, OutputPin};
use embedded_hal::pwm::SetDutyCycle;
use pendulo_link::{Drive, Fault};
use servo::Servo;

/// A grid of LEDs.
pub trait Screen {
    /// Does a tick's share of showing the `picture`. A failure here must not stop a rig.
    fn tick(&mut self, picture: impl FnOnce() -> Picture);
}

/// A DC motor's driver.
pub trait Motor {
    /// Sets a signed duty cycle, with 2³¹ for the whole period. With `None`, the motor coasts.
    fn set(&mut self, duty: Option<i32>) -> Result<(), Fault>;
}

/// Stands in for a motor or an LED that a board does not have.
#[derive(Clone, Copy, Debug)]
pub struct Absent;

impl Motor for Absent {
    fn set(&mut self, _: Option<i32>) -> Result<(), Fault> {
        Ok(())
    }
}

impl ErrorType for Absent {
    type Error = Infallible;
}

impl OutputPin for Absent {
    fn set_low(&mut self) -> Result<(), Infallible> {
        Ok(())
    }

    fn set_high(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}

/// What a board provides. Nothing need be wired to any of them.
pub struct Drivers<Pwm, M, S, Led, Button, const BUTTONS: usize> {
    servo: Servo<Pwm>,
    motor: M,
    screen: S,
    led: Led,
    blinker: Blinker,
    buttons: [(Button, Debouncer); BUTTONS],
}

impl<Pwm, M, S, Led, Button, const BUTTONS: usize> Drivers<Pwm, M, S, Led, Button, BUTTONS>
where
    Pwm: SetDutyCycle,
    M: Motor,
    S: Screen,
    Led: OutputPin,
    Button: InputPin,
{
    /// `servo` has a period of [`SERVO_PERIOD_MICROS`], and its first begins half a tick before the
    /// first tick. `led` is lit while high. Each button is low while pressed, and all do the same.
    pub fn new(servo: Pwm, motor: M, screen: S, led: Led, buttons: [Button; BUTTONS]) -> Self {
        Self {
            servo: Servo::new(servo),
            motor,
            screen,
            led,
            blinker: Blinker::default(),
            buttons: buttons.map(|pin| (pin, Debouncer::AT_RESET)),
        }
    }

    /// Does one tick's work. `read_sensor` gives the count of the [`Supervisor::sensor`], without waiting.
    pub fn tick(
        &mut self,
        supervisor: &mut Supervisor,
        read_sensor: impl FnOnce() -> Result<i32, Fault>,
    ) {
        for (pin, debouncer) in &mut self.buttons {
            let closed = pin.is_low();
            if matches!(closed, Ok(true)) {
                supervisor.hold_off();
            }
            match closed.map(|closed| debouncer.update(closed)) {
                Ok(None) => {}
                Ok(Some(Gesture::Press)) => supervisor.press(),
                Ok(Some(Gesture::LongPress)) => supervisor.long_press(),
                // With no button, nobody could stop it.
                Err(_) => supervisor.trip(Fault::Driver),
            }
        }
        if let Err(fault) = self.drive(supervisor.tick(read_sensor)) {
            supervisor.trip(fault);
            // It is tried again in every tick.
            let _ = self.drive(Drive::Off);
        }
        let picture = supervisor.picture();
        let _ = self.led.set_state(self.blinker.tick(picture).into());
        self.screen.tick(|| picture);
    }

    /// An output that fails does not stop the other.
    fn drive(&mut self, drive: Drive) -> Result<(), Fault> {
        let (pulse, duty) = match drive {
            Drive::Pulse(micros) => (micros, None),
            Drive::Duty(duty) => (0, Some(duty)),
            _ => (0, None),
        };
        let servo = self.servo.set_pulse(pulse).map_err(|_| Fault::Driver);
        self.motor.set(duty).and(servo)
    }
}
