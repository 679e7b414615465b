//! Where the bodies and the ground of `stack` are at the start. All sizes are in m.

use crate::shapes::{circle, hanging, rectangle};
use pendulo_core::linkage::{Body, Shape};
use pendulo_message::text::brief;
use pendulo_sim::simulation::Place;
use pendulo_sim::{Error, Settings, Sketch};
use std::f64::consts::{FRAC_PI_2, PI, TAU};

pub(super) const MOST_BODIES: usize = 30;
/// Across the pit. The number is odd, so that a tower stands in the middle of one.
const TREADS: i8 = 5;
/// With the risers and the walls, and a piece beyond each wall.
pub(super) const MOST_PIECES: usize = 2 * TREADS as usize + 3;
/// Between the bodies of a pile, in sizes. A box's diagonal is 1.41.
const PITCH: f64 = 1.6;
/// In rad.
const STEEPEST: f64 = PI / 3.0;

/// Each is one size long.
#[derive(Clone, Copy)]
pub(super) enum Form {
    Box,
    Disc,
    /// Half as thick as it is long.
    Capsule,
}

impl Form {
    pub(super) fn shape(self, size: f64) -> Shape {
        match self {
            Self::Box => Shape::rectangle(size, size),
            Self::Disc => Shape::disc(size / 2.0),
            Self::Capsule => Shape::capsule(size / 2.0, size / 4.0),
        }
    }

    /// Its height in sizes, and its angle in rad, when it lies flat.
    fn lying(self) -> (f64, f64) {
        match self {
            Self::Box | Self::Disc => (1.0, 0.0),
            Self::Capsule => (0.5, FRAC_PI_2),
        }
    }

    pub(super) fn draw(self, body: &Body, size: f64, sketch: &mut Sketch) {
        let at = |place: Place| body.locate(place.map(|part| part * size));
        match self {
            Self::Box => sketch.body(&rectangle([-0.5; 2], [0.5; 2]).map(at)),
            Self::Disc => {
                sketch.body(&circle([0.0; 2], 0.5).map(at));
                // It shows the turning.
                sketch.wire(&[[0.0; 2], [0.5, 0.0]].map(at));
            }
            Self::Capsule => {
                let ends = [(-0.25, -FRAC_PI_2), (0.25, FRAC_PI_2)].map(|(y, from)| {
                    (0..=12).map(move |i| hanging([0.0, y], 0.25, from + PI * f64::from(i) / 12.0))
                });
                sketch.body(&Vec::from_iter(ends.into_iter().flatten().map(at)));
            }
        }
    }
}

pub(super) struct Pit {
    pub(super) size: f64,
    /// From the bottom up.
    pub(super) bodies: Vec<(Form, Body)>,
    /// From the foot of the left wall to that of the right.
    floor: Vec<Place>,
    /// The heights of the floor's lowest point, and of a place above everything.
    pub(super) span: [f64; 2],
    pub(super) half_width: f64,
}

impl Pit {
    pub(super) fn new(settings: &Settings) -> Result<Self, Error> {
        let [size, slope, riser] = ["size", "slope", "step_height"].map(|key| settings.number(key));
        if slope.abs() > STEEPEST {
            return Err(Error::Input(format!(
                "slope must be within ±60°, but is {} rad",
                brief(slope)
            )));
        }
        let count = settings.count("count", MOST_BODIES)?;
        let (is_tower, columns) = (settings.choice("layout") == "tower", count.isqrt() + 1);
        // A tower has room to fall its whole length.
        let half_width = match is_tower {
            true => (count + 4) as f64 * size,
            false => columns as f64 * PITCH * size / 2.0,
        };
        let floor = floor(half_width, slope, riser);
        let heights = floor.iter().map(|place| place[1]);
        let lowest = heights.clone().fold(0.0, f64::min);
        let highest = heights.fold(0.0, f64::max);

        let (mut random, mut built) = (random(settings.number("seed") as u64), 0.0);
        let body = |index: usize| {
            let form = match (settings.choice("shape"), index % 3) {
                ("boxes", _) | ("mixed", 0) => Form::Box,
                ("discs", _) | ("mixed", 1) => Form::Disc,
                _ => Form::Capsule,
            };
            let (place, angle) = if is_tower {
                let (height, angle) = form.lying();
                built += height;
                let centre = (built - height / 2.0) * size;
                let place = [-centre * libm::sin(slope), centre * libm::cos(slope)];
                (place, slope + angle)
            } else {
                let cell = [index % columns, index / columns];
                let [x, y] = cell.map(|it| (PITCH * (it as f64 + 0.5) + 0.18 * random()) * size);
                ([x - half_width, y + highest], TAU * random())
            };
            let top_mass = settings.optional("top_mass").filter(|_| index == count - 1);
            let mass = top_mass.unwrap_or(settings.number("mass"));
            let body = Body::solid(mass, form.shape(size), place);
            (form, body.with_angle(angle))
        };
        let bodies = Vec::from_iter((0..count).map(body));
        let top = (bodies.iter().map(|it| it.1.position[1])).fold(highest, f64::max);
        Ok(Self {
            size,
            bodies,
            floor,
            span: [lowest, top + size],
            half_width,
        })
    }

    /// From left to right. The walls are far higher than they are drawn, so that a kick loses nothing.
    pub(super) fn ground(&self) -> Vec<Place> {
        let ([low, high], x) = (self.span, self.half_width);
        let (top, beyond) = (high + 3.0 * (high - low), x + self.size);
        let [left, right] = [[[-beyond, top], [-x, top]], [[x, top], [beyond, top]]];
        [&left[..], &self.floor, &right].concat()
    }

    pub(super) fn draw_ground(&self, sketch: &mut Sketch) {
        let ([low, high], x) = (self.span, self.half_width);
        let (outer, bottom) = (1.04 * x, low - 0.04 * x);
        let around = [
            [x, high],
            [outer, high],
            [outer, bottom],
            [-outer, bottom],
            [-outer, high],
            [-x, high],
        ];
        sketch.fixture(&[&self.floor[..], &around].concat());
    }
}

/// It passes through the origin, and rises to the right by a `slope` in rad and by each `riser`.
fn floor(half_width: f64, slope: f64, riser: f64) -> Vec<Place> {
    let treads = if riser == 0.0 { 1 } else { TREADS };
    let ends = (-treads / 2..=treads / 2).map(f64::from).flat_map(|tread| {
        [-1.0, 1.0].map(|side| {
            let x = (2.0 * tread + side) / f64::from(treads) * half_width;
            [x, x * libm::tan(slope) + tread * riser]
        })
    });
    ends.collect()
}

/// Numbers from −0.5 to 0.5, by Knuth's linear congruence. They are the same on every processor.
fn random(seed: u64) -> impl FnMut() -> f64 {
    let mut state = seed;
    move || {
        state =
            (state.wrapping_mul(6_364_136_223_846_793_005)).wrapping_add(1_442_695_040_888_963_407);
        f64::from((state >> 32) as i32) / 2f64.powi(32)
    }
}
