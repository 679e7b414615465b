//! Logs with too many rows to fit whole, or too many cells to hold.

use crate::fit;
use crate::logs::{self, Noise, csv, times};

fn spring(rate: f64, rows: u32, hertz: f64, decay: f64, start: f64) -> crate::Fitted {
    let times = times(rate, f64::from(rows - 1) / rate);
    let free: Vec<_> = times.iter().map(|time| (time - start).max(0.0)).collect();
    let values = logs::damped_sine(hertz.recip(), decay, 0.05, &free);
    let values = Noise::new(1, 1e-3, 0.0).onto(&values);
    fit("spring", csv("t (s),x (m)", &[&times, &values]))
}

/// Every sixth row of this log shows a sine of 0.2143 s.
#[test]
fn thinning_does_not_alias_a_quick_motion() {
    let found = spring(100.0, 600_000, 12.0, 2e-4, 0.0);
    found.assert_has("period", 1.0 / 12.0, 1e-6);
    found.assert_has("decay_rate", 2e-4, 0.01);
    assert_eq!(found.said("warnings"), "");
}

#[test]
fn a_quick_motion_is_found_late_in_a_long_log() {
    let found = spring(100.0, 300_000, 22.0, 0.05, 2500.0);
    found.assert_has("period", 1.0 / 22.0, 1e-5);
    assert!(found.said("notes").contains("would miss the motion"));
}

#[test]
fn a_slow_motion_is_fitted_through_the_whole_log() {
    let found = spring(1000.0, 150_000, 0.1, 0.01, 0.0);
    found.assert_has("period", 10.0, 1e-4);
    assert!(found.number("to") > 149.0, "{found:?}");
}

#[test]
#[ignore = "40 logs of up to 700,000 rows"]
fn a_long_sweep_of_rates_finds_each_period() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..40 {
        let rows = random.u32(20_000..700_000);
        let hertz = 24.0 * 0.02f64.powf(random.f64());
        let found = spring(100.0, rows, hertz, 100.0 / f64::from(rows), 0.0);
        found.assert_has("period", hertz.recip(), 1e-5);
    }
}

/// The peak is read while the program waits to write its results.
#[cfg(target_os = "linux")]
mod memory {
    use std::io::{BufRead, BufReader, BufWriter, Write};
    use std::process::{Command, Stdio};

    /// In MB, for a log of `mib` MiB, each of whose rows has `extra` columns of zeros.
    fn peak(mib: usize, extra: usize) -> f64 {
        let file = tempfile::NamedTempFile::new().unwrap();
        let (mut out, zeros) = (BufWriter::new(&file), ",0".repeat(extra));
        writeln!(out, "t (ms),x (m){}", ",other".repeat(extra)).unwrap();
        for row in 0..(mib << 20) / (13 + zeros.len()) {
            writeln!(out, "{},{}{zeros}", 10_000_000 + row, 100 + row % 900).unwrap();
        }
        drop(out);
        let mut child = Command::new(env!("CARGO_BIN_EXE_pendulo"))
            .args(["motion".as_ref(), file.path()])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut rows = BufReader::new(child.stdout.take().unwrap()).lines();
        let first = rows.nth(1).unwrap().unwrap();
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        drop(rows);
        assert!(child.wait().unwrap().success());
        assert!(first.starts_with("10000.0,100.0,"), "{first}");
        let (_, peak) = status.split_once("VmHWM:").unwrap();
        let kib: f64 = peak.split_whitespace().next().unwrap().parse().unwrap();
        kib * 1024.0 / 1e6
    }

    /// All its cells would take 250 MB, beside 67 MB of text.
    #[test]
    fn unused_columns_are_not_held() {
        let peak = peak(64, 100);
        assert!(peak < 260.0, "{peak} MB");
    }

    #[test]
    #[ignore = "three logs of 230 MiB"]
    fn a_long_sweep_of_widths_stays_within_600_mb() {
        for extra in [0, 3, 500] {
            let peak = peak(230, extra);
            assert!(peak < 600.0, "{peak} MB with {extra} more columns");
        }
    }
}
