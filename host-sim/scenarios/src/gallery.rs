//! What stands around each equation file's own `[draw]`, and how its masses are dragged.

use crate::looks::throw;
use crate::shapes::{bar, bracket, circle, floor, frame, hanging, motor, rectangle, wheel};
use pendulo_sim::scenario::Now;
use pendulo_sim::{Look, Sketch, nearest_pose};
use std::f64::consts::TAU;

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

/// Two dials, whose scales end at the speed with no load and at the current in a stall.
pub(super) const DC_MOTOR: Look = Look::new(|now, sketch| {
    let [speed, current] = ["speed", "current"].map(|name| now.column(name));
    let [fastest, most] = ["k", "resistance"].map(|key| now.key("voltage") / now.key(key));
    sketch.fixture(&rectangle([-0.05, -0.1], [0.03, -0.06]));
    sketch.fixture(&bar([0.03, -0.08], [0.06, -0.08], 0.006));
    floor(sketch, [-0.11, 0.11], -0.1);
    sketch.label([-0.01, -0.08], &format!("{:.0} V", now.key("voltage")));
    let rpm = format!("{:.0} rpm", speed * 60.0 / TAU);
    dial(sketch, -0.055, speed / fastest, &rpm);
    dial(sketch, 0.055, current / most, &format!("{current:.2} A"));
});

/// Its needle turns clockwise through 240° as the `share` goes from 0 to 1.
fn dial(sketch: &mut Sketch, x: f64, share: f64, caption: &str) {
    let at = |radius, share: f64| hanging([x, 0.0], radius, -TAU * (1.0 + 4.0 * share) / 6.0);
    sketch.scenery(&circle([x, 0.0], 0.048));
    for tick in 0..=10 {
        sketch.scenery(&[0.04, 0.046].map(|radius| at(radius, f64::from(tick) / 10.0)));
    }
    sketch.line(&[[x, 0.0], at(0.036, share_of(share))]);
    sketch.pivot([x, 0.0]);
    sketch.label([x, -0.032], caption);
}

/// Within a gauge's scale, even if that has no size.
fn share_of(share: f64) -> f64 {
    if share.is_nan() {
        0.0
    } else {
        share.clamp(0.0, 1.0)
    }
}

/// A block on a heating coil, with a thermometer whose mark is the target.
pub(super) const HEATER: Look = Look::new(|now, sketch| {
    let height = |kelvin: f64| 0.03 + 0.1 * share_of(kelvin / (1.25 * now.key("target")));
    let probe = now.column("probe");
    floor(sketch, [-0.12, 0.12], -0.015);
    sketch.coil([[-0.05, -0.008], [0.05, -0.008]], 0.01);
    sketch.fixture(&rectangle([-0.05, 0.0], [0.05, 0.04]));
    sketch.scenery(&[[0.025, 0.02], [0.025, 0.135], [0.035, 0.135], [0.035, 0.02]]);
    sketch.body(&rectangle([0.026, 0.02], [0.034, height(probe)]));
    sketch.body(&circle([0.03, 0.016], 0.008));
    sketch.mark([0.015, height(target(now, "block"))]);
    sketch.label([0.062, height(probe)], &format!("{probe:+.1} K"));
    sketch.label([-0.015, 0.02], &format!("{:+.1} K", now.column("block")));
    sketch.label(
        [-0.078, -0.004],
        &format!("{:.0} W", now.find("power").unwrap_or(0.0)),
    );
});

pub(super) const BALL_AND_BEAM: Look = Look::new(|now, sketch| {
    let tilt = now.column("tilt") + TAU / 4.0;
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
