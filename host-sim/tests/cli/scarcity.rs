//! With no room on the disk, and with little memory.

use crate::{Outcome, pendulo_in};
use std::fs;
use std::path::Path;
use std::process::Command;

/// A limit on a file's size fails a write just as a full disk does.
const NO_ROOM: &str = "trap '' XFSZ; ulimit -f 0";
/// In KiB. Each thread's stack counts, so their number is fixed.
const LITTLE_MEMORY: &str = "ulimit -d 32768; export RAYON_NUM_THREADS=2";

fn limited(limit: &str, folder: impl AsRef<Path>, line: &str) -> Outcome {
    let mut shell = Command::new("sh");
    let script = format!("{limit}; exec \"$0\" {line}");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_pendulo")]);
    shell.current_dir(folder).output().unwrap().into()
}

#[test]
fn equations_past_a_limit_are_refused_in_little_memory() {
    let folder = tempfile::tempdir().unwrap();
    let each =
        |count: usize, line: &dyn Fn(usize) -> String| String::from_iter((1..=count).map(line));
    // Each is short as text, and vast if it is written out.
    let doubling = each(2000, &|i| {
        format!("d{i} = sin(d{0}) * cos(d{0} + x)\n", i - 1)
    });
    for (lines, words) in [
        (format!("x' = {}", "(".repeat(900_000)), "200 levels"),
        (each(50_000, &|i| format!("x{i}' = 1\n")), "32 states"),
        (
            format!("x' = x{}", each(50_000, &|i| format!("+sin(x*{i})"))),
            "20,000 operations",
        ),
        (
            format!("x'' = -x\nd0 = x\n{doubling}y' = d2000''"),
            "20,000 operations",
        ),
    ] {
        fs::write(
            folder.path().join("big.toml"),
            format!("[plant]\nequations = \"\"\"\n{lines}\n\"\"\""),
        )
        .unwrap();
        limited("ulimit -d 131072", &folder, "run big.toml").assert_error(2, &[words]);
    }
}

#[test]
fn no_command_spoils_an_earlier_file_when_it_cannot_write() {
    let folder = tempfile::tempdir().unwrap();
    pendulo_in(&folder, "run log --duration 3 --csv swing.csv").result();
    for (command, ending) in [
        ("run spring --csv", "csv"),
        ("run spring --plot", "png"),
        ("compare spring --duration 0.1 --report", "html"),
        ("compare spring --duration 0.1 --plot", "svg"),
        ("tune servo --save", "toml"),
        ("tune servo --rust", "rs"),
        ("fit pendulum swing.csv --save", "toml"),
        ("fit pendulum swing.csv --plot", "svg"),
        ("motion swing.csv --csv", "csv"),
        ("motion swing.csv --plot", "svg"),
    ] {
        let earlier = folder.path().join(format!("earlier.{ending}"));
        fs::write(&earlier, "kept").unwrap();
        let full = limited(NO_ROOM, &folder, &format!("{command} earlier.{ending}"));
        let absent = pendulo_in(&folder, &format!("{command} no/such.{ending}"));
        for (outcome, status) in [(full, 1), (absent, 2)] {
            assert_eq!(outcome.status, Some(status), "{command}: {outcome:?}");
            assert!(
                outcome.stderr.contains("error: cannot write"),
                "{command}: {outcome:?}"
            );
        }
        assert_eq!(fs::read_to_string(&earlier).unwrap(), "kept", "{command}");
        fs::remove_file(earlier).unwrap();
        assert_eq!(
            fs::read_dir(&folder).unwrap().count(),
            1,
            "{command} left a draft"
        );
    }
}

#[test]
fn each_limit_is_named_without_reading_or_running_up_to_it() {
    let folder = tempfile::tempdir().unwrap();
    let sparse = fs::File::create(folder.path().join("huge.txt")).unwrap();
    sparse.set_len((256 << 20) + 1).unwrap();
    for (line, limit) in [
        ("run huge.txt", "1 MiB"),
        ("run /dev/zero", "1 MiB"),
        ("fit spring huge.txt", "256 MiB"),
        ("motion huge.txt", "256 MiB"),
        ("run pendulum --duration 1e8", "10^10"),
        ("compare pendulum --duration 1e8", "10^10"),
        ("view pendulum --duration 1e8", "10^10"),
    ] {
        limited(LITTLE_MEMORY, &folder, line).assert_error(2, &[limit]);
    }
}

#[test]
fn a_long_run_needs_less_memory_than_its_rows_would_take() {
    // Two million rows of four numbers are 64 MB.
    let folder = tempfile::tempdir().unwrap();
    for line in [
        "run pendulum --duration 2000 --plot long.svg --csv /dev/null --every 100",
        "compare pendulum --duration 2000 --numeric f32 --method euler --set angle=0",
    ] {
        limited(LITTLE_MEMORY, &folder, line).result();
    }
}
