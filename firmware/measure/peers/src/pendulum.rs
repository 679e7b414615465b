//! A step of the standard pendulum in Q16.16. The error is the angle's, in rad.
//!
//! These are the benchmark's `verlet-q16.16` and `euler-idsp`, here so that their cycles are counted.

use crate::case::{Case, Measure, no_input};
use crate::plain::{Coefficients, idsp_sine};
use crate::problem::*;
use fixed::types::I16F16;
use pendulo_core::Error;
use pendulo_core::integrate::Verlet;
use pendulo_core::model::{Model, Ranges};
use pendulo_core::number::Q16_16;

pub fn ours() -> Result<impl Measure, Error> {
    let plan = PENDULUM.prepare::<Q16_16>(STEP, Ranges::new())?;
    Ok(Case {
        state: plan.state([RELEASE], [0.0])?,
        plan,
        encode: no_input,
        step: |plan, state, []| plan.step(Verlet, state, []),
        read: |plan, state| {
            assert_eq!(state.saturations(), 0);
            plan.position(state)
        },
    })
}

/// Semi-implicit Euler, which wraps on overflow.
pub fn in_q16_16() -> impl Measure {
    let (plan, state) = Coefficients::released(I16F16::from_num);
    Case {
        plan,
        state,
        encode: no_input,
        step: |plan, state, []| plan.euler(state, idsp_sine),
        read: |_, state| [state[0].into()],
    }
}
