//! Turns each expression into signals and sums.

use super::survey::Survey;
use super::usage::Usage;
use crate::algebra::{Id, Operation};
use crate::function::Function;
use crate::instance::Instance;
use crate::source::Mistake;
use pendulo_compiler::internal::{self as graph, Recorder};
use pendulo_core::internal::{self as core, Backend, Time};
use std::collections::{BTreeMap, BTreeSet};

/// A node of the graph, times a factor that waits to become a coefficient.
pub(super) type Signal = (graph::Id, f64);

#[derive(Clone, Copy)]
enum Lowered {
    Signal(Signal),
    /// It has one use, which decides its scale.
    Sum(graph::Id),
}

pub(super) struct Lowering<'a> {
    pub(super) instance: &'a Instance,
    pub(super) graph: &'a Recorder,
    /// Only for `Fixed`.
    pub(super) survey: Option<&'a Survey>,
    pub(super) usage: BTreeMap<Id, Usage>,
    /// The expressions that are angles already, or have been made into one.
    pub(super) angles: BTreeMap<Id, graph::Id>,
    /// The time's expression, if it is a count of steps.
    pub(super) time: Option<Id>,
    /// The expressions whose ranges do not follow from stated ones.
    pub(super) unstated: BTreeSet<Id>,
    /// The nodes whose ranges a survey finds.
    pub(super) probes: Vec<graph::Id>,
    pub(super) needs_survey: bool,
    /// The first node of each expression.
    pub(super) origins: Vec<(graph::Id, Id)>,
    lowered: BTreeMap<Id, Lowered>,
    products: BTreeMap<[graph::Id; 2], graph::Id>,
}

impl<'a> Lowering<'a> {
    pub(super) fn new(
        instance: &'a Instance,
        graph: &'a Recorder,
        survey: Option<&'a Survey>,
        usage: BTreeMap<Id, Usage>,
    ) -> Self {
        Self {
            instance,
            graph,
            survey,
            usage,
            angles: BTreeMap::new(),
            time: None,
            unstated: BTreeSet::new(),
            probes: Vec::new(),
            needs_survey: false,
            origins: Vec::new(),
            lowered: BTreeMap::new(),
            products: BTreeMap::new(),
        }
    }

    /// The expression that is being lowered.
    pub(super) fn now(&self) -> Id {
        self.origins.last().map_or(0, |it| it.1)
    }

    pub(super) fn mistake(&self, cause: impl Into<String>) -> Mistake {
        self.instance.expressions.span_of(self.now()).mistake(cause)
    }

    pub(super) fn set(&mut self, id: Id, signal: Signal) {
        self.lowered.insert(id, Lowered::Signal(signal));
    }

    /// Lowers all that is used for its value, but for the variables, which are set. `block` lowers a block.
    pub(super) fn run(
        &mut self,
        block: &mut impl FnMut(&mut Self, Function, &[Id]) -> Result<Signal, Mistake>,
    ) -> Result<(), Mistake> {
        let expressions = &self.instance.expressions;
        for (id, usage) in self.usage.clone() {
            let node = &expressions[id];
            if node.ids().any(|id| self.unstated.contains(&id)) {
                self.unstated.insert(id);
            }
            if usage.values == 0 || expressions.as_number(id).is_some() {
                continue;
            }
            self.origins.push((self.graph.next(), id));
            let operands = Vec::from_iter(node.ids());
            let lowered = match node.operation {
                Operation::Variable(_) => continue,
                Operation::Sum => match expressions.as_multiple(id) {
                    (factor, Some(inner))
                        if inner != id
                            && let Lowered::Signal((node, own)) = self.lowered[&inner] =>
                    {
                        Lowered::Signal((node, own * factor))
                    }
                    _ => Lowered::Sum(self.terms(node.constant, &node.operands)),
                },
                Operation::Product => Lowered::Signal(self.product(&node.operands)?),
                Operation::Shared(_) => self.lowered[&operands[0]],
                Operation::Call(Function::If) => {
                    let [test, then, otherwise] = [0, 1, 2].map(|place| self.sum(operands[place]));
                    Lowered::Sum(self.graph.choose(test, then, otherwise))
                }
                Operation::Call(function) => Lowered::Signal(self.call(function, &operands)?),
                Operation::Block(function, _) => Lowered::Signal(block(self, function, &operands)?),
            };
            self.lowered.insert(id, lowered);
            if let Some(refusal) = self.graph.refusal() {
                return Err(self.mistake(refusal.to_string()));
            }
            if let Operation::Shared(Some(name)) = node.operation {
                self.name(id, name);
            }
            if usage.values > 1 {
                self.signal(id);
            }
        }
        Ok(())
    }

