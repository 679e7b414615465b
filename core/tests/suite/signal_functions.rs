//! The functions of signals, from an input to an output, against the platform's `f64` functions.

use crate::chain::{Bench, NUMBERS, Run, alone, gap, largest};
use crate::{assert_near, seeded, spread};
use pendulo_core::number::{Fixed, Q8_24, Q16_16, Range};
use proptest::prelude::*;

fn sweep([low, high]: [f64; 2], points: u32) -> Vec<[f64; 2]> {
    alone((0..=points).map(|k| low + (high - low) * f64::from(k) / f64::from(points)))
}

/// For a first input between two `ends`.
fn bench(name: &'static str, parameters: &[f64], ends: [f64; 2], limit: f64) -> Bench {
    let mut bench = Bench::new(&[(name, parameters)], 1e-3, largest(ends), limit);
    bench.ranges[0] = Range::between(ends[0], ends[1]);
    bench
}

/// The largest error of a `run`, over what is `allowed` for each input and exact result.
fn worst(run: &Run, exact: impl Fn(f64) -> f64, allowed: impl Fn(f64, f64) -> f64) -> f64 {
    let pairs = run.inputs.iter().zip(&run.first);
    largest(pairs.map(|(&[x, _], found)| (found - exact(x)) / allowed(x, exact(x))))
}

type Function = fn(f64) -> f64;

/// Each with its slope.
const FUNCTIONS: [(&str, Function, Function); 4] = [
    ("exp", f64::exp, f64::exp),
    ("ln", f64::ln, f64::recip),
    ("tanh", f64::tanh, |x| x.cosh().powi(-2)),
    ("tan", f64::tan, |x| x.cos().powi(-2)),
];

#[test]
fn each_function_is_within_its_bound_in_floats_and_q_formats() {
    let spans: [&[[f64; 2]]; 4] = [
        &[[-20.0, 4.85], [-1e-3, 1e-3]],
        &[[1e-4, 1e-2], [0.01, 3.0], [1.0, 127.0]],
        &[[-12.0, 12.0], [-1e-2, 1e-2], [-127.0, 127.0]],
        &[
            [-1.56, 1.56],
            [1.6, 4.7],
            [-102.0, -99.0],
            [29_997.51, 30_000.63],
        ],
    ];
    for ((name, exact, _), spans) in FUNCTIONS.into_iter().zip(spans) {
        for (i, place) in [(0, 0.0), (1, 0.0), (3, 2f64.powi(-24)), (4, 2f64.powi(-16))] {
            let allowed = |_, y: f64| match (i, name) {
                (0, _) => 4.5e-16 * y.abs() + 1e-300,
                (1, _) => 1.8e-7 * y.abs() + 1e-300,
                (_, "exp") => 0.5 * place + 7e-9 * y,
                (_, "ln" | "tanh") => 0.5 * place + 7e-9,
                _ => 0.5 * place + 4.3e-8 * (1.0 + y * y),
            };
            let errors = spans.iter().map(|&ends| {
                let run = bench(name, &[], ends, 1.0).cleanly(NUMBERS[i].1, &sweep(ends, 100_003));
                worst(&run, exact, allowed)
            });
            let error = largest(errors);
            println!("{name} in {}: {error:.3} of its bound", NUMBERS[i].0);
            assert!(error <= 1.0);
        }
    }
}

#[test]
fn a_q_format_counts_a_result_that_it_cannot_hold() {
    for (name, x, held) in [
        ("exp", 11.0, 32768.0),
        ("exp", 3e4, 32768.0),
        ("ln", 0.0, -32768.0),
        ("ln", -1.0, -32768.0),
        ("tan", std::f64::consts::FRAC_PI_2, 32768.0),
    ] {
        let run = bench(name, &[], [-1.0, 1.0], 1.0)
            .run::<Q16_16>(&alone([x]))
            .unwrap();
        assert_eq!(run.saturations, 1, "{name} {x}");
        assert_near(run.first[0].abs(), f64::abs(held), 1e-4);
    }
    let far = alone([-127.0, -30.0]);
    assert_eq!(
        bench("exp", &[], [-1.0, 1.0], 1.0)
            .cleanly(Bench::run::<Q8_24>, &far)
            .first,
        [0.0; 2]
    );
}

