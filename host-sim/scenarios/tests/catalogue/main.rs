//! The catalogue, through the library.

mod any_q;
mod definitions;
mod links;
mod pinned;
mod sweep;
mod words;