    fn name(&mut self, id: Id, name: usize) {
        let text = &self.instance.system.names[name].text;
        if self.instance.ranges.contains_key(&name) {
            let signal = self.signal(id);
            self.hold_stated(id, name, signal);
        }
        match self.lowered[&id] {
            Lowered::Signal((node, factor)) => self.graph.name(node, factor, text),
            Lowered::Sum(node) => self.graph.name(node, 1.0, text),
        }
    }

    pub(super) fn sum(&mut self, id: Id) -> graph::Id {
        self.terms(0.0, &[(id, 1.0)])
    }

    fn terms(&mut self, constant: f64, terms: &[(Id, f64)]) -> graph::Id {
        let (graph, mut terms) = (self.graph, terms.to_vec());
        let mut sum = (constant != 0.0).then(|| graph.constant(constant));
        // The interpreter adds a term to a sum in one instruction, so whole sums go first.
        terms.sort_by_key(|it| !matches!(self.lowered.get(&it.0), Some(Lowered::Sum(_))));
        for (id, weight) in terms {
            let part = match self
                .instance
                .expressions
                .as_number(id)
                .ok_or_else(|| self.lowered[&id])
            {
                Ok(number) => graph.constant(weight * number),
                // As it would be written by hand, which a Cortex-M0 interprets a little sooner.
                Err(Lowered::Signal((node, factor)))
                    if weight * factor < 0.0
                        && let Some(before) = sum =>
                {
                    sum = Some(graph.subtract(before, graph.term(-weight * factor, node)));
                    continue;
                }
                Err(Lowered::Signal((node, factor))) => graph.term(weight * factor, node),
                Err(Lowered::Sum(node)) if weight == 1.0 => node,
                Err(Lowered::Sum(node)) => graph.scale(weight, node),
            };
            sum = Some(sum.map_or(part, |sum| graph.add(sum, part)));
        }
        sum.unwrap_or_else(|| graph.constant(0.0))
    }

    pub(super) fn signal(&mut self, id: Id) -> Signal {
        if let Some(&Lowered::Signal(signal)) = self.lowered.get(&id) {
            return signal;
        }
        let sum = self.sum(id);
        let signal = self.settled(sum);
        self.set(id, signal);
        signal
    }

    pub(super) fn settled(&self, sum: graph::Id) -> Signal {
        (self.graph.fill(self.graph.to_signal(sum)), 1.0)
    }

    fn angle(&mut self, id: Id) -> graph::Id {
        if let Some(&angle) = self.angles.get(&id) {
            return angle;
        }
        let (graph, (constant, terms)) = (self.graph, self.instance.expressions.as_sum(id));
        let (mut parts, mut rest) = (Vec::new(), Vec::new());
        for (term, factor) in terms {
            match self.angles.get(&term) {
                _ if Some(term) == self.time => {
                    parts.push((graph.oscillation(factor, Time::START), 1.0))
                }
                Some(&angle) if factor.abs() == 1.0 => parts.push((angle, factor)),
                _ => rest.push((term, factor)),
            }
        }
        if constant != 0.0 || !rest.is_empty() {
            parts.push((graph.to_angle(self.terms(constant, &rest)), 1.0));
        }
        parts.sort_by_key(|it| it.1 < 0.0);
        let angle = parts
            .into_iter()
            .fold(None, |sum, (angle, sign)| match sum {
                _ if sign < 0.0 => {
                    Some(graph.subtract_angles(sum.unwrap_or_else(|| graph.zero()), angle))
                }
                Some(sum) => Some(graph.add_angles(sum, angle)),
                None => Some(angle),
            });
        *self
            .angles
            .entry(id)
            .or_insert(angle.unwrap_or_else(|| graph.zero()))
    }

    fn multiply(&mut self, (a, first): Signal, (b, second): Signal) -> Signal {
        let pair = [a.min(b), a.max(b)];
        let known = self.products.get(&pair).copied();
        let product = known.unwrap_or_else(|| self.near_seen(self.graph.multiply(a, b)));
        self.products.insert(pair, product);
        (product, first * second)
    }

