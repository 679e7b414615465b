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
    #[doc(hidden)]
    pub bodies: Vec<Vec<Place>>,
    #[doc(hidden)]
    pub fixtures: Vec<Vec<Place>>,
    #[doc(hidden)]
    pub wires: Vec<[Place; 2]>,
    #[doc(hidden)]
    pub pivots: Vec<Place>,
    #[doc(hidden)]
    pub labels: Vec<(Place, String)>,
    #[doc(hidden)]
    pub axes: Option<[String; 2]>,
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

#[doc(hidden)]
impl Sketch {
    /// A filled polygon that moves, such as a cart.
    pub fn body(&mut self, corners: &[Place]) {
        self.bodies.push(corners.into());
    }

    /// A filled polygon that stays, such as a floor.
    pub fn fixture(&mut self, corners: &[Place]) {
        self.fixtures.push(corners.into());
    }

    /// A thin line that moves, such as a string, through these places.
    pub fn wire(&mut self, places: &[Place]) {
        self.wires.extend(places.array_windows::<2>());
    }

    /// A spring of this `width` between two places.
    pub fn coil(&mut self, [[x, y], end]: [Place; 2], width: f64) {
        const BENDS: u8 = 16;
        let [dx, dy] = [end[0] - x, end[1] - y];
        let half = width / 2.0 / dx.hypot(dy).max(width).max(f64::MIN_POSITIVE);
        let at =
            |along: f64, across: f64| [x + along * dx - across * dy, y + along * dy + across * dx];
        let bends = (0..BENDS).map(|bend| {
            let along = 0.1 + 0.8 * (f64::from(bend) + 0.5) / f64::from(BENDS);
            at(along, if bend % 2 == 0 { half } else { -half })
        });
        let places = [[x, y], at(0.1, 0.0)].into_iter().chain(bends);
        self.wire(&Vec::from_iter(places.chain([at(0.9, 0.0), end])));
    }

    /// A pin that something turns on.
    pub fn pivot(&mut self, place: Place) {
        self.pivots.push(place);
    }

    /// A short caption, centred on a place.
    pub fn label(&mut self, place: Place, text: &str) {
        self.labels.push((place, text.into()));
    }

    /// Says that it is a graph, with these labels across and up.
    pub fn graph(&mut self, across: &str, up: &str) {
        self.scale_axes_apart();
        self.axes = Some([across.into(), up.into()]);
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
