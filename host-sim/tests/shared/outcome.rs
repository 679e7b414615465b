//! Runs the program to its end.

use std::path::Path;
use std::process::Output;
use std::time::Duration;

#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        Self {
            status: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Outcome {
    /// Of a command `line`, split at its spaces, in `folder`, with `input` on standard input.
    pub fn of(folder: impl AsRef<Path>, line: &str, input: impl AsRef<[u8]>) -> Self {
        assert_cmd::cargo::cargo_bin_cmd!("pendulo")
            .current_dir(folder)
            .args(line.split_whitespace())
            .write_stdin(input.as_ref())
            // Only so that a hang fails the test.
            .timeout(Duration::from_secs(120))
            .output()
            .unwrap()
            .into()
    }

    /// Standard output, after checking that the command succeeded.
    #[track_caller]
    pub fn result(&self) -> String {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self.stdout.clone()
    }

    #[track_caller]
    pub fn assert_says(&self, words: &[&str]) {
        for word in words {
            assert!(self.stderr.contains(word), "no `{word}` in {}", self.stderr);
        }
    }

    /// Checks for `status`, no result, all of `words`, and a single error after any notes. It may show its line.
    #[track_caller]
    pub fn assert_error(&self, status: i32, words: &[&str]) {
        assert_eq!(
            (self.status, self.stdout.as_str()),
            (Some(status), ""),
            "{self:?}"
        );
        let said: Vec<_> = self
            .stderr
            .lines()
            .filter(|line| !line.starts_with("note: "))
            .filter(|line| !(line.starts_with("  ") && line.contains(" | ")))
            .collect();
        assert!(
            matches!(said[..], [line] if line.starts_with("error: ")),
            "{self:?}"
        );
        self.assert_says(words);
    }
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not {expected} ± {tolerance}"
    );
}
