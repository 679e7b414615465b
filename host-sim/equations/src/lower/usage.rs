//! How each expression is used: how often for its value, and whether as an angle.

use crate::algebra::{Expressions, Id, Operation};
use crate::function::Function;
use std::collections::BTreeMap;

#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    pub(super) values: usize,
    /// Whether whole turns of it make no difference to some use.
    pub(super) is_angle: bool,
}

/// Of all that the `roots` need. `time` is the time's expression, if it is a count of steps.
pub(super) fn usage(
    expressions: &Expressions,
    roots: &[Id],
    time: Option<Id>,
) -> BTreeMap<Id, Usage> {
    let mut all = BTreeMap::<Id, Usage>::new();
    roots
        .iter()
        .for_each(|&id| all.entry(id).or_default().values += 1);
    for id in expressions.parts(roots, |_| false).into_iter().rev() {
        let (Some(&Usage { values, is_angle }), node) = (all.get(&id), &expressions[id]) else {
            continue;
        };
        for (term, factor) in expressions.as_sum(id).1.into_iter().filter(|_| is_angle) {
            let is_variable = matches!(expressions[term].operation, Operation::Variable(_));
            match is_variable && (factor.fract() == 0.0 || Some(term) == time) {
                true => all.entry(term).or_default().is_angle = true,
                false => all.entry(term).or_default().values += 1,
            }
        }
        if values == 0 && (node.operation == Operation::Sum || all[&id].values == 0) {
            continue;
        }
        // The rest are settings, which are worked out beforehand.
        let signals = match node.operation {
            Operation::Call(function) if function.is_periodic() => {
                all.entry(node.operands[0].0).or_default().is_angle = true;
                0
            }
            Operation::Block(Function::Pid, _) => 2,
            Operation::Call(Function::Table) | Operation::Block(..) => 1,
            _ => node.operands.len(),
        };
        node.ids()
            .take(signals)
            .for_each(|id| all.entry(id).or_default().values += 1);
    }
    all
}
