//! What stands around each equation file's own `[draw]`, and how its masses are dragged.

use crate::looks::throw;
use crate::shapes::{bar, bracket, floor, frame, hanging, motor, rectangle, wheel};
use pendulo_sim::scenario::Now;
use pendulo_sim::{Look, nearest_pose};

pub(super) const FIRST_ORDER: Look =
    Look::new(|_, sketch| frame(sketch, [[0.0, -1.5], [0.0, 1.5]])).posed(nearest_pose);

pub(super) const VAN_DER_POL: Look = Look::new(|now, sketch| {
    let speed = 2.2 + 1.2 * now.key("mu").abs();
    frame(sketch, [[-3.0, -speed], [3.0, speed]]);
})
.posed(nearest_pose);

pub(super) const LORENZ: Look = Look::new(|now, sketch| {
    let rho = now.key("rho").abs().max(1.0);
    sketch.graph("x", "z");
    frame(
        sketch,
        [[-4.2 * rho.sqrt(), 0.0], [4.2 * rho.sqrt(), 1.8 * rho]],
    );
})
.posed(nearest_pose);

pub(super) const DRIVEN_PENDULUM: Look =
    Look::new(|now, sketch| motor(sketch, now.key("length"))).posed(nearest_pose);

pub(super) const DOUBLE_SWING: Look = Look::new(|now, sketch| {
    let reach = now.key("l1") + now.key("l2");
    sketch.cover([0.0; 2], 1.1 * reach);
    bracket(sketch, reach);
})
.posed(nearest_pose);

pub(super) const BALL_FLIGHT: Look = Look::new(|now, sketch| {
    let start = [2.0, now.key("launch"), now.key("elevation")];
    throw(sketch, start, [9.81, now.key("duration"), 0.8]);
})
.posed(|_, _, [x, y]| vec![("x", x), ("y", y)]);

/// Out to the current at a stall, and the speed with no load.
pub(super) const DC_MOTOR: Look = Look::new(|now, sketch| {
    let ends = ["resistance", "k"].map(|key| now.key("voltage") / now.key(key));
    frame(
        sketch,
        [
            [0.0; 2],
            ends.map(|it| if it.is_finite() { it } else { 0.0 }),
        ],
    );
});

pub(super) const HEATER: Look = Look::new(|now, sketch| {
    frame(sketch, [[0.0; 2], [1.25 * now.key("target"); 2]]);
    sketch.mark([target(now, "block"); 2]);
});

pub(super) const BALL_AND_BEAM: Look = Look::new(|now, sketch| {
    let tilt = now.column("tilt") + std::f64::consts::FRAC_PI_2;
    frame(sketch, [[-0.34, -0.14], [0.34, 0.14]]);
    floor(sketch, [-0.34, 0.34], -0.12);
    sketch.fixture(&[[0.0; 2], [-0.05, -0.12], [0.05, -0.12]]);
    sketch.pivot([0.0; 2]);
    let [x, y] = hanging([0.0; 2], target(now, "x"), tilt);
    sketch.mark([x, y - 0.02]);
})
.posed(|_, _, [x, _]| vec![("x", x.clamp(-0.3, 0.3)), ("x_dot", 0.0)]);

/// The pole's face is at zero, and the ball's radius is 8 mm.
pub(super) const MAGLEV: Look = Look::new(|now, sketch| {
    let mm = |place: [f64; 2]| place.map(|it| it / 1e3);
    frame(sketch, [[-30.0, -42.0], [30.0, 30.0]].map(mm));
    sketch.fixture(&rectangle([-30.0, 26.0], [30.0, 30.0]).map(mm));
    sketch.fixture(&rectangle([-6.0, 0.0], [6.0, 26.0]).map(mm));
    sketch.body(&rectangle([-13.0, 4.0], [13.0, 24.0]).map(mm));
    for height in (4..24).step_by(2).map(f64::from) {
        sketch.wire(&[[-13.0, height], [13.0, height + 2.0]].map(mm));
    }
    sketch.label(mm([22.0, 14.0]), &format!("{:.2} A", now.column("current")));
    sketch.mark([0.014, -target(now, "gap") - 0.008]);
})
// From further away, the magnet cannot catch it.
.posed(|_, _, [_, y]| vec![("gap", (-y - 0.008).clamp(0.005, 0.02)), ("gap_dot", 0.0)]);

pub(super) const BALANCER: Look = Look::new(|now, sketch| {
    let (axle, radius, height) = ([now.column("x"), 0.0], now.key("radius"), now.key("height"));
    frame(sketch, [[-0.3, -radius], [0.75, 2.5 * height]]);
    floor(
        sketch,
        [axle[0].min(-0.2) - 0.1, axle[0].max(0.65) + 0.1],
        -radius,
    );
    let top = hanging(axle, -1.8 * height, -now.column("lean"));
    sketch.body(&bar(axle, top, 1.3 * radius));
    wheel(sketch, axle, radius);
    sketch.mark([target(now, "x"), -2.0 * radius]);
})
.posed(|now, mass, [x, y]| {
    let axle = now.column("x");
    match mass {
        0 => vec![("x", x.clamp(-0.2, 0.7))],
        // Its motors cannot right much more of a lean.
        _ => vec![("x", axle), ("lean", (x - axle).atan2(y).clamp(-0.3, 0.3))],
    }
});

/// Its angle is from upright.
pub(super) const GYM_PENDULUM: Look = Look::new(|_, sketch| motor(sketch, 1.0))
    .posed(|_, _, [x, y]| vec![("angle", (-x).atan2(y)), ("angle_dot", 0.0)]);

/// The present one for this `state`, which events may have changed.
fn target(now: Now<'_>, state: &str) -> f64 {
    now.column(state) + now.find("error").unwrap_or(0.0)
}
