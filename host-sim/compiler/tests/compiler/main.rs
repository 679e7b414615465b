//! Programs, ranges and bounds, through the public API. They form one program, so that they link once.

mod bounds;
mod damage;
mod expression;
mod fpbench;
mod programs;
mod reports;
mod tight_runs;

use pendulo_compiler::Graph;
use pendulo_core::control::{Controller, Memory};
use pendulo_core::number::{Fixed, Range};
use pendulo_core::program::ControllerProgram;

/// Any values within these `ranges`. Each is at one of its ends a tenth of the time.
fn sample<const LEN: usize>(random: &mut fastrand::Rng, ranges: [[f64; 2]; LEN]) -> [f64; LEN] {
    ranges.map(|[low, high]| match random.u8(..20) {
        0 => low,
        1 => high,
        _ => low + (high - low) * random.f64(),
    })
}

/// The one output of a recorded controller that remembers nothing, in `Fixed`, from SI values to SI values.
fn interpreted<const INPUTS: usize>(
    graph: &Graph,
) -> impl FnMut([f64; INPUTS]) -> f64 + use<INPUTS> {
    let words = graph.program::<Fixed>().unwrap();
    let mut program = ControllerProgram::<Fixed, INPUTS, 1, 0, 250>::from_words(&words).unwrap();
    move |inputs| {
        let stored = std::array::from_fn(|i| {
            program.input_ranges()[i]
                .encode("input", inputs[i])
                .unwrap()
        });
        let mut memory = Memory::new();
        let [output] = program.update(&mut memory, stored);
        assert_eq!(memory.saturations(), 0);
        program.output_ranges()[0].decode(output)
    }
}

fn graph_of<const INPUTS: usize, const MEMORY: usize, const SLOTS: usize>(
    controller: &impl Controller<INPUTS, 1, MEMORY, SLOTS>,
    ranges: [[f64; 2]; INPUTS],
) -> Graph {
    let ranges = ranges.map(|[low, high]| Range::between(low, high));
    Graph::of_controller(controller, 0.001, ranges).unwrap()
}

/// A controller with one output within ±`$limit`, from an expression in its inputs.
macro_rules! formula {
    ($limit:expr, |$($input:ident),*| $body:expr) => {{
        const INPUTS: usize = [$(stringify!($input)),*].len();
        #[derive(Clone, Copy)]
        struct Formula(f64);
        impl pendulo_core::control::Controller<INPUTS, 1, 0, 100> for Formula {
            fn limits(&self) -> [f64; 1] {
                [self.0]
            }

            fn outputs<A: pendulo_core::signal::Arithmetic>(
                &self,
                now: &mut pendulo_core::control::Sample<A, INPUTS>,
            ) -> [pendulo_core::signal::Sum<A>; 1] {
                let [$($input),*] = std::array::from_fn(|i| now.input(i));
                [$body.into()]
            }
        }
        Formula($limit)
    }};
}
use formula;
