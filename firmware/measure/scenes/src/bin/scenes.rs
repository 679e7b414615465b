//! Prints each scene's name, number type and hash. On a Cortex-M, the mean and worst instructions
//! follow, unless a call was too long to count.

#![cfg_attr(target_os = "none", no_std, no_main)]

#[cfg(target_arch = "riscv32")]
#[macro_use]
#[path = "../../../checks/src/bin/shared/riscv.rs"]
mod riscv;

use core::hash::Hasher;
use fnv::FnvHasher;
use pendulo_scenes::Scene;

fn digest(scene: &mut dyn Scene, times: u32, mut advance: impl FnMut(&mut dyn Scene)) -> u64 {
    let mut hasher = FnvHasher::default();
    for _ in 0..times {
        advance(scene);
        scene.digest(&mut hasher);
    }
    hasher.finish()
}

#[cfg(not(cortex_m))]
fn main() -> Result<(), pendulo_core::Error> {
    pendulo_scenes::run(&mut |name, number, times, scene| {
        println!(
            "{name} {number} {:016x}",
            digest(scene, times, |scene| scene.advance())
        );
    })
}

#[cfg(cortex_m)]
#[path = "../../../bench/src/meter.rs"]
#[allow(dead_code)] // The benchmark's own cases use the rest.
mod meter;

#[cfg(cortex_m)]
#[path = "../../../checks/src/bin/shared/exit.rs"]
mod exit;

#[cfg(cortex_m)]
#[cortex_m_rt::entry]
fn main() -> ! {
    use cortex_m_semihosting::{hprint, hprintln};
    // The emulator that counts cycles is too slow for them all.
    const CYCLED: [&str; 4] = ["free-fall", "orbit", "elastic-band", "muscle"];
    let meter = meter::Meter::calibrated();
    let result = pendulo_scenes::run(&mut |name, number, times, scene| {
        if meter.counts_cycles && !(number == "fixed" && CYCLED.contains(&name)) {
            return;
        }
        let mut tally = Some((0u64, 0));
        let hash = digest(scene, times, |scene| {
            let work: fn(&mut dyn Scene) = |scene| scene.advance();
            let count = meter.count_long(work, |work| work(scene));
            tally = (tally.zip(count))
                .map(|((total, worst), count)| (total + u64::from(count), count.max(worst)));
        });
        hprint!("{} {} {:016x}", name, number, hash);
        match tally {
            Some((total, worst)) => hprintln!(" {} {}", total / u64::from(times), worst),
            None => hprintln!(),
        }
    });
    exit::exit(result)
}
