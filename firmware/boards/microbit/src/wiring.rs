//! From the chip's peripherals to the parts.

use crate::board;
use crate::clock::TickTimer;
use crate::screen::Leds;
use crate::serial::{Pump, Queues, Serial};
use crate::servo::{Pulser, Width};
use microbit::hal::Clocks;
use microbit::hal::gpio::{Input, Level, Pin, PullUp};
use microbit::pac;
use pendulo_app::drivers::{self, Absent};

pub type Drivers = drivers::Drivers<Width, Absent, Leds, Absent, Pin<Input<PullUp>>, 2>;

pub struct Wired {
    pub drivers: Drivers,
    pub pulser: Pulser,
    pub tick_timer: TickTimer,
    pub pump: Pump,
    pub serial: Serial,
}

/// Sets up the pins, the crystal and the watchdog. The timers are not yet started.
pub fn connect(chip: pac::Peripherals, queues: &'static mut Queues) -> Wired {
    #[cfg(feature = "v1")]
    let pins = board::pins(chip.GPIO);
    #[cfg(feature = "v2")]
    let pins = board::pins(chip.P0, chip.P1);
    let tick_timer = TickTimer::new(chip.TIMER1, chip.WDT);
    // The RC oscillator can be some per cent out, which is too much for the UART and the servo.
    Clocks::new(chip.CLOCK).enable_ext_hfosc();

    let transmit = pins.transmit.into_push_pull_output(Level::High);
    let receive = pins.receive.into_pullup_input();
    board::route_uart(&chip.UART0, transmit.psel_bits(), receive.psel_bits());
    let (pump, serial) = queues.connect(chip.UART0);

    // The board has pull-ups too, but QEMU does not.
    let buttons = pins.buttons.map(Pin::into_pullup_input);
    Wired {
        drivers: Drivers::new(Width, Absent, Leds::new(pins.leds), Absent, buttons),
        pulser: Pulser::new(chip.TIMER2, pins.servo),
        tick_timer,
        pump,
        serial,
    }
}
