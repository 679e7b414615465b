//! Writes a part's operations as statements, each under the equation that it belongs to.

use crate::code::{Body, Type};
use crate::operation::{self, Reports};
use pendulo_compiler::internal::{Line, Listed, ListedAxis, Part};
use pendulo_core::internal::{Instruction, Opcode};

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
    names: Vec<Option<String>>,
    texts: Vec<String>,
    uses: Vec<usize>,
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
                    for part in lines[here].operands.len().max(3) - 3..2 {
                        let unchanged = results.iter_mut().filter(|it| **it == here + 1 + part);
                        unchanged.for_each(|it| *it = held[part]);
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

    /// Writes every live line. `variables` are their expressions. It gives the expression of each result.
    pub(crate) fn write(
        &self,
        part: &Part,
        body: &mut Body<'_>,
        reports: &Reports,
        variables: Vec<String>,
    ) -> Vec<String> {
        let mut writer = Writer {
            equation: self,
            names: self.names.clone(),
            values: variables
                .into_iter()
                .map(|text| Some(Value::plain(text)))
                .collect(),
            reports,
            body,
        };
        writer.values.resize(self.lines.len(), None);
        // Each equation with the line that is named for it, and the line that ends it.
        let (mut paragraphs, mut folded) = (Vec::new(), Vec::new());
        for (name, text) in &part.equations {
            let named = (self.variables..self.lines.len())
                .find(|&it| self.names[it].as_ref() == Some(name));
            let result = part
                .results
                .iter()
                .position(|it| it == name)
                .map(|it| self.results[it]);
            match result.or(named).filter(|&it| self.is_live[it]) {
                Some(last) => paragraphs.push((named.unwrap_or(last), last, text)),
                None if named.is_none() => folded.extend(text),
                None => {}
            }
            if let Some(result) = result.filter(|&it| it >= self.variables) {
                named.into_iter().for_each(|it| writer.names[it] = None);
                writer.names[result] = Some(name.clone());
            }
        }
        paragraphs.sort_by_key(|it| it.0);
        if !folded.is_empty() {
            writer.body.heading(
                &[
                    &["These are folded into the lines below:"][..],
                    &Vec::from_iter(folded.iter().map(|it| it.as_str())),
                ]
                .concat(),
            );
        }
        let mut shown: &[String] = &[];
        for (_, last, text) in paragraphs {
            // Coupled lines give several results together.
            if text != shown {
                writer.body.heading(text);
            }
            writer.write_up_to(&[last]);
            shown = text;
        }
        let rest = Vec::from_iter(
            (0..self.lines.len()).filter(|&it| self.is_live[it] && writer.values[it].is_none()),
        );
        if rest
            .iter()
            .any(|&it| !matches!(self.lines[it].opcode, Some(Opcode::More | Opcode::Constant)))
        {
            writer
                .body
                .heading(&["The rest, for the next call and for the count of saturations."]);
        }
        writer.write_up_to(&rest);
        let text = |&result: &usize| writer.values[result].as_ref().map(|it| it.text.clone());
        self.results
            .iter()
            .map(|it| text(it).unwrap_or_default())
            .collect()
    }
}

/// How a line's result is spelled where it is used.
#[derive(Clone)]
struct Value {
    text: String,
    /// The operations that are written out in it.
    size: usize,
    /// Whether it is a local that only the next term of its sum reads.
    is_running_sum: bool,
}

impl Value {
    fn plain(text: String) -> Self {
        Self {
            text,
            size: 0,
            is_running_sum: false,
        }
    }
}

struct Writer<'a, 'b> {
    equation: &'a Equation,
    names: Vec<Option<String>>,
    values: Vec<Option<Value>>,
    reports: &'a Reports,
    body: &'a mut Body<'b>,
}

impl Writer<'_, '_> {
    /// Writes these lines and all that they need, in their first order.
    fn write_up_to(&mut self, lasts: &[usize]) {
        let (mut open, mut needed) = (
            std::collections::BTreeSet::from_iter(lasts.iter().copied()),
            Vec::new(),
        );
        while let Some(line) = open.pop_last() {
            if self.values[line].is_none() {
                open.extend(&self.equation.lines[line].operands);
                needed.push(line);
            }
        }
        for line in needed.into_iter().rev() {
            // A further result is known once its operation is written.
            if self.values[line].is_none() {
                self.values[line] = Some(self.write(line));
            }
        }
    }

    fn write(&mut self, here: usize) -> Value {
        let (equation, style) = (self.equation, self.body.style);
        let (line, uses) = (&equation.lines[here], equation.uses[here]);
        let operands = Vec::from_iter(line.operands.iter().flat_map(|&it| self.values[it].clone()));
        let mut texts = Vec::from_iter(operands.iter().map(|it| it.text.clone()));
        // A kernel changes these in place, so each is copied.
        for (part, &(place, name)) in operation::changed(line, style.is_float).iter().enumerate() {
            let first = texts.get(place).cloned().unwrap_or_else(|| style.number(0));
            let local = self.body.variable(name, Type::Number, &first);
            texts.resize(texts.len().max(place + 1), style.number(0));
            texts[place] = style.address(&local);
            self.values[here + 1 + part] = Some(Value::plain(local));
        }
        let (text, noun) =
            operation::expression(&equation.lines[here..], &texts, self.reports, style);

        let is_sum = matches!(line.opcode, Some(Opcode::Add | Opcode::Subtract));
        let is_passing =
            uses == 1 && self.names[here].is_none() && !equation.results.contains(&here);
        let size = 1 + operands.iter().map(|it| it.size).sum::<usize>();
        let is_short = if style.is_float {
            size <= 4
        } else {
            size <= 2 && !is_sum
        };
        if line.opcode == Some(Opcode::Constant) {
            return Value::plain(text);
        } else if is_passing
            && is_short
            && !operation::reports(line, style.is_float)
            && operation::changed(line, style.is_float).is_empty()
        {
            return Value {
                size,
                ..Value::plain(text)
            };
        } else if uses == 0 {
            self.body
                .line(&format!("{}{text};", style.either("(void)", "let _ = ")));
            return Value::plain(String::new());
        }
        let running = operands
            .iter()
            .position(|it| it.is_running_sum)
            .filter(|_| is_sum && self.names[here].is_none());
        let (local, note) = match running {
            Some(place) => {
                self.body.rebind(&operands[place].text, &text);
                (operands[place].text.clone(), line.operands[1 - place])
            }
            None => (
                self.body
                    .bind(self.names[here].as_deref().unwrap_or(noun), &text),
                here,
            ),
        };
        let note = &equation.texts[note];
        if !style.is_float
            && self.names[here].is_none()
            && !note.contains(['…'])
            && !note.contains("remembered")
        {
            self.body.note(note);
        }
        Value {
            is_running_sum: is_sum && is_passing,
            ..Value::plain(local)
        }
    }
}
