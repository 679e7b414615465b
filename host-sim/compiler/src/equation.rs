//! A recorded equation.

use crate::node::{Id, Node, Operation};
use pendulo_core::internal::{Problem, Time};
use pendulo_core::model::{Axis, Ranges};
use pendulo_core::number::Range;
use std::collections::BTreeMap;

/// The most axes that a model may have, and the most inputs.
pub(crate) const CAPACITY: usize = 32;

#[derive(Clone, PartialEq)]
pub(crate) struct Equation {
    pub(crate) nodes: Vec<Node>,
    /// In a program's order.
    pub(crate) results: Vec<Id>,
    pub(crate) names: BTreeMap<Id, Name>,
    pub(crate) shape: Shape,
}

/// What the user calls `factor` times a node.
#[derive(Clone, PartialEq)]
pub(crate) struct Name {
    pub(crate) text: String,
    pub(crate) factor: f64,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Shape {
    Model {
        problem: Box<Problem<CAPACITY, CAPACITY>>,
        inputs: usize,
    },
    Controller {
        inputs: Vec<Range>,
        outputs: Vec<Range>,
        cells: usize,
        /// In s.
        step: f64,
    },
}

impl Shape {
    /// The ranges are of the positions, the velocities and the inputs. Each list is within the capacity.
    pub(crate) fn of_model(
        axes: &[Axis],
        [position, velocity, input]: [&[Range]; 3],
        step: f64,
        time: Option<Time>,
        friction: Option<&[f64]>,
    ) -> Self {
        fn padded<T: Copy>(list: &[T], spare: T) -> [T; CAPACITY] {
            std::array::from_fn(|i| list.get(i).copied().unwrap_or(spare))
        }
        let spare = Range::within(1.0);
        let problem = Box::new(Problem {
            axes: padded(axes, Axis::FirstOrder),
            used: axes.len(),
            time,
            friction: friction.map(|sizes| padded(sizes, 0.0)),
            ranges: Ranges {
                position: padded(position, spare),
                velocity: padded(velocity, spare),
                input: padded(input, spare),
            },
            step,
        });
        let inputs = input.len();
        Self::Model { problem, inputs }
    }
}

impl Equation {
    pub(crate) fn variables(&self) -> usize {
        (self.nodes).partition_point(|node| node.operation == Operation::Variable)
    }

    /// The results that a user sees: a model's accelerations, or a controller's outputs.
    pub(crate) fn outputs(&self) -> &[Id] {
        match &self.shape {
            Shape::Model { .. } => &self.results,
            Shape::Controller { outputs, .. } => &self.results[..outputs.len()],
        }
    }

    /// With each signal that is multiplied or divided first brought to the finest scale that holds it.
    pub(crate) fn filled(&self) -> Self {
        let (mut nodes, mut places) = (Vec::new(), Vec::<Id>::new());
        let mut fills = BTreeMap::new();
        for node in &self.nodes {
            use Operation::*;
            let mut operands = Vec::from_iter(node.operands.iter().map(|&id| places[id]));
            if matches!(node.operation, Term(_) | Multiply | Divide) {
                for operand in &mut operands {
                    *operand = *fills.entry(*operand).or_insert_with(|| {
                        nodes.push(Node {
                            operation: Fill,
                            operands: vec![*operand],
                        });
                        nodes.len() - 1
                    });
                }
            }
            places.push(nodes.len());
            nodes.push(Node { operands, ..*node });
        }
        let names = self.names.iter();
        Self {
            nodes,
            results: self.results.iter().map(|&id| places[id]).collect(),
            names: names
                .map(|(&id, name)| (places[id], name.clone()))
                .collect(),
            shape: self.shape.clone(),
        }
    }
}
