//! Recorded programs, each in step with its compiled equation. One that differs ends the check.

use crate::equations::*;
use crate::runs::{Digest, Report, STEPS, Start, methods};
use core::array::from_fn;
use core::hint::black_box;
use pendulo_core::Error;
use pendulo_core::control::{Controller, Memory};
use pendulo_core::integrate::Method;
use pendulo_core::model::{Model, PreparedModel};
use pendulo_core::number::Number;
use pendulo_core::program::{ControllerProgram, ModelProgram};

/// For one number type: the pendulum, the cart-pole, `EveryFunction`, `EveryBlock`, and that rescaled.
pub type Words = [&'static [u64]; 5];

include!(concat!(env!("OUT_DIR"), "/programs.rs"));

type Law<N> = ControllerProgram<N, 3, 2, 32, 250, 512>;

pub fn run_in<N: Number>(words: &Words, report: Report) -> Result<(), Error> {
    let step = black_box(STEP);
    let pendulum = black_box(PENDULUM).prepare::<N>(step, pendulum_ranges())?;
    model(
        "program-pendulum",
        words[0],
        &pendulum,
        Start([2.0], [0.0]),
        report,
    )?;
    let cart = black_box(CART_POLE).prepare::<N>(step, cart_pole_ranges())?;
    model(
        "program-cart-pole",
        words[1],
        &cart,
        Start([0.0, 2.0], [0.0; 2]),
        report,
    )?;
    let own = black_box(EveryFunction(1.5)).prepare::<N>(step, EveryFunction::ranges())?;
    let start = Start([0.7, -2.0, 1.0], [1.0, 3.0, 0.0]);
    model("program-every-function", words[2], &own, start, report)?;

    let compiled = black_box(EveryBlock(1.5)).prepare::<N>(step, EveryBlock::RANGES)?;
    let (mut program, mut rescaled) = (
        Law::from_words(black_box(words[3]))?,
        Law::from_words(black_box(words[4]))?,
    );
    let (mut memories, mut digests) = (
        [Memory::new(); 3],
        [Digest::of_words(compiled.words()), Digest::default()],
    );
    for tick in 0..STEPS {
        // The target leaves its range for a while.
        let target = [2.5, -2.0, 0.5][tick as usize / 50 % 3];
        let reading = f64::from(tick * 37 % 23) / 8.0 - 1.0;
        let values = [target, reading, f64::from(tick) / 8.0];
        let inputs = from_fn(|i| EveryBlock::RANGES[i].encode_saturating(values[i]));
        let [first, second, third] = &mut memories;
        let outputs = if tick == STEPS / 2 {
            program.take_over(second, inputs, N::ZERO);
            compiled.take_over(first, inputs, N::ZERO)
        } else {
            program.update(second, inputs);
            compiled.update(first, inputs)
        };
        require(first == second && first.saturations() == second.saturations())?;
        for (digest, outputs) in digests
            .iter_mut()
            .zip([outputs, rescaled.update(third, inputs)])
        {
            outputs
                .into_iter()
                .for_each(|output| digest.add_number(output));
        }
    }
    for (case, digest) in ["program-every-block", "program-rescaled"]
        .into_iter()
        .zip(digests)
    {
        report(case, Method::Euler, digest);
    }
    Ok(())
}

fn model<
    M: Model<AXES, INPUTS, SLOTS>,
    N: Number,
    const AXES: usize,
    const INPUTS: usize,
    const SLOTS: usize,
>(
    case: &'static str,
    words: &[u64],
    compiled: &PreparedModel<M, N, AXES, INPUTS, SLOTS>,
    Start(position, velocity): Start<AXES>,
    report: Report,
) -> Result<(), Error> {
    let mut program = ModelProgram::<N, 3, 1, 120>::from_words(black_box(words))?;
    let padded = |values: [f64; AXES]| from_fn(|i| values.get(i).copied().unwrap_or(0.0));
    let inputs = compiled
        .input_ranges()
        .map(|range| range.encode_saturating(0.5));
    for method in methods(|tolerance| compiled.adaptive(tolerance))? {
        let mut expected = compiled.state(position, velocity)?;
        let mut state = program.state(padded(position), padded(velocity))?;
        let mut digest = Digest::of_words(compiled.words());
        for _ in 0..STEPS {
            let status = program.step(method, &mut state, [*inputs.first().unwrap_or(&N::ZERO)]);
            require(status == compiled.step(method, &mut expected, inputs))?;
            require(
                state.position().starts_with(&expected.position())
                    && state.velocity().starts_with(&expected.velocity())
                    && state.turns().starts_with(&expected.turns())
                    && state.saturations() == expected.saturations(),
            )?;
            digest.add(&state, status);
        }
        report(case, method, digest);
    }
    Ok(())
}

/// Any error fails the check. This one says that a program is not its equation's.
fn require(is_same: bool) -> Result<(), Error> {
    is_same.then_some(()).ok_or(Error::ForeignWords)
}