/// What a signal loses in becoming a sum, and a sum in becoming an output, as a share of its range.
const TERM: f64 = 1.5e-8;

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn each_function_is_within_its_bound_in_fixed(
        (start, width) in (-1.0..1.0f64, spread(1e-3, 1.0)),
        size in spread(1e-3, 1e4),
    ) {
        let spans = [
            [30.0 * start, 30.0 * start + 15.0 * width],
            [size * width * width / 2.0, size],
            [size * start, size * (start + width)],
            [1.57 * start, 1.57 * (start + width * (1.0 - start))],
        ];
        for ((name, exact, slope), ends) in FUNCTIONS.into_iter().zip(spans) {
            let top = largest(ends.map(exact));
            let run = bench(name, &[], ends, 1.01 * top).cleanly(Bench::run::<Fixed>, &sweep(ends, 2000));
            let error = worst(&run, exact, |x, y| {
                let own = match name {
                    "exp" => 1.5e-9 * top,
                    "ln" => 2e-9 + 2e-9 * top.max(0.5),
                    "tanh" => 3.3e-9,
                    _ => 4.3e-8 * (1.0 + y * y) + 1e-9 * top,
                };
                own + TERM * (slope(x) * largest(ends) + top.max(f64::from(name != "exp")))
            });
            prop_assert!(error <= 1.0, "{name} {ends:?} {error}");
        }
    }

    #[test]
    fn a_power_is_within_a_share_of_its_largest_value(
        power in -6..=9i32,
        [size, least] in [spread(1e-3, 1e4), spread(0.01, 0.9)],
        side in prop::sample::select(&[-1.0, 1.0f64]),
    ) {
        let (near, far) = (side * size * if power < 0 { least } else { -least }, side * size);
        let (ends, exact) = ([near.min(far), near.max(far)], |x: f64| (-3.0 * x).powi(power));
        let top = largest(ends.map(exact));
        let mut bench = bench("powi", &[power.into()], ends, 1.01 * top);
        bench.chain.operations.insert(0, ("times", vec![-3.0]));
        let run = bench.cleanly(Bench::run::<Fixed>, &sweep(ends, 500));
        let error = worst(&run, exact, |_, _| top * f64::from(power.abs().max(1)));
        prop_assert!(error <= 2e-8, "{error}");
        let run = bench.cleanly(NUMBERS[0].1, &sweep(ends, 500));
        prop_assert!(worst(&run, exact, |_, _| top) < 1e-14);
    }

    #[test]
    fn a_table_is_as_good_beyond_a_steep_line_as_before_it(
        widths in prop::collection::vec(spread(1e-9, 0.3), 1..8),
        heights in prop::collection::vec(-1.0..1.0f64, 8),
        [range, size] in [spread(1e-3, 1e4), spread(1e-3, 1e4)],
    ) {
        let mut inputs = vec![-0.4 * range];
        widths.iter().for_each(|width| inputs.push(inputs[inputs.len() - 1] + width * range));
        let outputs = Vec::from_iter(heights[..inputs.len()].iter().map(|it| it * size));
        let exact = |x: f64| match inputs.partition_point(|&input| input <= x) {
            0 => outputs[0],
            i if i == inputs.len() => outputs[i - 1],
            i => outputs[i - 1] + (outputs[i] - outputs[i - 1]) * (x - inputs[i - 1]) / (inputs[i] - inputs[i - 1]),
        };
        let bench = bench("table", &[&inputs[..], &outputs].concat(), [-range, range], size);
        for (i, share) in [1e-14, 3e-7, 3e-8].into_iter().enumerate() {
            let run = bench.cleanly(NUMBERS[i].1, &sweep([-range, range], 997));
            let error = worst(&run, exact, |x, y| {
                largest([-share, share].map(|by| exact(x + by * range) - y)) + share * size
            });
            prop_assert!(error <= 1.0, "{} {error}", NUMBERS[i].0);
        }
    }

    #[test]
    fn a_bound_that_is_out_of_reach_costs_no_precision(
        [range, reach] in [spread(1e-3, 1e4), spread(0.01, 1e12)],
    ) {
        let ends = [-range, range];
        for bounds in [[-0.3 * range, reach * range], [-reach * range, 0.3 * range]] {
            let run = bench("clamp_between", &bounds, ends, range).cleanly(Bench::run::<Fixed>, &sweep(ends, 99));
            let error = worst(&run, |x| x.clamp(bounds[0], bounds[1]), |_, _| range);
            prop_assert!(error <= 2.0 * TERM, "{error}");
        }
    }
}

