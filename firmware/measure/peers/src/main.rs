//! Each piece of work through the core's public API, and by hand-tuned code.
//!
//! It runs in `f32` on a core with an FPU, and otherwise in fixed point. It prints a line for each case.
//! Every parameter is a run-time value, though a peer's scales are fixed, and it counts no saturations.

#![no_std]
#![no_main]

mod cart_pole;
mod case;
mod cloth;
mod double_pendulum;
mod float;
mod integer;
mod pendulum;
mod regulator;
mod rigid_body;
mod wave;
mod work;

#[path = "../../checks/src/bin/shared/exit.rs"]
mod exit;
#[path = "../../bench/src/meter.rs"]
mod meter;
#[path = "../../bench/src/swing/plain.rs"]
#[allow(dead_code)] // The benchmark's own cases use the rest.
mod plain;
#[path = "../../bench/src/problem.rs"]
#[allow(dead_code)]
mod problem;

use case::Measure;
use pendulo_core::number::Fixed;
use pendulo_core::{Error, Scaled};

fn run(meter: &meter::Meter) -> Result<(), Error> {
    macro_rules! compare {
        ($name:literal, $core:expr, $peer:expr) => {{
            let reference = include_bytes!(concat!(env!("OUT_DIR"), "/", $name));
            $core?.measure(concat!($name, "-core"), reference, meter);
            $peer.measure(concat!($name, "-peer"), reference, meter);
        }};
    }
    macro_rules! all {
        ($number:ty, $real:ty, $peer:ident) => {
            compare!(
                "cart-pole",
                cart_pole::ours::<$number>(),
                cart_pole::$peer()
            );
            compare!(
                "double-pendulum",
                double_pendulum::ours::<$number>(),
                double_pendulum::$peer()
            );
            compare!(
                "regulator",
                regulator::ours::<$number>(),
                regulator::$peer()
            );
            compare!(
                "rigid-body",
                rigid_body::ours::<$real>(),
                rigid_body::$peer()
            );
            compare!("cloth", cloth::ours::<$real>(), cloth::$peer());
            compare!("wave", wave::ours::<$real>(), wave::$peer());
        };
    }
    if cfg!(target_abi = "eabihf") {
        all!(f32, f32, in_f32);
    } else {
        all!(Fixed, Scaled, in_integers);
        compare!("pendulum", pendulum::ours(), pendulum::in_q16_16());
    }
    Ok(())
}

#[cortex_m_rt::entry]
fn main() -> ! {
    exit::exit(run(&meter::Meter::calibrated()))
}
