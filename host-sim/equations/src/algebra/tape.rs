//! Works out expressions in `f64`, for what is only shown or sensed.

use super::expressions::{Expressions, Id, Node, Operation};

/// Some expressions, ready to be worked out again and again.
#[derive(Clone, Default)]
pub struct Tape {
    /// Their operands are places in this list.
    nodes: Vec<Node>,
    roots: Vec<usize>,
    values: Vec<f64>,
    arguments: Vec<f64>,
}

impl Tape {
    pub(crate) fn new(expressions: &Expressions, roots: &[Id]) -> Self {
        let parts = expressions.parts(roots, |_| false);
        let place = |id: Id| parts.partition_point(|&part| part < id);
        let nodes = parts.iter().map(|&id| {
            let mut node = expressions[id].clone();
            node.operands.iter_mut().for_each(|it| it.0 = place(it.0));
            node
        });
        Self {
            nodes: nodes.collect(),
            roots: roots.iter().map(|&id| place(id)).collect(),
            ..Self::default()
        }
    }

    /// The value of each, from that of each name by its index.
    pub fn evaluate(&mut self, names: &[f64]) -> impl Iterator<Item = f64> {
        self.values.clear();
        for node in &self.nodes {
            let operands = node
                .operands
                .iter()
                .map(|&(place, weight)| (self.values[place], weight));
            let value = match node.operation {
                Operation::Variable(name) => names[name],
                Operation::Sum | Operation::Shared(_) => {
                    operands.fold(node.constant, |sum, (value, factor)| sum + factor * value)
                }
                Operation::Product => operands.fold(1.0, |product, (value, power)| match power {
                    1.0 => product * value,
                    2.0 => product * value * value,
                    -1.0 => product / value,
                    _ => product * libm::pow(value, power),
                }),
                Operation::Call(function) | Operation::Block(function, _) => {
                    self.arguments.clear();
                    self.arguments.extend(operands.map(|it| it.0));
                    function.of(&self.arguments)
                }
            };
            self.values.push(value);
        }
        self.roots.iter().map(|&place| self.values[place])
    }
}
