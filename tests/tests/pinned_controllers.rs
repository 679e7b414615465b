//! A controller's bits never change: for the same parameters and inputs, its words, outputs and memory
//! are those of release 1. No plant is involved, since a plant's last bits may change.
//!
//! Nor does the label that names an equation in its words, or stored words would be refused.

use pendulo_core::actuator::DcMotor;
use pendulo_core::control::{Controller, Memory, Observer, Pid, Regulator, StateFeedback, SwingUp};
use pendulo_core::model::*;
use pendulo_core::number::{Fixed, Number, Q16_16, Range};
use pendulo_core::sensor::Velocity;
use pendulo_core::signal::{Arithmetic, Sum};
use std::fmt::Write;

/// FNV-1a, a word at a time, with a rotation that lets high bits reach low ones.
fn mix(hash: u64, word: u64) -> u64 {
    (hash.rotate_left(29) ^ word).wrapping_mul(0x100_0000_01b3)
}

/// Words of version 2 as version 1 reads them: it checks the checksum, and stops before the label.
fn as_version_1(mut words: Vec<u64>) -> Vec<u64> {
    let checksum = |words: &[u64]| words.iter().copied().fold(0xcbf2_9ce4_8422_2325, mix);
    assert_eq!(words.pop(), Some(checksum(&words)));
    words.pop();
    words.push(checksum(&words));
    words
}

fn hash<N: Number, const INPUTS: usize, const MEMORY: usize, const SLOTS: usize>(
    controller: impl Controller<INPUTS, 1, MEMORY, SLOTS>,
    range: Range,
) -> u64 {
    let prepared = controller.prepare::<N>(0.002, [range; INPUTS]).unwrap();
    let words = as_version_1(prepared.words().collect());
    assert_eq!(prepared.controller().check_words(&words), Ok(()));
    let (mut hash, mut memory) = (words.into_iter().fold(0, mix), Memory::new());
    let (mut random, mut values) = (1u64, [0.0f64; INPUTS]);
    for tick in 0..2000 {
        // A walk with a jump now and then, so that outputs are both within their limits and at them.
        for value in &mut values {
            random = random
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1);
            let share = (random >> 40) as f64 / f64::from(1 << 23) - 1.0;
            *value = if tick % 250 == 249 {
                3.0 * share
            } else {
                0.99 * *value + 0.01 * share
            };
        }
        let inputs = values.map(|value| range.encode_saturating(value));
        let [output] = match tick {
            900 => prepared.take_over(&mut memory, inputs, N::ZERO),
            _ => prepared.update(&mut memory, inputs),
        };
        let output = prepared.output_ranges()[0].decode::<N>(output).to_bits();
        hash = memory.words().fold(mix(hash, output), mix);
    }
    hash
}

fn write_hashes<N: Number>(number: &str, text: &mut String) {
    let (pd, line) = (
        Pid::new(3.0, 0.2).with_filter(0.02).with_limit(2.0),
        Range::within(4.0),
    );
    let pid = pd
        .with_integral(4.0)
        .with_target_weight(0.5)
        .with_slew_limit(30.0);
    let observer = Observer::new(
        [[1.0, 0.002], [-0.1, 0.99]],
        [0.0, 0.03],
        [[0.3], [2.5]],
        [4.0, 20.0],
    );
    let feedback = StateFeedback::new([4.0, 1.5], 6.0);
    let regulator = Regulator::new(observer, feedback, 4.0).with_lead_limit(0, 3.0);
    let swing_up = SwingUp::new(0.03, 1.2, 0.5);
    for (name, hash) in [
        ("pd", hash::<N, 2, _, _>(pd, line)),
        (
            "pd-servo",
            hash::<N, 2, _, _>(pd.wrapping().with_gravity_torque(1.2), Range::ANGLE),
        ),
        ("pid", hash::<N, 3, _, _>(pid.with_feed_forward(0.25), line)),
        (
            "pid-servo",
            hash::<N, 2, _, _>(
                pd.with_integral(4.0).wrapping().with_gravity_torque(1.2),
                Range::ANGLE,
            ),
        ),
        ("state-feedback", hash::<N, 2, _, _>(feedback, line)),
        ("regulator", hash::<N, 2, _, _>(regulator, line)),
        (
            "swing-up",
            hash::<N, 1, _, _>(swing_up.estimating_velocity(0.02), Range::ANGLE),
        ),
        (
            "velocity",
            hash::<N, 1, _, _>(
                Velocity::new(6.0).with_filter(0.05).wrapping(),
                Range::ANGLE,
            ),
        ),
    ] {
        writeln!(text, "{name} {number} {hash:016x}").unwrap();
    }
}

