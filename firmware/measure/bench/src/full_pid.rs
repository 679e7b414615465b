//! One update of a PID with a filter, a limit and anti-windup. The `all` cases add a weighted target,
//! a feed-forward and a slew limit. The error is the output's, in N·m, against the core in `f64`.

use crate::case::case;
use crate::meter::{Meter, Tally};
use crate::problem::*;
use core::hint::black_box;
use pendulo_core::control::{Controller, Memory, Pid, PreparedController};
use pendulo_core::number::{Fixed, Number, Range};

type Plain = Pid<false, false, true>;
type Wrapping = Pid<true, false, true>;
type All = Pid<false, false, true, 3>;

const PLAIN: Plain = PD.with_integral(5.0);
const ALL: All = (PLAIN.with_target_weight(0.7).with_slew_limit(50.0)).with_feed_forward(0.05);

type Prepared<C, N, const INPUTS: usize> = PreparedController<C, N, INPUTS, 1, 1>;
type Update<C, N, const INPUTS: usize> =
    fn(&Prepared<C, N, INPUTS>, &mut Memory<N, 1, 1>, &[N; INPUTS]) -> N;

fn measure<C: Controller<INPUTS, 1, 1> + Copy, N: Number, const INPUTS: usize>(
    name: &str,
    update: Update<C, N, INPUTS>,
    meter: &Meter,
    pid: C,
) {
    let ours = pid.prepare::<N>(STEP, [Range::ANGLE; INPUTS]).unwrap();
    let exact = pid.prepare::<f64>(STEP, [Range::ANGLE; INPUTS]).unwrap();
    let (mut memory, mut exact_memory) = (Memory::new(), Memory::new());
    let mut tally = Tally::default();
    for call in 0..CALLS {
        let (target, measured) = crate::inputs::servo(call);
        let inputs = core::array::from_fn(|i| [target, measured, target - measured][i]);
        let stored = inputs.map(|input| Range::ANGLE.encode_saturating(input));
        let (count, output) = meter.count(update, |update| {
            update(black_box(&ours), &mut memory, &stored)
        });
        let [expected] = exact.update(&mut exact_memory, inputs);
        tally.add(count, ours.output_ranges()[0].decode(output) - expected);
    }
    tally.print(name);
}

pub fn run(meter: &Meter) {
    macro_rules! cases {
        ($($name:literal: $number:ty, $inputs:literal, $pid:expr => $type:ty;)*) => {$(
            case!(
                $name,
                fn(
                    pid: &Prepared<$type, $number, $inputs>,
                    memory: &mut Memory<$number, 1, 1>,
                    inputs: &[$number; $inputs]
                ) -> $number {
                    pid.update(memory, *inputs)[0]
                },
                measure,
                meter,
                $pid
            );
        )*};
    }
    cases! {
        "pid-fixed": Fixed, 2, PLAIN => Plain;
        "pid-fixed-wrapping": Fixed, 2, PLAIN.wrapping() => Wrapping;
        "pid-fixed-all": Fixed, 3, ALL => All;
        "pid-f32-all": f32, 3, ALL => All;
    }
}
