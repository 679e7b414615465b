//! A demo as the desktop describes it.

use super::{BallsConfig, BipedConfig, ClothConfig, WaveConfig, Window};
use serde::{Deserialize, Serialize};

/// A show, in SI units.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DemoConfig<'a> {
    /// What moves.
    #[serde(borrow)]
    pub demo: Demo<'a>,
    /// The same time as the setup's period.
    pub step: f64,
    /// What the screen covers.
    pub window: Window,
    /// The speed that a kick gives particles, or its force on the walker.
    pub kick: f64,
    /// After this many steps with under an eighth of the motion that a kick gives, it kicks itself.
    /// The walker starts again this long after a fall.
    pub patience: u16,
}

/// The scenarios that can be shows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Demo<'a> {
    /// Balls in a box.
    Balls(BallsConfig),
    /// A cloth or a rope.
    Cloth(ClothConfig),
    /// Waves on a string.
    Wave(#[serde(borrow)] WaveConfig<'a>),
    /// The walker, which only a [`Large`](super::Large) plays.
    Biped(BipedConfig),
}
