//! When ticks are due, and the watchdog that they feed.

use crate::timer::Timer;
use microbit::hal::wdt::{Watchdog, WatchdogHandle, count, handles};
use microbit::pac::{self, Interrupt};
use pendulo_app::TICK_MICROS;

pub const TICK_INTERRUPT: Interrupt = Interrupt::TIMER1;

const TICK: u16 = TICK_MICROS as u16;
/// It is under the timer's 65 ms, so no tick can be a whole wrap late. It is well over the time to
/// boot, because the watchdog runs on through a soft reset, which the reset button may give.
const WATCHDOG_MILLIS: u32 = 50;
const WATCHDOG_HZ: u32 = 32_768;

pub struct TickTimer {
    timer: Timer<pac::TIMER1>,
    /// `None` if an earlier program has left it running in a way that cannot be fed. It soon bites.
    watchdog: Option<WatchdogHandle<handles::Hdl0>>,
    due: u16,
}

impl TickTimer {
    /// Starts the watchdog, or takes over one that is running.
    pub fn new(timer: pac::TIMER1, watchdog: pac::WDT) -> Self {
        let watchdog = match Watchdog::try_new(watchdog) {
            Ok(mut watchdog) => {
                watchdog.set_lfosc_ticks(WATCHDOG_MILLIS * WATCHDOG_HZ / 1000);
                watchdog.run_during_sleep(true);
                Some(watchdog.activate::<count::One>())
            }
            Err(running) => Watchdog::try_recover::<count::One>(running).ok(),
        };
        let mut tick_timer = Self {
            timer: Timer(timer),
            watchdog: watchdog.map(|drivers| drivers.handles.0),
            due: TICK / 2,
        };
        tick_timer.feed();
        tick_timer
    }

    /// The first tick is due in half a tick.
    pub fn start(&mut self) {
        self.timer.start(self.due);
    }

    /// Sets the next tick, and returns whether this one was on time.
    pub fn end_tick(&mut self) -> bool {
        self.due = self.due.wrapping_add(TICK);
        self.timer.set_alarm(self.due);
        let on_time = (1..=TICK).contains(&self.due.wrapping_sub(self.timer.now()));
        match on_time {
            true => self.feed(),
            false => rtic::pend(TICK_INTERRUPT),
        }
        on_time
    }

    fn feed(&mut self) {
        if let Some(watchdog) = &mut self.watchdog {
            watchdog.pet();
        }
    }
}
