//! Where a plant leaves the domain of one of its functions.

use crate::algebra::{Id, Operation, Tape};
use crate::function::Function;
use crate::instance::Instance;
use crate::system::Role;
use pendulo_message::text::quoted;

impl Instance {
    /// The parts of the plant that are in no branch of an `if`.
    fn unconditional(&self) -> Vec<Id> {
        let shown = self.system.with_role(&[Role::Definition, Role::Highest]);
        let roots = Vec::from_iter(shown.map(|name| self.folded[&self.system.names[name].value]));
        let is_choice = |id: Id| self.expressions[id].operation == Operation::Call(Function::If);
        self.expressions.parts(&roots, is_choice)
    }

    /// The argument of each square root in the plant as text, and a tape of some `ids` and then of those.
    pub fn with_roots(&self, ids: impl Iterator<Item = Id>) -> (Vec<String>, Tape) {
        let nodes = self
            .unconditional()
            .into_iter()
            .map(|id| &self.expressions[id]);
        let arguments = nodes.filter(|node| node.operation == Operation::Call(Function::Sqrt));
        let arguments = Vec::from_iter(arguments.map(|node| node.operands[0].0));
        let texts = arguments
            .iter()
            .map(|&id| quoted(&self.system.text(&self.expressions, id)));
        let all = ids
            .map(|id| self.folded[&id])
            .chain(arguments.iter().copied());
        (
            texts.collect(),
            Tape::new(&self.expressions, &Vec::from_iter(all)),
        )
    }

    /// The parts of the plant that have no value somewhere: logarithms, powers and quotients.
    pub fn partial_functions(&self) -> Vec<Id> {
        let mut parts = self.unconditional();
        parts.retain(|&id| match self.expressions[id].operation {
            Operation::Product => self.expressions[id].operands.iter().any(|it| it.1 < 0.0),
            operation => matches!(operation, Operation::Call(Function::Ln | Function::Power)),
        });
        parts
    }

    /// The first of those that has no value within a `step` in s of these `values`, as text.
    pub fn undefined(&self, values: &[f64], step: f64) -> Option<String> {
        // Beyond this it is an overflow that is to blame.
        const ORDINARY: f64 = 1e30;
        let (parts, rates) = (
            self.partial_functions(),
            Vec::from_iter(self.rates().evaluate(values)),
        );
        let mut tape = Tape::new(&self.expressions, &parts);
        let found = [0.0, 0.5, 1.0, 2.0].into_iter().find_map(|share: f64| {
            let mut values = values.to_vec();
            values[0] += share * step;
            for (name, rate) in self
                .system
                .with_role(&[Role::State, Role::Velocity])
                .zip(&rates)
            {
                values[name] += if share > 0.0 {
                    share * step * rate
                } else {
                    0.0
                };
            }
            let is_ordinary = values.iter().all(|value| value.abs() < ORDINARY);
            tape.evaluate(&values)
                .position(|value| is_ordinary && !value.is_finite())
        });
        Some(quoted(&self.system.text(&self.expressions, parts[found?])))
    }
}
