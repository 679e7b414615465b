//! One step or update of a recorded program in `Fixed`, which must give its compiled equation's bits.
//! The error is that of the first position or the output, against the core in `f64`.

use crate::case::case;
use crate::meter::{Meter, Tally};
use crate::problem::*;
use crate::recorded::*;
use core::array::from_fn;
use core::hint::black_box;
use pendulo_core::control::{Controller, Memory};
use pendulo_core::integrate::{Method, Rk4, State, Verlet};
use pendulo_core::model::{Model, PreparedModel, Ranges};
use pendulo_core::number::{Fixed, Range};
use pendulo_core::program::{ControllerProgram, ModelProgram};

const STEPS: usize = 2000;
/// The pendulum, the cart-pole, the Lorenz system and the PID, and then the three files of `text`.
static WORDS: [&[u64]; 7] = include!(concat!(env!("OUT_DIR"), "/programs.rs"));

/// One type takes each of the models, with room to spare.
type Program = ModelProgram<Fixed, 4, 1, 32>;
type Law = ControllerProgram<Fixed, 4, 2, 8, 32>;

/// A model, where it starts, and its ranges.
type Work<M, const AXES: usize, const INPUTS: usize> = (M, [f64; AXES], Ranges<AXES, INPUTS>);

/// Calls `step` beside the compiled model, and gives it the state that it must reach.
fn beside<M: Model<AXES, INPUTS> + Copy, const AXES: usize, const INPUTS: usize>(
    name: &str,
    (model, start, ranges): Work<M, AXES, INPUTS>,
    method: Method,
    mut step: impl FnMut(&PreparedModel<M, Fixed, AXES, INPUTS>, [State<Fixed, AXES>; 2]) -> u32,
) {
    let compiled = model.prepare::<Fixed>(STEP, ranges).unwrap();
    let exact = model.prepare::<f64>(STEP, ranges).unwrap();
    let mut state = compiled.state(start, [0.0; AXES]).unwrap();
    let mut exact_state = exact.state(start, [0.0; AXES]).unwrap();
    let mut tally = Tally::default();
    for _ in 0..STEPS {
        let before = state;
        let _ = compiled.step(method, &mut state, [Fixed::default(); INPUTS]);
        let _ = exact.step(method, &mut exact_state, [0.0; INPUTS]);
        let error = compiled.position(&state)[0] - exact.position(&exact_state)[0];
        tally.add(step(&compiled, [before, state]), error);
    }
    assert_eq!(state.saturations(), 0);
    tally.print(name);
}

fn interpreted<M: Model<AXES, INPUTS> + Copy, const AXES: usize, const INPUTS: usize>(
    name: &str,
    step: fn(&mut Program, &mut State<Fixed, 4>, Fixed),
    meter: &Meter,
    (words, method): (&[u64], Method),
    work: Work<M, AXES, INPUTS>,
) {
    let mut program = Program::from_words(black_box(words)).unwrap();
    let start = from_fn(|i| work.1.get(i).copied().unwrap_or(0.0));
    let mut state = program.state(start, [0.0; 4]).unwrap();
    beside(name, work, method, |_, [_, expected]| {
        let (count, ()) = meter.count(step, |step| {
            step(&mut program, &mut state, Fixed::default())
        });
        assert!(state.position()[..AXES] == expected.position());
        count
    });
}

/// The same physics from an equation file, whose bits are its own.
fn from_text<M: Model<AXES, INPUTS> + Copy, const AXES: usize, const INPUTS: usize>(
    name: &str,
    step: fn(&mut Program, &mut State<Fixed, 4>, Fixed),
    meter: &Meter,
    (words, method): (&[u64], Method),
    (model, start, ranges): Work<M, AXES, INPUTS>,
) {
    let mut program = Program::from_words(black_box(words)).unwrap();
    let padded = from_fn(|i| start.get(i).copied().unwrap_or(0.0));
    let mut state = program.state(padded, [0.0; 4]).unwrap();
    let exact = model.prepare::<f64>(STEP, ranges).unwrap();
    let (mut exact_state, mut tally) = (exact.state(start, [0.0; AXES]).unwrap(), Tally::default());
    for _ in 0..STEPS {
        let (count, ()) = meter.count(step, |step| {
            step(&mut program, &mut state, Fixed::default())
        });
        let _ = exact.step(method, &mut exact_state, [0.0; INPUTS]);
        tally.add(
            count,
            program.position(&state)[0] - exact.position(&exact_state)[0],
        );
    }
    assert_eq!(state.saturations(), 0);
    tally.print(name);
}

