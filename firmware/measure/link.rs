//! Names the linker script. As a flag, it would stop the examples sharing any dependency built.

pub fn main() {
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "none") {
        println!("cargo::rustc-link-arg-bins=-Tlink.x");
    }
    println!("cargo::rerun-if-changed=../memory.x");
}
