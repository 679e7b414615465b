//! Tightens a range by splitting the variables' ranges.
//!
//! Plain intervals take each use of a variable as independent, so x − x spans twice what x does. That
//! excess shrinks with the pieces. Only the piece that reaches furthest is split, and stopping at any
//! time still leaves a true bound.

use crate::enclose::{enclose, is_free};
use crate::node::{Id, Node};
use pendulo_core::internal::Interval;
use std::collections::{BTreeMap, BinaryHeap};

/// An end is close enough within this share of the range's magnitude: about a fortieth of a bit.
const TOLERANCE: f64 = 0.02;
/// The end of a divisor that is nearer zero is close enough within this share of itself.
const DIVISOR_TOLERANCE: f64 = 0.1;

/// The nodes that lead from the variables that `target` uses more than once to `target`.
pub(crate) struct Cone<'a> {
    nodes: &'a [Node],
    /// Of every node up to the target, as tight as is known.
    whole: &'a [Interval],
    /// The most that each node's own rounding adds.
    slack: &'a [f64],
    variables: Vec<Id>,
    /// Rising. The last is the target.
    steps: Vec<Id>,
    ranges: Vec<Interval>,
}

impl<'a> Cone<'a> {
    /// For the last of the `whole` ranges. `None` if it uses no variable twice.
    pub(crate) fn new(nodes: &'a [Node], whole: &'a [Interval], slack: &'a [f64]) -> Option<Self> {
        let target = whole.len() - 1;
        // By how many paths each node reaches the target, up to two.
        let (mut open, mut ancestors) = (BTreeMap::from([(target, 1u8)]), Vec::new());
        while let Some((id, paths)) = open.pop_last() {
            ancestors.push((id, paths));
            let mut operands = nodes[id].operands.clone();
            // A square is exact.
            operands.dedup();
            for operand in operands
                .into_iter()
                .filter(|_| !is_free(nodes[id].operation))
            {
                let count = open.entry(operand).or_default();
                *count = (*count + paths).min(2);
            }
        }
        let (mut variables, mut steps) = (Vec::new(), Vec::new());
        let mut varies = vec![false; whole.len()];
        for &(id, paths) in ancestors.iter().rev() {
            let (node, is_variable) = (&nodes[id], is_free(nodes[id].operation));
            varies[id] = match is_variable {
                true => paths > 1,
                false => node.operands.iter().any(|&operand| varies[operand]),
            };
            if varies[id] {
                if is_variable {
                    &mut variables
                } else {
                    &mut steps
                }
                .push(id);
            }
        }
        (!steps.is_empty()).then(|| Self {
            nodes,
            whole,
            slack,
            variables,
            steps,
            ranges: whole.to_vec(),
        })
    }

    /// The target's range, for about `work` operations on intervals. If it `divides`, then it matters
    /// how near it comes to zero.
    pub(crate) fn tightened(mut self, work: usize, divides: bool) -> Interval {
        let splits = work / (6 * self.steps.len());
        let [low, high] = [-1.0, 1.0].map(|side| side * self.furthest(side, splits, divides));
        Interval::between(low, high)
    }

    /// A bound on `side` times the target.
    fn furthest(&mut self, side: f64, splits: usize, divides: bool) -> f64 {
        let everything = Vec::from_iter(self.variables.iter().map(|&id| self.whole[id]));
        let mut pieces = BinaryHeap::from([self.piece(side, everything, 0)]);
        let mut reached = f64::NEG_INFINITY;
        let size = self.whole[self.whole.len() - 1].largest_magnitude();
        for _ in 0..splits {
            let Some(piece) = pieces.peek() else { break };
            let middle = |range: &Interval| range.low.midpoint(range.high);
            let centre = piece
                .ranges
                .iter()
                .map(|range| range.map(|_| middle(range)));
            reached = reached.max(self.piece(side, centre.collect(), 0).reach);
            let tolerance = match divides && reached < 0.0 {
                true => DIVISOR_TOLERANCE * -reached,
                false => TOLERANCE * reached.abs().max(size / 16.0),
            };
            if piece.reach - reached <= tolerance {
                break;
            }
            let Some(Piece { ranges, depth, .. }) = pieces.pop() else {
                break;
            };
            let across = depth % ranges.len();
            for end in [ranges[across].low, ranges[across].high] {
                let mut half = ranges.clone();
                half[across] = Interval::between(end, middle(&ranges[across]));
                pieces.push(self.piece(side, half, depth + 1));
            }
        }
        pieces.peek().map_or(f64::INFINITY, |piece| piece.reach)
    }

    fn piece(&mut self, side: f64, ranges: Vec<Interval>, depth: usize) -> Piece {
        for (&id, &range) in self.variables.iter().zip(&ranges) {
            self.ranges[id] = range;
        }
        for &id in &self.steps {
            let exact = enclose(&self.nodes[id], &self.ranges, self.whole);
            self.ranges[id] = exact.widened(self.slack[id]).kept_within(self.whole[id]);
        }
        Piece {
            reach: self.ranges[self.whole.len() - 1].scaled(side).high,
            ranges,
            depth,
        }
    }
}

/// A box of the variables' values. Pieces are in the order of their reach.
struct Piece {
    reach: f64,
    ranges: Vec<Interval>,
    /// How many splits made it.
    depth: usize,
}

impl Ord for Piece {
    /// Of two that reach as far, the smaller will sooner show whether that is real.
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        (self.reach.total_cmp(&other.reach)).then(self.depth.cmp(&other.depth))
    }
}

impl PartialOrd for Piece {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Piece {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Piece {}
