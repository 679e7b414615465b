//! The catalogue, through the library.

mod any_q;
mod definitions;
mod pinned;
mod sweep;
