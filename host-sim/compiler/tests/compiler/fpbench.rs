//! Formulae and ranges from FPBench, beside the bounds that Daisy proves for 32-bit fixed point.
//!
//! Daisy's figures are those of its regression tests, with interval ranges and affine errors, but for
//! invertedPendulum and jetEngine, which are from Table 3 of its TACAS 2018 paper.

use crate::{formula, graph_of, interpreted, sample};
use pendulo_compiler::Graph;
use pendulo_core::control::Controller;
use std::f64::consts::FRAC_PI_2;

const SAMPLES: usize = 100_000;

fn check<const INPUTS: usize, C: Controller<INPUTS, 1, 0, 100>>(
    (name, daisy): (&str, f64),
    ranges: [[f64; 2]; INPUTS],
    formula: impl Fn(f64) -> C,
    exact: impl Fn([f64; INPUTS]) -> f64,
) -> Option<String> {
    // As a user would: a first report gives the output's range, which becomes its limit.
    let report = |graph: &Graph| graph.rounding().unwrap().outputs.remove(0);
    let [low, high] = report(&graph_of(&formula(1e9), ranges).rescaled()).range;
    let wide = high.max(-low);
    let [low, high] = report(&graph_of(&formula(wide), ranges).rescaled()).range;
    let graph = graph_of(&formula(high.max(-low)), ranges).rescaled();

    let (proved, mut run) = (report(&graph).error, interpreted(&graph));
    let mut random = fastrand::Rng::with_seed(16);
    let inputs = std::iter::repeat_with(|| sample(&mut random, ranges));
    let errors = inputs.take(SAMPLES).map(|it| (run(it) - exact(it)).abs());
    let measured = errors.fold(0.0, f64::max);
    let row = format!(
        "| {name} | {daisy:.1e} | {measured:.1e} ({:.2}) | {proved:.1e} ({:.2}) |",
        measured / daisy,
        proved / daisy
    );
    println!("{row}");
    (measured > proved || measured > 4.0 * daisy || proved > 20.0 * daisy).then_some(row)
}

/// Gives a sum a use more than once, and leaves an `f64` as it is.
trait Reused {
    fn signal(self) -> f64;
}

impl Reused for f64 {
    fn signal(self) -> f64 {
        self
    }
}

