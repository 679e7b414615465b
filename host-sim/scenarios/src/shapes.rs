//! The parts that scenes are drawn from. All sizes are in m.

use pendulo_sim::Sketch;
use pendulo_sim::simulation::Place;
use std::f64::consts::TAU;

/// The place that is `length` from another, at an `angle` from hanging.
pub(super) fn hanging([x, y]: Place, length: f64, angle: f64) -> Place {
    [x + length * angle.sin(), y - length * angle.cos()]
}

/// The angle from hanging at which `place` is seen from `pivot`.
pub(super) fn bearing(pivot: Place, place: Place) -> f64 {
    (place[0] - pivot[0]).atan2(pivot[1] - place[1])
}

/// From two opposite corners.
pub(super) fn rectangle([left, low]: Place, [right, high]: Place) -> [Place; 4] {
    [[left, low], [right, low], [right, high], [left, high]]
}

/// A rectangle whose middle line joins two places.
pub(super) fn bar(from: Place, to: Place, width: f64) -> [Place; 4] {
    let across = bearing(from, to) + TAU / 4.0;
    [(from, -0.5), (from, 0.5), (to, 0.5), (to, -0.5)]
        .map(|(end, side)| hanging(end, side * width, across))
}

/// It ends where it starts, so it is a line or a polygon.
pub(super) fn circle(centre: Place, radius: f64) -> [Place; 37] {
    std::array::from_fn(|i| hanging(centre, radius, TAU * i as f64 / 36.0))
}

/// Keeps the rectangle with these corners in view.
pub(super) fn frame(sketch: &mut Sketch, corners: [Place; 2]) {
    corners.into_iter().for_each(|it| sketch.cover(it, 0.0));
}

/// A slab whose top is at a `height`.
pub(super) fn floor(sketch: &mut Sketch, [left, right]: [f64; 2], height: f64) {
    let depth = (right - left) / 40.0;
    sketch.fixture(&rectangle([left, height - depth], [right, height]));
}

/// A pivot at the origin that hangs from a piece of ceiling, for something of this `reach`.
pub(super) fn bracket(sketch: &mut Sketch, reach: f64) {
    let at = |[x, y]: Place| [x * reach, y * reach];
    sketch.fixture(&rectangle([-0.25, 0.1], [0.25, 0.14]).map(at));
    sketch.fixture(&[[-0.02, -0.02], [0.02, -0.02], [0.07, 0.1], [-0.07, 0.1]].map(at));
    sketch.pivot([0.0; 2]);
}

/// A motor at the origin, seen along its shaft, in a dial of this `reach` with a tick at each 15°.
pub(super) fn motor(sketch: &mut Sketch, reach: f64) {
    let at = |[x, y]: Place| [x * reach, y * reach];
    sketch.fixture(&[[-0.1, 0.0], [0.1, 0.0], [0.17, -0.24], [-0.17, -0.24]].map(at));
    sketch.fixture(&rectangle([-0.26, -0.28], [0.26, -0.24]).map(at));
    sketch.fixture(&circle([0.0; 2], 0.17 * reach));
    sketch.pivot([0.0; 2]);
    for tick in 0..24 {
        let ends = [1.1, if tick % 6 == 0 { 1.2 } else { 1.14 }];
        let angle = TAU * f64::from(tick) / 24.0;
        sketch.scenery(&ends.map(|it| hanging([0.0; 2], it * reach, angle)));
    }
}

/// A rod with a mass on its end, at an `angle` from hanging.
pub(super) fn pendulum(sketch: &mut Sketch, pivot: Place, length: f64, angle: f64) {
    let bob = hanging(pivot, length, angle);
    sketch.line(&[pivot, bob]);
    sketch.mass(bob, 0.0);
}

/// A wheel with spokes, which has rolled to `centre` from x = 0.
pub(super) fn wheel(sketch: &mut Sketch, centre: Place, radius: f64) {
    sketch.body(&circle(centre, radius));
    for spoke in [0.0, 1.0, 2.0] {
        let angle = spoke * TAU / 6.0 - centre[0] / radius;
        sketch.wire(&[-radius, radius].map(|it| hanging(centre, it, angle)));
    }
}
