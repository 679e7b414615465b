//! An expression as a user would write it.

use super::expressions::{Expressions, Id, Kind, Operation};
use crate::function::Function;
use pendulo_message::text::significant;

/// Beyond these, in levels and in bytes, the rest is left out.
const DEPTH: usize = 40;
const LENGTH: usize = 8000;

struct Printer<'a> {
    expressions: &'a Expressions,
    name: &'a dyn Fn(usize) -> String,
    text: String,
}

impl Expressions {
    /// `name` gives the name that has an index.
    pub(crate) fn text(&self, id: Id, name: &dyn Fn(usize) -> String) -> String {
        let (expressions, text) = (self, String::new());
        let mut printer = Printer {
            expressions,
            name,
            text,
        };
        printer.sum(id, DEPTH);
        printer.text
    }
}

impl Printer<'_> {
    fn put(&mut self, text: &str) {
        match self.text.len() < LENGTH {
            true => self.text += text,
            false if !self.text.ends_with('…') => self.text.push('…'),
            false => {}
        }
    }

    fn sum(&mut self, id: Id, depth: usize) {
        let (constant, mut terms) = self.expressions.as_sum(id);
        if constant != 0.0 || terms.is_empty() {
            terms.push((Expressions::ONE, constant));
        }
        // A sum reads better if it starts with no sign.
        if let Some(place) = terms.iter().position(|it| it.1 > 0.0) {
            terms[..=place].rotate_right(1);
        }
        for (place, (id, factor)) in terms.into_iter().enumerate() {
            self.put([["", "-"], [" + ", " - "]][place.min(1)][usize::from(factor < 0.0)]);
            self.term(id, factor.abs(), depth);
        }
    }

    fn term(&mut self, id: Id, factor: f64, depth: usize) {
        let mut factors = self.expressions.as_product(id);
        factors.retain(|it| it.0 != Expressions::ONE);
        factors.sort_by_key(|&(id, power)| {
            let kinds = [Kind::UNKNOWN, Kind::RATE, Kind::VARIES];
            (power < 0.0, kinds.map(|kind| self.expressions.is(id, kind)))
        });
        let mut is_first = factor == 1.0 && factors.first().is_some_and(|it| it.1 > 0.0);
        if !is_first {
            self.put(&significant(factor, 12));
        }
        for (id, power) in factors {
            if !std::mem::take(&mut is_first) {
                self.put(if power < 0.0 { "/" } else { "*" });
            }
            self.factor(id, depth);
            if power.abs() != 1.0 {
                self.put(&format!("^{}", power.abs()));
            }
        }
    }

    fn factor(&mut self, id: Id, depth: usize) {
        let node = &self.expressions[id];
        let Some(depth) = depth.checked_sub(1).filter(|_| self.text.len() < LENGTH) else {
            return self.put("…");
        };
        let (name, operands) = match node.operation {
            Operation::Variable(name) | Operation::Shared(Some(name)) => {
                return self.put(&(self.name)(name));
            }
            Operation::Call(Function::Power) => {
                self.factor(node.operands[0].0, depth);
                self.put("^");
                return self.factor(node.operands[1].0, depth);
            }
            Operation::Call(function) | Operation::Block(function, _) => {
                (function.name(), Vec::from_iter(node.ids()))
            }
            Operation::Shared(None) => ("", Vec::from_iter(node.ids())),
            Operation::Sum | Operation::Product => ("", vec![id]),
        };
        self.put(name);
        let count = operands.len();
        for (place, id) in operands.into_iter().enumerate() {
            self.put(match (name, place) {
                (_, 0) => "(",
                ("if", 1) => " > 0, ",
                ("table", 1) => ", [",
                ("table", _) if place == count / 2 + 1 => "], [",
                _ => ", ",
            });
            self.sum(id, depth);
        }
        self.put(if name == "table" { "])" } else { ")" });
    }
}
