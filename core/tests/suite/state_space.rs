//! State feedback and the observer, on a unit mass sampled once a second.
//!
//! The gains are dead-beat, so every expected value can be worked out exactly.

use crate::{assert_near, for_numbers};
use pendulo_core::Error;
use pendulo_core::control::{Controller, Memory, Observer, Regulator, StateFeedback};
use pendulo_core::number::{Fixed, Number, Q16_16, Range};

const RANGE: Range = Range::within(16.0);

fn regulator(limit: f64) -> Regulator<2, 1> {
    let observer = Observer::new(
        [[1.0, 1.0], [0.0, 1.0]],
        [0.5, 1.0],
        [[1.0], [1.0]],
        [16.0; 2],
    );
    Regulator::new(observer, StateFeedback::new([1.0, 1.5], limit), 1.0)
}

/// The first six commands, from a start that the regulator is not told.
fn commands<N: Number>(limit: f64, target: f64, mut position: f64, mut speed: f64) -> [f64; 6] {
    let regulator = regulator(limit).with_output_range(10.0);
    let prepared = regulator.prepare::<N>(1.0, [RANGE; 2]).unwrap();
    let mut memory = Memory::new();
    [(); 6].map(|()| {
        let inputs = [target, position].map(|value| RANGE.encode("input", value).unwrap());
        let [force] = prepared.update(&mut memory, inputs);
        let force = prepared.output_ranges()[0].decode(force);
        (position, speed) = (position + speed + force / 2.0, speed + force);
        force
    })
}

fn regulates<N: Number>(tolerance: f64) {
    for (limit, target, position, speed, expected) in [
        // A first reading far from zero is not taken for a velocity.
        (8.0, 5.0, 5.0, 0.0, [0.0; 6]),
        (8.0, 1.0, 0.0, 0.0, [1.0, -1.0, 0.0, 0.0, 0.0, 0.0]),
        // The second reading shows the unknown speed.
        (8.0, 0.0, 0.0, 1.0, [0.0, -2.5, 1.5, 0.0, 0.0, 0.0]),
        // The estimate stays right while the command is at its limit.
        (1.0, 4.0, 0.0, 0.0, [1.0, 1.0, -1.0, -1.0, 0.0, 0.0]),
    ] {
        let found = commands::<N>(limit, target, position, speed);
        for (found, expected) in found.into_iter().zip(expected) {
            assert_near(found, expected, tolerance);
        }
    }
    let mirrored = commands::<N>(1.0, -1.3, -0.7, 0.1).map(|force| -force);
    assert_eq!(commands::<N>(1.0, 1.3, 0.7, -0.1), mirrored);
}

#[test]
fn a_regulator_finds_the_state_and_reaches_its_target() {
    for_numbers!(regulates: f64 => (0.0), f32 => (0.0), Fixed => (1e-4), Q16_16 => (0.0));
}

fn leads<N: Number>(tolerance: f64) {
    let regulator = regulator(8.0).with_lead_limit(0, 0.5);
    let prepared = regulator.prepare::<N>(1.0, [RANGE; 2]).unwrap();
    // Unlimited, the command is the target less the position, which is 2.
    for (target, expected) in [(9.0, 2.5), (4.25, 2.25), (-9.0, 1.5)] {
        let inputs = [target, 2.0].map(|value| RANGE.encode("input", value).unwrap());
        let [command] = prepared.update(&mut Memory::new(), inputs);
        assert_near(Range::within(8.0).decode(command), expected, tolerance);
    }
}

#[test]
fn a_lead_limit_keeps_the_command_near_a_state() {
    for_numbers!(leads: f32 => (0.0), Fixed => (1e-4));
}

fn feeds_back<N: Number>(tolerance: f64) {
    let feedback = StateFeedback::new([2.0, -0.5, 0.25], 3.0);
    let feedback = feedback.prepare::<N>(0.01, [RANGE; 3]).unwrap();
    for (state, expected) in [([1.0, 2.0, 4.0], -2.0), ([-9.0, 0.0, 0.0], 3.0)] {
        let state = state.map(|value| RANGE.encode("state", value).unwrap());
        let [output] = feedback.update(&mut Memory::new(), state);
        assert_near(Range::within(3.0).decode(output), expected, tolerance);
    }
}

