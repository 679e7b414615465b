//! Units for labels. Nothing checks that an equation's units agree.

use super::names::{Name, Role};
use crate::algebra::{Expressions, Id, Operation};
use crate::function::Function;
use pendulo_message::Unit;

const RATES: [[Unit; 2]; 2] = [
    [Unit::LENGTH, Unit::SPEED],
    [Unit::ANGLE, Unit::ANGULAR_SPEED],
];

/// Gives a state the unit that follows from its velocity's, or the other way round.
pub(super) fn pair_up(names: &mut [Name], [position, velocity]: [usize; 2]) {
    let known = [names[position].unit, names[velocity].unit];
    let fits = |pair: &&[Unit; 2]| known == [pair[0], Unit::NONE] || known == [Unit::NONE, pair[1]];
    if let Some(pair) = RATES.iter().find(fits) {
        (names[position].unit, names[velocity].unit) = (pair[0], pair[1]);
    }
}

/// Gives each sensor and definition the unit that is plain from what it adds up. `sensors` pairs each
/// one's name with what it measures.
pub(super) fn infer(names: &mut [Name], expressions: &Expressions, sensors: &[(usize, Id)]) {
    let roots = Vec::from_iter(
        names
            .iter()
            .map(|it| it.value)
            .chain(sensors.iter().map(|it| it.1)),
    );
    let parts = expressions.parts(&roots, |_| false);
    let mut units = vec![Unit::NONE; parts.last().map_or(0, |last| last + 1)];
    // The second pass has the sensors' units.
    for _ in 0..2 {
        for &id in &parts {
            let node = &expressions[id];
            let mut known = node
                .ids()
                .map(|it| units[it])
                .filter(|&it| it != Unit::NONE);
            let first = known.next().filter(|&first| known.all(|it| it == first));
            let is_plain = node.operands.iter().all(|it| it.1.abs() == 1.0);
            units[id] = match node.operation {
                Operation::Variable(name) => names[name].unit,
                Operation::Shared(Some(name)) if names[name].text == "energy" => Unit::ENERGY,
                Operation::Call(Function::Wrap | Function::Atan2) => Unit::ANGLE,
                Operation::Sum | Operation::Shared(_) if is_plain => first.unwrap_or_default(),
                // A side of a triangle, as in l * sin(a).
                Operation::Product => {
                    let is_ratio = |id: Id| {
                        matches!(
                            expressions[id].operation,
                            Operation::Call(Function::Sin | Function::Cos)
                        )
                    };
                    match Vec::from_iter(node.operands.iter().filter(|it| !is_ratio(it.0)))[..] {
                        [&(side, 1.0)] => units[side],
                        _ => Unit::NONE,
                    }
                }
                _ => Unit::NONE,
            };
        }
        for &(name, of) in sensors {
            if names[name].unit == Unit::NONE {
                names[name].unit = units[of];
            }
        }
    }
    for name in names
        .iter_mut()
        .filter(|it| matches!(it.role, Role::Definition | Role::Control))
    {
        name.unit = units[name.value];
    }
}
