//! The core's tests, through its public API. They form one program, so that they link once.
//!
//! Trajectories given as numbers are from SciPy's DOP853 at a tolerance of 1e-13.

mod actuators;
mod biped;
mod blocks;
mod bodies;
mod cascades;
mod chain;
mod clock;
mod contact;
mod coupled;
mod elastic;
mod fields;
mod filters;
mod first_order;
mod forces;
mod functions;
mod gravitation;
mod integrators;
mod joints;
mod joints_stopped;
mod long_steps;
mod mimo;
mod muscles;
mod near_misses;
mod operations;
mod own_controllers;
mod own_models;
mod pendulum;
mod pid;
mod profile;
mod q_arithmetic;
mod quick;
mod refusals;
mod scales;
mod sensors;
mod shapes;
mod short_steps;
mod signal_functions;
mod solvers;
mod spring;
mod stacks;
mod state_space;
mod swing_up;
mod vectors;
mod words;
mod worlds;

use pendulo_core::integrate::{Integrator, Method, State};
use pendulo_core::model::{Model, Pendulum, PreparedModel, Ranges, Viscous};
use pendulo_core::number::{Format, Layout, Number};
use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed};

/// θ″ = −39.24 sin θ − 0.1 θ′
const STANDARD: Pendulum<Viscous> = Pendulum::point_mass(0.1, 0.25).with_friction(Viscous(0.1));

/// A pendulum prepared for 1 ms steps and speeds of up to 15 rad/s.
fn swinging<M: Model, N: Number>(model: M) -> PreparedModel<M, N> {
    let ranges = Ranges::new().with_velocity([15.0]);
    model.prepare(0.001, ranges).unwrap()
}

/// The state `steps` steps on, with no inputs.
fn after<M: Model<AXES, 0, SLOTS>, N: Number, const AXES: usize, const SLOTS: usize>(
    model: &PreparedModel<M, N, AXES, 0, SLOTS>,
    method: impl Integrator,
    mut state: State<N, AXES>,
    steps: usize,
) -> State<N, AXES> {
    for _ in 0..steps {
        model.step(method, &mut state, []);
    }
    state
}

/// All seven methods. The tolerance is so loose that the adaptive one never subdivides.
fn methods() -> impl Iterator<Item = Method> {
    let adaptive = swinging::<_, f64>(STANDARD).adaptive(1.0).unwrap();
    (Method::FIXED_STEP.iter().copied()).chain([Method::Adaptive(adaptive)])
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    let error = (found - expected).abs();
    assert!(
        error <= tolerance,
        "{found} is {error:.2e} from {expected}, over {tolerance:.1e}"
    );
}

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Spread evenly in its logarithm.
fn spread(low: f64, high: f64) -> impl Strategy<Value = f64> {
    (low.ln()..high.ln()).prop_map(f64::exp)
}

/// Q16.16, which rounds its step to the format, as the desktop can.
struct RoundedStep;

impl Format for RoundedStep {
    const LAYOUT: Layout = Layout::new(16, 16).unwrap();

    fn stored_step(step: f64) -> f64 {
        (step * 65_536.0).round() / 65_536.0
    }
}

/// Calls `$test::<N>($arguments)` for each listed number type.
macro_rules! for_numbers {
    ($test:ident: $($number:ty => ($($argument:expr),*)),* $(,)?) => {
        $(println!("in {}", stringify!($number)); $test::<$number>($($argument),*);)*
    };
}
use for_numbers;
