//! What the browser lab computes. It is built for WASI, whose files and streams the page supplies, and has
//! two exports. Neither takes a pointer, so the page never reaches into its memory.

mod board;
mod file;
mod maths;
mod play;
mod precision;
mod request;
mod scene;

use pendulo::scenario::BUILT_IN;
use std::cell::RefCell;
use std::io::{self, Write};
use std::process::ExitCode;

/// The `pendulo` command, with the process's arguments. It returns whether that succeeded.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
pub extern "C" fn command() -> bool {
    pendulo::main(BUILT_IN) == ExitCode::SUCCESS
}

/// Reads one request from standard input, and writes its answer to standard output, both in JSON.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
pub extern "C" fn serve() -> bool {
    thread_local!(static LAB: RefCell<request::Lab> = RefCell::default());
    let request = io::read_to_string(io::stdin()).unwrap_or_default();
    let answer = LAB.with_borrow_mut(|lab| lab.answer(&request));
    writeln!(io::stdout(), "{answer}").is_ok()
}