    /// With one division at most.
    fn product(&mut self, factors: &[(Id, f64)]) -> Result<Signal, Mistake> {
        let mut sides: [Option<Signal>; 2] = [None; 2];
        for &(id, power) in factors {
            let (mut square, mut left) = (self.signal(id), power.abs() as u64);
            let side = &mut sides[usize::from(power < 0.0)];
            while left > 0 {
                if left % 2 == 1 {
                    *side = Some(side.map_or(square, |side| self.multiply(side, square)));
                }
                left /= 2;
                if left > 0 {
                    square = self.multiply(square, square);
                }
            }
        }
        let above = sides[0].unwrap_or_else(|| self.settled(self.graph.constant(1.0)));
        let Some(below) = sides[1] else {
            return Ok(above);
        };
        let below = self.divisor(below)?;
        Ok((
            self.near_seen(self.graph.divide(above.0, below.0)),
            above.1 / below.1,
        ))
    }

    fn call(&mut self, function: Function, operands: &[Id]) -> Result<Signal, Mistake> {
        use Function::*;
        let (graph, x) = (self.graph, operands[0]);
        let number = |place: usize| self.instance.expressions.as_number(operands[place]);
        let node = match function {
            Sin => graph.sine(self.angle(x)),
            Cos => graph.cosine(self.angle(x)),
            Wrap => graph.wrap(self.angle(x)),
            Atan2 => graph.wrap(graph.arctangent(self.sum(x), self.sum(operands[1]))),
            Sqrt | Abs => {
                let (mut node, mut factor) = self.signal(x);
                if function == Abs {
                    return Ok((graph.magnitude(node), factor.abs()));
                } else if factor < 0.0 {
                    (node, factor) = self.settled(graph.term(factor, node));
                }
                return Ok((graph.root(node), libm::sqrt(factor)));
            }
            Sign => graph.sign(self.sum(x)),
            Tanh => graph.function(core::Function::Tanh, self.sum(x)),
            Min | Max => {
                graph.fill(graph.extreme(self.sum(x), self.sum(operands[1]), function == Max))
            }
            Clamp if let (Some(low), Some(high)) = (number(1), number(2)) => {
                if low > high {
                    return Err(self.mistake(format!(
                        "the low limit is above the high one, in {}",
                        Clamp.form()
                    )));
                }
                graph.clamp(self.sum(x), low, high)
            }
            Clamp => {
                let raised = graph.extreme(self.sum(x), self.sum(operands[1]), true);
                graph.fill(graph.extreme(graph.term(1.0, raised), self.sum(operands[2]), false))
            }
            Table => {
                let (entries, (node, factor)) =
                    (self.settings(function, &operands[1..])?, self.signal(x));
                let (inputs, outputs) = entries.split_at(entries.len() / 2);
                return Ok(core::signal_parts(
                    core::signal(graph, node, factor).table(inputs, outputs),
                ));
            }
            Power => {
                let (exponent, base) = (number(1), self.signal(x));
                let logarithm = self.logarithm(base, exponent.is_some_and(|it| it > 0.0))?;
                let exponent = match exponent {
                    Some(exponent) => (logarithm, exponent),
                    None => {
                        let exponent = self.signal(operands[1]);
                        self.multiply((logarithm, 1.0), exponent)
                    }
                };
                self.exponential(exponent)?
            }
            _ => {
                let argument = self.signal(x);
                match function {
                    Exp => self.exponential(argument)?,
                    Ln => self.logarithm(argument, false)?,
                    _ => self.tangent(argument)?,
                }
            }
        };
        Ok((node, 1.0))
    }

    /// The values of the arguments of a `function` that must not change in a run.
    pub(super) fn settings(&self, function: Function, ids: &[Id]) -> Result<Vec<f64>, Mistake> {
        let value = |&id: &Id| {
            self.instance.constant(id).ok_or_else(|| {
                let text = pendulo_message::text::quoted(
                    &self.instance.system.text(&self.instance.expressions, id),
                );
                self.mistake(format!(
                    "{text} can change in a run, but `{}` needs a constant there",
                    function.name()
                ))
            })
        };
        ids.iter().map(value).collect()
    }
}
