//! Commands that are ended by a signal.

use std::fs;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

/// Starts a command `line`, with SIGHUP `default` or `ignore`d, and waits until it has made a draft.
fn drafting(folder: &Path, hangup: &str, line: &str) -> Child {
    let mut child = Command::new("env")
        .arg(format!("--{hangup}-signal=HUP"))
        .arg(env!("CARGO_BIN_EXE_pendulo"))
        .args(line.split(' '))
        .current_dir(folder)
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    while fs::read_dir(folder).unwrap().count() == 0 {
        assert_eq!(child.try_wait().unwrap(), None, "{line}");
        std::thread::sleep(Duration::from_millis(2));
    }
    child
}

fn send(signal: &str, child: &Child) {
    let kill = format!("kill -{signal} {}", child.id());
    let status = Command::new("sh").args(["-c", &kill]).status();
    assert!(status.unwrap().success());
}

#[test]
fn a_signal_leaves_no_draft() {
    let folder = tempfile::tempdir().unwrap();
    for line in [
        "run pendulum --duration 1e7 --csv swing.csv --plot swing.svg",
        "compare pendulum --duration 1e3 --report page.html",
        "tune furuta --duration 500 --save rig.toml",
        "fit pendulum - --save rig.toml",
        "motion - --csv motion.csv",
    ] {
        for (signal, status) in [("HUP", 129), ("INT", 130), ("TERM", 143)] {
            let mut child = drafting(folder.path(), "default", line);
            // Waiting would close it, and so end a command that reads it.
            let _input = child.stdin.take();
            send(signal, &child);
            assert_eq!(child.wait().unwrap().code(), Some(status), "{line}");
            assert_eq!(fs::read_dir(&folder).unwrap().count(), 0, "{line}");
        }
    }
}

#[test]
fn a_hangup_that_is_ignored_as_by_nohup_ends_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let line = "run pendulum --duration 500 --every 1000 --csv swing.csv";
    let mut child = drafting(folder.path(), "ignore", line);
    send("HUP", &child);
    assert!(child.wait().unwrap().success());
    assert!(folder.path().join("swing.csv").exists());
}
