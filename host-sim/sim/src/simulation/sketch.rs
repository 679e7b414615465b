//! What a simulation looks like, and how a hand takes hold of it.

/// A place in m, with y upwards.
pub type Place = [f64; 2];

/// What a scenario looks like at one instant.
#[derive(Clone, Debug, Default)]
pub struct Sketch {
    #[doc(hidden)]
    pub lines: Vec<[Place; 2]>,
    #[doc(hidden)]
    pub scenery: Vec<[Place; 2]>,
    #[doc(hidden)]
    pub masses: Vec<(Place, f64)>,
    #[doc(hidden)]
    pub marks: Vec<Place>,
    #[doc(hidden)]
    pub covered: Vec<Place>,
    #[doc(hidden)]
    pub is_graph: bool,
}

impl Sketch {
    /// Something that moves, such as a rod or a spring, through these places.
    pub fn line(&mut self, places: &[Place]) {
        self.lines.extend(places.array_windows::<2>());
    }

    /// Something that stays, such as a wall.
    pub fn scenery(&mut self, places: &[Place]) {
        self.scenery.extend(places.array_windows::<2>());
    }

    /// Something to take hold of. Masses are numbered in the order of these calls. A point has no `radius`.
    pub fn mass(&mut self, place: Place, radius: f64) {
        self.masses.push((place, radius));
    }

    /// A cross, for a target or a pivot.
    pub fn mark(&mut self, place: Place) {
        self.marks.push(place);
    }

    /// Keeps a square in view, out to `reach` from its centre.
    pub fn cover(&mut self, [x, y]: Place, reach: f64) {
        self.covered
            .extend([[x - reach, y - reach], [x + reach, y + reach]]);
    }

    /// Says that the two axes need not have one scale.
    pub fn scale_axes_apart(&mut self) {
        self.is_graph = true;
    }
}

/// What a user does to a running simulation.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Hand {
    /// Carries a mass of the [`Sketch`] to a place, and keeps it there.
    Hold(usize, Place),
    /// Lets go of that mass.
    Release(usize),
    /// A moderate blow, in the direction of this unit vector.
    Kick(Place),
}