#[test]
fn the_choices_take_the_right_side() {
    let values = [-2.0, -0.5, 0.0, 0.25, 2.0];
    let pairs = Vec::from_iter(values.iter().flat_map(|&x| values.map(|y| [x, y])));
    type Choice = fn(f64, f64) -> f64;
    let choices: [(&str, &[f64], Choice); 6] = [
        ("sign", &[], |x, _| f64::from(x > 0.0) - f64::from(x < 0.0)),
        ("is_positive", &[], |x, _| f64::from(x > 0.0)),
        ("min", &[], f64::min),
        ("max", &[], f64::max),
        ("if_positive", &[1.5], |x, y| if x > 0.0 { y } else { 1.5 }),
        // The bounds cross.
        ("clamp_between", &[1.0, -1.0], |_, _| -1.0),
    ];
    for (name, parameters, exact) in choices {
        let bench = Bench::new(&[("times", &[-3.0]), (name, parameters)], 1e-3, 2.0, 6.0);
        let expected = Vec::from_iter(pairs.iter().map(|&[x, y]| exact(-3.0 * x, y)));
        for (number, runner) in NUMBERS {
            let error = gap(&bench.cleanly(runner, &pairs).first, &expected);
            assert!(
                error <= 6.0 * TERM * f64::from(number == "Fixed"),
                "{name} in {number}"
            );
        }
        assert_eq!(
            bench.run::<f32>(&alone([f64::NAN])).unwrap().faults,
            1,
            "{name}"
        );
    }
}

#[test]
fn what_fixed_cannot_work_out_is_refused() {
    let refusals: [(&str, &[f64], [f64; 2], &str); 10] = [
        ("exp", &[], [-1.0, 17.0], "`exp` spans more"),
        ("exp", &[], [0.1, 30.0], "`exp` spans more"),
        ("exp", &[], [800.0, 801.0], "`exp` is too large"),
        ("ln", &[], [0.0, 1.0], "`ln` must be above zero"),
        ("tanh", &[], [-1e12, 1e12], "too wide"),
        ("tan", &[], [0.0, 1.6], "a pole"),
        ("powi", &[-2.0], [-1.0, 1.0], "must not hold zero"),
        (
            "table",
            &[0.0, 1.0],
            [0.0, 1.0],
            "two or more rising inputs",
        ),
        ("table", &[1.0, 1.0, 0.0, 2.0], [0.0, 1.0], "rising"),
        ("table", &[0.0, 1.0, 0.0, f64::NAN], [0.0, 1.0], "an entry"),
    ];
    for (name, parameters, ends, cause) in refusals {
        let refusal = bench(name, parameters, ends, 1e12).run::<Fixed>(&[]);
        let message = refusal.unwrap_err().to_string();
        assert!(message.contains(cause), "{name}: {message}");
    }
}
