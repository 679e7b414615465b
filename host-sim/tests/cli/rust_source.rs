//! The file that `pendulo tune --rust` writes, built in a crate of its own.

use crate::pendulo_in;
use pendulo::scenario::BUILT_IN;
use std::f64::consts::TAU;
use std::fs;
use std::path::Path;
use std::time::Duration;

/// As firmware would, it turns each 12-bit count into a `Fixed`, and updates the controller.
const MAIN: &str = r#"
use pendulo_core::{control::Memory, number::Fixed};

fn main() {
    let mut memory = Memory::new();
    for line in std::io::stdin().lines() {
        let angle = Fixed::from_bits(line.unwrap().parse::<i32>().unwrap() << 20);
        let target = Fixed::from_radians(120f64.to_radians());
        let [duty] = user::motor_servo_fixed::CONTROLLER.update(&mut memory, [target, angle]);
        println!("{}", duty.to_bits());
    }
}
"#;

#[test]
fn every_written_controller_compiles_and_the_motor_s_gives_the_simulation_s_bits() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("user");
    fs::create_dir_all(folder.join("src")).unwrap();

    let mut library = String::from("#![no_std]\n#![deny(warnings)]\n");
    for entry in BUILT_IN
        .iter()
        .filter(|entry| entry.definition().tuner.is_some())
    {
        for numeric in ["fixed", "f32", "f64"] {
            let name = entry.name();
            let module = format!("{name}_{numeric}").replace('-', "_");
            let outputs = format!("--rust src/{module}.rs --save {module}.toml");
            pendulo_in(
                &folder,
                &format!("tune {name} --numeric {numeric} {outputs}"),
            )
            .result();
            library += &format!("pub mod {module};\n");
        }
    }
    let manifest = format!(
        "[workspace]\n[package]\nname = \"user\"\nedition = \"2024\"\n\
         [dependencies]\npendulo-core = {{ path = {:?} }}\n",
        root.join("core")
    );
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    fs::copy(root.join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
    fs::write(folder.join("src/lib.rs"), library).unwrap();
    fs::write(folder.join("src/main.rs"), MAIN).unwrap();

    let csv = pendulo_in(&folder, "run motor_servo_fixed.toml --duration 2 --csv -").result();
    let (mut counts, mut expected) = (String::new(), String::new());
    for line in csv.lines().skip(1) {
        let row: Vec<f64> = line
            .split(',')
            .map(|field| field.parse().unwrap())
            .collect();
        counts += &format!("{}\n", (row[1] / TAU * 4096.0).round() as i32);
        expected += &format!("{}\n", (row[4] / 12.0 * 2f64.powi(31)).round() as i32);
    }
    assert_eq!(expected.lines().count(), 2001);
    assert_cmd::Command::new(env!("CARGO"))
        .args(["run", "--quiet", "--offline", "--target-dir"])
        // Where the examples are built, so that they share the core.
        .arg(root.join("target/programs"))
        .current_dir(&folder)
        .write_stdin(counts)
        // Only so that a hang fails the test.
        .timeout(Duration::from_secs(1800))
        .assert()
        .success()
        .stdout(expected);
}
