//! What Ctrl-C does. A command either asks for an [`Interrupt`], or has its drafts removed.

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::Duration;
use std::{fs, process, thread};

/// A request to end, for a command that must first take leave of a board or restore the terminal.
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// From now on Ctrl-C and SIGTERM only raise this. A second Ctrl-C ends the process.
    pub fn catch() -> Self {
        let raised = Arc::new(AtomicBool::new(false));
        // With no handler the process just ends, which a board and the files survive.
        let _ = flag::register_conditional_default(SIGINT, Arc::clone(&raised));
        for signal in [SIGINT, SIGTERM] {
            let _ = flag::register(signal, Arc::clone(&raised));
        }
        Self(raised)
    }

    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
static IS_INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Ctrl-C runs no destructors, and the draft of a long run may be gigabytes.
pub(crate) fn remove_on_interrupt(draft: &Path) {
    let mut drafts = DRAFTS.lock().unwrap_or_else(PoisonError::into_inner);
    drafts.push(draft.into());
    // A handler may only set a flag, so a thread watches that.
    let watch = || loop {
        thread::sleep(Duration::from_millis(10));
        exit_if_interrupted();
    };
    // Without a handler the output is still safe, so a failure here is not an error.
    if drafts.len() == 1 && thread::Builder::new().spawn(watch).is_ok() {
        let _ = flag::register(SIGINT, Arc::clone(&IS_INTERRUPTED));
    }
}

pub(crate) fn exit_if_interrupted() {
    const INTERRUPTED: i32 = 130;
    if IS_INTERRUPTED.load(Ordering::Relaxed) {
        for draft in DRAFTS.lock().unwrap_or_else(PoisonError::into_inner).iter() {
            let _ = fs::remove_file(draft);
        }
        process::exit(INTERRUPTED);
    }
}