#[test]
fn errors_are_within_four_times_daisy_s_bound_and_our_bound_within_twenty() {
    macro_rules! table {
        ($($name:literal, $daisy:literal, |$($input:ident in $range:tt),*| $body:expr;)*) => {
            [$(check(
                ($name, $daisy),
                [$($range),*],
                |limit| formula!(limit, |$($input),*| $body),
                |[$($input),*]| $body,
            )),*]
        };
    }
    const BODY: [f64; 2] = [-15.0, 15.0];
    const UNIT: [f64; 2] = [0.0, 1.0];
    const KEPLER: [f64; 2] = [4.0, 6.36];
    const V: [f64; 2] = [-4.5, -0.3];
    const W: [f64; 2] = [0.4, 0.9];
    const R: [f64; 2] = [3.8, 7.8];
    let misses = table! {
        "rigidBody2", 3.1e-4, |a in BODY, b in BODY, c in BODY|
            2.0 * (a * b * c) + 3.0 * c * c - b * (a * b * c) + 3.0 * c * c - b;
        "doppler", 3.5e-6, |u in [-100.0, 100.0], v in [20.0, 2e4], t in [-30.0, 50.0]| {
            let s = (331.4 + 0.6 * t).signal();
            -s * v / ((s + u) * (s + u))
        };
        "turbine1", 1.0e-6, |v in V, w in W, r in R|
            3.0 + 2.0 / (r * r) - 0.125 * (3.0 - 2.0 * v) * (w * w * r * r) / (1.0 - v) - 4.5;
        "jetEngine", 0.10, |a in [-5.0, 5.0], b in [-20.0, 5.0]| {
            let d = (a * a + 1.0).signal();
            let s = (3.0 * a * a + 2.0 * b - a) / d;
            let z = (3.0 * a * a - 2.0 * b - a) / d;
            a + (2.0 * a * s * (s - 3.0) + a * a * (4.0 * s - 6.0)) * d + 3.0 * a * a * s + a * a * a + a + 3.0 * z
        };
        "invertedPendulum", 3.5e-7, |a in [-50.0, 50.0], b in [-10.0, 10.0], c in [-0.785, 0.785], d in [-0.785, 0.785]|
            a + 1.6567 * b - 18.6854 * c - 3.4594 * d;
        "bspline0", 2.3e-9, |u in UNIT| (1.0 - u) * (1.0 - u) * (1.0 - u) / 6.0;
        "sine", 1.1e-8, |x in [-FRAC_PI_2, FRAC_PI_2]|
            x - x * x * x / 6.0 + x * x * x * x * x / 120.0 - x * x * x * x * x * x * x / 5040.0;
        "predatorPrey", 3.4e-9, |x in [0.1, 0.3]| 4.0 * x * x / (1.0 + (x / 1.11) * (x / 1.11));

        "sineOrder3", 1.5e-8, |x in [-2.0, 2.0]| 0.954929658551372 * x - 0.12900613773279798 * (x * x * x);
        "sqroot", 8.0e-6, |x in [0.0, 10.0]|
            1.0 + 0.5 * x - 0.125 * x * x + 0.0625 * x * x * x - 0.0390625 * x * x * x * x;
        "bspline1", 9.0e-9, |u in UNIT| (3.0 * u * u * u - 6.0 * u * u + 4.0) / 6.0;
        "bspline2", 8.0e-9, |u in UNIT| (-3.0 * u * u * u + 3.0 * u * u + 3.0 * u + 1.0) / 6.0;
        "bspline3", 1.35e-9, |u in UNIT| -u * u * u / 6.0;
        "rigidBody1", 2.9e-6, |a in BODY, b in BODY, c in BODY| -a * b - 2.0 * b * c - a - c;
        "verhulst", 6.1e-9, |x in [0.1, 0.3]| 4.0 * x / (1.0 + x / 1.11);
        "carbonGas", 35.4, |v in [0.1, 0.5]|
            (3.5e7 + 0.401 * (1000.0 / v) * (1000.0 / v)) * (v - 1000.0 * 42.7e-6) - 1.3806503e-23 * 1000.0 * 300.0;
        "turbine2", 1.26e-6, |v in V, w in W, r in R|
            6.0 * v - 0.5 * v * (w * w * r * r) / (1.0 - v) - 2.5;
        "turbine3", 7.4e-7, |v in V, w in W, r in R|
            3.0 - 2.0 / (r * r) - 0.125 * (1.0 + 2.0 * v) * (w * w * r * r) / (1.0 - v) - 0.5;
        "kepler0", 8.8e-7, |a in KEPLER, b in KEPLER, c in KEPLER, d in KEPLER, e in KEPLER, f in KEPLER|
            b * e + c * f - b * c - e * f + a * (-a + b + c - d + e + f);
        "kepler1", 4.0e-6, |a in KEPLER, b in KEPLER, c in KEPLER, d in KEPLER|
            a * d * (-a + b + c - d) + b * (a - b + c + d) + c * (a + b - c + d) - b * c * d - a * c - a * b - d;
        "kepler2", 2.1e-5, |a in KEPLER, b in KEPLER, c in KEPLER, d in KEPLER, e in KEPLER, f in KEPLER|
            a * d * (-a + b + c - d + e + f) + b * e * (a - b + c + d - e + f) + c * f * (a + b - c + d + e - f)
                - b * c * d - a * c * e - a * b * f - d * e * f;
        "himmilbeau", 2.0e-5, |a in [-5.0, 5.0], b in [-5.0, 5.0]|
            (a * a + b - 11.0) * (a * a + b - 11.0) + (a + b * b - 7.0) * (a + b * b - 7.0);
    };
    let misses = Vec::from_iter(misses.into_iter().flatten());
    assert!(misses.is_empty(), "{misses:#?}");
}
