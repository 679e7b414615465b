//! Runs recorded operations on one of the core's planners.

use crate::node::{Id, Node, Operation};
use pendulo_core::internal::{Backend, Governed, Time};

/// What a node gave.
pub(crate) enum Item<B: Backend> {
    Value(B::Value),
    Sum(B::Total),
}

pub(crate) struct Replay<B: Backend> {
    backend: B,
    pub(crate) items: Vec<Item<B>>,
    /// The further results of the last operation that had any.
    parts: [B::Value; 2],
    /// The remembered values that change so slowly that rounding can stop them.
    pub(crate) slow: Vec<Id>,
}

impl<B: Backend> Replay<B> {
    pub(crate) fn new(backend: B, variables: impl IntoIterator<Item = B::Value>) -> Self {
        Self {
            backend,
            items: variables.into_iter().map(Item::Value).collect(),
            parts: [backend.zero(); 2],
            slow: Vec::new(),
        }
    }

    pub(crate) fn sum(&self, id: Id) -> B::Total {
        match self.items[id] {
            Item::Sum(sum) => sum,
            Item::Value(_) => unreachable!("the types of an equation keep signals from sums"),
        }
    }

    pub(crate) fn value(&self, id: Id) -> B::Value {
        match self.items[id] {
            Item::Value(value) => value,
            Item::Sum(_) => unreachable!("the types of an equation keep sums from signals"),
        }
    }

    /// Adds the result of `node`, which is the next one and is no variable.
    pub(crate) fn push(&mut self, node: &Node) {
        use Operation::*;
        let (it, mut parts) = (self.backend, self.parts);
        let sum = |place: usize| self.sum(node.operands[place]);
        let value = |place: usize| self.value(node.operands[place]);
        let is_slow = matches!(node.operation, Keep(limit) if it.is_slow(sum(0), limit));
        let item = if node.operation.is_sum() {
            Item::Sum(match node.operation {
                Term(factor) => it.term(factor, value(0)),
                Constant(constant) => it.constant(constant),
                Scale(factor) => it.scale(factor, sum(0)),
                Add => it.add(sum(0), sum(1)),
                Subtract => it.subtract(sum(0), sum(1)),
                Choose => it.choose(sum(0), sum(1), sum(2)),
                _ => it.spoiled_by(sum(0), value(1)),
            })
        } else {
            Item::Value(match node.operation {
                ToSignal => it.to_signal(sum(0)),
                ToAngle => it.to_angle(sum(0)),
                Clamp(low, high) => it.clamp(sum(0), low, high),
                Bound(low, high) => it.bound(value(0), low, high),
                Limit(name, limit) => it.limit(sum(0), name, limit).unwrap_or(it.zero()),
                Keep(limit) => it.keep(sum(0), limit),
                Govern(governor) => {
                    let governed = it.govern(Governed {
                        sum: sum(0),
                        last: value(1),
                        integral: [value(2), value(3)],
                        increment: (node.operands.len() > 4).then(|| sum(4)),
                        is_idle: governor.is_idle,
                        limit: governor.limit,
                        bounds: governor.bounds,
                        most_change: governor.most_change,
                        take_over: None,
                    });
                    let output;
                    (output, parts) = governed.unwrap_or((it.zero(), parts));
                    output
                }
                Accumulate(_) | Drift(_) => {
                    let held = [value(0), value(1)];
                    let total;
                    [total, parts[0]] = match node.operation {
                        Drift(factor) => it.drift(held, factor, value(2)),
                        other => it.accumulate(held, sum(2), other == Accumulate(true)),
                    };
                    total
                }
                Part(part) => parts[part],
                Positive => it.positive(sum(0)),
                Sign => it.sign(sum(0)),
                Extreme(is_greater) => it.extreme(sum(0), sum(1), is_greater),
                Function(function) => it.function(function, sum(0)),
                Arctangent => it.arctangent(sum(0), sum(1)),
                Multiply => it.multiply(value(0), value(1)),
                Divide => it.divide(value(0), value(1)),
                Difference => it.difference(value(0), value(1)),
                Decay(factor) => it.decay(factor, value(0)),
                Approach => it.approach(value(0), value(1)),
                Magnitude => it.magnitude(value(0)),
                Root => it.root(value(0)),
                Sine => it.sine(value(0)),
                Cosine => it.cosine(value(0)),
                AddAngles => it.add_angles(value(0), value(1)),
                SubtractAngles => it.subtract_angles(value(0), value(1)),
                Wrap => it.wrap(value(0)),
                Oscillation(frequency) => it.oscillation(frequency, Time::START),
                Elapsed(longest) => it.elapsed(longest, Time::START),
                Recall(limit) => it.recall(value(0), limit),
                RecallAs => it.recall_as(value(0), value(1)),
                Claim(gain) => it.claim(value(0), value(1), gain),
                Start => it.start(value(0), value(1), -1),
                Masked(_) => it.masked(value(0), -1),
                Guard(_) => it.bound(value(0), f64::NEG_INFINITY, f64::INFINITY),
                Fill => it.fill(value(0)),
                MakeRoom(gain) => it.make_room(value(0), gain),
                _ => it.zero(),
            })
        };
        self.slow.extend(is_slow.then_some(self.items.len()));
        self.parts = parts;
        self.items.push(item);
    }
}
