//! A board's log of its motor goes to `fit motor` as it is.

use crate::fake::{Fake, UART, USB};
use crate::monitor::monitor;
use crate::program::{Program, assert_near};
use crate::rig::{Rig, settings};
use pendulo::Settings;
use pendulo::scenario::BUILT_IN;
use tempfile::tempdir;

/// Each of these is within this share of the truth.
fn assert_identified<const RATE: u32>(share: f64) {
    let secrets = [
        ("stall_torque", 1.4),
        ("free_speed", 9.0),
        ("motor_inertia", 0.004),
        ("motor_friction", 0.05),
    ];
    let words = String::from_iter(secrets.map(|(key, value)| format!(" {key}={value}")));
    let (image, truth) = (
        settings("motor-servo"),
        settings(&format!("motor-servo{words}")),
    );
    let board = Fake::on_tcp::<RATE>(move || {
        let mut rig = Rig::new(&image, &truth);
        rig.run(pendulo_app::READY_TICKS.into());
        rig.bench.release().unwrap();
        rig.run(2000);
        rig
    });
    let folder = tempdir().unwrap();
    monitor(
        &folder,
        &board,
        "--set target=-45deg --duration 3 --csv move.csv",
    )
    .ends_with(0);
    let line = "fit motor move.csv --into motor-servo --set length=0.25 --save rig.toml";
    let fit = Program::run(&folder, line, 0);
    assert!(!fit.stderr.text.contains("warning"), "{}", fit.stderr.text);
    let saved = Settings::load(folder.path().join("rig.toml"), BUILT_IN).unwrap();
    for (key, value) in secrets {
        assert_near(saved.number(key), value, share * value);
    }
}

#[test]
fn one_move_gives_the_motor() {
    assert_identified::<USB>(0.04);
}

#[test]
fn so_does_one_sample_in_five() {
    assert_identified::<UART>(0.15);
}
