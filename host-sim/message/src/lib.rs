//! The error of every desktop crate, the wording that their messages share, and units.
//!
//! It serves the `pendulo` crate, and may change in any release.

mod error;
pub mod text;
mod unit;

pub use error::Error;
pub use unit::Unit;
