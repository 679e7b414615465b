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

/// The derivatives of some expressions.
pub struct Slopes {
    /// For each expression, by each name. At a corner it is the mean of the two sides, and a jump adds nothing.
    pub rows: Vec<Vec<f64>>,
    /// The names along which there is a corner or a jump.
    pub rough: Vec<usize>,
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

    /// Their exact slopes along these `names`, where they were last evaluated.
    pub fn slopes(&self, names: &[usize]) -> Slopes {
        let (mut rows, mut rough) = (vec![Vec::new(); self.roots.len()], Vec::new());
        for &name in names {
            let [up, down] = [1.0, -1.0].map(|side| self.rates(name, side));
            let differ = |&root: &usize| (up[root] + down[root]).abs() > 1e-9 * up[root].abs();
            rough.extend(self.roots.iter().any(differ).then_some(name));
            (rows.iter_mut().zip(&self.roots))
                .for_each(|(row, &it)| row.push((up[it] - down[it]) / 2.0));
        }
        Slopes { rows, rough }
    }

    /// How quickly each node changes as one name moves to this `side`.
    fn rates(&self, moved: usize, side: f64) -> Vec<f64> {
        let mut rates: Vec<f64> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let operands = || node.operands.iter().copied();
            let moving = operands().filter(|it| rates[it.0] != 0.0);
            let rate = match node.operation {
                Operation::Variable(name) if name == moved => side,
                _ if moving.clone().next().is_none() => 0.0,
                Operation::Product => {
                    let power = |(place, power): (usize, f64)| libm::pow(self.values[place], power);
                    let terms = moving.map(|(place, exponent)| {
                        let others: f64 =
                            operands().filter(|it| it.0 != place).map(power).product();
                        others * exponent * power((place, exponent - 1.0)) * rates[place]
                    });
                    terms.sum()
                }
                Operation::Call(function) | Operation::Block(function, _) => {
                    let of = |list: &[f64]| Vec::from_iter(node.ids().map(|place| list[place]));
                    function.rate(&of(&self.values), &of(&rates))
                }
                _ => moving.map(|(place, factor)| factor * rates[place]).sum(),
            };
            rates.push(rate);
        }
        rates
    }
}
