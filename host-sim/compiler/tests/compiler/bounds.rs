//! The proved bounds, against random expressions.

use crate::expression::Expression;
use crate::{graph_of, interpreted, sample};
use fastrand::Rng;
use pendulo_compiler::{Graph, Report};
use pendulo_core::control::Memory;
use pendulo_core::integrate::{Euler, State};
use pendulo_core::model::Ranges;
use pendulo_core::number::{Fixed, Range};
use pendulo_core::program::ModelProgram;

const PLANS: [fn(Graph) -> Graph; 3] = [|graph| graph, Graph::tightened, Graph::rescaled];

/// How often each plan was accepted, and the nearest that an error came to its bound.
#[derive(Debug, Default)]
struct Tally {
    accepted: [usize; 3],
    nearest: f64,
    /// Samples that were left out.
    near_a_jump: usize,
}

impl Tally {
    /// `found` gives the rounded value, within `unseen` of it.
    fn check(
        &mut self,
        (expression, random): (&Expression, &mut Rng),
        report: &Report,
        unseen: f64,
        mut found: impl FnMut([f64; 3]) -> f64,
    ) {
        let bound = &report.outputs[0];
        for _ in 0..300 {
            let variables = sample(random, expression.ranges);
            let Some(exact) = expression.exact(variables, &report.signals) else {
                self.near_a_jump += 1;
                continue;
            };
            let (exact, found) = (
                exact.clamp(-expression.limit, expression.limit),
                found(variables),
            );
            let [low, high] = bound.range;
            let holds =
                (found - exact).abs() <= bound.error + unseen && (low..=high).contains(&exact);
            assert!(
                holds,
                "{found} for {exact} at {variables:?}: {bound:?} of {expression:?}"
            );
            self.nearest = self
                .nearest
                .max(((found - exact).abs() - unseen) / bound.error);
        }
    }

    fn finish(&self, cases: u64) {
        println!("{self:?} of {cases}");
        let [plain, tightened, _] = self.accepted;
        assert!(plain as u64 > cases / 2 && tightened as u64 > plain as u64 + cases / 50);
        // A bound that nothing comes near would show little.
        assert!(self.nearest > 0.5);
        // Under a tenth of the samples. Many are of a test on x − x, which is always at its jump.
        assert!(self.near_a_jump < 30 * self.accepted.iter().sum::<usize>());
    }
}

/// The expression of a `seed`, and the largest magnitude that samples of it reach.
fn seeded(seed: u64) -> (Expression, Rng, f64) {
    let mut random = Rng::with_seed(seed);
    let expression = Expression::random(&mut random);
    let values =
        (0..200).filter_map(|_| expression.exact(sample(&mut random, expression.ranges), &[]));
    let largest = values.fold(1e-3, |most, value| value.abs().max(most));
    (expression, random, largest)
}

fn controllers(cases: u64) {
    let mut tally = Tally::default();
    for seed in 0..cases {
        let (mut expression, mut random, largest) = seeded(seed);
        expression.limit = largest;
        for (index, plan) in PLANS.into_iter().enumerate() {
            let graph = plan(graph_of(&expression, expression.ranges));
            let Ok(report) = graph.rounding() else {
                continue;
            };
            tally.accepted[index] += 1;
            let (mut run, compiled) = (
                interpreted(&graph),
                graph.prepare_controller(expression.clone()),
            );
            assert_eq!(compiled.is_ok(), index < 2);
            tally.check((&expression, &mut random), &report, 0.0, |variables| {
                let found = run(variables);
                if let Ok(compiled) = &compiled {
                    let stored = [0, 1, 2]
                        .map(|i| compiled.input_ranges()[i].encode_saturating(variables[i]));
                    let [output] = compiled.update(&mut Memory::new(), stored);
                    assert_eq!(compiled.output_ranges()[0].decode(output), found);
                }
                found
            });
        }
    }
    tally.finish(cases);
}

/// One long step from zero shows the rate, to within a last place of the state.
fn models(cases: u64) {
    let mut tally = Tally::default();
    for seed in 0..cases {
        let (mut expression, mut random, largest) = seeded(seed);
        expression.limit = f64::INFINITY;
        let (step, inputs) = (
            0.1 / largest,
            expression
                .ranges
                .map(|[low, high]| Range::between(low, high)),
        );
        let ranges = Ranges::new().with_position([1.0]).with_input_ranges(inputs);
        for (index, plan) in PLANS.into_iter().enumerate() {
            let Ok(graph) = Graph::of_model(&expression, step, ranges).map(plan) else {
                continue;
            };
            let (Ok(report), Ok(words)) = (graph.rounding(), graph.program::<Fixed>()) else {
                continue;
            };
            tally.accepted[index] += 1;
            let mut program = ModelProgram::<Fixed, 1, 3, 250>::from_words(&words).unwrap();
            let compiled = graph.prepare_model(expression.clone());
            assert_eq!(compiled.is_ok(), index < 2);
            let unseen = program.position_ranges()[0].limit() / 2f64.powi(31) / step;
            tally.check((&expression, &mut random), &report, unseen, |variables| {
                let stored = [0, 1, 2].map(|i| inputs[i].encode_saturating(variables[i]));
                let mut states = [State::at_rest([Fixed::default()]); 2];
                program.step(Euler, &mut states[0], stored);
                if let Ok(compiled) = &compiled {
                    compiled.step(Euler, &mut states[1], stored);
                    assert_eq!(states[0], states[1]);
                }
                match states[0].saturations() {
                    0 => program.position(&states[0])[0] / step,
                    _ => expression.exact(variables, &[]).unwrap(),
                }
            });
        }
    }
    tally.finish(cases);
}

#[test]
fn no_random_controller_exceeds_its_bound_or_its_range() {
    controllers(400);
}

#[test]
fn no_random_model_exceeds_its_bound_or_its_range() {
    models(300);
}

#[test]
#[ignore = "takes minutes, in a release build"]
fn long_sweep_of_random_expressions() {
    controllers(20_000);
    models(20_000);
}
