//! The state that puts a point of a file's drawing where a hand holds it.

use crate::scenario::{Now, Pose};
use crate::settings::intern;
use crate::simulation::Place;
use pendulo_equations::{Role, Shape};

const ROUNDS: usize = 60;
const HALVINGS: i32 = 20;

/// The state that is nearest to the present one, at rest. With no drawing, the place is that of a graph.
pub fn pose(now: Now<'_>, mass: usize, place: Place) -> Pose {
    let Ok(instance) = now.settings.instance() else {
        return Vec::new();
    };
    let (system, mut values) = (&instance.system, instance.values.clone());
    let states = Vec::from_iter(system.with_role(&[Role::State, Role::Velocity]));
    for &state in &states {
        values[state] = now.find(&system.names[state].text).unwrap_or(0.0);
    }
    let points = system
        .drawing
        .iter()
        .filter(|it| matches!(it.0, Shape::Point));
    match points.flat_map(|it| &it.1).nth(mass) {
        Some(&[x, y, _]) => {
            (system.with_role(&[Role::Velocity])).for_each(|velocity| values[velocity] = 0.0);
            let mut tape = instance.tape([x, y]);
            let mut miss = |values: &[f64]| {
                let mut at = tape.evaluate(values);
                place.map(|wanted| at.next().unwrap_or(0.0) - wanted)
            };
            (0..ROUNDS).for_each(|_| descend(&mut miss, &states, &mut values));
        }
        // The graph of a single column has the time across.
        None if now.row.len() == 1 => states.iter().for_each(|&it| values[it] = place[1]),
        None => (states.iter().zip(place)).for_each(|(&it, part)| values[it] = part),
    }
    Vec::from_iter((states.iter()).map(|&it| (intern(&system.names[it].text), values[it])))
}

/// One step of steepest descent on the square of the `miss`. It is halved until it gains.
fn descend(miss: &mut impl FnMut(&[f64]) -> Place, states: &[usize], values: &mut Vec<f64>) {
    let dot = |[a, b]: Place, [c, d]: Place| a * c + b * d;
    let (before, mut slopes, mut change) = (miss(values), Vec::new(), [0.0; 2]);
    for &state in states {
        let (mut near, step) = (values.clone(), 1e-6 * (1.0 + values[state].abs()));
        near[state] += step;
        let after = miss(&near);
        let rates = [0, 1].map(|axis| (after[axis] - before[axis]) / step);
        slopes.push(dot(rates, before));
        change = [0, 1].map(|axis| change[axis] + rates[axis] * dot(rates, before));
    }
    let length = dot(change, before) / dot(change, change);
    let mut tries = (0..HALVINGS).map(|halvings| {
        let mut next = values.clone();
        (states.iter().zip(&slopes))
            .for_each(|(&it, slope)| next[it] -= length * slope / 2f64.powi(halvings));
        next
    });
    let gains =
        |next: &Vec<f64>| Some(miss(next)).is_some_and(|it| dot(it, it) < dot(before, before));
    if let Some(next) = tries.find(gains) {
        *values = next;
    }
}
