//! What interactive commands share: the screen, live charts and typed lines.

mod layout;
mod lines;
#[cfg(not(target_os = "wasi"))]
mod prompt;
#[cfg(not(target_os = "wasi"))]
mod screen;
mod strip;

pub use layout::{cut_bottom, cut_top, wrapped};
pub use lines::TypedLines;
#[cfg(not(target_os = "wasi"))]
pub use prompt::Prompt;
#[cfg(not(target_os = "wasi"))]
pub use screen::Screen;
pub use strip::{Strip, Trace};

/// Whether there is a terminal to draw on and to read keys from.
pub fn has_screen() -> bool {
    use std::io::{self, IsTerminal};
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    io::stdin().is_terminal() && io::stdout().is_terminal() && !is_dumb
}
