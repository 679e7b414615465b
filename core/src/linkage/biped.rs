//! A planar walker of seven links, and the controller that balances it.
//!
//! The links and the form of the controller are those of SIMBICON (Yin, Loken and van de Panne, 2007).

use super::pose::{Anchor, Pose, WORLD, of_body};
use super::servo::Drive;
use super::{Body, Ground, Linkage, Servo, Shape};
use crate::integrate::Status;
use crate::number::{Real, larger, smaller};
use crate::{Dimension, Error, Units, Vector};
use core::hash::{Hash, Hasher};

/// Seven bodies and their shapes, a piece of ground, six pins with servos, and 16 points of contact.
type Links<T> = Linkage<T, { 3 * 7 }, 0, 8, { 3 * 6 + 2 * 16 }>;

const SWEEPS: u32 = 8;
const SERVO: Servo = Servo::new(0.0, 300.0, 30.0).with_limit(TORQUE_LIMIT);
/// In N·m.
const TORQUE_LIMIT: f64 = 1000.0;
const TORSO: usize = 0;
/// Of each leg's thigh. Its shank and foot come next. Each hangs from the joint whose index is one less.
const THIGHS: [usize; 2] = [1, 4];

/// In m: the torso's length, a thigh's or a shank's, and half of a foot's length and height.
const TRUNK: f64 = 0.48;
const LIMB: f64 = 0.45;
const FOOT: [f64; 2] = [0.08, 0.02];
/// In m, from a foot's centre.
const ANKLE: [f64; 2] = [-0.04, 0.02];
/// In m. The origin moves this far along the ground whenever the walker has.
const LAP: f64 = 2.0;
/// In m, of the torso's centre. It is at 1.18 standing, and 0.73 kneeling.
const LOWEST: f64 = 0.8;
/// In s.
const PUSH_TIME: f64 = 0.1;
const LIFT_TIME: f64 = 0.3;
/// In rad: the least and the most that the swing thigh aims for.
const SWING_RANGE: [f64; 2] = [-0.4, 1.6];

/// Half of a step. Targets are in rad, and those of the torso and the thigh are from the vertical.
#[derive(Clone, Copy, Debug)]
struct Phase<T> {
    torso: T,
    swing_thigh: T,
    /// What the thigh's target gains for the hip's lead over the stance foot, in rad/m, and for its speed.
    feedback: [T; 2],
    /// The knee's and the ankle's.
    swing: [T; 2],
    stance: [T; 2],
}

/// The swing leg is lifted for [`LIFT_TIME`], and then reaches for the ground until its foot lands.
///
/// These began as the published gait, which trips when it is pushed uphill. A search moved them to survive pushes on
/// slopes of −9°, 0° and 4°.
const GAIT: [Phase<f64>; 2] = [
    Phase {
        torso: -0.08,
        swing_thigh: 0.52,
        feedback: [-0.16, 0.22],
        swing: [-1.11, 0.28],
        stance: [-0.01, 0.2],
    },
    Phase {
        torso: 0.02,
        swing_thigh: -0.74,
        feedback: [2.17, -0.08],
        swing: [-0.08, 0.07],
        stance: [-0.23, 0.13],
    },
];

impl Phase<f64> {
    fn prepare<T: Real>(self, units: Units) -> Result<Phase<T>, Error> {
        let gain = |value, time| units.encode("a gain", value, Dimension::new(-1, 0, time));
        Ok(Phase {
            torso: T::narrow(self.torso),
            swing_thigh: T::narrow(self.swing_thigh),
            feedback: [gain(self.feedback[0], 0)?, gain(self.feedback[1], 1)?],
            swing: self.swing.map(T::narrow),
            stance: self.stance.map(T::narrow),
        })
    }
}

