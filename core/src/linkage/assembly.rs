//! Putting a linkage together, and reading it in SI units.

use super::body::Body;
use super::colliders::Colliders;
use super::dynamics::Dynamics;
use super::equalities::Rounding;
use super::joint::Joint;
use super::pose::{Anchor, WORLD, of_body};
use super::servo::Servo;
use super::shape::Shape;
use super::stop::{Ground, Stop};
use crate::contact::Solver;
use crate::integrate::{Adaptive, State, Timing};
use crate::number::Real;
use crate::{Dimension, Error, Units, Vector};
use core::f64::consts::{PI, TAU};
use core::hash::{Hash, Hasher};

/// In rad. Whole turns are counted in an `i32`.
const LARGEST_ANGLE: f64 = 1e9;

/// Up to `AXES / 3` bodies, their joints, and up to `STOPS` limits and contact points.
///
/// Write the capacity as `{ 3 * 10 }`. The joints have room for `AXES` constraints, of which a pin
/// takes two and a distance one. A step's stack holds `AXES`² numbers, and `2 × STOPS × AXES` more
/// when a stop is touched. Where a joint takes an `Option` of a body, `None` is the world.
///
/// A [quick step](Self::quick_step) also needs room for `SHAPES`, which counts the pieces of ground too,
/// and for `ROWS`: two for a pin, one for a distance, a servo or a limit, and one to three for a point of
/// contact. Its stack holds about 16 words for each row.
#[derive(Clone, Debug)]
pub struct Linkage<
    T,
    const AXES: usize,
    const STOPS: usize = 0,
    const SHAPES: usize = 0,
    const ROWS: usize = 0,
> {
    /// Each body's x, y and angle.
    pub(crate) state: State<T, AXES>,
    pub(super) timing: Timing<T>,
    pub(super) dynamics: Dynamics<T, AXES>,
    /// Each body's mass and inertia, in SI units.
    pub(super) masses: heapless::Vec<[f64; 2], AXES>,
    pub(super) stops: heapless::Vec<Stop<T>, STOPS>,
    pub(super) energy_cap: Option<T>,
    pub(super) energy_taken: T,
    pub(super) joint_error: T,
    pub(super) iterations: u32,
    pub(super) solver: Solver<T, 3, true, AXES, ROWS, 1>,
    pub(super) colliders: Colliders<T, SHAPES>,
    pub(super) overlap: T,
    pub(super) units: Units,
}

