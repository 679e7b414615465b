//! LED shows: a scenario of the core's, stepped in `Scaled` and drawn as dots.
//!
//! A step can take longer than a tick, and preparing one needs floating point. So the supervisor only
//! counts the steps that are due, and [`LinkService::play`](crate::LinkService::play) takes them.

mod balls;
mod biped;
mod cloth;
mod config;
mod large;
mod particles;
mod player;
mod state;
mod viewport;
mod wave;

pub use balls::BallsConfig;
pub use biped::BipedConfig;
pub use cloth::{ClothConfig, Pull};
pub use config::{Demo, DemoConfig};
pub use large::Large;
pub use player::{Capacity, Play, Player, Small};
pub(crate) use state::DemoState;
pub use viewport::Window;
pub use wave::WaveConfig;
