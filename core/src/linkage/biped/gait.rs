//! The controller, which balances the walker by where it puts its feet.

use super::links::{Links, SERVO, THIGHS, TORSO};
use crate::linkage::pose::{WORLD, of_body};
use crate::linkage::servo::Drive;
use crate::number::{Real, larger, smaller};
use crate::{Dimension, Error, Units};

/// In s.
const LIFT_TIME: f64 = 0.3;
/// In rad: the least and the most that the swing thigh aims for.
const SWING_RANGE: [f64; 2] = [-0.4, 1.6];

/// Part of a footstep. Targets are in rad, and those of the torso and the thigh are from the vertical.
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
/// These began as the published gait, which trips when it is pushed uphill. A search moved them to
/// survive pushes on slopes of −9°, 0° and 4°.
const PHASES: [Phase<f64>; 2] = [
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

#[derive(Clone, Debug)]
pub(super) struct Gait<T> {
    phases: [Phase<T>; 2],
    lift_steps: u32,
    swing_range: [T; 2],
    /// It holds the torso and the swing thigh in the world's frame.
    hip_servo: Drive<T>,
    pub(super) footsteps: u32,
    /// Since the last footstep.
    pub(super) steps: u32,
}

impl<T: Real> Gait<T> {
    /// For a `step` in s.
    pub(super) fn new(step: f64, units: Units) -> Result<Self, Error> {
        Ok(Self {
            phases: [PHASES[0].prepare(units)?, PHASES[1].prepare(units)?],
            lift_steps: (libm::round(LIFT_TIME / step) as u32).max(1),
            swing_range: SWING_RANGE.map(T::narrow),
            hip_servo: SERVO.prepare(units, 0.0, step)?,
            footsteps: 0,
            steps: 0,
        })
    }

    /// Sets each joint's servo for the next step.
    pub(super) fn control(&mut self, linkage: &mut Links<T>, has_fallen: bool) {
        let legs = |footsteps: u32| {
            if footsteps.is_multiple_of(2) {
                THIGHS
            } else {
                [THIGHS[1], THIGHS[0]]
            }
        };
        self.steps = self.steps.saturating_add(1);
        if !has_fallen
            && self.steps > self.lift_steps
            && linkage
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
        let (position, velocity) = (&linkage.state.point.position, &linkage.state.point.velocity);

        let lead = position[0] - of_body(position, stance + 2)[0];
        let target = phase.swing_thigh + T::dot(phase.feedback, [lead, velocity[0]]);
        let target = smaller(larger(target, self.swing_range[0]), self.swing_range[1]);
        let [on_torso, on_swing] = [(TORSO, phase.torso), (swing, target)].map(|(body, target)| {
            let mut servo = self.hip_servo;
            servo.target = target;
            servo.torque([WORLD, body], position, velocity)
        });
        let joints = &mut linkage.dynamics.joints;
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
}
