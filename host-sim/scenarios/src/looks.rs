//! The looks that several scenarios share.

use pendulo_sim::scenario::{Now, Pose};
use pendulo_sim::simulation::Place;
use pendulo_sim::{Look, Sketch};

/// A rod with a mass on its end, at an `angle` from hanging. It returns where that is.
pub(super) fn pendulum(sketch: &mut Sketch, pivot: Place, length: f64, angle: f64) -> Place {
    let bob = hanging(pivot, length, angle);
    sketch.line(&[pivot, bob]);
    sketch.mass(bob, 0.0);
    bob
}

pub(super) fn held_at(angle: f64) -> Pose {
    vec![("angle", angle), ("velocity", 0.0)]
}

pub(super) fn hanging([x, y]: Place, length: f64, angle: f64) -> Place {
    [x + length * angle.sin(), y - length * angle.cos()]
}

/// The angle from hanging at which `place` is seen from `pivot`.
pub(super) fn bearing(pivot: Place, place: Place) -> f64 {
    (place[0] - pivot[0]).atan2(pivot[1] - place[1])
}

/// A point that is let go from its `height`, over a floor at zero.
pub(super) const DROP: Look = Look::new(|now, sketch| {
    let half = now.key("height").abs() / 2.0;
    sketch.cover([0.0, half], 1.2 * half);
    sketch.scenery(&[[-half, 0.0], [half, 0.0]]);
});

/// A throw from the origin, beside a line along the first axis.
pub(super) const THROW: Look = Look::new(|now, sketch| {
    sketch.scenery(&[[0.0; 2], [now.column("distance"), 0.0]]);
});

/// An arm that turns about an upright axis, with a pendulum on its tip, seen end on. It marks the target.
pub(super) const TURNING_ARM: Look = Look::new(|now, sketch| {
    let target = now.find("target").unwrap_or(now.key("target"));
    sketch.cover([0.0; 2], now.key("arm_length").max(now.key("length")));
    sketch.mark(arm_tip(now, target));
    let tip = arm_tip(now, now.column("arm_angle"));
    sketch.line(&[[0.0; 2], tip]);
    pendulum(sketch, tip, now.key("length"), now.column("angle"));
})
// A new run starts with the arm in the middle.
.posed(|_, _, place| held_at(bearing([0.0; 2], place)));

fn arm_tip(now: Now<'_>, angle: f64) -> Place {
    [now.key("arm_length") * angle.sin(), 0.0]
}
