//! The pendulum and swing-up against Gymnasium's Pendulum-v1, as `reference/pendulum_v1.py` records it.

use pendulo::scenario::BUILT_IN;
use pendulo::{Run, Settings};
use pendulo_core::control::{Controller, Memory, SwingUp};
use pendulo_core::integrate::SemiImplicitEuler;
use pendulo_core::model::{Model, Pendulum, Ranges};
use pendulo_core::number::{Fixed, Number, Range};
use std::f64::consts::{PI, TAU};

const ROD: Pendulum = Pendulum::rod(1.0, 1.0).with_gravity(10.0);
const STEP: f64 = 0.05;
const TOP_SPEED: f64 = 8.0;

fn rows<const LEN: usize>(csv: &str) -> Vec<[f64; LEN]> {
    let row = |line: &str| {
        line.split(',')
            .map(|cell| cell.parse().unwrap())
            .collect::<Vec<_>>()
    };
    let rows: Vec<_> = csv
        .lines()
        .skip(1)
        .map(|line| row(line).try_into().unwrap())
        .collect();
    assert_eq!(rows.len(), 200);
    rows
}

/// The next angle and velocity, and the reward. Gymnasium's angle is zero upright, and ours hanging.
fn step([angle, velocity]: [f64; 2], torque: f64) -> ([f64; 2], f64) {
    let rod = ROD
        .with_torque()
        .prepare::<f64>(STEP, Ranges::new())
        .unwrap();
    let mut state = rod.state([angle + PI], [velocity]).unwrap();
    rod.step(SemiImplicitEuler, &mut state, [torque]);
    // The speed limit is a rule of the game and not physics, so it is applied here.
    let [free] = rod.velocity(&state);
    let limited = free.clamp(-TOP_SPEED, TOP_SPEED);
    let next = [
        rod.position(&state)[0] - PI - (free - limited) * STEP,
        limited,
    ];
    let lean = (angle + PI).rem_euclid(TAU) - PI;
    (
        next,
        -(lean * lean + 0.1 * velocity * velocity + 0.001 * torque * torque),
    )
}

#[test]
fn the_pendulum_reproduces_recorded_steps() {
    let mut worst = 0f64;
    for [angle, velocity, torque, expected @ ..] in
        rows::<6>(include_str!("../reference/pendulum_v1_steps.csv"))
    {
        let ([angle, velocity], reward) = step([angle, velocity], torque);
        for (found, expected) in [angle, velocity, reward].into_iter().zip(expected) {
            assert!(
                (found - expected).abs() < 1e-12,
                "{found} is not {expected}"
            );
            worst = worst.max((found - expected).abs());
        }
    }
    println!("worst difference {worst:.1e}");
}

fn mean_return<N: Number>() -> f64 {
    let ranges = [Range::ANGLE, Range::within(TOP_SPEED)];
    let swing_up = SwingUp::new(ROD.inertia(), ROD.gravity_torque(), 2.0);
    let swing_up = swing_up.prepare::<N>(STEP, ranges).unwrap();
    let mut total = 0.0;
    for mut state in rows(include_str!("../reference/pendulum_v1_starts.csv")) {
        let mut memory = Memory::new();
        for _ in 0..200 {
            let inputs = [
                ranges[0].encode("angle", state[0] + PI),
                ranges[1].encode("speed", state[1]),
            ];
            let [torque] = swing_up.update(&mut memory, inputs.map(Result::unwrap));
            let reward;
            (state, reward) = step(state, swing_up.output_ranges()[0].decode(torque));
            total += reward;
        }
    }
    total / 200.0
}

#[test]
fn swing_up_scores_at_least_minus_153() {
    let (fixed, single) = (mean_return::<Fixed>(), mean_return::<f32>());
    println!("mean return {fixed:.2} in fixed, {single:.2} in f32");
    assert!(fixed >= -153.0 && single >= -153.0);
}

/// The file's own plant must take each step as Gymnasium does, and the rewards are Gymnasium's.
#[test]
fn the_gallerys_swing_up_scores_at_least_minus_148_in_fixed() {
    let mut settings = Settings::load("gym-pendulum", BUILT_IN).unwrap();
    assert_eq!(settings.numeric().to_string(), "fixed");
    let mut total = 0.0;
    for [angle, velocity] in rows(include_str!("../reference/pendulum_v1_starts.csv")) {
        settings.set_number("angle", angle).unwrap();
        settings.set_number("angle_dot", velocity).unwrap();
        let mut run = Run::start(&settings).unwrap();
        let torque = run.columns().iter().position(|it| it.name() == "torque");
        for _ in 0..200 {
            let (row, torque) = (run.row(), run.row()[torque.unwrap()]);
            let (next, reward) = step([row[0], row[1]], torque);
            total += reward / 200.0;
            assert!(torque.abs() <= 2.0 && run.step().unwrap());
            assert!(
                next.iter()
                    .zip(run.row())
                    .all(|(a, b)| (a - b).abs() < 1e-12)
            );
        }
        assert_eq!(run.saturations(), 0, "from {angle} and {velocity}");
    }
    println!("mean return {total:.2}");
    assert!(total >= -148.0);
}
