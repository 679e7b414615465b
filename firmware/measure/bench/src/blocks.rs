//! One update of a controller that is only a block or a function, with its output's limit. Its inputs
//! are within ±1, and the error is against the core in `f64`.

#[path = "../../checks/src/mimo_regulator.rs"]
mod mimo_regulator;

use crate::block_list::{BUTTERWORTH, filters, others};
use crate::case::case;
use crate::inputs::block as input;
use crate::meter::{Meter, Tally};
use crate::problem::*;
use core::hint::black_box;
use dsp_fixedpoint::Q32;
use dsp_process::SplitProcess;
use idsp::iir::{Biquad, BiquadClamp, DirectForm1};
use pendulo_core::control::{Controller, Memory, MimoRegulator, PreparedController, Sample};
use pendulo_core::number::{Fixed, Number, Range};
use pendulo_core::signal::{Arithmetic, Sum};

const UPDATES: usize = 2000;
const INPUT: Range = Range::within(1.0);

type Update<C, N, const I: usize, const O: usize, const M: usize, const S: usize> =
    fn(&PreparedController<C, N, I, O, M, S>, &mut Memory<N, O, M>, &[N; I]) -> N;

fn measure<C, N: Number, const I: usize, const O: usize, const M: usize, const S: usize>(
    name: &str,
    update: Update<C, N, I, O, M, S>,
    meter: &Meter,
    block: C,
) where
    C: Controller<I, O, M, S> + Copy,
{
    let ours = block.prepare::<N>(STEP, [INPUT; I]).unwrap();
    let exact = block.prepare::<f64>(STEP, [INPUT; I]).unwrap();
    let (mut memory, mut exact_memory) = (Memory::new(), Memory::new());
    let mut tally = Tally::default();
    for call in 0..UPDATES {
        let inputs = core::array::from_fn(|index| input(call, index));
        let stored = inputs.map(|input| INPUT.encode_saturating(input));
        let (count, output) = meter.count(update, |update| {
            update(black_box(&ours), &mut memory, &stored)
        });
        let expected = exact.update(&mut exact_memory, inputs)[0];
        tally.add(count, ours.output_ranges()[0].decode(output) - expected);
    }
    assert_eq!(memory.saturations(), 0);
    tally.print(name);
}

type Idsp = BiquadClamp<Q32<29>, i32>;

/// Its values are in Q2.29.
fn measure_idsp(name: &str, update: fn(&Idsp, &mut DirectForm1<i32>, i32) -> i32, meter: &Meter) {
    const ONE: f64 = (1 << 29) as f64;
    let [b0, b1, b2, _, a1, a2] = BUTTERWORTH;
    let taps = [b0, b1, b2, -a1, -a2];
    let filter = BiquadClamp {
        coeff: Biquad::from(taps),
        u: 0,
        min: -i32::MAX,
        max: i32::MAX,
    };
    let (mut state, mut past, mut tally) = (DirectForm1::default(), [0.0; 5], Tally::default());
    for call in 0..UPDATES {
        past[0] = input(call, 0);
        let (count, output) = meter.count(update, |update| {
            update(black_box(&filter), &mut state, (past[0] * ONE) as i32)
        });
        let expected = taps.iter().zip(past).map(|(tap, value)| tap * value).sum();
        past = [0.0, past[0], past[1], expected, past[3]];
        tally.add(count, f64::from(output) / ONE - expected);
    }
    tally.print(name);
}

pub fn run(meter: &Meter) {
    macro_rules! cases {
        ($($name:literal: $number:ty, $inputs:literal, $cells:literal, $slots:literal,
            |$now:ident, $x:ident| $output:expr;)*) => {$({
            #[derive(Clone, Copy)]
            struct Block;

            impl Controller<$inputs, 1, $cells, $slots> for Block {
                fn limits(&self) -> [f64; 1] {
                    [BLOCK_LIMIT]
                }

                #[inline]
                fn outputs<A: Arithmetic>(&self, $now: &mut Sample<A, $inputs, $cells>) -> [Sum<A>; 1] {
                    let $x = $now.input(0);
                    [$output.into()]
                }
            }
            case!(
                $name,
                fn(
                    block: &PreparedController<Block, $number, $inputs, 1, $cells, $slots>,
                    memory: &mut Memory<$number, 1, $cells>,
                    inputs: &[$number; $inputs]
                ) -> $number {
                    block.update(memory, *inputs)[0]
                },
                measure,
                meter,
                Block
            );
        })*};
    }
    filters!(cases);
    case!(
        "block-biquad-idsp",
        fn(filter: &Idsp, state: &mut DirectForm1<i32>, input: i32) -> i32 {
            filter.process(state, input)
        },
        measure_idsp,
        meter
    );
    others!(cases);
    case!(
        "block-mimo-regulator",
        fn(
            regulator: &PreparedController<MimoRegulator<3, 2, 2, 1, 65>, Fixed, 3, 2, 5, 65>,
            memory: &mut Memory<Fixed, 2, 5>,
            inputs: &[Fixed; 3]
        ) -> Fixed {
            regulator.update(memory, *inputs)[0]
        },
        measure,
        meter,
        mimo_regulator::regulator::<Fixed>(STEP)
    );
}
