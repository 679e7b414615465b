//! What `cargo xtask flash` and `emulate` hand over to.

fn main() -> std::process::ExitCode {
    xtask_scenario::main()
}
