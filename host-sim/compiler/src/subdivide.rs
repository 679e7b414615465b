//! Tightens a range by splitting those of the values that it uses more than once.
//!
//! Plain intervals take each use of a value as independent, so x − x spans twice what x does. That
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

/// The nodes that lead to a target from the values that it uses more than once.
pub(crate) struct Cone<'a> {
    nodes: &'a [Node],
    /// Of every node up to the target, which is the last, as tight as is known.
    whole: &'a [Interval],
    /// The most that each node's own rounding adds.
    slack: &'a [f64],
    /// Rising, each with whether it is used more than once.
    steps: Vec<(Id, bool)>,
    /// Of every node, within the last piece.
    ranges: Vec<Interval>,
}

impl<'a> Cone<'a> {
    /// For the last of the `whole` ranges. `None` if it uses no value twice.
    pub(crate) fn new(nodes: &'a [Node], whole: &'a [Interval], slack: &'a [f64]) -> Option<Self> {
        let (mut uses, mut ancestors) = (BTreeMap::from([(whole.len() - 1, 1)]), Vec::new());
        while let Some((id, count)) = uses.pop_last() {
            ancestors.push((id, count > 1));
            let mut operands = inputs(&nodes[id]).to_vec();
            // A square is exact.
            operands.dedup();
            for operand in operands {
                *uses.entry(operand).or_insert(0usize) += 1;
            }
        }
        let mut varies = vec![false; whole.len()];
        let steps = ancestors.into_iter().rev().filter(|&(id, is_shared)| {
            varies[id] = is_shared || inputs(&nodes[id]).iter().any(|&it| varies[it]);
            varies[id]
        });
        let steps = Vec::from_iter(steps);
        (!steps.is_empty()).then(|| Self {
            nodes,
            whole,
            slack,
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
        let whole = self.whole;
        let shared = Vec::from_iter(self.steps.iter().filter(|it| it.1).map(|it| whole[it.0]));
        let mut pieces = BinaryHeap::from_iter(self.piece(side, shared.clone(), 0, false));
        let (target, mut reached) = (whole[whole.len() - 1], f64::NEG_INFINITY);
        for _ in 0..splits {
            let Some(piece) = pieces.peek() else { break };
            let centre = self.piece(side, piece.ranges.clone(), 0, true);
            reached = centre.map_or(reached, |centre| reached.max(centre.reach));
            let tolerance = match divides && reached < 0.0 {
                true => DIVISOR_TOLERANCE * -reached,
                false => TOLERANCE * reached.abs().max(target.largest_magnitude() / 16.0),
            };
            let width = |range: Interval| (range.high - range.low).max(f64::MIN_POSITIVE);
            let share = |&place: &usize| width(piece.ranges[place]) / width(shared[place]);
            let across = (0..shared.len()).max_by(|a, b| share(a).total_cmp(&share(b)));
            let (Some(across), false) = (
                across,
                reached.is_finite() && piece.reach - reached <= tolerance,
            ) else {
                break;
            };
            let Some(Piece { ranges, depth, .. }) = pieces.pop() else {
                break;
            };
            let Interval { low, high } = ranges[across];
            for end in [low, high] {
                let mut half = ranges.clone();
                half[across] = Interval::between(end, low.midpoint(high));
                pieces.extend(self.piece(side, half, depth + 1, false));
            }
        }
        pieces
            .peek()
            .map_or(target.scaled(side).high, |piece| piece.reach)
    }

    /// For these `ranges` of the shared values, or only their centre. `None` if they cannot occur together.
    fn piece(
        &mut self,
        side: f64,
        mut ranges: Vec<Interval>,
        depth: usize,
        is_centre: bool,
    ) -> Option<Piece> {
        let mut shared = ranges.iter_mut();
        for &(id, is_shared) in &self.steps {
            let mut range = self.whole[id];
            if !is_free(self.nodes[id].operation) {
                let exact = enclose(&self.nodes[id], &self.ranges, self.whole);
                range = exact.widened(self.slack[id]).kept_within(range);
            }
            if is_shared && let Some(chosen) = shared.next() {
                if range.low > chosen.high || range.high < chosen.low {
                    return None;
                }
                range = range.kept_within(*chosen);
                if is_centre {
                    range = range.map(|_| range.low.midpoint(range.high));
                }
                *chosen = range;
            }
            self.ranges[id] = range;
        }
        Some(Piece {
            reach: self.ranges[self.whole.len() - 1].scaled(side).high,
            ranges,
            depth,
        })
    }
}

/// The operands that its range follows from.
fn inputs(node: &Node) -> &[Id] {
    if is_free(node.operation) {
        &[]
    } else {
        &node.operands
    }
}

/// A box of the shared values. Pieces are in the order of their reach.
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
