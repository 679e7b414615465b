//! Whole runs on tightened plans. A range that was too tight would show as a wrapped value.

use crate::sample;
use fastrand::Rng;
use pendulo_compiler::Graph;
use pendulo_core::control::{Controller, Memory, Pid, Sample};
use pendulo_core::integrate::Rk4;
use pendulo_core::model::{DoublePendulum, Pendulum, Ranges};
use pendulo_core::number::{Fixed, Range};
use pendulo_core::program::{ControllerProgram, ModelProgram};
use pendulo_core::signal::{Arithmetic, Sum};

/// Blocks in a row, each by its kind and a frequency in rad/s, after x (1 − x) and so on a tight range.
#[derive(Debug)]
struct Chain([(u8, f64); 3]);

impl Controller<2, 1, 12, 200> for Chain {
    fn limits(&self) -> [f64; 1] {
        [40.0]
    }

    fn outputs<A: Arithmetic>(&self, now: &mut Sample<A, 2, 12>) -> [Sum<A>; 1] {
        let (mut x, other) = (now.input(0) * (1.0 - now.input(0)), now.input(1));
        for (kind, frequency) in self.0 {
            x = match kind {
                0 => now.low_pass(x, frequency),
                1 => now.notch(x, frequency, 2.0).signal(),
                2 => now.lead_lag(x, frequency, 2.0 * frequency).signal(),
                3 => now.integral(frequency * x, -0.5, 1.0),
                4 => now.slew(x, frequency),
                5 => (now.delay(x, 3) - x).signal(),
                6 => now.complementary(x.radians(), other, 1.0 / frequency).sin(),
                7 => now.pid(
                    &Pid::new(2.0, 0.01).with_filter(0.02).with_limits(-0.5, 3.0),
                    [other, x],
                ),
                8 => now.remember(2.0, |last| 0.5 * last + x.tanh()),
                _ => (x * x - x * other).signal(),
            };
        }
        [x.into()]
    }
}

#[test]
fn chains_of_blocks_follow_their_runs_in_f64() {
    let ranges = [Range::between(-0.5, 1.5), Range::between(0.5, 2.0)];
    for seed in 0..150 {
        let random = &mut Rng::with_seed(seed);
        let chain = Chain([(); 3].map(|()| (random.u8(..10), 2000f64.powf(random.f64()))));
        let graph = Graph::of_controller(&chain, 0.001, ranges).unwrap();
        let mut programs = [graph.clone().tightened(), graph.rescaled()].map(|graph| {
            let words = graph.program::<Fixed>().unwrap();
            // Squaring three times leaves few bits unless it is rescaled, as the bound says.
            let tolerance = graph.rounding().unwrap().outputs[0].error.max(1e-3);
            (
                ControllerProgram::<Fixed, 2, 1, 12, 250>::from_words(&words).unwrap(),
                Memory::new(),
                tolerance,
            )
        });
        let label = format!("{chain:?}");
        let (exact, mut memory) = (chain.prepare::<f64>(0.001, ranges).unwrap(), Memory::new());
        let (mut inputs, hold) = ([0.5; 2], random.u32(1..200));
        for tick in 0..1500 {
            if tick % hold == 0 {
                inputs = [
                    [-0.5, 0.5, 1.5][random.usize(..3)],
                    sample(random, [[0.5, 2.0]])[0],
                ];
            }
            let [expected] = exact.update(&mut memory, inputs);
            for (program, memory, tolerance) in &mut programs {
                let [found] = program.update(
                    memory,
                    [0, 1].map(|i| ranges[i].encode_saturating(inputs[i])),
                );
                let found = Range::within(40.0).decode(found);
                assert!(
                    (found - expected).abs() < *tolerance,
                    "{found} for {expected} at {tick} in {label}"
                );
                assert_eq!(memory.saturations(), 0, "{label}");
            }
        }
    }
}

#[test]
fn rescaling_wins_back_what_a_loose_top_speed_costs() {
    let pole = Pendulum::point_mass(1.0, 1.0);
    let ranges = Ranges::new().with_velocity([24.0; 2]);
    let graph = Graph::of_model(&DoublePendulum::new(pole, 1.0, pole), 0.001, ranges).unwrap();
    let [plain, rescaled] = [graph.clone(), graph.rescaled()].map(|graph| {
        let mut program =
            ModelProgram::<Fixed, 2, 0, 99>::from_words(&graph.program::<Fixed>().unwrap())
                .unwrap();
        let mut state = program.state([2.0, 1.0], [0.0; 2]).unwrap();
        (0..3000).for_each(|_| program.step(Rk4, &mut state, []));
        // SciPy's DOP853 at a tolerance of 1e-13.
        let [upper, lower] = program.position(&state);
        f64::max((upper - 1.971061857).abs(), (lower - 0.919742848).abs())
    });
    println!("{plain:.1e} {rescaled:.1e}");
    assert!(rescaled < plain / 4.0, "{plain} {rescaled}");
}

/// Its integral only rises, and its other term only falls.
struct Lopsided;

impl Controller<1> for Lopsided {
    fn limits(&self) -> [f64; 1] {
        [1.0]
    }

    fn outputs<A: Arithmetic>(&self, now: &mut Sample<A, 1>) -> [Sum<A>; 1] {
        let x = now.input(0);
        now.integrate(0.0 * x + 6.4);
        // One large term would leave room by itself.
        [(1..8).fold(Sum::from(-1.5 * x), |sum, _| sum - 1.5 * x)]
    }
}

#[test]
fn an_integral_that_opposes_a_one_sided_term_does_not_wrap() {
    let range = Range::between(0.0, 1.0);
    let (law, mut memory) = (Lopsided.prepare(1.0, [range]).unwrap(), Memory::new());
    // The sums are −12 + 6.4, −12 + 12.8 and 0 + 19.2.
    for (input, expected) in [(1.0, -1.0), (1.0, 0.8), (0.0, 1.0)] {
        let [output] = law.update(&mut memory, [Fixed::from_fraction(input)]);
        let output = Range::within(1.0).decode(output);
        assert!((output - expected).abs() < 1e-6, "{output} for {expected}");
    }
}
