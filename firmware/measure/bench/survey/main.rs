//! Counts many small systems, from which `pendulo compare` learns what each kind of work costs.
//!
//! A line is a system, a number type, a method or `update`, and the mean instructions. The type `program`
//! is `Fixed`, interpreted. A case that its number type refuses, or that saturates, has no line.

#![no_std]
#![no_main]

#[path = "../../checks/src/bin/shared/exit.rs"]
mod exit;
mod fitted;
#[path = "../src/meter.rs"]
#[allow(dead_code)] // There are no errors to tally.
mod meter;
mod system;
mod unseen;

use core::array::from_fn;
use core::hint::black_box;
use core::marker::PhantomData;
use cortex_m_semihosting::hprintln;
use meter::Meter;
use pendulo_core::control::{Controller, Memory};
use pendulo_core::integrate::{Euler, Integrator, Midpoint, Rk4, SemiImplicitEuler, State, Verlet};
use pendulo_core::model::{Model, Ranges};
use pendulo_core::number::{Fixed, MicroF32, Number, Q, Q8_8, Q8_24, Q16_16, Range};
use pendulo_core::program::{ControllerProgram, ModelProgram};
use system::{CONTROL_STEP, MODEL_STEP, Visitor};

const CALLS: u32 = 300;
/// Each system's name, and its rescaled program.
static PROGRAMS: &[(&str, &[u64])] = include!(concat!(env!("OUT_DIR"), "/survey.rs"));

/// A sine for each input, of about three cycles in all. No two are a whole range apart.
fn inputs<N: Number, const I: usize>(call: u32) -> [N; I] {
    let phase = |i: usize| 0.05 * (f64::from(call) + 9.0) * (1.0 + 0.3 * i as f64);
    from_fn(|i| Range::within(1.0).encode_saturating(0.6 * libm::sin(phase(i)) / (1 + i) as f64))
}

/// Calls `work` on its coefficients, its state and inputs, and prints the case's line.
#[inline(never)]
fn count<C, S, N: Number, const I: usize>(
    meter: &Meter,
    [system, numeric, method]: [&str; 3],
    (coefficients, mut state): (&mut C, S),
    work: fn(&mut C, &mut S, &[N; I]),
    saturations: fn(&S) -> u32,
) {
    let mut total = 0;
    for call in 0..CALLS {
        let (coefficients, inputs) = (black_box(&mut *coefficients), inputs(call));
        total += meter
            .count(work, |work| work(coefficients, &mut state, &inputs))
            .0;
    }
    if saturations(&state) == 0 {
        hprintln!("{} {} {} {}", system, numeric, method, total / CALLS);
    }
}

macro_rules! for_each_method {
    ($every:ident, $case:ident) => {
        if $every {
            $case!(Euler);
            $case!(SemiImplicitEuler);
            $case!(Midpoint);
            $case!(Verlet);
        }
        $case!(Rk4);
    };
}

/// With the name of `N`.
struct Compiled<'a, N>(&'a Meter, &'a str, PhantomData<N>);

impl<N: Number> Visitor for Compiled<'_, N> {
    #[inline(never)]
    fn model<const EVERY_METHOD: bool, const A: usize, const I: usize, const S: usize>(
        &mut self,
        name: &'static str,
        model: impl Model<A, I, S> + Copy,
        start: [f64; A],
        ranges: Ranges<A, I>,
    ) {
        let Ok(mut model) = model.prepare::<N>(MODEL_STEP, ranges) else {
            return;
        };
        let state = model.state(start, [0.0; A]).unwrap();
        macro_rules! case {
            ($method:ident) => {
                count(
                    self.0,
                    [name, self.1, $method.name()],
                    (&mut model, state),
                    |model, state, inputs| model.step($method, state, *inputs),
                    State::saturations,
                )
            };
        }
        for_each_method!(EVERY_METHOD, case);
    }

    #[inline(never)]
    fn controller<const I: usize, const O: usize, const M: usize, const S: usize>(
        &mut self,
        name: &'static str,
        controller: impl Controller<I, O, M, S> + Copy,
        input: Range,
    ) {
        if let Ok(mut controller) = controller.prepare::<N>(CONTROL_STEP, [input; I]) {
            count(
                self.0,
                [name, self.1, "update"],
                (&mut controller, Memory::new()),
                |controller, memory, inputs| _ = controller.update(memory, *inputs),
                Memory::saturations,
            );
        }
    }
}

/// As in the benchmark, there is room for four axes or eight cells. More axes get the next power of two.
struct Interpreted<'a>(&'a Meter);

fn words(name: &str) -> &'static [u64] {
    PROGRAMS.iter().find(|it| it.0 == name).unwrap().1
}

impl Interpreted<'_> {
    fn steps<const ROOM: usize>(&self, name: &str, start: &[f64], every_method: bool) {
        let mut program = ModelProgram::<Fixed, ROOM, 1, 128>::from_words(words(name)).unwrap();
        let start = from_fn(|i| start.get(i).copied().unwrap_or(0.0));
        let state = program.state(start, [0.0; ROOM]).unwrap();
        macro_rules! case {
            ($method:ident) => {
                count(
                    self.0,
                    [name, "program", $method.name()],
                    (&mut program, state),
                    |program, state, inputs| program.step($method, state, *inputs),
                    State::saturations,
                )
            };
        }
        for_each_method!(every_method, case);
    }
}

impl Visitor for Interpreted<'_> {
    fn model<const EVERY_METHOD: bool, const A: usize, const I: usize, const S: usize>(
        &mut self,
        name: &'static str,
        _: impl Model<A, I, S> + Copy,
        start: [f64; A],
        _: Ranges<A, I>,
    ) {
        match A {
            ..=4 => self.steps::<4>(name, &start, EVERY_METHOD),
            5..=8 => self.steps::<8>(name, &start, EVERY_METHOD),
            9..=16 => self.steps::<16>(name, &start, EVERY_METHOD),
            _ => self.steps::<32>(name, &start, EVERY_METHOD),
        }
    }

    fn controller<const I: usize, const O: usize, const M: usize, const S: usize>(
        &mut self,
        name: &'static str,
        _: impl Controller<I, O, M, S> + Copy,
        _: Range,
    ) {
        let mut program =
            ControllerProgram::<Fixed, 4, 2, 8, 128>::from_words(words(name)).unwrap();
        count(
            self.0,
            [name, "program", "update"],
            (&mut program, Memory::new()),
            |program, memory, inputs| _ = program.update(memory, *inputs),
            Memory::saturations,
        );
    }
}

fn both(mut visitor: impl Visitor) {
    fitted::visit(&mut visitor);
    unseen::visit(&mut visitor);
}

#[cortex_m_rt::entry]
fn main() -> ! {
    let meter = &Meter::calibrated();
    both(Interpreted(meter));
    both(Compiled::<Fixed>(meter, "fixed", PhantomData));
    both(Compiled::<Q16_16>(meter, "q16.16", PhantomData));
    both(Compiled::<Q8_8>(meter, "q8.8", PhantomData));
    both(Compiled::<f32>(meter, "f32", PhantomData));
    both(Compiled::<MicroF32>(meter, "f32-micromath", PhantomData));
    both(Compiled::<f64>(meter, "f64", PhantomData));
    // These formats take the prices of others.
    unseen::visit(&mut Compiled::<Q8_24>(meter, "q8.24", PhantomData));
    unseen::visit(&mut Compiled::<Q<fixed::types::I20F12>>(
        meter,
        "q20.12",
        PhantomData,
    ));
    exit::exit(Ok::<_, &str>(()))
}
