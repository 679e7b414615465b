//! How much of each kind of work a step or an update does.

use super::program::{Program, Shape};
use pendulo_core::internal::Opcode;
use pendulo_core::model::Axis;
use std::collections::{BTreeMap, BTreeSet};

/// Amounts, by the names of the rows of `prices.txt`.
#[derive(Default)]
pub(super) struct Work(pub(super) BTreeMap<String, usize>);

/// With more terms and products than this, compiled code runs short of registers.
const UNCROWDED: usize = 6;
/// With more axes than this, the method's loops are no longer unrolled.
const UNROLLED: usize = 8;
/// With more instructions than this, inlined stages no longer share their work on the time.
const SHORT: usize = 5;

#[derive(Clone, Copy, PartialEq)]
enum Build {
    Interpreted,
    /// A compiled equation of one axis has a copy in each stage of the method.
    Inlined,
    Called,
}

impl Work {
    /// `None` for a model by a method whose work varies.
    pub(super) fn of(program: &Program, method: &str, is_interpreted: bool) -> Option<Self> {
        let mut work = Self::default();
        let build = match &program.shape {
            _ if is_interpreted => Build::Interpreted,
            Shape::Model { axes, .. } if axes.len() == 1 => Build::Inlined,
            _ => Build::Called,
        };
        match &program.shape {
            Shape::Controller { cells } => {
                work.add("update", 1);
                work.add("cell", *cells);
                work.evaluate(program, 1, build);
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
                // The interpreter has a quicker path for small models, as the compiler has.
                let is_plain =
                    !(*is_timed || *has_dry_friction || axes.contains(&Axis::FirstOrder));
                let is_quick =
                    build == Build::Inlined || is_interpreted && is_plain && axes.len() <= 2;
                if !is_quick {
                    work.add("general-step", 1);
                    work.add("general-call", evaluations);
                    work.add("general-axis", evaluations * axes.len());
                }
                if axes.len() > UNROLLED {
                    work.add("looped-axis", evaluations * axes.len());
                }
                if *has_dry_friction {
                    work.add("dry-step", axes.len());
                    work.add("dry-call", evaluations * axes.len());
                }
                work.add("input", evaluations * program.inputs);
                work.evaluate(program, evaluations, build);
            }
        }
        Some(work)
    }

    fn add(&mut self, kind: &str, amount: usize) {
        *self.0.entry(kind.to_lowercase()).or_default() += amount;
    }

    fn evaluate(&mut self, program: &Program, times: usize, build: Build) {
        use Opcode::*;
        let is_controller = matches!(program.shape, Shape::Controller { .. });
        let shares_time = build == Build::Inlined && program.instructions.len() <= SHORT;
        let (mut done, mut products) = (BTreeSet::new(), 0usize);
        for instruction in &program.instructions {
            let (opcode, option, [a, b, _]) =
                (instruction.opcode, instruction.option, instruction.operands);
            if build == Build::Interpreted && opcode != Constant {
                self.add("dispatch", times);
            }
            let parts: &[_] = match opcode {
                // Whether a `Fill` stands alone depends on the plan, and it is only a shift.
                More | Fill => &[],
                AddTerm | SubtractTerm => &[Term, Add],
                Product => &[Multiply, Term],
                AddProduct | SubtractProduct => &[Multiply, Term, Add],
                Subtract => &[Add],
                SubtractAngles => &[AddAngles],
                Positive => &[Sign],
                Start => &[Masked],
                _ => &[opcode],
            };
            for &part in parts {
                // The compiler does the same work on the same operands only once.
                let is_new = done.insert((part as u8, a, b)) || build == Build::Interpreted;
                let kind = match part {
                    Multiply | Sine | Cosine | Root if !is_new => continue,
                    Cosine => "sine".into(),
                    Function => ["exp", "ln", "tanh", "tan"][usize::from(option) % 4].into(),
                    Elapsed | Oscillation if shares_time => format!("inlined-{part:?}"),
                    _ => format!("{part:?}"),
                };
                // A controller's are exactly odd, which costs more.
                let is_odd =
                    is_controller && matches!(part, Term | Multiply | Divide | Sine | Cosine);
                let prefix = if is_odd { "odd-" } else { "" };
                self.add(&format!("{prefix}{kind}"), times);
                // The terms of one signal share its sign and its halves.
                if is_odd && part == Term && is_new && build != Build::Interpreted {
                    self.add("odd-split", times);
                }
                products += usize::from(matches!(part, Term | Multiply));
            }
        }
        if build != Build::Interpreted {
            self.add("crowding", times * products.saturating_sub(UNCROWDED));
        }
    }
}
