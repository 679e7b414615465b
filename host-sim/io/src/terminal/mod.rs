//! What interactive commands share: the screen, live charts and typed lines.

mod layout;
mod lines;
mod prompt;
mod screen;
mod strip;

pub use layout::{cut_bottom, cut_top, wrapped};
pub use lines::typed_lines;
pub use prompt::Prompt;
pub use screen::Screen;
pub use strip::{Strip, Trace};
