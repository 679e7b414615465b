//! A program has its compiled equation's bits.

use crate::expression::Expression;
use crate::sample;
use fastrand::Rng;
use pendulo_compiler::Graph;
use pendulo_core::actuator::DcMotor;
use pendulo_core::control::{Controller, Memory, Pid, SwingUp};
use pendulo_core::control::{MimoFeedback, MimoObserver, MimoRegulator};
use pendulo_core::control::{Observer, Regulator, StateFeedback};
use pendulo_core::integrate::Method;
use pendulo_core::model::{
    DoublePendulum, Dry, Furuta, Model, Pendulum, Quadratic, Ranges, Spring,
};
use pendulo_core::number::{Fixed, Number, Q16_16, Range};
use pendulo_core::program::{ControllerProgram, ModelProgram};
use std::array::from_fn;

fn padded<T: Copy, const LEN: usize>(list: &[T], spare: T) -> [T; LEN] {
    from_fn(|i| list.get(i).copied().unwrap_or(spare))
}

/// Gives whether it could be prepared. If it cannot, then nor can its program.
fn same_steps<N: Number, const AXES: usize, const INPUTS: usize, const SLOTS: usize>(
    model: impl Model<AXES, INPUTS, SLOTS>,
    (step, ranges): (f64, Ranges<AXES, INPUTS>),
    start: [f64; AXES],
    random: &mut Rng,
) -> bool {
    let words = Graph::of_model(&model, step, ranges).and_then(|graph| graph.program::<N>());
    let Ok(compiled) = model.prepare::<N>(step, ranges) else {
        assert!(words.is_err());
        return false;
    };
    let mut program = ModelProgram::<N, 3, 4, 250>::from_words(&words.unwrap()).unwrap();
    assert_eq!(program.input_ranges(), compiled.input_ranges());
    assert_eq!((program.axes().len(), program.step_length()), (AXES, step));
    let adaptive = Method::Adaptive(program.adaptive(1e-3).unwrap().with_most_substeps(8));
    for &method in Method::FIXED_STEP.iter().chain([&adaptive]) {
        let mut expected = compiled.state(start, [0.0; AXES]).unwrap();
        let mut state = program.state(padded(&start, 0.0), [0.0; 3]).unwrap();
        for _ in 0..60 {
            let inputs = compiled.input_ranges().map(|range| {
                let [value] = sample(random, [[-range.limit(), range.limit()]]);
                range.encode_saturating(value)
            });
            let status = program.step(method, &mut state, padded(&inputs, N::ZERO));
            assert_eq!(status, compiled.step(method, &mut expected, inputs));
            // As text, NaN equals itself.
            let text = |position: &[f64], velocity: &[f64]| format!("{position:?} {velocity:?}");
            assert_eq!(
                text(
                    &program.position(&state)[..AXES],
                    &program.velocity(&state)[..AXES]
                ),
                text(&compiled.position(&expected), &compiled.velocity(&expected)),
                "{method:?}"
            );
            assert_eq!(state.saturations(), expected.saturations());
        }
    }
    true
}

fn models<N: Number>() {
    let mut prepared = 0;
    for seed in 0..12 {
        let random = &mut Rng::with_seed(seed);
        let [mass, length, exponent] = sample(random, [[0.1, 2.0], [0.2, 1.5], [-5.5, -1.7]]);
        let (pole, step) = (Pendulum::rod(mass, length), 10f64.powf(exponent));
        let ranges = Ranges::new().with_velocity([20.0]).with_input([2.0]);
        let rubbing = pole.with_friction((Dry(4.0), Quadratic(0.1))).with_torque();
        let motor = DcMotor::new(6.0, 9.0, 20.0)
            .with_dry_friction(0.25)
            .turning(pole);
        let spring = Spring::new(mass, 20.0, 0.4)
            .with_drive(1.0, 5.0)
            .with_force();
        let two = Ranges::new().with_velocity([12.0; 2]);
        let with_input = Ranges::new().with_velocity([12.0; 2]).with_input([1.0]);
        let expression = Expression::random(random);
        let inputs = expression
            .ranges
            .map(|[low, high]| Range::between(low, high));
        let first_order = Ranges::new()
            .with_position([50.0])
            .with_input_ranges(inputs);
        let outcomes = [
            same_steps::<N, _, _, _>(rubbing, (step, ranges), [0.3], random),
            same_steps::<N, _, _, _>(motor, (step, ranges), [7.0], random),
            same_steps::<N, _, _, _>(spring, (step, ranges.with_position([0.2])), [0.19], random),
            same_steps::<N, _, _, _>(
                DoublePendulum::new(pole, length, pole),
                (step, two),
                [2.0, 1.0],
                random,
            ),
            same_steps::<N, _, _, _>(
                Furuta::new(0.5, 1.0, pole),
                (step, with_input),
                [0.0, 3.0],
                random,
            ),
            same_steps::<N, _, _, _>(expression, (step, first_order), [1.0], random),
        ];
        prepared += outcomes.into_iter().filter(|&it| it).count();
    }
    assert!(prepared > 60, "{prepared}");
}

