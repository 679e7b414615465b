//! A planar walker of seven links, and the controller that balances it.
//!
//! The links and the form of the controller are those of SIMBICON (Yin, Loken and van de Panne, 2007).

mod gait;
mod links;

use super::Ground;
use super::pose::{Anchor, Pose, angle_past};
use crate::integrate::Status;
use crate::number::Real;
use crate::{Dimension, Error, Units, Vector};
use core::hash::{Hash, Hasher};
use gait::Gait;
use links::{FOOT, LIMB, Links, THIGHS, TORSO, TRUNK, assemble};

const SWEEPS: u32 = 8;
/// In m. The origin moves this far along the ground whenever the walker has.
const LAP: f64 = 2.0;
/// In m, of the torso's centre. It is at 1.18 standing, and 0.73 kneeling.
const LOWEST: f64 = 0.8;
/// In s.
const PUSH_TIME: f64 = 0.1;

/// A walker of 90 kg and seven links on a straight slope: a torso, and two legs of a thigh, a shank and a
/// foot.
///
/// It sets out from standing, towards +x. Each joint has a PD [`Servo`](super::Servo) of at most 1,000
/// N·m, and nothing but those and the ground holds it up. It keeps its balance by where it puts its feet.
/// A step takes no floating point unless `T` does.
///
/// ```
/// use pendulo_core::Scaled;
/// use pendulo_core::linkage::Biped;
///
/// type Walker = Biped<Scaled>;
/// let mut biped = Walker::new(0.0, Walker::STEP, Walker::fitting_units())?;
/// for _ in 0..2500 {
///     let _ = biped.step();
/// }
/// assert!(biped.hip()[0] > 7.0 && !biped.has_fallen());
/// # Ok::<(), pendulo_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Biped<T> {
    pub(crate) linkage: Links<T>,
    gait: Gait<T>,
    /// From each link's centre to its ends.
    ends: [[Vector<T, 2>; 2]; 7],
    /// The tangent of the slope.
    gradient: T,
    lowest: T,
    has_fallen: bool,
    lap: Vector<T, 2>,
    laps: i32,
    push: T,
    push_steps: u32,
    push_steps_left: u32,
}

impl<T: Real> Biped<T> {
    /// The step in s that its gait was tuned for. A shorter one serves too.
    pub const STEP: f64 = 0.004;

    /// Units that fit it, for fixed point.
    pub fn fitting_units() -> Units {
        // Torques of 1,000 N·m must fit, as must the lightest link's 1 / inertia.
        Units::fitting(4.0, 10.0, 1000.0)
    }

    /// On a `slope` in rad, which is positive uphill, with a `step` in s. Its gait suits slopes of −9° to 4°.
    #[inline]
    pub fn new(slope: f64, step: f64, units: Units) -> Result<Self, Error> {
        Error::check(slope.abs() <= 0.5, "slope", slope, "within ±0.5 rad")?;
        let mut linkage = Links::new(9.81, step, units)?;
        let gradient = libm::tan(slope);
        let far = 4.0 * LAP;
        let line = [[-far, -far * gradient], [far, far * gradient]];
        linkage.add_ground(Ground::at(0.0).with_friction(1.0), &line)?;
        assemble(&mut linkage, slope)?;

        let place = |point| units.encode_vector("a link's end", point, Dimension::LENGTH);
        let limb = [place([0.0, LIMB / 2.0])?, place([0.0, -LIMB / 2.0])?];
        let torso = [place([0.0, -TRUNK / 2.0])?, place([0.0, TRUNK / 2.0])?];
        let foot = [place([-FOOT[0], -FOOT[1]])?, place([FOOT[0], -FOOT[1]])?];
        Ok(Self {
            linkage,
            gait: Gait::new(step, units)?,
            ends: [torso, limb, limb, foot, limb, limb, foot],
            gradient: T::narrow(gradient),
            lowest: units.encode("a height", LOWEST, Dimension::LENGTH)?,
            has_fallen: false,
            lap: place([LAP, LAP * gradient])?,
            laps: 0,
            push: T::ZERO,
            push_steps: (libm::round(PUSH_TIME / step) as u32).max(1),
            push_steps_left: 0,
        })
    }

