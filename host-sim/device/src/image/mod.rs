//! What a scenario puts into a board's image.

mod config;
mod trial;

pub use config::ImageConfig;
