//! The looks that several scenarios share.

use crate::shapes::{bar, bearing, circle, floor, frame, hanging, rectangle};
use pendulo_sim::scenario::{Now, Pose};
use pendulo_sim::simulation::Place;
use pendulo_sim::{Look, Sketch};

pub(super) fn held_at(angle: f64) -> Pose {
    vec![("angle", angle), ("velocity", 0.0)]
}

/// The ground, a launcher at x = 0, and room for a throw at a `speed` and an `angle` above level.
/// `kept` is the share of its reach in a vacuum that it needs.
pub(super) fn throw(
    sketch: &mut Sketch,
    [height, speed, angle]: [f64; 3],
    [gravity, time, kept]: [f64; 3],
) {
    let (along, up) = (speed * angle.cos(), speed * angle.sin());
    let height_at = |time: f64| height + kept * time * (up - gravity * time / 2.0);
    let (far, top) = (
        kept * along * time,
        height_at((up / gravity).max(0.0).min(time)),
    );
    let size = far.abs().max(top.abs()) / 20.0;
    let [left, right] = [far.min(0.0) - 2.0 * size, far.max(0.0) + size];
    frame(
        sketch,
        [[left, height_at(time) - size], [right, top + size]],
    );
    floor(sketch, [left, right], 0.0);
    let barrel = angle + std::f64::consts::FRAC_PI_2;
    let [breech, muzzle] = [-0.3, 1.2].map(|it| hanging([0.0, height], it * size, barrel));
    sketch.fixture(&rectangle([-0.3 * size, 0.0], [0.3 * size, height]));
    sketch.fixture(&bar(breech, muzzle, 0.5 * size));
    sketch.fixture(&circle([0.0, height], 0.45 * size));
}

/// How much of its depth a level circle shows, seen from a little above.
const SLANT: f64 = 0.3;

/// An arm that turns about an upright axis, with a pendulum on its tip. It marks the target.
pub(super) const TURNING_ARM: Look = Look::new(|now, sketch| {
    let (arm, length) = (now.key("arm_length"), now.key("length"));
    let (turn, angle) = (now.column("arm_angle"), now.column("angle"));
    let reach = 1.1 * (length + SLANT * arm);
    sketch.cover([0.0; 2], reach.max(arm.hypot(length)));
    floor(sketch, [-0.7 * reach, 0.7 * reach], -reach);
    sketch.fixture(&bar([0.0; 2], [0.0, -reach], 0.06 * reach));
    sketch.fixture(&bar(
        [0.0, -0.03 * reach],
        [0.0, -0.25 * reach],
        0.2 * reach,
    ));
    sketch.scenery(&circle([0.0; 2], arm).map(|[x, y]| [x, SLANT * y]));
    sketch.mark(arm_tip(
        now,
        now.find("target").unwrap_or(now.key("target")),
    ));
    // It swings across the arm.
    let (tip @ [x, y], [across, up]) = (arm_tip(now, turn), hanging([0.0; 2], length, angle));
    let bob = [
        x + across * turn.cos(),
        y + up + SLANT * across * turn.sin(),
    ];
    sketch.line(&[[0.0; 2], tip, bob]);
    sketch.pivot([0.0; 2]);
    sketch.pivot(tip);
    sketch.mass(bob, 0.0);
})
// A new run starts with the arm in the middle.
.posed(|now, _, place| held_at(bearing(arm_tip(now, 0.0), place)));

fn arm_tip(now: Now<'_>, angle: f64) -> Place {
    let [x, y] = hanging([0.0; 2], now.key("arm_length"), angle);
    [x, SLANT * y]
}
