//! The servo's pulses, made edge by edge in the most urgent interrupt.
//!
//! GPIOTE and PPI could make them with no jitter at all, but QEMU has neither, so that image could
//! not be tested. They would also go on after the processor had stopped.

use crate::pins::OutputLine;
use crate::timer::Timer;
use core::convert::Infallible;
use core::sync::atomic::AtomicU16;
use core::sync::atomic::Ordering::Relaxed;
use embedded_hal::digital::{OutputPin, StatefulOutputPin};
use embedded_hal::pwm::{ErrorType, SetDutyCycle};
use microbit::pac;
use pendulo_app::drivers::SERVO_PERIOD_MICROS;

/// In µs. A pulse uses it up, so pulses stop when ticks do.
static NEXT_WIDTH: AtomicU16 = AtomicU16::new(0);

/// The tick's side.
pub struct Width;

impl ErrorType for Width {
    type Error = Infallible;
}

impl SetDutyCycle for Width {
    fn max_duty_cycle(&self) -> u16 {
        SERVO_PERIOD_MICROS
    }

    fn set_duty_cycle(&mut self, micros: u16) -> Result<(), Infallible> {
        NEXT_WIDTH.store(micros, Relaxed);
        Ok(())
    }
}

/// The interrupt's side.
pub struct Pulser {
    timer: Timer<pac::TIMER2>,
    pin: OutputLine,
    next_period: u16,
}

impl Pulser {
    pub fn new(timer: pac::TIMER2, pin: OutputLine) -> Self {
        Self {
            timer: Timer(timer),
            pin,
            next_period: SERVO_PERIOD_MICROS,
        }
    }

    /// Starts the first period, which has no pulse.
    pub fn start(&mut self) {
        self.timer.start(self.next_period);
    }

    /// Ends a pulse, or starts a period. Both edges come equally long after their alarms.
    #[inline]
    pub fn edge(&mut self) {
        let Ok(was_high) = self.pin.is_set_high();
        let width = NEXT_WIDTH.load(Relaxed);
        let rises = !was_high & (width != 0);
        let Ok(()) = self.pin.set_state(rises.into());
        self.timer.mark();

        let start = self.next_period;
        if !was_high {
            NEXT_WIDTH.store(0, Relaxed);
            self.next_period = start.wrapping_add(SERVO_PERIOD_MICROS);
        }
        self.timer.set_alarm(match rises {
            true => start.wrapping_add(width),
            false => self.next_period,
        });
    }

    /// With interrupts off, ends any pulse at its proper time. One cut short would move the servo.
    pub fn finish(mut self) {
        if self.pin.is_set_high() == Ok(true) {
            while !self.timer.is_ringing() {}
            let Ok(()) = self.pin.set_low();
            self.timer.mark();
        }
    }
}
