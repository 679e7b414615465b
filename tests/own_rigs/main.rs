//! The `pendulo` command, with rigs of several actuators that use its public API alone.

mod balancer;
mod zones;

use pendulo::scenario::{BUILT_IN, Entry};

fn main() -> std::process::ExitCode {
    let own = [
        Entry::of::<oven::Oven>(),
        Entry::of::<balancer::Balancer>(),
        Entry::of::<zones::Zones>(),
    ];
    pendulo::main(&[BUILT_IN, &own].concat())
}
