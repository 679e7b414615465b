//! What Ctrl-C, SIGTERM and SIGHUP do. A command either asks for an [`Interrupt`], or has its drafts
//! removed.

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use std::ffi::c_int;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex, Once, PoisonError};
use std::time::Duration;
use std::{io, process, thread};

static IS_CAUGHT: AtomicBool = AtomicBool::new(false);
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
/// The number of the signal that has come, or zero.
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// A request to end, for a command that must first take leave of a board or restore the terminal.
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// From now on the signals only raise this. A second Ctrl-C ends the process.
    pub fn catch() -> Self {
        let raised = Arc::new(AtomicBool::new(false));
        // With no handler the process just ends, which a board and the files survive.
        let _ = flag::register_conditional_default(SIGINT, Arc::clone(&raised));
        for signal in ending_signals() {
            let _ = flag::register(signal, Arc::clone(&raised));
        }
        exit_if_interrupted();
        IS_CAUGHT.store(true, Ordering::Relaxed);
        Self(raised)
    }

    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

fn ending_signals() -> impl Iterator<Item = c_int> {
    [SIGINT, SIGTERM].into_iter().chain(hangup())
}

/// SIGHUP, unless it is ignored: a handler would undo `nohup`.
#[cfg(unix)]
fn hangup() -> Option<c_int> {
    use signal_hook::consts::SIGHUP;
    use std::io::IsTerminal;
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let is_heeded = match mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok()) {
        Some(ignored) => ignored & (1 << (SIGHUP - 1)) == 0,
        // Only Linux tells safe code. `nohup` takes standard error off the terminal.
        None => io::stderr().is_terminal(),
    };
    is_heeded.then_some(SIGHUP)
}

#[cfg(not(unix))]
fn hangup() -> Option<c_int> {
    None
}

/// A new file that a signal removes. That runs no destructors, and a draft may be gigabytes.
pub(crate) fn create_draft(path: &Path) -> io::Result<File> {
    static WATCHING: Once = Once::new();
    WATCHING.call_once(|| {
        // A handler may only set a flag, so a thread watches that.
        let watch = || loop {
            thread::sleep(Duration::from_millis(10));
            exit_if_interrupted();
        };
        // Without a handler the output is still safe, so a failure here is not an error.
        if thread::Builder::new().spawn(watch).is_ok() {
            for signal in ending_signals() {
                let _ = flag::register_usize(signal, Arc::clone(&SIGNAL), signal as usize);
            }
        }
    });
    let mut drafts = DRAFTS.lock().unwrap_or_else(PoisonError::into_inner);
    File::create_new(path).inspect(|_| drafts.push(path.into()))
}

pub(crate) fn exit_if_interrupted() {
    let signal = SIGNAL.load(Ordering::Relaxed);
    if signal != 0 && !IS_CAUGHT.load(Ordering::Relaxed) {
        // The lock is kept, so that no other draft can be made.
        let drafts = DRAFTS.lock().unwrap_or_else(PoisonError::into_inner);
        for draft in drafts.iter() {
            let _ = fs::remove_file(draft);
        }
        // As a shell reports a process that a signal has ended.
        process::exit(128 + signal as i32);
    }
}
