//! The error of every desktop crate, and the wording that their messages share.
//!
//! It serves the `pendulo` crate, and may change in any release.

mod error;
pub mod text;

pub use error::Error;
