//! When the controller is on, and what it aims for.

use heapless::Vec;
use serde::{Deserialize, Serialize};

/// The most cues in a script.
pub const MOST_CUES: usize = 16;

/// What the controller is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scene {
    /// It is off.
    SwingFree,
    /// It brings the pendulum to rest, hanging.
    Catch,
    /// It aims for the angle with these `Fixed` bits.
    Hold(i32),
    /// It goes off, and the pendulum falls from where it was held.
    LetGo,
    /// It is on, and has no target to set.
    Control,
}

impl Scene {
    /// What the controller aims for, if it is on.
    pub(crate) const fn target(self) -> Option<i32> {
        match self {
            Self::SwingFree | Self::LetGo => None,
            Self::Catch | Self::Control => Some(0),
            Self::Hold(angle) => Some(angle),
        }
    }
}

/// One scene of a script.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cue {
    /// What happens.
    pub scene: Scene,
    /// For how many control periods, from 1.
    pub periods: u32,
}

/// Scenes in their running order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Script {
    /// With none, the controller stays off.
    pub cues: Vec<Cue, MOST_CUES>,
    /// Whether it starts again at its end. If not, the last scene goes on.
    pub repeats: bool,
}

/// A place in a script.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Place {
    next: usize,
    periods_left: u32,
}

impl Place {
    /// Counts one control period, and returns the scene that begins with it, if one does.
    #[inline]
    pub(crate) fn cue(&mut self, script: &Script) -> Option<Scene> {
        if self.periods_left > 1 {
            self.periods_left -= 1;
            return None;
        }
        if script.repeats && self.next == script.cues.len() {
            self.next = 0;
        }
        let cue = script.cues.get(self.next)?;
        (self.next, self.periods_left) = (self.next + 1, cue.periods);
        Some(cue.scene)
    }
}
