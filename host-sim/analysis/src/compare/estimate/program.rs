//! Reads a program's words, as `core/src/program/code.rs` lays them out, whatever their number type.

use pendulo_core::internal::{Instruction, Opcode};
use pendulo_core::model::Axis;

pub(super) enum Shape {
    Model {
        axes: Vec<Axis>,
        is_timed: bool,
        has_dry_friction: bool,
    },
    Controller {
        cells: usize,
    },
}

pub(super) struct Program {
    pub(super) shape: Shape,
    pub(super) inputs: usize,
    pub(super) instructions: Vec<Instruction>,
}

impl Program {
    /// `None` unless they are a model's or a controller's.
    pub(super) fn read(words: &[u64]) -> Option<Self> {
        let &[_tag, sizes, _step, ref body @ .., _checksum] = words else {
            return None;
        };
        let [a, b, c, length] = [0, 16, 32, 48].map(|shift| usize::from((sizes >> shift) as u16));
        let code = |header: usize, results: usize| -> Option<Vec<_>> {
            let code = body.get(header..body.len().checked_sub(results)?)?;
            let code = code.as_chunks().0.iter().copied();
            let fits = header + 3 * length + results == body.len();
            fits.then(|| code.map(Instruction::from_words).collect())?
        };
        // The tag is a hash, so a controller is known by the limits on its outputs.
        let limits = |it: &Instruction| matches!(it.opcode, Opcode::Limit | Opcode::Govern);
        if let Some(instructions) = code(2 * (a + b), b + c + 2).filter(|it| it.iter().any(limits))
        {
            return Some(Self {
                shape: Shape::Controller { cells: c },
                inputs: a,
                instructions,
            });
        }
        let instructions = code(8 * a + 2 * b, a)?;
        let kinds = [Axis::Linear, Axis::Rotary, Axis::FirstOrder];
        let axes = (0..a).map(|axis| kinds.get(body[8 * axis] as usize).copied());
        Some(Self {
            shape: Shape::Model {
                axes: axes.collect::<Option<_>>()?,
                is_timed: c & 1 != 0,
                has_dry_friction: c & 2 != 0,
            },
            inputs: b,
            instructions,
        })
    }
}
