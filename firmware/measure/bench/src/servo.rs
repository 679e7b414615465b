//! One update of a PD controller with a limit. The error is the output's, in N·m, against the same
//! law in `f64`.

use crate::case::case;
use crate::meter::{Meter, Tally};
use crate::problem::*;
use core::f64::consts::PI;
use core::hint::black_box;
use dsp_fixedpoint::Q32;
use dsp_process::SplitProcess;
use idsp::iir::{Biquad, BiquadClamp, DirectForm1};
use pendulo_core::control::{Controller, Memory, Pid, PreparedController};
use pendulo_core::number::{Fixed, Number, Range};

/// The share of its last output that the derivative's filter keeps.
const KEPT: f64 = FILTER_TIME / (FILTER_TIME + STEP);

/// What sets a controller's law apart.
#[derive(Clone, Copy)]
struct Law {
    kept: f64,
    /// Whether the derivative is of the error, and not of the measurement alone.
    kicks: bool,
    /// Whether the limited output is what the filter remembers.
    limits_memory: bool,
    /// Whether each term is limited before they are added.
    limits_terms: bool,
}

const FILTERED: Law = Law {
    kept: KEPT,
    kicks: false,
    limits_memory: false,
    limits_terms: false,
};

/// How a controller stores an angle in rad, and what its output is in N·m.
struct Units<T>(fn(f64) -> T, fn(T) -> f64);

const SINGLE: Units<f32> = Units(|angle| angle as f32, f64::from);
const FIXED: Units<Fixed> = Units(Fixed::from_radians, |torque| {
    Range::within(LIMIT).decode(torque)
});

fn measure<C, S, T: Copy>(
    name: &str,
    update: fn(&C, &mut S, T, T) -> T,
    meter: &Meter,
    (coefficients, mut state): (C, S),
    Units(encode, decode): Units<T>,
    law: Law,
) {
    let coefficients = black_box(&coefficients);
    let mut tally = Tally::default();
    let (mut last, mut derivative) = (0.0, 0.0);
    for call in 0..CALLS {
        let (target, measured) = crate::inputs::servo(call);
        let (count, output) = meter.count(update, |update| {
            update(coefficients, &mut state, encode(target), encode(measured))
        });

        let watched = if law.kicks {
            target - measured
        } else {
            -measured
        };
        derivative = law.kept * derivative + (1.0 - law.kept) * KD * (watched - last) / STEP;
        last = watched;
        let term = |value: f64| {
            if law.limits_terms {
                value.clamp(-LIMIT, LIMIT)
            } else {
                value
            }
        };
        let proportional = term(KP * (target - measured));
        let expected = (proportional + term(derivative)).clamp(-LIMIT, LIMIT);
        if law.limits_memory {
            derivative = expected - proportional;
        }
        tally.add(count, decode(output) - expected);
    }
    tally.print(name);
}

type Prepared<C, N> = PreparedController<C, N, 2, 1, 1>;

fn prepared<C: Controller<2, 1, 1>, N: Number>(pd: C) -> (Prepared<C, N>, Memory<N, 1, 1>) {
    (pd.prepare(STEP, [Range::ANGLE; 2]).unwrap(), Memory::new())
}

/// Angles are fractions of π, and the output is in N·m with 24 bits after the point.
type IdspPd = BiquadClamp<Q32<28>, i32>;

fn idsp_pd() -> (IdspPd, DirectForm1<i32>) {
    let (gain, rate_gain) = (PI / 128.0, KD * (1.0 - KEPT) / STEP);
    let taps = [
        gain * (KP + rate_gain),
        -gain * (KP * KEPT + rate_gain),
        0.0,
        KEPT,
        0.0,
    ];
    let limit = (LIMIT * f64::from(1 << 24)) as i32;
    let pd = BiquadClamp {
        coeff: Biquad::from(taps),
        u: 0,
        min: -limit,
        max: limit,
    };
    (pd, DirectForm1::default())
}

pub fn run(meter: &Meter) {
    macro_rules! ours {
        ($($name:literal: $number:ty, $units:ident, $pd:expr => $type:ty;)*) => {$(
            case!(
                $name,
                fn(
                    pd: &Prepared<$type, $number>,
                    memory: &mut Memory<$number, 1, 1>,
                    target: $number,
                    measured: $number
                ) -> $number {
                    pd.update(memory, [target, measured])[0]
                },
                measure,
                meter,
                prepared($pd),
                $units,
                FILTERED
            );
        )*};
    }
    ours! {
        "pd-fixed": Fixed, FIXED, PD => Pid;
        "pd-fixed-wrapping": Fixed, FIXED, PD.wrapping() => Pid<true>;
        "pd-f32": f32, SINGLE, PD => Pid;
        "pd-f32-wrapping": f32, SINGLE, PD.wrapping() => Pid<true>;
    }

    case!(
        "pd-idsp",
        fn(pd: &IdspPd, state: &mut DirectForm1<i32>, target: i32, measured: i32) -> i32 {
            pd.process(state, target.wrapping_sub(measured))
        },
        measure,
        meter,
        idsp_pd(),
        Units(
            |angle| Fixed::from_radians(angle).to_bits(),
            |torque| f64::from(torque) / f64::from(1 << 24)
        ),
        Law { kicks: true, limits_memory: true, ..FILTERED }
    );

    let limit = LIMIT as f32;
    let mut pid = pid::Pid::new(0f32, limit);
    pid.p(KP as f32, limit).d((KD / STEP) as f32, limit);
    case!(
        "pd-pid",
        fn(_: &(), pid: &mut pid::Pid<f32>, target: f32, measured: f32) -> f32 {
            pid.setpoint(target).next_control_output(measured).output
        },
        measure,
        meter,
        ((), pid),
        SINGLE,
        Law { kept: 0.0, limits_terms: true, ..FILTERED }
    );

    let pid = multicalc::Pid::new(KP as f32, 0.0, KD as f32, STEP as f32)
        .and_then(|pid| pid.with_output_limits(-limit, limit))
        .and_then(|pid| pid.with_derivative_filter((1.0 - KEPT) as f32));
    case!(
        "pd-multicalc",
        fn(_: &(), pid: &mut multicalc::Pid<f32>, target: f32, measured: f32) -> f32 {
            pid.update(target, measured)
        },
        measure,
        meter,
        ((), pid.unwrap()),
        SINGLE,
        FILTERED
    );
}
