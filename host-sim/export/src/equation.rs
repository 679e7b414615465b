//! A part's operations, tidied, and which of them matter.

use crate::operation;
use pendulo_compiler::internal::{Line, Listed, ListedAxis};
use pendulo_core::internal::{Constant, Instruction, Opcode};
use std::collections::BTreeSet;

/// The operations that matter, with their operands made plain.
pub(crate) struct Equation {
    /// Each one's operands are all that it reads. A further result of an operation has that operation.
    pub(crate) lines: Vec<Line>,
    pub(crate) axes: Vec<ListedAxis>,
    /// The accelerations; or the outputs, and then what is remembered.
    pub(crate) results: Vec<usize>,
    /// How many of the first lines are variables.
    pub(crate) variables: usize,
    /// Whether each line can change a result that is seen, or a count.
    pub(crate) is_live: Vec<bool>,
    pub(crate) names: Vec<Option<String>>,
    /// Each line as an expression, for a comment.
    pub(crate) texts: Vec<String>,
    /// How often each line is read, by a live line or as a result.
    pub(crate) uses: Vec<usize>,
}

impl Equation {
    /// The first of its results are `outputs`.
    pub(crate) fn new(listed: Listed, outputs: usize, is_float: bool) -> Self {
        let Listed {
            mut lines,
            names,
            texts,
            mut results,
            axes,
            ..
        } = listed;
        let variables = lines.partition_point(|it| it.opcode.is_none());
        if !is_float {
            drop_zeros(&mut lines, &mut results);
        }
        for here in variables..lines.len() {
            let first = lines[here].operands.first().copied().unwrap_or(0);
            match lines[here].opcode {
                Some(Opcode::Fill)
                    if lines[first].opcode == Some(Opcode::Fill) && names[first].is_none() =>
                {
                    lines[here].slot.0 = lines[here].slot.0.wrapping_mul(lines[first].slot.0);
                    lines[here].operands = lines[first].operands.clone();
                }
                // As the sum, the last output, and with an increment, that, the integral and its remainder.
                Some(Opcode::Govern) => {
                    let (own, held) = (
                        lines[here].operands.clone(),
                        lines[here + 1].operands.clone(),
                    );
                    lines[here].operands = vec![own[0], own[2]];
                    if lines[here].option & Instruction::HAS_INCREMENT != 0 {
                        lines[here].operands.extend([own[1], held[0]]);
                        lines[here].operands.extend((!is_float).then_some(held[1]));
                    }
                    // What it does not read, it leaves as it was.
                    let read = lines[here].operands.len().saturating_sub(3);
                    for (part, &kept) in held.iter().enumerate().take(2).skip(read) {
                        let unchanged = results.iter_mut().filter(|it| **it == here + 1 + part);
                        unchanged.for_each(|it| *it = kept);
                    }
                }
                Some(Opcode::More) => {
                    let whole = (0..here).rfind(|&it| lines[it].opcode != Some(Opcode::More));
                    lines[here].operands = whole.into_iter().collect();
                }
                _ => {}
            }
        }
        let mut equation = Self {
            is_live: vec![false; lines.len()],
            uses: vec![0; lines.len()],
            lines,
            axes,
            results,
            variables,
            names,
            texts,
        };
        equation.find_live(outputs, is_float);
        equation
    }

    fn find_live(&mut self, outputs: usize, is_float: bool) {
        let counted =
            (0..self.lines.len()).filter(|&it| operation::reports(&self.lines[it], is_float));
        let mut open = Vec::from_iter(counted.chain(self.results[..outputs].iter().copied()));
        self.results[..outputs]
            .iter()
            .for_each(|&it| self.uses[it] += 1);
        while let Some(line) = open.pop() {
            if std::mem::replace(&mut self.is_live[line], true) {
                continue;
            }
            let remembered = self
                .cells(outputs)
                .position(|it| it == line)
                .map(|cell| self.results[outputs + cell]);
            for source in self.lines[line].operands.iter().copied().chain(remembered) {
                self.uses[source] += 1;
                open.push(source);
            }
        }
    }

    /// The variables that a controller remembers. Only the output to take over from comes after them.
    pub(crate) fn cells(&self, outputs: usize) -> std::ops::Range<usize> {
        self.variables - 1 - (self.results.len() - outputs)..self.variables - 1
    }

    pub(crate) fn has(&self, opcodes: &[Opcode]) -> bool {
        let mut live = self.lines.iter().zip(&self.is_live).filter(|it| *it.1);
        live.any(|(line, _)| line.opcode.is_some_and(|it| opcodes.contains(&it)))
    }

    /// These lines and all that they need, in their order, but for those that are `done`.
    pub(crate) fn needed_by(&self, lasts: &[usize], is_done: impl Fn(usize) -> bool) -> Vec<usize> {
        let (mut open, mut needed) = (BTreeSet::from_iter(lasts.iter().copied()), Vec::new());
        while let Some(line) = open.pop_last() {
            if !is_done(line) {
                open.extend(&self.lines[line].operands);
                needed.push(line);
            }
        }
        needed.reverse();
        needed
    }
}

/// A weight of 1, or a filter time of 0, leaves a term with a coefficient of zero. This takes it out of its sum.
fn drop_zeros(lines: &mut [Line], results: &mut [usize]) {
    let mut sources = Vec::from_iter(0..lines.len());
    for here in 0..lines.len() {
        lines[here]
            .operands
            .iter_mut()
            .for_each(|it| *it = sources[*it]);
        let is_zero = |&line: &usize| {
            (lines[line].opcode, lines[line].slot) == (Some(Opcode::Constant), Constant::EMPTY)
        };
        match (lines[here].opcode, &lines[here].operands[..]) {
            (Some(Opcode::Term | Opcode::Decay), _) if lines[here].slot == Constant::EMPTY => {
                (lines[here].opcode, lines[here].operands) = (Some(Opcode::Constant), Vec::new());
            }
            (Some(Opcode::Add | Opcode::Subtract), &[kept, zero]) if is_zero(&zero) => {
                sources[here] = kept
            }
            _ => {}
        }
    }
    results.iter_mut().for_each(|it| *it = sources[*it]);
}