#[test]
fn every_controller_keeps_its_bits() {
    let mut found = String::new();
    write_hashes::<f64>("f64", &mut found);
    write_hashes::<f32>("f32", &mut found);
    write_hashes::<Fixed>("fixed", &mut found);
    write_hashes::<Q16_16>("q16.16", &mut found);
    let pinned = include_str!("../compatibility/1/controllers.txt");
    assert!(found.lines().eq(pinned.lines()), "found\n{found}");
}

/// It has each operation that no built-in equation has.
struct Own;

impl Model for Own {
    const AXES: [Axis; 1] = [Axis::Linear];

    fn acceleration<A: Arithmetic>(&self, now: &Motion<A>) -> [Sum<A>; 1] {
        let (x, v) = (now.position(0), now.velocity(0));
        [x.sqrt() + (-x.atan2(v) + 1.0).sin()]
    }
}

#[test]
fn every_equation_keeps_its_label() {
    let mut found = String::new();
    macro_rules! labels {
        ($ranges:expr; $($name:literal: $equation:expr,)*) => {$(
            let words = Vec::from_iter($equation.prepare::<f64>(0.002, $ranges).unwrap().words());
            writeln!(found, "{} {:016x}", $name, words[words.len() - 2]).unwrap();
        )*};
    }
    let (pd, swing_up) = (Pid::new(3.0, 0.2), SwingUp::new(0.03, 1.2, 0.5));
    let (feedback, pole) = (StateFeedback::new([4.0, 1.5], 6.0), Pendulum::rod(0.1, 0.5));
    let observer = Observer::new([[1.0; 2]; 2], [1.0; 2], [[0.5]; 2], [4.0; 2]);
    let regulator = Regulator::new(observer, feedback, 4.0);
    labels! {
        std::array::from_fn(|_| Range::ANGLE);
        "pd": pd,
        "pd-servo": pd.wrapping().with_gravity_torque(1.2),
        "pid": pd.with_integral(4.0).with_gravity_torque(1.2).with_feed_forward(0.25),
        "pid-wrapping": pd.with_integral(4.0).wrapping(),
        "state-feedback": feedback,
        "regulator": regulator,
        "regulator-led": regulator.with_lead_limit(0, 3.0),
        "swing-up": swing_up,
        "swing-up-estimating": swing_up.estimating_velocity(0.02),
        "velocity": Velocity::new(6.0),
    }
    labels! {
        Ranges::new();
        "pendulum": pole,
        "pendulum-rubbing": pole.with_friction((Viscous(0.1), Dry(0.1), Quadratic(0.1))).with_torque(),
        "spring": Spring::new(1.0, 2.0, 0.1).with_drive(1.0, 2.0).with_force(),
        "cart-pole": CartPole::new(1.0, pole),
        "furuta": Furuta::new(0.2, 0.01, pole),
        "arm-pendulum": ArmPendulum::new(0.2, pole),
        "motorised": DcMotor::new(6.0, 9.0, 20.0).turning(pole),
        "own": Own,
    }
    let pinned = include_str!("../compatibility/2/labels.txt");
    assert!(found.lines().eq(pinned.lines()), "found\n{found}");
}
