//! How `pendulo view` draws a scenario.

use crate::Settings;
use crate::simulation::{Column, Place, Sketch};

/// A run's settings, and its present row.
#[derive(Clone, Copy)]
pub struct Now<'a> {
    #[doc(hidden)]
    pub settings: &'a Settings,
    pub(crate) columns: &'a [Column],
    pub(crate) row: &'a [f64],
}

impl Now<'_> {
    /// As [`Settings::number`].
    pub fn key(&self, name: &str) -> f64 {
        self.settings.number(name)
    }

    /// `None` if there is no such column.
    pub fn find(&self, name: &str) -> Option<f64> {
        let index = self.columns.iter().position(|column| column.name() == name);
        index.map(|index| self.row[index])
    }

    /// It panics if there is no such column.
    #[track_caller]
    pub fn column(&self, name: &str) -> f64 {
        self.find(name).expect("the scenario declares this column")
    }
}

/// Values for some keys, in SI units.
pub type Pose = Vec<(&'static str, f64)>;

/// How a scenario is drawn from its row. One with more state than that has [`Simulation::draw`](crate::simulation::Simulation::draw).
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Look {
    pub(crate) draw: fn(Now<'_>, &mut Sketch),
    pub(crate) finish: fn(Now<'_>, &mut Sketch),
    #[doc(hidden)]
    pub pose: fn(Now<'_>, usize, Place) -> Pose,
    #[doc(hidden)]
    pub state: &'static [&'static str],
}

impl Look {
    /// If the simulation draws nothing either, the second column is shown against the first.
    pub const PLAIN: Self = Self::new(|_, _| {});

    /// One that `draw` draws.
    pub const fn new(draw: fn(Now<'_>, &mut Sketch)) -> Self {
        Self {
            draw,
            finish: |_, _| {},
            pose: |_, _, _| Vec::new(),
            state: &[],
        }
    }

    /// `finish` comes after the simulation has drawn, so it can size and caption the masses.
    #[doc(hidden)]
    pub const fn finished(self, finish: fn(Now<'_>, &mut Sketch)) -> Self {
        Self { finish, ..self }
    }

    /// Lets the mouse drag a mass. `pose` gives the keys that start a run with it at rest in a place.
    pub const fn posed(self, pose: fn(Now<'_>, usize, Place) -> Pose) -> Self {
        Self { pose, ..self }
    }

    /// Names the keys that are also columns, and that start a run where another has got to. A change of
    /// parameter then carries on from there, and a kick adds to the one called `velocity`.
    pub const fn carrying(self, state: &'static [&'static str]) -> Self {
        Self { state, ..self }
    }
}