/// A walker of 90 kg and seven links on a straight slope: a torso, and two legs of a thigh, a shank and a foot.
///
/// It sets out from standing, towards +x. Each joint has a PD [`Servo`] of at most 1,000 N·m, and nothing but
/// those and the ground holds it up. It keeps its balance by where it puts its feet. A step takes no floating
/// point unless `T` does.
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
    phases: [Phase<T>; 2],
    lift_steps: u32,
    swing_range: [T; 2],
    /// It holds the torso and the swing thigh in the world's frame.
    hip_servo: Drive<T>,
    /// From each link's centre to its ends.
    ends: [[Vector<T, 2>; 2]; 7],
    /// The tangent of the slope.
    gradient: T,
    lowest: T,
    has_fallen: bool,
    lap: Vector<T, 2>,
    laps: i32,
    footsteps: u32,
    /// Since the last footstep.
    steps: u32,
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
        let steps_in = |time: f64| (libm::round(time / step) as u32).max(1);
        Ok(Self {
            linkage,
            phases: [GAIT[0].prepare(units)?, GAIT[1].prepare(units)?],
            lift_steps: steps_in(LIFT_TIME),
            swing_range: SWING_RANGE.map(T::narrow),
            hip_servo: SERVO.prepare(units, 0.0, step)?,
            ends: [torso, limb, limb, foot, limb, limb, foot],
            gradient: T::narrow(gradient),
            lowest: units.encode("a height", LOWEST, Dimension::LENGTH)?,
            has_fallen: false,
            lap: place([LAP, LAP * gradient])?,
            laps: 0,
            footsteps: 0,
            steps: 0,
            push: T::ZERO,
            push_steps: steps_in(PUSH_TIME),
            push_steps_left: 0,
        })
    }

    /// Takes one step of the controller, and one [quick step](Linkage::quick_step).
    pub fn step(&mut self) -> Status {
        self.control();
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

    /// Sets each joint's servo.
    fn control(&mut self) {
        let legs = |footsteps: u32| {
            if footsteps.is_multiple_of(2) {
                THIGHS
            } else {
                [THIGHS[1], THIGHS[0]]
            }
        };
        self.steps = self.steps.saturating_add(1);
        if !self.has_fallen
            && self.steps > self.lift_steps
            && self
                .linkage
                .solver
                .pushed()
                .any(|bodies| bodies == [WORLD, legs(self.footsteps)[0] + 2])
        {
            (self.footsteps, self.steps) = (self.footsteps.wrapping_add(1), 0);
        }
        let ([swing, stance], phase) = (
            legs(self.footsteps),
            self.phases[usize::from(self.steps > self.lift_steps)],
        );
        let (position, velocity) = (
            &self.linkage.state.point.position,
            &self.linkage.state.point.velocity,
        );

        let lead = position[0] - of_body(position, stance + 2)[0];
        let target = phase.swing_thigh + T::dot(phase.feedback, [lead, velocity[0]]);
        let target = smaller(larger(target, self.swing_range[0]), self.swing_range[1]);
        let [on_torso, on_swing] = [(TORSO, phase.torso), (swing, target)].map(|(body, target)| {
            let mut servo = self.hip_servo;
            servo.target = target;
            servo.torque([WORLD, body], position, velocity)
        });
        let joints = &mut self.linkage.dynamics.joints;
        // The stance hip takes the reactions of both.
        for (thigh, torque, targets) in [
            (swing, on_swing, phase.swing),
            (stance, -on_torso - on_swing, phase.stance),
        ] {
            let mut drives = joints
                .iter_mut()
                .skip(thigh - 1)
                .filter_map(|joint| joint.drive.as_mut());
            if let Some(hip) = drives.next() {
                hip.torque = torque;
            }
            for (target, drive) in targets.into_iter().zip(drives) {
                drive.target = target;
            }
        }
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
        super::pose::angle_past(
            &self.linkage.state.point.position,
            [THIGHS[0], THIGHS[0] + 1],
            T::ZERO,
        )
    }

    /// Whether the middle of its torso has been down to 0.8 m from the ground, as on its knees. It takes no more footsteps after that.
    pub const fn has_fallen(&self) -> bool {
        self.has_fallen
    }

    /// How many times a swinging foot has landed.
    pub const fn footsteps(&self) -> u32 {
        self.footsteps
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

    /// As [`Linkage::joint_error`].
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

/// Stands it up, with its feet flat on the `slope`.
#[inline(never)]
fn assemble<T: Real>(linkage: &mut Links<T>, slope: f64) -> Result<(), Error> {
    let turned = |offset: [f64; 2]| Vector(offset).rotated(slope);
    let ankle = turned([0.0, FOOT[1] + ANKLE[1]]);
    let ankle = Vector([0.0, ankle.0[1] - ankle.0[0] * libm::tan(slope)]);
    let above = |height: f64| (ankle + Vector([0.0, height])).0;
    let torso = linkage.add(Body::new(70.0, 1.475, above(2.0 * LIMB + TRUNK / 2.0)))?;
    linkage.add_shape(torso, Shape::capsule(TRUNK, 0.08))?;
    // The shank's shape stops short of the foot.
    let limb = Shape::capsule(0.8 * LIMB, 0.04);
    let foot = Body::new(1.0, 0.01, (ankle - turned(ANKLE)).0).with_angle(slope);
    // The hips' torques are worked out in the world's frame, and handed to them.
    let hip = Servo::new(0.0, 0.0, 0.0).with_limit(TORQUE_LIMIT);
    let leg = [
        (
            Body::new(5.0, 0.0885, above(1.5 * LIMB)),
            limb,
            2.0 * LIMB,
            hip,
        ),
        (Body::new(4.0, 0.0696, above(0.5 * LIMB)), limb, LIMB, SERVO),
        (
            foot,
            Shape::rectangle(2.0 * FOOT[0], 2.0 * FOOT[1]),
            0.0,
            SERVO,
        ),
    ];
    for _ in THIGHS {
        let mut parent = torso;
        for (body, shape, height, servo) in leg {
            let body = linkage.add(body)?;
            linkage.add_shape(body, shape)?;
            let joint = linkage.add_pin(Some(parent), body, above(height))?;
            linkage.set_servo(joint, servo)?;
            parent = body;
        }
    }
    Ok(())
}

/// The same bytes on every processor.
impl<T: Real> Hash for Biped<T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.linkage.hash(hasher);
        for count in [
            self.laps as u32,
            self.footsteps,
            self.steps,
            self.push_steps_left,
        ] {
            hasher.write(&count.to_le_bytes());
        }
    }
}
