//! Exact derivatives. That of a jump is taken as zero.

use super::expressions::{Expressions, Id, Kind, Memo, Operation};
use crate::function::Function;

impl Expressions {
    /// By the chain rule. `rates` has the derivative of each variable that has one, and gains the rest.
    pub(crate) fn derivative(&mut self, root: Id, rates: &mut Memo) -> Id {
        let is_done = |id| rates.contains_key(&id) || !self.is(id, Kind::VARIES);
        for id in self.parts(&[root], is_done) {
            let inner = self[id]
                .ids()
                .map(|id| rates.get(&id).copied().unwrap_or(Self::ZERO));
            let inner = Vec::from_iter(inner);
            self.work += 1;
            let rate = match inner.iter().all(|&rate| rate == Self::ZERO) || self.is_full() {
                true => Self::ZERO,
                false => self.chain(id, &inner),
            };
            rates.insert(id, rate);
        }
        rates.get(&root).copied().unwrap_or(Self::ZERO)
    }

    pub(crate) fn partial(&mut self, root: Id, variable: Id) -> Id {
        self.derivative(root, &mut Memo::from([(variable, Self::ONE)]))
    }

    /// From the derivatives of its operands.
    fn chain(&mut self, id: Id, rates: &[Id]) -> Id {
        let node = self[id].clone();
        let pairs = node.operands.iter().copied().zip(rates.iter().copied());
        match node.operation {
            Operation::Sum => self.sum(pairs.map(|((_, weight), rate)| (rate, weight))),
            Operation::Product => {
                let moving = pairs.filter(|it| it.1 != Self::ZERO);
                let terms = moving.map(|((factor, power), rate)| {
                    (
                        self.product([(id, 1.0), (factor, -1.0), (rate, 1.0)]),
                        power,
                    )
                });
                let terms = Vec::from_iter(terms);
                self.sum(terms)
            }
            Operation::Shared(_) if self.as_sum(rates[0]).1.len() > 1 => {
                self.shared(None, rates[0])
            }
            Operation::Call(function) => {
                self.of_call(id, function, &Vec::from_iter(node.ids()), rates)
            }
            _ => rates[0],
        }
    }

    /// `then` if `a` is above `b`.
    fn if_above(&mut self, [a, b]: [Id; 2], then: Id, otherwise: Id) -> Id {
        let test = self.minus(a, b);
        self.call(Function::If, &[test, then, otherwise])
    }

    fn of_call(&mut self, id: Id, function: Function, of: &[Id], rates: &[Id]) -> Id {
        use Function::*;
        let (x, rate) = (of[0], rates[0]);
        let slope = match function {
            Sin => self.call(Cos, &[x]),
            Cos => {
                let sine = self.call(Sin, &[x]);
                self.sum([(sine, -1.0)])
            }
            Tan | Tanh => {
                let square = self.times(id, id);
                self.sum([
                    (Self::ONE, 1.0),
                    (square, if function == Tan { 1.0 } else { -1.0 }),
                ])
            }
            Sqrt => {
                let twice = self.sum([(id, 2.0)]);
                self.product([(twice, -1.0)])
            }
            Exp => id,
            Ln => self.product([(x, -1.0)]),
            Abs => self.call(Sign, &[x]),
            Wrap => Self::ONE,
            If => return self.call(If, &[x, rates[1], rates[2]]),
            Min => return self.if_above([x, of[1]], rates[1], rate),
            Max => return self.if_above([x, of[1]], rate, rates[1]),
            Clamp => {
                let below_high = self.if_above([of[1], x], rates[1], rate);
                return self.if_above([x, of[2]], rates[2], below_high);
            }
            Atan2 => {
                let [a, b, yy, xx] = [(of[1], rate), (x, rates[1]), (x, x), (of[1], of[1])]
                    .map(|(a, b)| self.times(a, b));
                let (turning, square) = (self.minus(a, b), self.sum([(yy, 1.0), (xx, 1.0)]));
                return self.product([(turning, 1.0), (square, -1.0)]);
            }
            Power => {
                let (less, logarithm) = (self.minus(of[1], Self::ONE), self.call(Ln, &[x]));
                let lower = self.call(Power, &[x, less]);
                let terms =
                    [[of[1], lower, rate], [id, logarithm, rates[1]]].map(
                        |factors| match factors[2] {
                            Self::ZERO => (Self::ZERO, 1.0),
                            _ => (self.product(factors.map(|it| (it, 1.0))), 1.0),
                        },
                    );
                return self.sum(terms);
            }
            Table => {
                let ((xs, ys), mut slope) = (of[1..].split_at(of.len() / 2), Self::ZERO);
                for (&[from, to], &[start, end]) in xs.array_windows().zip(ys.array_windows()) {
                    let (rise, run) = (self.minus(end, start), self.minus(to, from));
                    let here = self.product([(rise, 1.0), (run, -1.0)]);
                    slope = self.if_above([x, from], here, slope);
                }
                self.if_above([x, xs[xs.len() - 1]], Self::ZERO, slope)
            }
            _ => Self::ZERO,
        };
        self.times(slope, rate)
    }
}
