//! Names a Cortex-M's linker script. As a flag, it would stop the examples sharing any dependency built.

pub fn main() {
    println!("cargo::rustc-check-cfg=cfg(cortex_m)");
    if std::env::var("TARGET").is_ok_and(|target| target.starts_with("thumb")) {
        println!("cargo::rustc-cfg=cortex_m");
        println!("cargo::rustc-link-arg-bins=-Tlink.x");
    }
    println!("cargo::rerun-if-changed=../memory.x");
}