#[test]
fn a_model_s_program_takes_its_steps_by_every_method() {
    models::<Fixed>();
    models::<f32>();
    models::<Q16_16>();
}

fn same_updates<N: Number, const I: usize, const O: usize, const M: usize, const S: usize>(
    controller: impl Controller<I, O, M, S>,
    ranges: [Range; I],
    random: &mut Rng,
) -> u32 {
    let words = Graph::of_controller(&controller, 0.01, ranges)
        .unwrap()
        .program::<N>()
        .unwrap();
    let mut program = ControllerProgram::<N, 4, 3, 6, 200>::from_words(&words).unwrap();
    let compiled = controller.prepare::<N>(0.01, ranges).unwrap();
    assert_eq!(program.output_ranges(), compiled.output_ranges());
    let (mut memory, mut expected) = (Memory::new(), Memory::new());
    let mut values = [0f64; I];
    for _ in 0..500 {
        values = from_fn(|i| match random.u8(..60) {
            0 => f64::NAN,
            1..4 => ranges[i].limit() * (2.0 * random.f64() - 1.0),
            _ if values[i].is_nan() => 0.0,
            _ => values[i] + 0.01 * (random.f64() - 0.5),
        });
        let inputs = from_fn(|i| ranges[i].encode_saturating(values[i]));
        let (spare, manual) = (
            padded(&inputs, N::ZERO),
            compiled.output_ranges()[0].encode_saturating(-0.3),
        );
        let (found, wanted) = match random.u8(..40) {
            0 => (
                program.take_over(&mut memory, spare, manual),
                compiled.take_over(&mut expected, inputs, manual),
            ),
            _ => (
                program.update(&mut memory, spare),
                compiled.update(&mut expected, inputs),
            ),
        };
        assert_eq!(found, padded(&wanted, N::ZERO));
        assert_eq!(
            (memory.saturations(), memory.faults()),
            (expected.saturations(), expected.faults())
        );
    }
    memory.faults()
}

/// Gives the number of faults.
fn controllers<N: Number>() -> u32 {
    let mut faults = 0;
    for seed in 0..10 {
        let random = &mut Rng::with_seed(seed);
        let [kp, ki, kd] = sample(random, [[0.1, 5.0], [0.0, 20.0], [0.0, 0.3]]);
        let (pd, wide) = (
            Pid::new(kp, kd).with_filter(0.02).with_limit(2.0),
            Range::within(4.0),
        );
        let pid = pd
            .with_integral(ki)
            .with_target_weight(0.5)
            .with_slew_limit(30.0);
        let observer = Observer::new(
            [[1.0, 0.01], [-0.1, 0.99]],
            [0.0, 0.03],
            [[0.3], [2.5]],
            [3.0, 5.0],
        );
        let regulator =
            Regulator::new(observer, StateFeedback::new([kp, kd], 6.0), kp).with_lead_limit(0, 1.0);
        let mimo = MimoRegulator::new(
            MimoObserver::new(
                [[0.9]],
                [[0.1, -0.2]],
                [[1.5]],
                [[0.0, 0.1]],
                [[0.4]],
                [[0.6]],
                [4.0],
            ),
            MimoFeedback::new([[kp], [-kd]], [[1.0], [0.5]], [2.0, 1.0]),
        );
        faults += same_updates::<N, _, _, _, _>(
            pd.with_gravity_torque(0.5).wrapping(),
            [Range::ANGLE; 2],
            random,
        ) + same_updates::<N, _, _, _, _>(pid.with_feed_forward(0.25), [wide; 3], random)
            + same_updates::<N, _, _, _, _>(pid.with_limits(-1.5, 0.25), [wide; 2], random)
            + same_updates::<N, _, _, _, _>(
                SwingUp::new(0.1, 1.0, 0.5).estimating_velocity(0.02),
                [Range::ANGLE],
                random,
            )
            + same_updates::<N, _, _, _, _>(regulator, [wide; 2], random)
            + same_updates::<N, _, _, _, _>(mimo, [wide; 2], random);
    }
    faults
}

#[test]
fn a_controller_s_program_gives_its_outputs_and_its_counts() {
    assert_eq!((controllers::<Fixed>(), controllers::<Q16_16>()), (0, 0));
    assert!(controllers::<f32>() > 100 && controllers::<f64>() > 100);
}