    /// Takes one step of the controller, and one [quick step](super::Linkage::quick_step).
    pub fn step(&mut self) -> Status {
        self.gait.control(&mut self.linkage, self.has_fallen);
        if let Some(left) = self.push_steps_left.checked_sub(1) {
            self.push_steps_left = left;
            let (linkage, lever) = (&mut self.linkage, self.ends[TORSO][1].0[1]);
            let impulse = linkage.timing.change(self.push);
            let turning = -impulse * lever * linkage.pose(TORSO)[2].cos();
            let (inverses, velocity) = (
                &linkage.dynamics.inverses,
                &mut linkage.state.point.velocity,
            );
            velocity[0] = velocity[0] + impulse * inverses[0];
            velocity[2] = velocity[2] + turning * inverses[2];
        }
        let status = self.linkage.quick_step(SWEEPS);
        let [x, y, _] = self.linkage.pose(TORSO);
        self.has_fallen |= y - x * self.gradient < self.lowest;
        // Far from the origin, a float would lose its bits and fixed point its range.
        let (position, x) = (&mut self.linkage.state.point.position, self.lap.0[0]);
        if position[0].abs() > x {
            let (lap, laps) = if position[0] > x {
                (self.lap, 1)
            } else {
                (-self.lap, -1)
            };
            for [x, y, _] in position.as_chunks_mut().0 {
                (*x, *y) = (*x - lap.0[0], *y - lap.0[1]);
            }
            self.laps = self.laps.wrapping_add(laps);
        }
        status
    }

    /// Pushes level on its shoulder for the next 0.1 s, with a stored `force` that is positive forwards.
    pub fn push(&mut self, force: T) {
        (self.push, self.push_steps_left) = (force, self.push_steps);
    }

    /// The stored ends of each link, from the point of the ground that is under the hip.
    ///
    /// They are the torso from the hip up, and then each leg's thigh, shank, and sole from heel to toe.
    pub fn links(&self) -> [[Vector<T, 2>; 2]; 7] {
        let pose = Pose::new(
            &self.linkage.state.point.position,
            &self.linkage.dynamics.inverses,
        );
        let place = |body, offset| pose.place(Anchor { body, offset }).point;
        let Vector([x, _]) = place(TORSO, self.ends[TORSO][0]);
        let origin = Vector([x, x * self.gradient]);
        crate::each([Vector::ZERO; 2], |body| {
            self.ends[body].map(|end| place(body, end) - origin)
        })
    }

    /// The angle of the first leg's knee in rad. It is zero when straight, and negative when bent.
    pub fn knee(&self) -> T {
        angle_past(
            &self.linkage.state.point.position,
            [THIGHS[0], THIGHS[0] + 1],
            T::ZERO,
        )
    }

    /// Whether the middle of its torso has been down to 0.8 m from the ground, as on its knees.
    /// It takes no more footsteps after that.
    pub const fn has_fallen(&self) -> bool {
        self.has_fallen
    }

    /// How many times a swinging foot has landed.
    pub const fn footsteps(&self) -> u32 {
        self.gait.footsteps
    }

    /// Where the hip is, in m. The ground passes through the origin, where it set out.
    pub fn hip(&self) -> [f64; 2] {
        let hip =
            (self.linkage.get(TORSO)).map_or([0.0; 2], |torso| torso.locate([0.0, -TRUNK / 2.0]));
        let lap = self
            .linkage
            .units
            .decode_vector(self.lap, Dimension::LENGTH);
        (Vector(hip) + Vector(lap) * f64::from(self.laps)).0
    }

    /// Of the torso from the vertical, in rad. It is positive forwards.
    pub fn lean(&self) -> f64 {
        -self.linkage.pose(TORSO)[2].to_f64()
    }

    /// As [`Linkage::joint_error`](super::Linkage::joint_error).
    pub fn joint_error(&self) -> f64 {
        self.linkage.joint_error()
    }

    /// How often a fixed-point value has been held at the end of its range.
    pub const fn saturations(&self) -> u32 {
        self.linkage.saturations()
    }

    /// Its bodies, in the order of [`Self::links`]. Their origin follows it along the ground.
    #[doc(hidden)]
    pub const fn linkage(&self) -> &Links<T> {
        &self.linkage
    }
}

/// The same bytes on every processor.
impl<T: Real> Hash for Biped<T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.linkage.hash(hasher);
        for count in [
            self.laps as u32,
            self.gait.footsteps,
            self.gait.steps,
            self.push_steps_left,
        ] {
            hasher.write(&count.to_le_bytes());
        }
    }
}
