//! What stands for `signals` in the browser lab, which ends a command by ending its worker.

use std::fs::File;
use std::io;
use std::path::Path;

pub struct Interrupt;

impl Interrupt {
    pub fn catch() -> Self {
        Self
    }

    pub fn is_raised(&self) -> bool {
        false
    }
}

pub(crate) fn create_draft(path: &Path) -> io::Result<File> {
    File::create_new(path)
}

pub(crate) fn exit_if_interrupted() {}
