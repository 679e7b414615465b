//! What the compiler tells someone who branches on a signal.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

/// The compiler's errors for a function that gives `expression`, against the core that this test links.
fn errors(expression: &str) -> String {
    let libraries = PathBuf::from(env::current_exe().unwrap().parent().unwrap());
    let files = fs::read_dir(&libraries).unwrap().flatten();
    let cores = files.filter(|file| {
        let name = file.file_name().display().to_string();
        name.starts_with("libpendulo_core-") && name.ends_with(".rlib")
    });
    let core = cores.max_by_key(|file| file.metadata().unwrap().modified().unwrap());

    let folder = tempfile::tempdir().unwrap();
    let source = format!(
        "use pendulo_core::signal::*;
        pub fn law<A: Arithmetic>(x: Signal<A>, y: Signal<A>) -> Sum<A> {{ {expression} }}"
    );
    fs::write(folder.path().join("law.rs"), source).unwrap();
    let output = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()))
        .args(["--edition=2024", "--crate-type=lib", "--emit=metadata"])
        .arg(format!(
            "--extern=pendulo_core={}",
            core.unwrap().path().display()
        ))
        .arg(format!("-Ldependency={}", libraries.display()))
        .arg(format!("--out-dir={}", folder.path().display()))
        .arg(folder.path().join("law.rs"))
        .output();
    String::from_utf8(output.unwrap().stderr).unwrap()
}

#[test]
fn a_comparison_is_told_what_to_write_instead() {
    for test in ["x > 0.0", "x <= y", "x - y == 1.0", "x.radians() < 0.5"] {
        let errors = errors(&format!("if {test} {{ x + y }} else {{ x - y }}"));
        assert!(errors.contains("a signal cannot be compared"), "{errors}");
        assert!(errors.contains("write `(x - y).if_positive(a, b)`"));
    }
    assert_eq!(errors("(x - y).if_positive(x + y, 0.0)"), "");
}
