//! The walker's seven links, and their joints.

use crate::linkage::{Body, Linkage, Servo, Shape};
use crate::number::Real;
use crate::{Error, Vector};

/// Seven bodies and their shapes, a piece of ground, six pins with servos, and 16 points of contact.
pub(super) type Links<T> = Linkage<T, { 3 * 7 }, 0, 8, { 3 * 6 + 2 * 16 }>;

pub(super) const SERVO: Servo = Servo::new(0.0, 300.0, 30.0).with_limit(TORQUE_LIMIT);
/// In N·m.
const TORQUE_LIMIT: f64 = 1000.0;
pub(super) const TORSO: usize = 0;
/// Of each leg's thigh. Its shank and foot come next. Each hangs from the joint whose index is one less.
pub(super) const THIGHS: [usize; 2] = [1, 4];

/// In m: the torso's length, a thigh's or a shank's, and half of a foot's length and height.
pub(super) const TRUNK: f64 = 0.48;
pub(super) const LIMB: f64 = 0.45;
pub(super) const FOOT: [f64; 2] = [0.08, 0.02];
/// In m, from a foot's centre.
const ANKLE: [f64; 2] = [-0.04, 0.02];

/// Stands it up, with its feet flat on the `slope`.
#[inline(never)]
pub(super) fn assemble<T: Real>(linkage: &mut Links<T>, slope: f64) -> Result<(), Error> {
    let turned = |offset: [f64; 2]| Vector(offset).rotated(slope);
    let ankle = turned([0.0, FOOT[1] + ANKLE[1]]);
    let ankle = Vector([0.0, ankle.0[1] - ankle.0[0] * libm::tan(slope)]);
    let above = |height: f64| (ankle + Vector([0.0, height])).0;
    let torso = linkage.add(Body::new(70.0, 1.475, above(2.0 * LIMB + TRUNK / 2.0)))?;
    linkage.add_shape(torso, Shape::capsule(TRUNK, 0.08))?;
    // Its shape stops short of its joints, so that a shank's does not reach past the foot.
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
