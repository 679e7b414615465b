//! Multiplies out what depends on velocities, as one does by hand for Lagrange's equations.
//!
//! Without it, terms that should cancel would each be worked out and rounded, and the range of a mass
//! such as sin² + cos² would seem to hold zero.

use super::expressions::{Expressions, Id, Kind, Memo, Operation};
use crate::function::Function::{self, Cos, Sin};
use std::collections::BTreeMap;

impl Expressions {
    /// As a sum of products, with the sines and cosines of pairs of them joined.
    pub(crate) fn expanded(&mut self, root: Id) -> Id {
        let is_whole = |id| {
            !self.is(id, Kind::VARIES)
                || matches!(
                    self[id].operation,
                    Operation::Call(_) | Operation::Variable(_)
                )
        };
        let mut memo = Memo::new();
        for id in self.parts(&[root], is_whole) {
            let node = self[id].clone();
            let operands = node
                .operands
                .iter()
                .map(|&(id, weight)| (memo.get(&id).copied().unwrap_or(id), weight));
            let operands = Vec::from_iter(operands);
            let new = match node.operation {
                Operation::Product => self.multiplied_out(&operands),
                _ => self.sum(operands.into_iter().chain([(Self::ONE, node.constant)])),
            };
            memo.insert(id, new);
        }
        let mut sum = memo.get(&root).copied().unwrap_or(root);
        while let Some(shorter) = self.joined(sum) {
            sum = shorter;
        }
        sum
    }

    fn multiplied_out(&mut self, factors: &[(Id, f64)]) -> Id {
        let (sums, rest): (Vec<_>, Vec<_>) = factors.iter().copied().partition(|&(id, power)| {
            power > 0.0 && self.is(id, Kind::RATE) && self[id].operation == Operation::Sum
        });
        let mut product = self.product(rest);
        let terms = |this: &Self, id| match this.is(id, Kind::RATE) {
            true => {
                let (constant, mut terms) = this.as_sum(id);
                terms.extend((constant != 0.0).then_some((Self::ONE, constant)));
                terms
            }
            false => vec![(id, 1.0)],
        };
        for id in sums
            .into_iter()
            .flat_map(|(id, power)| std::iter::repeat_n(id, power as usize))
        {
            let mut products = Vec::new();
            for (a, first) in terms(self, product) {
                for (b, second) in terms(self, id) {
                    if self.is_full() {
                        return Self::ZERO;
                    }
                    products.push((self.times(a, b), first * second));
                }
            }
            product = self.sum(products);
        }
        product
    }

    /// With each pair of terms such as k cos a cos b + k sin a sin b as one. `None` if there is no pair.
    fn joined(&mut self, sum: Id) -> Option<Id> {
        let (constant, terms) = self.as_sum(sum);
        let (mut left, mut joined) = (BTreeMap::from_iter(terms.iter().copied()), Vec::new());
        for (term, _) in terms {
            let waves = self.waves(term);
            let pairs = (0..waves.len()).flat_map(|i| (0..i).map(move |j| (j, i)));
            for (first, second) in pairs.map(|(i, j)| (waves[i], waves[j])) {
                let Some(&weight) = left.get(&term).filter(|_| !self.is_full()) else {
                    break;
                };
                let rest = self.product([(term, 1.0), (first.0, -1.0), (second.0, -1.0)]);
                let [a, b] = [first, second].map(|(_, function, angle)| {
                    (
                        self.call(if function == Sin { Cos } else { Sin }, &[angle]),
                        1.0,
                    )
                });
                let partner = self.product([(rest, 1.0), a, b]);
                let Some(&other) = left.get(&partner).filter(|_| partner != term) else {
                    continue;
                };
                if (weight.abs() - other.abs()).abs() > 1e-14 * weight.abs() {
                    continue;
                }
                let sign = (other / weight).signum();
                // The function, the sign of the second angle, and the sign of the whole.
                let (function, side, factor) = match (first.1, second.1) {
                    (Cos, Cos) => (Cos, -sign, 1.0),
                    (Sin, Sin) => (Cos, -sign, sign),
                    (Sin, _) => (Sin, sign, 1.0),
                    _ => (Sin, sign, sign),
                };
                let angle = self.sum([(first.2, 1.0), (second.2, side)]);
                let wave = self.call(function, &[angle]);
                joined.push((self.times(rest, wave), factor * weight));
                left.remove(&term);
                left.remove(&partner);
            }
        }
        let is_shorter = !joined.is_empty() && !self.is_full();
        is_shorter.then(|| {
            self.sum(
                left.into_iter()
                    .chain(joined)
                    .chain([(Self::ONE, constant)]),
            )
        })
    }

    /// Each sine or cosine among a term's factors, with its angle. A square is there twice.
    fn waves(&self, term: Id) -> Vec<(Id, Function, Id)> {
        let waves =
            self.as_product(term)
                .into_iter()
                .filter_map(|(id, power)| match self[id].operation {
                    Operation::Call(function @ (Sin | Cos)) => {
                        let wave = (id, function, self[id].operands[0].0);
                        Some(std::iter::repeat_n(wave, power.min(2.0) as usize))
                    }
                    _ => None,
                });
        waves.flatten().collect()
    }
}
