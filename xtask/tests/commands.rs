//! The real program, with stand-ins for the programs that it starts.

#![cfg(unix)]

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Output};

/// Runs in `folder`, which is also the whole PATH.
fn xtask(folder: &Path, line: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
    command.args(line.split(' ')).current_dir(folder);
    command.env("PATH", folder).env("CARGO", "cargo");
    command.output().unwrap()
}

fn stand_in(folder: &Path, name: &str, script: &str) {
    fs::write(folder.join(name), format!("#!/bin/sh\n{script}\n")).unwrap();
    fs::set_permissions(folder.join(name), Permissions::from_mode(0o755)).unwrap();
}

/// One test, since a script that one thread has open cannot be started by another.
#[test]
fn tasks_hand_over_to_other_programs() {
    let folder = tempfile::tempdir().unwrap();
    let folder = &folder.path().canonicalize().unwrap();
    flash_and_emulate_keep_their_arguments_folder_and_status(folder);
    all_that_is_missing_is_installed_at_once_or_named_in_one_line(folder);
}

fn flash_and_emulate_keep_their_arguments_folder_and_status(folder: &Path) {
    stand_in(folder, "cargo", "pwd -P; echo \"$*\"; exit 2");
    let manifest = xtask::tools::root().join("Cargo.toml");
    for line in ["flash --board pico a.toml", "emulate --help", "help flash"] {
        let output = xtask(folder, line);
        let expected = format!(
            "{}\nrun --quiet --package xtask-scenario --manifest-path {} -- {line}\n",
            folder.display(),
            manifest.display()
        );
        assert_eq!(String::from_utf8(output.stdout).unwrap(), expected);
        assert_eq!(output.status.code(), Some(2));
    }
}

fn all_that_is_missing_is_installed_at_once_or_named_in_one_line(folder: &Path) {
    let complaint = || {
        let output = xtask(folder, "test");
        assert_eq!(output.status.code(), Some(1));
        String::from_utf8(output.stderr).unwrap()
    };
    let refused = complaint();
    let first = "missing: node, npm, python3, chromium, arm-none-eabi-gcc, avr-gcc, simavr";
    assert!(refused.contains(first) && refused.contains(", qemu-system-arm"));
    if cfg!(target_os = "linux") {
        let install = "install --yes --no-install-recommends nodejs npm python3-venv chromium";
        assert!(refused.contains(&format!("&& sudo apt-get {install}")));

        stand_in(folder, "id", "echo 0");
        stand_in(folder, "apt-get", "echo \"apt was given $*\"");
        let tried = complaint();
        assert_eq!(tried.matches("apt was given install").count(), 1);
        assert!(tried.contains(&format!("apt was given {install}")));
        assert!(tried.contains("installed, but not found: node"));
    }
}
