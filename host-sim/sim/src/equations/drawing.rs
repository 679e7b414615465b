//! Draws a file's `[draw]` table.

use crate::Sketch;
use pendulo_equations::{Instance, Role, Shape};

/// As a share of a spring's length.
const COIL_WIDTH: f64 = 0.12;

pub(super) fn draw(instance: &Instance, values: &[f64], sketch: &mut Sketch) {
    // A place that stays is one that the parameters alone can give.
    let mut parameters = vec![f64::NAN; values.len()];
    (instance.system.with_role(&[Role::Parameter])).for_each(|it| parameters[it] = values[it]);
    for (shape, places) in &instance.system.drawing {
        let mut tape = instance.tape(places.as_flattened().iter().copied());
        let numbers = Vec::from_iter(tape.evaluate(values));
        if !numbers.iter().all(|number| number.is_finite()) {
            continue;
        }
        let known = tape.evaluate(&parameters).zip(&numbers);
        let staying = known.take_while(|(known, number)| known == *number).count() / 3;
        let points = numbers.as_chunks::<3>().0.iter();
        let places = Vec::from_iter(points.clone().map(|&[x, y, _]| [x, y]));
        match shape {
            Shape::Point => points.for_each(|&[x, y, radius]| sketch.mass([x, y], radius.abs())),
            Shape::Rod if staying == places.len() => sketch.scenery(&places),
            Shape::Rod => {
                sketch.line(&places);
                sketch.pivots.extend(places[..staying].last());
            }
            Shape::Spring => places.array_windows().for_each(|&[from, to]| {
                let length = (to[0] - from[0]).hypot(to[1] - from[1]);
                sketch.coil([from, to], COIL_WIDTH * length);
            }),
        }
    }
}
