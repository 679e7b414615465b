//! Changes that are smaller than a number's last place, against closed forms.

use crate::{after, assert_near, for_numbers, methods, seeded};
use pendulo_core::control::{Controller, Memory, PreparedController, Sample};
use pendulo_core::integrate::{Integrator, Verlet};
use pendulo_core::model::{Axis, Model, Motion, Pendulum, PreparedModel, Ranges, Viscous};
use pendulo_core::number::{Fixed, Number, Range};
use pendulo_core::signal::{Arithmetic, Sum};
use proptest::prelude::*;

/// v′ = −rate × v
#[derive(Clone, Copy, Debug, PartialEq)]
struct Coasting(f64);

impl Model for Coasting {
    const AXES: [Axis; 1] = [Axis::Linear];

    fn acceleration<A: Arithmetic>(&self, now: &Motion<A>) -> [Sum<A>; 1] {
        [(-self.0 * now.velocity(0)).into()]
    }
}

fn wide() -> Ranges {
    Ranges::new().with_position([1000.0]).with_velocity([300.0])
}

/// From 0.2, for 10 s in steps of 50 µs. In `Fixed`, each takes off a third of a last place.
fn coasts<N: Number>(model: impl Model, method: impl Integrator, tolerance: f64) {
    let model = model.prepare::<N>(50e-6, wide()).unwrap();
    let end = after(&model, method, model.state([0.0], [0.2]).unwrap(), 200_000);
    let speed = 0.2 * f64::exp(-0.1);
    assert_near(model.velocity(&end)[0], speed, tolerance);
    assert_near(
        model.position(&end)[0],
        (0.2 - speed) / 0.01,
        10.0 * tolerance,
    );
}

#[test]
fn a_slow_decay_within_wide_ranges_is_followed_by_every_method() {
    let flywheel = Pendulum::point_mass(1.0, 1.0).with_gravity(0.0);
    for method in methods() {
        coasts::<Fixed>(Coasting(0.01), method, 2e-6);
        coasts::<Fixed>(flywheel.with_friction(Viscous(0.01)), method, 2e-6);
    }
    coasts::<f32>(Coasting(0.01), Verlet, 5e-4);
}

#[test]
fn words_rebuild_a_model_with_short_steps() {
    let model = Coasting(0.01).prepare::<Fixed>(50e-6, wide()).unwrap();
    let words: Vec<u64> = model.words().collect();
    assert_eq!(PreparedModel::from_words(Coasting(0.01), &words), Ok(model));
    // Version 1 rounds by the half that each stride's word holds.
    for stride in &words[1..3] {
        assert_eq!(*stride as u32, 1 << ((stride >> 32) - 1));
    }
}

/// y′ = (x − y) / time, within ±200.
#[derive(Clone, Copy)]
struct Lag(f64);

impl Controller<1, 1, 1> for Lag {
    fn limits(&self) -> [f64; 1] {
        [200.0]
    }

    fn outputs<A: Arithmetic>(&self, now: &mut Sample<A, 1, 1>) -> [Sum<A>; 1] {
        let (x, share) = (now.input(0), now.step_length() / self.0);
        [now.remember(200.0, |y| y + share * (x - y)).into()]
    }
}

/// The output at 1 kHz after `duration` s, and the saturations. The controller goes through its words.
fn lagged<N: Number>(time: f64, input: f64, duration: f64) -> (f64, u32) {
    let (range, mut memory) = (Range::within(200.0), Memory::new());
    let words = Vec::from_iter(Lag(time).prepare::<N>(0.001, [range]).unwrap().words());
    let lag = PreparedController::<_, N, 1, 1, 1>::from_words(Lag(0.0), &words).unwrap();
    let input = range.encode("x", input).unwrap();
    for _ in 0..(1000.0 * duration) as u32 {
        lag.update(&mut memory, [input]);
    }
    (range.decode(memory.outputs()[0]), memory.saturations())
}

#[test]
fn a_memory_that_rounding_stops_is_counted() {
    let share = 1.0 - f64::exp(-1.0);
    assert_eq!(lagged::<Fixed>(600.0, 0.2, 600.0), (0.0, 600_000));
    // An `f32` gets that far, and then stops short of its input.
    let (output, count) = lagged::<f32>(600.0, 0.2, 300.0);
    assert_near(output, 0.2 * (1.0 - f64::exp(-0.5)), 1e-4);
    assert_eq!(count, 0);
    assert_near(lagged::<f32>(600.0, 0.2, 600.0).0, 0.2 * share, 1e-4);
    let (output, count) = lagged::<f32>(600.0, 0.2, 6000.0);
    assert!(output < 0.197 && count > 0, "{output} {count}");
}

fn is_not_counted<N: Number>() {
    // A slow one that is far from its input, one that rests on it, and quick ones that have settled.
    for (time, input, duration) in [
        (600.0, 150.0, 60.0),
        (600.0, 0.0, 1.0),
        (0.1, 0.2, 10.0),
        (5.0, -150.0, 100.0),
    ] {
        let (output, count) = lagged::<N>(time, input, duration);
        assert_near(output, input * (1.0 - f64::exp(-duration / time)), 0.05);
        assert_eq!(count, 0, "{time} s towards {input}");
    }
}

#[test]
fn a_memory_that_keeps_up_is_not_counted() {
    for_numbers!(is_not_counted: f64 => (), f32 => (), Fixed => ());
}

/// From 10 to a power in this range.
fn decades(powers: std::ops::Range<f64>) -> impl Strategy<Value = f64> {
    powers.prop_map(|power| 10f64.powf(power))
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_decay_is_followed_at_any_short_step(
        (step, rate) in (decades(-5.5..-3.5), decades(-3.0..-1.0)),
        (speed, side) in (decades(-2.0..2.0), prop::sample::select(&[-1.0, 1.0])),
    ) {
        let model = Coasting(rate).prepare::<Fixed>(step, wide()).unwrap();
        let start = model.state([0.0], [side * speed]).unwrap();
        let (speed, end) = (model.velocity(&start)[0], after(&model, Verlet, start, 20_000));
        let lost = -speed * f64::exp_m1(-rate * step * 20_000.0);
        // The last places are about 5e-7, so rounding alike at each step could lose 5e-3.
        assert_near(model.velocity(&end)[0], speed - lost, 3e-5);
        assert_near(model.position(&end)[0], lost / rate, 1e-4);
    }

    #[test]
    fn a_filter_is_right_or_says_so(time in decades(-1.0..3.5), input in decades(-2.0..2.3)) {
        let expected = -input * f64::exp_m1(-50.0 / time);
        for (output, count) in [lagged::<Fixed>(time, input, 50.0), lagged::<f32>(time, input, 50.0)] {
            // Up to a sixteenth of each change, or a dead band of 2e-4 of the range.
            let allowed = expected / 16.0 + if time < 70.0 { 0.04 } else { 0.0 };
            prop_assert!(count > 0 || (output - expected).abs() <= allowed, "{output} for {expected}");
        }
    }
}