fn compiled_lorenz(
    name: &str,
    step: fn(&PreparedModel<Lorenz, Fixed, 3>, &mut State<Fixed, 3>),
    meter: &Meter,
    work: Work<Lorenz, 3, 0>,
) {
    beside(name, work, Method::Rk4, |model, [mut state, _]| {
        meter
            .count(step, |step| step(black_box(model), &mut state))
            .0
    });
}

fn controller(
    name: &str,
    update: fn(&mut Law, &mut Memory<Fixed, 2, 8>, &[Fixed; 4]) -> Fixed,
    meter: &Meter,
) {
    let mut program = Law::from_words(black_box(WORDS[3])).unwrap();
    let compiled = PID.prepare::<Fixed>(STEP, [Range::ANGLE; 2]).unwrap();
    let exact = PID.prepare::<f64>(STEP, [Range::ANGLE; 2]).unwrap();
    let mut memories = (Memory::new(), Memory::new(), Memory::new());
    let mut tally = Tally::default();
    for call in 0..STEPS {
        let inputs: [f64; 2] = crate::inputs::servo(call).into();
        let stored = from_fn(|i| Fixed::from_radians(inputs[i % 2]));
        let (count, output) = meter.count(update, |update| {
            update(&mut program, &mut memories.0, &stored)
        });
        assert!([output] == compiled.update(&mut memories.1, [stored[0], stored[1]]));
        let [expected] = exact.update(&mut memories.2, inputs);
        tally.add(count, program.output_ranges()[0].decode(output) - expected);
    }
    tally.print(name);
}

pub fn run(meter: &Meter) {
    let pendulum = (PENDULUM, [RELEASE], pendulum_ranges());
    let cart_pole = (CART_POLE, [0.0, 1.0], cart_pole_ranges());
    let lorenz = (Lorenz, [1.0; 3], lorenz_ranges());
    macro_rules! cases {
        ($($name:literal: $index:literal, $method:ident, $work:ident, $measure:ident;)*) => {$(
            case!(
                $name,
                fn(program: &mut Program, state: &mut State<Fixed, 4>, input: Fixed) {
                    program.step($method, state, [input]);
                },
                $measure,
                meter,
                (WORDS[$index], Method::$method),
                $work
            );
        )*};
    }
    cases! {
        "program-pendulum-verlet": 0, Verlet, pendulum, interpreted;
        "program-pendulum-rk4": 0, Rk4, pendulum, interpreted;
        "program-cart-pole-rk4": 1, Rk4, cart_pole, interpreted;
        "program-lorenz-rk4": 2, Rk4, lorenz, interpreted;
        "program-text-pendulum-verlet": 4, Verlet, pendulum, from_text;
        "program-text-pendulum-rk4": 4, Rk4, pendulum, from_text;
        "program-text-cart-pole-rk4": 5, Rk4, cart_pole, from_text;
        "program-text-energies-rk4": 6, Rk4, cart_pole, from_text;
    }
    case!(
        "program-lorenz-rk4-compiled",
        fn(model: &PreparedModel<Lorenz, Fixed, 3>, state: &mut State<Fixed, 3>) {
            model.step(Rk4, state, []);
        },
        compiled_lorenz,
        meter,
        lorenz
    );
    case!(
        "program-pid",
        fn(program: &mut Law, memory: &mut Memory<Fixed, 2, 8>, inputs: &[Fixed; 4]) -> Fixed {
            program.update(memory, *inputs)[0]
        },
        controller,
        meter
    );
}
