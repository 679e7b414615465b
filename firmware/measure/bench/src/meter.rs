//! Counts executed instructions.
//!
//! With `-icount`, QEMU gives every instruction the same virtual time, which SysTick measures.
//! Under `firmware/emulator/src/cycles.js` SysTick counts cycles, and then so does every count here.

use core::hint::black_box;
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;
use cortex_m::peripheral::SYST;
use cortex_m::peripheral::syst::SystClkSource;
use cortex_m_semihosting::hprintln;

const SYSTICK_MASK: u32 = 0x00ff_ffff;

/// The address that [`timed`] calls, and the ticks that the call took.
static WORK: AtomicU32 = AtomicU32::new(0);
static TICKS: AtomicU32 = AtomicU32::new(0);

/// Stands in for any function whose arguments and result are in registers, and times it.
///
/// It is assembly so that nothing but the call can come between the two readings of SysTick.
#[unsafe(naked)]
extern "C" fn timed() {
    core::arch::naked_asm!(
        "push {{r4, r5, r6, lr}}",
        "ldr r4, ={work}",
        "ldr r4, [r4]",
        "ldr r5, =0xe000e018", // SysTick's current value
        "ldr r6, [r5]",
        "blx r4",
        "ldr r5, [r5]",
        "subs r6, r6, r5",
        "ldr r4, ={ticks}",
        "str r6, [r4]",
        "pop {{r4, r5, r6, pc}}",
        ".ltorg",
        work = sym WORK,
        ticks = sym TICKS,
    )
}

/// Two instructions a turn, which are three cycles on an M0+, and a return.
#[unsafe(naked)]
extern "C" fn known_loop(turns: u32) {
    core::arch::naked_asm!("2: subs r0, #1", "bne 2b", "bx lr")
}

/// Has `call` call the function pointer `work` by way of [`timed`].
fn ticks<W: Copy, R>(work: W, call: impl FnOnce(W) -> R) -> (u32, R) {
    const { assert!(size_of::<W>() == size_of::<u32>()) };
    // SAFETY: `W` is a function pointer with no arguments on the stack, and `timed` passes every
    // argument and result register through to it untouched.
    let (address, stand_in) = unsafe {
        let stand_in: extern "C" fn() = timed;
        (
            core::mem::transmute_copy(&work),
            core::mem::transmute_copy(&stand_in),
        )
    };
    WORK.store(address, Relaxed);
    let result = call(black_box(stand_in));
    (TICKS.load(Relaxed) & SYSTICK_MASK, result)
}

pub struct Meter {
    ticks_per_instruction: f64,
    /// The count for a Rust function that does nothing: the call, its frame and its return.
    overhead: u32,
    /// Whether its counts are of cycles.
    #[allow(dead_code)] // Only scenes ask.
    pub counts_cycles: bool,
}

impl Meter {
    /// Finds the ticks in an instruction from a known loop, and checks that counts are exact.
    pub fn calibrated() -> Self {
        let mut systick = cortex_m::Peripherals::take().unwrap().SYST;
        systick.set_clock_source(SystClkSource::Core);
        systick.set_reload(SYSTICK_MASK);
        systick.clear_current();
        systick.enable_counter();

        let known: extern "C" fn(u32) = known_loop;
        let [short, long] = [1, 500_001].map(|turns| ticks(known, |known| known(turns)).0);
        let ticks_per_turn = f64::from(long - short) / 500_000.0;
        // QEMU's clocks give a turn over 8 ticks.
        let counts_cycles = ticks_per_turn == 3.0;
        let per_turn = if counts_cycles { 3 } else { 2 };
        let mut meter = Self {
            ticks_per_instruction: ticks_per_turn / f64::from(per_turn),
            overhead: 0,
            counts_cycles,
        };
        let count = |turns| meter.count(known, |known| known(turns)).0;
        for turns in [2, 37, 10_000] {
            assert_eq!(count(turns) - count(1), per_turn * (turns - 1));
        }
        let empty: fn() = || ();
        meter.overhead = meter.count(empty, |empty| empty()).0;
        meter
    }

    /// The instructions that the function `work` executes when `call` calls it, less the overhead.
    pub fn count<W: Copy, R>(&self, work: W, call: impl FnOnce(W) -> R) -> (u32, R) {
        let (ticks, result) = ticks(work, call);
        let instructions = (f64::from(ticks) / self.ticks_per_instruction + 0.5) as u32;
        (instructions.saturating_sub(self.overhead), result)
    }

    /// Like [`count`](Self::count), or `None` if the work outlasts SysTick's 24 bits.
    #[allow(dead_code)] // Only scenes are that long.
    pub fn count_long<W: Copy>(&self, work: W, call: impl FnOnce(W)) -> Option<u32> {
        // SAFETY: nothing else uses SysTick while this runs.
        let mut systick = unsafe { cortex_m::Peripherals::steal() }.SYST;
        systick.clear_current();
        while SYST::get_current() == 0 {}
        systick.has_wrapped();
        let (instructions, ()) = self.count(work, call);
        (!systick.has_wrapped()).then_some(instructions)
    }
}

/// The counts and errors of one case.
#[derive(Default)]
pub struct Tally {
    calls: u32,
    total: u32,
    worst: u32,
    error: f64,
}

impl Tally {
    pub fn add(&mut self, count: u32, error: f64) {
        assert!(error.is_finite());
        self.calls += 1;
        self.total += count;
        self.worst = self.worst.max(count);
        self.error = self.error.max(error.abs());
    }

    /// One line: the name, mean and worst instructions, and worst error.
    pub fn print(&self, name: &str) {
        let mean = f64::from(self.total) / f64::from(self.calls);
        hprintln!("{} {:.1} {} {:.2e}", name, mean, self.worst, self.error);
    }
}
