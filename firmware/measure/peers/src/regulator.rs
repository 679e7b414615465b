//! An update of a regulator with four states and two sensors. The error is the force's, in N.
//!
//! The inputs are the target and the two readings. The peers' matrices are dense, as the core's are.

use crate::case::{Case, Measure, each};
use crate::integer::{Halves, decode, encode, limit};
use crate::work::regulator::*;
use crate::{float, integer};
use pendulo_core::Error;
use pendulo_core::control::{Controller, Memory, Observer, Regulator, StateFeedback};
use pendulo_core::number::{Number, Range};

const INPUT_LIMITS: [f64; 3] = [STATE_LIMITS[0], STATE_LIMITS[0], STATE_LIMITS[1]];

pub fn ours<N: Number>() -> Result<impl Measure, Error> {
    let observer = Observer::new(TRANSITION, DRIVE, CORRECTION, STATE_LIMITS);
    let law = Regulator::new(
        observer,
        StateFeedback::new(GAINS, FORCE_LIMIT),
        TARGET_GAIN,
    );
    Ok(Case {
        plan: law.prepare::<N>(STEP, INPUT_LIMITS.map(Range::within))?,
        state: Memory::new(),
        encode: |_, value, index| Range::within(INPUT_LIMITS[index]).encode_saturating(value),
        step: |plan, memory, inputs| _ = plan.update(memory, *inputs),
        read: |plan, memory| {
            assert_eq!((memory.saturations(), memory.faults()), (0, 0));
            [plan.output_ranges()[0].decode(memory.outputs()[0])]
        },
    })
}

struct Matrices<T> {
    correction: [[T; 2]; 4],
    /// Of the estimate, and then the target.
    command: [T; 5],
    /// Of the estimate, and then the force.
    advance: [[T; 5]; 4],
}

#[derive(Default)]
struct State<T> {
    prediction: [T; 4],
    force: T,
    started: bool,
}

impl<T: Copy> State<T> {
    /// The first readings stand in for a prediction.
    #[inline(always)]
    fn start(&mut self, position: T, angle: T) {
        if !self.started {
            core::hint::cold_path();
            (self.prediction[0], self.prediction[1], self.started) = (position, angle, true);
        }
    }
}

/// Each value is a share of its limit: the force in Q26, and the rest in Q28. The sizes in a row must
/// add up to under 1 for the correction, 16 for the command, and ¼ for the advance, which holds only
/// the change.
pub fn in_integers() -> impl Measure {
    let limits = STATE_LIMITS;
    let correction = |i: usize, j: usize| CORRECTION[i][j] * limits[j] / limits[i];
    let command = |j| match j {
        4 => TARGET_GAIN * limits[0] / FORCE_LIMIT,
        _ => -GAINS[j] * limits[j] / FORCE_LIMIT,
    };
    let change = |i: usize, j| match j {
        4 => 4.0 * DRIVE[i] * FORCE_LIMIT / limits[i],
        _ => (TRANSITION[i][j] - f64::from(i == j)) * limits[j] / limits[i],
    };
    Case {
        plan: Matrices {
            correction: each(|i| each(|j| Halves::encode(correction(i, j), 30))),
            command: each(|j| Halves::encode(command(j), 26)),
            advance: each(|i| each(|j| Halves::encode(change(i, j), 32))),
        },
        state: State::<i32>::default(),
        encode: |_, value, index| encode(value / INPUT_LIMITS[index], 28),
        step: |plan, state, &[target, position, angle]| {
            state.start(position, angle);
            let prediction = &mut state.prediction;
            let surprise = [position - prediction[0], angle - prediction[1]].map(Halves::from);
            let mut values = [Halves::from(target); 5];
            for i in 0..4 {
                prediction[i] += integer::dot::<30, 2>(plan.correction[i], surprise);
                values[i] = prediction[i].into();
            }
            state.force = limit::<26>(integer::dot::<28, 5>(plan.command, values));
            values[4] = state.force.into();
            for (value, row) in prediction.iter_mut().zip(&plan.advance) {
                *value = limit::<28>(*value + integer::dot::<32, 5>(*row, values));
            }
        },
        read: |_, state| [decode(state.force, 26) * FORCE_LIMIT],
    }
}

pub fn in_f32() -> impl Measure {
    let row = |four: [f64; 4], fifth| each(|j| *four.get(j).unwrap_or(&fifth) as f32);
    let matrices = Matrices {
        correction: CORRECTION.map(|row| row.map(|gain| gain as f32)),
        command: row(GAINS.map(|gain| -gain), TARGET_GAIN),
        advance: each(|i| row(TRANSITION[i], DRIVE[i])),
    };
    Case {
        plan: (matrices, FORCE_LIMIT as f32),
        state: State::<f32>::default(),
        encode: |_, value, _| value as f32,
        step: |(plan, limit), state, &[target, position, angle]| {
            state.start(position, angle);
            let prediction = state.prediction;
            let surprise = [position - prediction[0], angle - prediction[1]];
            let [a, b, c, d] = each(|i| {
                let gains = plan.correction[i];
                prediction[i] + gains[0] * surprise[0] + gains[1] * surprise[1]
            });
            let mut force = float::dot(plan.command, [a, b, c, d, target]);
            if force.abs() > *limit {
                core::hint::cold_path();
                force = limit.copysign(force);
            }
            state.prediction = each(|i| float::dot(plan.advance[i], [a, b, c, d, force]));
            state.force = force;
        },
        read: |_, state| [state.force.into()],
    }
}