impl<T: Real, const AXES: usize, const STOPS: usize, const SHAPES: usize, const ROWS: usize>
    Linkage<T, AXES, STOPS, SHAPES, ROWS>
{
    /// No bodies yet, with `gravity` downwards in m/s² and a `step` in s.
    pub fn new(gravity: f64, step: f64, units: Units) -> Result<Self, Error> {
        const { assert!(AXES.is_multiple_of(3), "AXES must be 3 times the capacity") };
        Error::check_fits("half a turn", PI, T::largest())?;
        if T::spacing(1.0) > Rounding::<T>::COARSEST {
            return Err(Error::Equation {
                cause: "joints need 16 bits after the point, and this number type has fewer",
            });
        }
        let timing = Timing::in_units(step, units)?;
        Ok(Self {
            state: State::at_rest([T::ZERO; AXES]),
            timing,
            dynamics: Dynamics {
                inverses: [T::ZERO; AXES],
                joints: heapless::Vec::new(),
                gravity: units.coefficient("gravity", gravity, Dimension::ACCELERATION)?,
                rounding: Rounding::new(),
            },
            masses: heapless::Vec::new(),
            stops: heapless::Vec::new(),
            energy_cap: None,
            energy_taken: T::ZERO,
            joint_error: T::ZERO,
            iterations: 0,
            solver: Solver::new(&timing),
            colliders: Colliders::new(),
            overlap: T::ZERO,
            units,
        })
    }

    /// Adds a body, and returns its index.
    pub fn add(&mut self, body: Body) -> Result<usize, Error> {
        let (units, index) = (self.units, self.masses.len());
        Error::check_positive("mass", body.mass)?;
        if body.inertia != f64::INFINITY {
            Error::check_positive("inertia", body.inertia)?;
        }
        let is_countable = body.angle.abs() <= LARGEST_ANGLE;
        Error::check(is_countable, "angle", body.angle, "within ±1e9")?;
        let linear = units.coefficient("1 / mass", 1.0 / body.mass, Dimension::new(0, -1, 0))?;
        let rotary =
            units.coefficient("1 / inertia", 1.0 / body.inertia, Dimension::new(-2, -1, 0))?;
        let Vector([x, y]) =
            units.encode_vector("a body's place", body.position, Dimension::LENGTH)?;
        let Vector([u, v]) =
            units.encode_vector("a body's speed", body.velocity, Dimension::SPEED)?;
        let spin = units.encode("spin", body.spin, Dimension::RATE)?;
        let turns = libm::round(body.angle / TAU);

        let full = Error::Full {
            name: "bodies",
            capacity: AXES / 3,
        };
        let point = &mut self.state.point;
        for (axes, values) in [
            (
                &mut point.position,
                [x, y, T::narrow(body.angle - turns * TAU)],
            ),
            (&mut point.velocity, [u, v, spin]),
            (&mut self.dynamics.inverses, [linear, linear, rotary]),
        ] {
            *axes.as_chunks_mut().0.get_mut(index).ok_or(full)? = values;
        }
        *point.turns.as_chunks_mut().0.get_mut(index).ok_or(full)? = [0, 0, turns as i32];
        self.masses
            .push([body.mass, body.inertia])
            .map_err(|_| full)?;
        if ROWS > 0 {
            let inverses = &self.dynamics.inverses;
            (self.solver).set_masses(|axis| inverses.get(axis).copied().unwrap_or(T::ZERO));
        }
        Ok(index)
    }

    /// Pins two bodies together at a `point` in m, and returns the joint's index.
    pub fn add_pin(
        &mut self,
        first: Option<usize>,
        second: usize,
        point: [f64; 2],
    ) -> Result<usize, Error> {
        self.join(first, second, [point; 2], None)
    }

    /// Keeps a point of each body as far from the other as it is now, as a massless bar would, and
    /// returns the joint's index. The `points` are in m.
    pub fn add_link(
        &mut self,
        first: Option<usize>,
        second: usize,
        points: [[f64; 2]; 2],
    ) -> Result<usize, Error> {
        let (name, length) = (
            "a link's length",
            (Vector(points[1]) - Vector(points[0])).length(),
        );
        Error::check_positive(name, length)?;
        let length = self.units.coefficient(name, length, Dimension::LENGTH)?;
        self.join(first, second, points, Some(length))
    }

    fn join(
        &mut self,
        first: Option<usize>,
        second: usize,
        points: [[f64; 2]; 2],
        length: Option<T>,
    ) -> Result<usize, Error> {
        let joint = Joint {
            anchors: [
                self.anchor(first, points[0])?,
                self.anchor(Some(second), points[1])?,
            ],
            length,
            drive: None,
        };
        let (name, allowed) = ("a joint's second body", "other than its first");
        Error::check(first != Some(second), name, second as f64, allowed)?;
        let full = Error::Full {
            name: "constraints",
            capacity: AXES,
        };
        let rows = (self.dynamics.joints.iter()).fold(joint.rows(), |rows, joint| {
            rows.saturating_add(joint.rows())
        });
        let index = self.dynamics.joints.len();
        if rows > AXES {
            return Err(full);
        }
        self.dynamics
            .joints
            .push(joint)
            .map(|()| index)
            .map_err(|_| full)
    }

    fn anchor(&self, body: Option<usize>, point: [f64; 2]) -> Result<Anchor<T>, Error> {
        let offset = match body {
            Some(body) => self.get(body)?.offset_of(point),
            None => point,
        };
        Ok(Anchor {
            body: body.unwrap_or(WORLD),
            offset: self
                .units
                .encode_vector("a body's point", offset, Dimension::LENGTH)?,
        })
    }

    fn joint(&self, index: usize) -> Result<&Joint<T>, Error> {
        let name = "joint";
        self.dynamics
            .joints
            .get(index)
            .ok_or(Error::NoSuch { name, index })
    }

    /// Puts a servo in a joint, in place of any that it had.
    pub fn set_servo(&mut self, joint: usize, servo: Servo) -> Result<(), Error> {
        let mobility = |body| self.get(body).map_or(0.0, |body| 1.0 / body.inertia);
        let mobility = self.joint(joint)?.bodies().map(mobility).iter().sum();
        let step = self.units.to_si(self.timing.step, Dimension::TIME);
        let drive = servo.prepare(self.units, mobility, step)?;
        self.colliders.wake();
        if let Some(joint) = self.dynamics.joints.get_mut(joint) {
            joint.drive = Some(drive);
        }
        Ok(())
    }

    /// Keeps a joint's angle, its second body's less its first's, within a `range` in rad. The range
    /// is under a full turn, and holds the present angle. A limit does not bounce.
    pub fn add_limit(&mut self, joint: usize, range: [f64; 2]) -> Result<(), Error> {
        let bodies = self.joint(joint)?.bodies();
        let angle = |body| self.get(body).map_or(0.0, |body| body.angle);
        self.add_stop(Stop::limit(
            bodies,
            range,
            angle(bodies[1]) - angle(bodies[0]),
        )?)
    }

    /// Keeps the point of a body that is now at `point`, in m, from going below the `ground`.
    pub fn add_contact(
        &mut self,
        body: usize,
        point: [f64; 2],
        ground: Ground,
    ) -> Result<(), Error> {
        let anchor = self.anchor(Some(body), point)?;
        self.add_stop(Stop::contact(anchor, point[1], ground, self.units)?)
    }

    fn add_stop(&mut self, stop: Stop<T>) -> Result<(), Error> {
        self.stops.push(stop).map_err(|_| Error::Full {
            name: "limits and contact points",
            capacity: STOPS,
        })
    }

    /// Gives a body a shape, in place of any that it had. The shape is centred on the body, and turns
    /// with it.
    ///
    /// Shapes collide in a [quick step](Self::quick_step), unless their bodies are joined, directly or
    /// through others. So a walker's legs pass each other.
    ///
    /// In fixed point, a small body's 1 / inertia may not fit. Give [`Units::with_mass`] a lighter mass.
    pub fn add_shape(&mut self, body: usize, shape: Shape) -> Result<(), Error> {
        let _ = self.get(body)?;
        self.colliders.add_shape(shape.prepare(body, self.units)?)
    }

    /// Adds ground under a line of `points` in m, from left to right, for shapes to collide with. Their
    /// heights are from that of the `ground`. An upright piece is a step or a wall. There is nothing past
    /// its ends. A shape that is wholly below it is left alone, so a second line is a shelf.
    pub fn add_ground(&mut self, ground: Ground, points: &[[f64; 2]]) -> Result<(), Error> {
        self.colliders.add_ground(ground, points, self.units)
    }

    /// The adaptive method, allowing each substep an error of `tolerance` in m and m/s.
    pub fn adaptive(&self, tolerance: f64) -> Result<Adaptive, Error> {
        Adaptive::in_units::<T>(tolerance, self.units)
    }

    /// One body, in SI units.
    pub fn get(&self, index: usize) -> Result<Body, Error> {
        let name = "body";
        let &[mass, inertia] = self
            .masses
            .get(index)
            .ok_or(Error::NoSuch { name, index })?;
        let (point, units) = (&self.state.point, self.units);
        let ([x, y, angle], [u, v, spin]) = (self.pose(index), of_body(&point.velocity, index));
        let turns = point.turns.as_chunks::<3>().0.get(index);
        Ok(Body {
            mass,
            inertia,
            position: units.decode_vector(Vector([x, y]), Dimension::LENGTH),
            angle: angle.to_f64() + TAU * turns.map_or(0.0, |turns| turns[2].into()),
            velocity: units.decode_vector(Vector([u, v]), Dimension::SPEED),
            spin: units.decode(spin, Dimension::RATE),
        })
    }

    /// All the bodies, in SI units.
    pub fn iter(&self) -> impl Iterator<Item = Body> + Clone {
        (0..self.masses.len()).filter_map(|index| self.get(index).ok())
    }

    /// A body's stored x, y and angle, which need no floating point. They are zero if it is absent.
    pub fn pose(&self, index: usize) -> [T; 3] {
        of_body(&self.state.point.position, index)
    }

    /// What a joint's servo now puts on its second body, in N·m. With no servo it is zero.
    pub fn torque(&self, joint: usize) -> Result<f64, Error> {
        let (joint, point) = (self.joint(joint)?, &self.state.point);
        let torque = joint.drive.map_or(T::ZERO, |drive| {
            drive.torque(joint.bodies(), &point.position, &point.velocity)
        });
        Ok(self.units.decode(torque, Dimension::TORQUE))
    }

    /// The kinetic energy and that of height, in J.
    pub fn energy(&self) -> f64 {
        let gravity = self
            .units
            .decode(self.dynamics.gravity, Dimension::ACCELERATION);
        self.iter().map(|body| body.energy(gravity)).sum()
    }

    /// What the [cap](Self::cap_energy) took away in the last step, in J.
    pub fn energy_taken(&self) -> f64 {
        (self.units).decode(self.energy_taken, Dimension::TORQUE)
    }

    /// The most that the last step left a pin open in x or y, or a distance wrong, in m. A quick step
    /// measures it as it starts.
    pub fn joint_error(&self) -> f64 {
        self.units.decode(self.joint_error, Dimension::LENGTH)
    }

    /// The deepest overlap in m that the last quick step started with, among the bodies that were awake.
    pub fn overlap(&self) -> f64 {
        self.units.decode(self.overlap, Dimension::LENGTH)
    }

    /// Whether a body has come to rest, and quick steps leave it where it is.
    pub fn is_asleep(&self, index: usize) -> bool {
        self.colliders.is_asleep(index)
    }

    /// How many Newton iterations the last step took to close the joints.
    pub const fn iterations(&self) -> u32 {
        self.iterations
    }

    /// How often a fixed-point value has been held at the end of its range.
    pub const fn saturations(&self) -> u32 {
        self.state.saturations
    }
}

/// The same bytes on every processor.
impl<T: Real, const AXES: usize, const STOPS: usize, const SHAPES: usize, const ROWS: usize> Hash
    for Linkage<T, AXES, STOPS, SHAPES, ROWS>
{
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.state.hash(hasher);
        self.solver.hash(hasher);
    }
}
