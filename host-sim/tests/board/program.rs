//! A running `pendulo`, which a test talks to.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

/// Only so that a hang fails the test.
pub const PATIENCE: Duration = Duration::from_secs(90);

pub struct Program {
    pub child: Child,
    pub stdout: Output,
    pub stderr: Output,
}

pub struct Output {
    lines: Receiver<String>,
    /// All that has been read.
    pub text: String,
}

impl Output {
    fn new(pipe: impl Read + Send + 'static) -> Self {
        let (sender, lines) = mpsc::channel();
        let mut pipe = BufReader::new(pipe).lines().map(Result::unwrap);
        std::thread::spawn(move || pipe.try_for_each(|line| sender.send(line)));
        let text = String::new();
        Self { lines, text }
    }

    /// Reads up to the first line that `is_wanted`, or else to the end.
    #[track_caller]
    fn find(&mut self, is_wanted: impl Fn(&str) -> bool) -> Option<String> {
        let end = Instant::now() + PATIENCE;
        while let Some(left) = end.checked_duration_since(Instant::now()) {
            match self.lines.recv_timeout(left) {
                Ok(line) => {
                    self.text += &format!("{line}\n");
                    if is_wanted(&line) {
                        return Some(line);
                    }
                }
                Err(RecvTimeoutError::Disconnected) => return None,
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        panic!("it hangs, after:\n{:.4000}", self.text);
    }

    /// The next line that holds `words`.
    #[track_caller]
    pub fn expect(&mut self, words: &str) -> String {
        let line = self.find(|line| line.contains(words));
        line.unwrap_or_else(|| panic!("no `{words}` in:\n{}", self.text))
    }

    /// The first row of CSV at or after `time`.
    #[track_caller]
    pub fn row_at(&mut self, time: f64) -> Vec<f64> {
        let is_due = |line: &str| {
            line.split(',')
                .next()
                .unwrap()
                .parse()
                .is_ok_and(|t: f64| t >= time)
        };
        numbers(&self.find(is_due).expect("the rows end too soon"))
    }
}

impl Program {
    /// Starts a command `line`, split at its spaces, in `folder`.
    pub fn start(folder: impl AsRef<Path>, line: &str) -> Self {
        let mut child = Command::new(env!("CARGO_BIN_EXE_pendulo"))
            .current_dir(folder)
            .args(line.split(' '))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        Self {
            stdout: Output::new(child.stdout.take().unwrap()),
            stderr: Output::new(child.stderr.take().unwrap()),
            child,
        }
    }

    /// Runs one to its end with no input, and checks its exit status.
    #[track_caller]
    pub fn run(folder: impl AsRef<Path>, line: &str, status: i32) -> Self {
        let mut program = Self::start(folder, line);
        drop(program.child.stdin.take());
        program.ends_with(status);
        program
    }

    pub fn type_line(&mut self, line: &str) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{line}").unwrap();
    }

    /// Types a line, and returns the next on standard error that holds `words`.
    #[track_caller]
    pub fn answer(&mut self, line: &str, words: &str) -> String {
        self.type_line(line);
        self.stderr.expect(words)
    }

    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        let id = self.child.id();
        let kill = Command::new("sh")
            .args(["-c", &format!("kill -{name} {id}")])
            .status();
        assert!(kill.unwrap().success());
    }

    #[track_caller]
    pub fn ends_with(&mut self, status: i32) {
        self.stderr.find(|_| false);
        self.stdout.find(|_| false);
        let found = self.child.wait().unwrap().code();
        assert_eq!(found, Some(status), "{}", self.stderr.text);
    }

    /// Checks that it ended with one error, which holds `words`.
    #[track_caller]
    pub fn assert_error(&self, words: &str) {
        let text = &self.stderr.text;
        let last = text.lines().last().unwrap_or_default();
        let is_alone = text.matches("error: ").count() == 1;
        let fits = is_alone && last.starts_with("error: ") && last.contains(words);
        assert!(fits, "no error with `{words}` in:\n{text}");
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // These fail only if it has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn numbers(line: &str) -> Vec<f64> {
    line.split(',').map(|it| it.parse().unwrap()).collect()
}

/// The rows of a CSV, without its header.
pub fn rows(csv: &str) -> Vec<Vec<f64>> {
    csv.lines().skip(1).map(numbers).collect()
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    let is_near = (found - expected).abs() <= tolerance;
    assert!(is_near, "{found} is not {expected} ± {tolerance}");
}
