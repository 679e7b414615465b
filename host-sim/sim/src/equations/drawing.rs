//! Draws a file's `[draw]` table.

use crate::Sketch;
use pendulo_equations::{Instance, Shape};

pub(super) fn draw(instance: &Instance, values: &[f64], sketch: &mut Sketch) {
    for (shape, places) in &instance.system.drawing {
        let mut tape = instance.tape(places.as_flattened().iter().copied());
        let numbers = Vec::from_iter(tape.evaluate(values));
        if !numbers.iter().all(|number| number.is_finite()) {
            continue;
        }
        let points = numbers.as_chunks::<3>().0.iter();
        let places = Vec::from_iter(points.clone().map(|&[x, y, _]| [x, y]));
        match shape {
            Shape::Point => points.for_each(|&[x, y, radius]| sketch.mass([x, y], radius.abs())),
            Shape::Rod => sketch.line(&places),
            Shape::Spring => places
                .array_windows()
                .for_each(|&ends| spring(ends, sketch)),
        }
    }
}

fn spring([[x, y], end]: [[f64; 2]; 2], sketch: &mut Sketch) {
    const BENDS: u8 = 12;
    /// As a share of its length.
    const WIDTH: f64 = 0.06;
    let [dx, dy] = [end[0] - x, end[1] - y];
    let bends = (0..BENDS).map(|bend| {
        let along = (f64::from(bend) + 0.5) / f64::from(BENDS);
        let across = if bend % 2 == 0 { WIDTH } else { -WIDTH };
        [x + along * dx - across * dy, y + along * dy + across * dx]
    });
    sketch.line(&Vec::from_iter(
        [[x, y]].into_iter().chain(bends).chain([end]),
    ));
}