#[test]
fn state_feedback_is_a_limited_sum() {
    for_numbers!(feeds_back: f64 => (0.0), f32 => (0.0), Fixed => (1e-6), Q16_16 => (0.0));
}

#[test]
fn nan_does_not_reach_the_estimate() {
    let prepared = regulator(8.0).prepare::<f32>(1.0, [RANGE; 2]).unwrap();
    let mut memory = Memory::new();
    let readings = [f32::NAN, 0.0, f32::NAN, f32::INFINITY, 0.5];
    let outputs = readings.map(|reading| prepared.update(&mut memory, [1.0, reading])[0]);
    assert_eq!(outputs, [0.0, 1.0, 1.0, 1.0, -1.0]);
    assert_eq!(memory.faults(), 3);
}

#[test]
fn the_slots_needed_are_as_documented() {
    assert!(
        (regulator(1.0)
            .with_slots::<21>()
            .prepare::<Fixed>(1.0, [RANGE; 2]))
        .is_ok()
    );
    let refusal = regulator(1.0)
        .with_slots::<8>()
        .prepare::<f32>(1.0, [RANGE; 2]);
    assert!(matches!(
        refusal,
        Err(Error::SlotsFull {
            capacity: 8,
            needed: 21,
            ..
        })
    ));
}

#[test]
fn an_observer_is_refused_at_another_step_than_its_designs() {
    let observer = regulator(1.0).observer().designed_for(1.0 / 300.0);
    let regulator = Regulator::new(observer, regulator(1.0).feedback(), 1.0);
    assert!(regulator.prepare::<Fixed>(0.003333, [RANGE; 2]).is_ok());
    for step in [0.001, 0.0034, 0.01] {
        let (fixed, float) = (
            regulator.prepare::<Fixed>(step, [RANGE; 2]),
            regulator.prepare::<f32>(step, [RANGE; 2]),
        );
        assert!(matches!(fixed, Err(Error::WrongStep { .. })) && fixed.err() == float.err());
    }
}

fn outruns_its_observer<N: Number>() {
    let prepared = regulator(1.0).prepare::<N>(1.0, [RANGE; 2]).unwrap();
    let mut memory = Memory::new();
    // At 7 m/s from 14 m, the next position is beyond the limit of 16.
    let counts = [0.0, 7.0, 14.0].map(|position| {
        prepared.update(&mut memory, [N::ZERO, RANGE.encode("x", position).unwrap()]);
        memory.saturations()
    });
    assert_eq!(counts, [0, 0, 1]);
}

#[test]
fn a_prediction_at_its_limit_is_counted() {
    for_numbers!(outruns_its_observer: f64 => (), Fixed => (), Q16_16 => ());
}

#[test]
fn bad_parameters_are_named() {
    let (observer, feedback) = (regulator(1.0).observer(), regulator(1.0).feedback());
    let mut broken = observer;
    broken.gain = [[f64::NAN]; 2];
    for (regulator, name) in [
        (regulator(f64::INFINITY), "the output limit"),
        (
            regulator(1.0).with_lead_limit(2, 1.0),
            "the lead limit's state",
        ),
        (
            regulator(1.0).with_lead_limit(0, 0.0),
            "the lead limit must",
        ),
        (regulator(2.0).with_output_range(1.0), "the output range"),
        (
            Regulator::new(observer, feedback, f64::NAN),
            "the target gain",
        ),
        (Regulator::new(broken, feedback, 1.0), "the observer"),
        (
            Regulator::new(observer, StateFeedback::new([f64::NAN; 2], 1.0), 1.0),
            "a feedback gain",
        ),
    ] {
        let message = regulator.check().unwrap_err().to_string();
        assert!(message.contains(name), "{message}");
    }
}
