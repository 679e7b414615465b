//! The prices and the estimates, against counts from the emulator. `--nocapture` prints the misses.

mod benchmarked;
mod fit;
#[path = "../../../../../../firmware/measure/bench/src/problem.rs"]
#[allow(dead_code)] // The benchmark uses the rest.
mod problem;
mod shown;
#[path = "../../../../../../firmware/measure/bench/survey/mod.rs"]
mod survey;

use super::prices::{self, INTERPRETED};
use super::{Estimate, Program, Work};
use crate::compare::cost::CORES;
use pendulo_compiler::Graph;
use pendulo_core::number::{Fixed, Layout, MicroF32, Q8_8, Q16_16};
use pendulo_sim::Numeric;
use pendulo_sim::settings::QFormat;
use std::collections::BTreeMap;

const SURVEY: &str = include_str!("../../../../../../firmware/measure/bench/survey/counts.txt");

/// One system, in one number type and by one method.
struct Case {
    name: String,
    words: Vec<u64>,
    numeric: Numeric,
    is_interpreted: bool,
    method: &'static str,
    counts: [Option<f64>; 2],
}

fn words(graph: &Graph, numeric: Numeric) -> Result<Vec<u64>, pendulo_sim::Error> {
    match numeric {
        Numeric::Fixed => graph.program::<Fixed>(),
        Numeric::Q(format) if format.bits() <= 16 => graph.program::<Q8_8>(),
        Numeric::Q(_) => graph.program::<Q16_16>(),
        Numeric::F32 => graph.program::<f32>(),
        Numeric::MicroF32 => graph.program::<MicroF32>(),
        Numeric::F64 => graph.program::<f64>(),
    }
}

impl Case {
    fn new(
        system: &str,
        graph: &Graph,
        kind: &str,
        method: &'static str,
        counts: [Option<f64>; 2],
    ) -> Self {
        let q = |whole, fraction| Numeric::Q(QFormat::new(Layout::new(whole, fraction).unwrap()));
        let types = [
            Numeric::F64,
            Numeric::F32,
            Numeric::MicroF32,
            Numeric::Fixed,
        ];
        let mut types = types
            .into_iter()
            .chain([q(16, 16), q(8, 8), q(8, 24), q(20, 12)]);
        let is_interpreted = kind == INTERPRETED;
        let numeric =
            types.find(|it| it.to_string() == if is_interpreted { "fixed" } else { kind });
        Self {
            name: format!("{system} {kind} {method}"),
            words: words(graph, numeric.unwrap()).expect(system),
            numeric: numeric.unwrap(),
            is_interpreted,
            method,
            counts,
        }
    }

    /// With its column of prices.
    fn work(&self) -> (&'static str, BTreeMap<String, usize>) {
        let program = Program::read(&self.words).unwrap();
        let work = Work::of(&program, self.method, self.is_interpreted).unwrap();
        match self.is_interpreted {
            true => (INTERPRETED, work.0),
            false => (prices::column(self.numeric), work.0),
        }
    }
}

/// The survey's cases that are of one of the `graphs`.
fn surveyed(graphs: &[(&str, Graph)]) -> Vec<Case> {
    let case = |line: &'static str| {
        let [system, kind, method, m0, m4f] = Vec::from_iter(line.split(' '))[..] else {
            panic!("{line}");
        };
        let (_, graph) = graphs.iter().find(|it| it.0 == system)?;
        let counts = [m0, m4f].map(|count| Some(count.parse().unwrap()));
        Some(Case::new(system, graph, kind, method, counts))
    };
    SURVEY.lines().filter_map(case).collect()
}

/// Asserts the `most` that any estimate misses by, and how many may be `far`, by over 20 %.
fn check(cases: &[Case], most: f64, far: usize) {
    let mut misses = Vec::new();
    for case in cases {
        let estimate =
            Estimate::from_words(&case.words, case.numeric, case.method).expect(&case.name);
        let cost = match case.is_interpreted {
            true => estimate.interpreted.unwrap(),
            false => estimate.compiled,
        };
        for ((core, cost), count) in CORES.into_iter().zip(cost).zip(case.counts) {
            let miss = |count: f64| {
                (
                    cost / count - 1.0,
                    format!("{} {core}: {cost} for {count}", case.name),
                )
            };
            misses.extend(count.map(miss));
        }
    }
    misses.sort_by(|a, b| b.0.abs().total_cmp(&a.0.abs()));
    let (all, near) = (
        misses.len(),
        misses.iter().filter(|it| it.0.abs() <= 0.2).count(),
    );
    let median = 100.0 * misses[all / 2].0.abs();
    println!("{near} of {all} are within 20 %, and the median miss is {median:.1} %");
    for (miss, case) in misses.iter().take(all - near + 5) {
        println!("{:+.0} % {case}", 100.0 * miss);
    }
    assert!(misses[0].0.abs() <= most && all - near <= far);
}

#[test]
fn the_prices_are_the_best_fit_to_the_survey() {
    let [fitted, _] = survey::graphs();
    let table = fit::table(&surveyed(&fitted));
    if table != prices::TABLE {
        let path = std::env::temp_dir().join("pendulo-prices.txt");
        std::fs::write(&path, table).unwrap();
        panic!("copy {} over compare/estimate/prices.txt", path.display());
    }
}

#[test]
fn no_case_that_tests_the_prices_does_the_same_work_as_one_in_the_fit() {
    let [fitted, unseen] = survey::graphs().map(|graphs| surveyed(&graphs));
    let fitted = Vec::from_iter(fitted.iter().map(Case::work));
    for case in benchmarked::cases().iter().chain(&unseen) {
        assert!(!fitted.contains(&case.work()), "{}", case.name);
    }
}

#[test]
fn it_is_within_a_fifth_of_the_benchmark_but_for_three_rows() {
    // If the core's speed has changed, run `cargo xtask bench --survey`.
    let mut cases = benchmarked::cases();
    check(&cases, 0.6, 4);
    let misses = [
        "block-mimo-regulator",
        "function-if-positive",
        "cart-pole-core fixed",
    ];
    cases.retain(|case| !misses.iter().any(|miss| case.name.starts_with(miss)));
    check(&cases, 0.2, 0);
}

#[test]
fn it_is_near_the_unseen_systems() {
    let mut cases = surveyed(&survey::graphs()[1]);
    check(&cases, 0.55, 25);
    cases.retain(|case| case.is_interpreted);
    check(&cases, 0.2, 0);
}
