//! What the LEDs show, and how that becomes dots.

mod frame;
mod glyphs;
pub(crate) mod picture;

pub use frame::Frame;
pub use picture::Picture;
