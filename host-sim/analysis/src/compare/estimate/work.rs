//! How much of each kind of work a step or an update does.

use super::program::{Program, Shape};
use pendulo_core::internal::{Instruction, Opcode};
use pendulo_core::model::Axis;
use std::collections::{BTreeMap, BTreeSet};

/// Amounts, by the names of the rows of `prices.txt`.
#[derive(Default)]
pub(super) struct Work(pub(super) BTreeMap<String, usize>);

/// With more terms and products than this, compiled code runs short of registers.
const UNCROWDED: usize = 6;

impl Work {
    /// `None` for a model by a method whose work varies.
    pub(super) fn of(program: &Program, method: &str, is_interpreted: bool) -> Option<Self> {
        let mut work = Self::default();
        match &program.shape {
            Shape::Controller { cells } => {
                work.add("update", 1);
                work.add("cell", *cells);
                work.evaluate(program, 1, is_interpreted);
            }
            Shape::Model {
                axes,
                is_timed,
                has_dry_friction,
            } => {
                let (method, evaluations) = match method {
                    "euler" | "semi-implicit-euler" => ("euler", 1),
                    "verlet" => (method, 1),
                    "midpoint" => (method, 2),
                    "rk4" => (method, 4),
                    _ => return None,
                };
                work.add(method, 1);
                for axis in axes {
                    work.add(&format!("{method}-{axis:?}"), 1);
                }
                // The interpreter has a quicker path for small models, and the compiler inlines them.
                let is_plain = !(*is_timed || *has_dry_friction || axes.contains(&Axis::FirstOrder));
                let is_quick = match is_interpreted {
                    true => is_plain && axes.len() <= 2,
                    false => axes.len() == 1,
                };
                if !is_quick {
                    work.add("general-step", 1);
                    work.add("general-call", evaluations);
                    work.add("general-axis", evaluations * axes.len());
                }
                if *has_dry_friction {
                    work.add("dry-step", axes.len());
                    work.add("dry-call", evaluations * axes.len());
                }
                work.add("input", evaluations * program.inputs);
                work.evaluate(program, evaluations, is_interpreted);
            }
        }
        Some(work)
    }

    fn add(&mut self, kind: &str, amount: usize) {
        *self.0.entry(kind.to_lowercase()).or_default() += amount;
    }

    fn evaluate(&mut self, program: &Program, times: usize, is_interpreted: bool) {
        use Opcode::*;
        let is_controller = matches!(program.shape, Shape::Controller { .. });
        let (mut done, mut products) = (BTreeSet::new(), 0usize);
        for instruction in &program.instructions {
            if is_interpreted && instruction.opcode != Constant {
                self.add("dispatch", times);
            }
            let parts: &[_] = match instruction.opcode {
                // Whether a `Fill` stands alone depends on the plan, and it is only a shift.
                More | Fill => &[],
                AddTerm | SubtractTerm => &[Term, Add],
                Product => &[Multiply, Term],
                AddProduct | SubtractProduct => &[Multiply, Term, Add],
                Subtract => &[Add],
                SubtractAngles => &[AddAngles],
                Positive => &[Sign],
                Start => &[Masked],
                _ => &[instruction.opcode],
            };
            for &part in parts {
                let [a, b, _] = instruction.operands;
                // The compiler works out only once what is written twice, if it has no coefficient.
                let is_shared = !is_interpreted && matches!(part, Multiply | Sine | Cosine | Root);
                if is_shared && !done.insert((part as u8, a, b)) {
                    continue;
                }
                products += usize::from(matches!(part, Term | Multiply));
                let part = if part == Cosine { Sine } else { part };
                let kind = match part {
                    Function => ["exp", "ln", "tanh", "tan"][usize::from(instruction.option) % 4].into(),
                    // A controller's are exactly odd, which costs more.
                    Term | Multiply | Divide | Sine if is_controller => format!("odd-{part:?}"),
                    Govern => {
                        let integrates = instruction.option & Instruction::HAS_INCREMENT != 0;
                        self.add("integrate", integrates.into());
                        "govern".into()
                    }
                    _ => format!("{part:?}"),
                };
                self.add(&kind, times);
            }
        }
        if !is_interpreted {
            self.add("crowding", times * products.saturating_sub(UNCROWDED));
        }
    }
}
