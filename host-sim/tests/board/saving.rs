//! What `pendulo monitor` saves.

use crate::fake::{Fake, USB};
use crate::monitor::{monitor, read};
use crate::program::Program;
use crate::rig::{Rig, settings};
use pendulo::Settings;
use pendulo::scenario::BUILT_IN;
use std::fs;
use tempfile::{TempDir, tempdir};

const MINE: &str = "\
scenario = 'motor-servo'
target = \"30deg\" # to begin with
kp = 35 # by trial

[[event]]
time = 0.5
target = \"40deg\"
";

/// A board that runs [`MINE`], which is in `rig.toml`.
fn bench() -> (TempDir, Fake<Rig>) {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("rig.toml"), MINE).unwrap();
    let image = Settings::parse(MINE, "", BUILT_IN).unwrap();
    (folder, Fake::on_tcp::<USB>(move || Rig::running(&image)))
}

/// Types the lines, and then quits. Returns all that was said.
fn session(folder: &TempDir, board: &Fake<Rig>, options: &str, lines: &[&str]) -> String {
    let line = format!("monitor --port {} {options}", board.port);
    let mut monitor = Program::start(folder, line.trim_end());
    (lines.iter().chain(&["quit"])).for_each(|line| monitor.type_line(line));
    monitor.ends_with(0);
    monitor.stderr.text.clone()
}

#[test]
fn what_an_earlier_monitor_set_is_saved_and_a_scheduled_target_is_not() {
    let (folder, board) = bench();
    session(&folder, &board, "--save rig.toml", &[]);
    assert_eq!(read(&folder, "rig.toml"), MINE);
    for (typed, saved) in [
        ("-20deg", "\"-20deg\""),
        ("0", "\"0deg\""),
        ("180deg", "\"180deg\""),
        ("-123.456deg", "\"-123.456deg\""),
        ("0.7", "0.7"),
    ] {
        session(&folder, &board, "", &[&format!("target={typed} kp=41")]);
        let said = session(&folder, &board, "--save rig.toml", &[]);
        let expected = MINE.replace("\"30deg\"", saved).replace("35", "41");
        assert_eq!(read(&folder, "rig.toml"), expected);
        assert!(!said.contains("warning"), "{said}");
    }
}

#[test]
fn the_zero_of_a_board_that_has_never_run_is_not_taken_for_its_target() {
    let image = settings("motor-servo");
    let board = Fake::on_tcp::<USB>(move || {
        let mut rig = Rig::new(&image, &image);
        rig.supervisor.press();
        rig
    });
    let folder = tempdir().unwrap();
    let said = session(&folder, &board, "--save rig.toml", &[]);
    assert!(said.contains("warning: the board does not show"), "{said}");
    let saved = Settings::load(folder.path().join("rig.toml"), BUILT_IN).unwrap();
    assert_eq!(saved.number("target"), 120f64.to_radians());
}

#[test]
fn save_writes_at_once_and_a_refusal_does_not_end_the_monitor() {
    let (folder, board) = bench();
    let said = session(&folder, &board, "", &["save"]);
    assert!(said.contains("refused: name a file"), "{said}");

    let mut monitor = monitor(&folder, &board, "--save rig.toml --csv run.csv");
    monitor.answer("kp=41", "ok: kp=41");
    monitor.answer("save", "ok: saved rig.toml");
    assert_eq!(read(&folder, "rig.toml"), MINE.replace("35", "41"));
    monitor.answer("save ./run.csv", "are the same file");
    monitor.answer("save no/such.toml", "refused: cannot write");
    monitor.answer("save -", "refused: name a file");
    monitor.answer("SAVE \"My kp=41.toml\"", "ok: saved My kp=41.toml");
    assert!(read(&folder, "My kp=41.toml").contains("\nkp = 41.0 "));
}
