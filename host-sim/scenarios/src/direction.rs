//! The direction field of a core model.

use pendulo_core::model::{Model, Ranges};
use pendulo_sim::scenario::Field;

/// The rates of the position and the velocity, at time zero.
pub(super) fn field_of(model: impl Model<1> + 'static) -> Option<Field> {
    let [friction] = model.dry_friction().unwrap_or_default();
    let prepared = model.prepare::<f64>(1.0, Ranges::new()).ok()?;
    let rates = Box::new(move |_, [position, velocity]: [f64; 2]| {
        let Ok(state) = prepared.state([position], [velocity]) else {
            return [f64::NAN; 2];
        };
        let [[acceleration, _]] = prepared.tangent(&state, [], |_| 0.0);
        [velocity, acceleration - friction.copysign(velocity)]
    });
    Some(Field { states: 2, rates })
}
