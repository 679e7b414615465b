use crate::{assert_near, for_numbers, seeded};
use pendulo_core::control::{Controller, Memory, Sample};
use pendulo_core::number::{Fixed, Number, Q16_16, Range};
use pendulo_core::signal::{Arithmetic, Sum};
use proptest::prelude::*;

/// Gives the integral of its input, within ±1, and the input's rate, within ±2.
struct Calculus;

impl Controller<1, 2, 2> for Calculus {
    fn limits(&self) -> [f64; 2] {
        [10.0, 2.0]
    }

    fn outputs<A: Arithmetic>(&self, now: &mut Sample<A, 1, 2>) -> [Sum<A>; 2] {
        let (input, step) = (now.input(0), now.step_length());
        let integral = now.remember(1.0, |integral| integral + step * input);
        [
            integral.into(),
            now.rate(3.0 * input, 0.0).clamp(-1.5, 9.0).into(),
        ]
    }
}

fn remembers<N: Number>(tolerance: f64) {
    let calculus = Calculus.prepare::<N>(0.125, [Range::within(4.0)]).unwrap();
    let mut memory = Memory::new();
    let rows = [
        (2.0, 0.25, 0.0, 0),
        (2.0625, 0.5078125, 1.5, 0),
        (3.0, 0.8828125, 2.0, 0),
        (3.0, 1.0, 0.0, 1),
        (-1.0, 0.875, -1.5, 1),
    ];
    for (input, integral, rate, saturations) in rows {
        let outputs = calculus.update(
            &mut memory,
            [Range::within(4.0).encode("x", input).unwrap()],
        );
        assert_near(
            calculus.output_ranges()[0].decode(outputs[0]),
            integral,
            tolerance,
        );
        assert_near(
            calculus.output_ranges()[1].decode(outputs[1]),
            rate,
            tolerance,
        );
        assert_eq!(memory.saturations(), saturations);
    }
    assert_eq!(
        Memory::from_words(&Vec::from_iter(memory.words())),
        Ok(memory)
    );
}

#[test]
fn a_users_controller_remembers_within_limits() {
    for_numbers!(remembers: f64 => (0.0), f32 => (0.0), Fixed => (1e-6), Q16_16 => (0.0));
}

#[test]
fn infinity_does_not_reach_the_memory_through_a_clamp() {
    let calculus = Calculus.prepare::<f32>(0.125, [Range::UNBOUNDED]).unwrap();
    let mut memory = Memory::new();
    calculus.update(&mut memory, [2.0]);
    assert_eq!(calculus.update(&mut memory, [f32::INFINITY]), [0.25, 0.0]);
    assert_eq!(calculus.update(&mut memory, [2.0]), [0.5, 0.0]);
    assert_eq!(memory.faults(), 1);
}

/// Remembers whether its input is above zero, as 1.
struct Latch;

impl Controller<1, 1, 1> for Latch {
    fn limits(&self) -> [f64; 1] {
        [1.0]
    }

    fn outputs<A: Arithmetic>(&self, now: &mut Sample<A, 1, 1>) -> [Sum<A>; 1] {
        let is_on = Sum::from(now.input(0)).is_positive();
        [now.remember(1.0, |_| is_on.into()).into()]
    }
}

fn latches<N: Number>() {
    let (range, mut memory) = (Range::within(1.0), Memory::new());
    let latch = Latch.prepare::<N>(0.01, [range]).unwrap();
    let [on] = latch.update(&mut memory, [range.encode("x", 0.5).unwrap()]);
    assert_near(range.decode(on), 1.0, 1e-8);
    assert_eq!(memory.saturations(), 0);
}

#[test]
fn a_memory_that_only_meets_its_limit_is_not_counted() {
    for_numbers!(latches: f32 => (), Fixed => (), Q16_16 => ());
}

/// Adds up its input. It is clamped at this share of its limit, if one is given.
struct Tank(f64, Option<f64>);

impl Controller<1, 1, 1> for Tank {
    fn limits(&self) -> [f64; 1] {
        [self.0]
    }

    fn outputs<A: Arithmetic>(&self, now: &mut Sample<A, 1, 1>) -> [Sum<A>; 1] {
        let flow = now.input(0);
        let level = now.remember(self.0, |level| match self.1.map(|share| share * self.0) {
            Some(stop) => (level + flow).clamp(-stop, stop).into(),
            None => level + flow,
        });
        [level.into()]
    }
}

fn saturations_in_50_updates<N: Number>(tank: Tank, flow: f64) -> u32 {
    let (range, mut memory) = (Range::within(tank.0), Memory::new());
    let tank = tank.prepare::<N>(0.01, [range]).unwrap();
    for _ in 0..50 {
        tank.update(&mut memory, [range.encode("flow", flow).unwrap()]);
    }
    memory.saturations()
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn each_update_beyond_a_memorys_limit_is_counted_unless_it_is_clamped(
        limit in 0.5..300.0f64,
        within in 1..60u32,
        side in prop::sample::select(&[-1.0, 1.0]),
    ) {
        let flow = side * limit / (f64::from(within) + 0.5);
        for count in [
            saturations_in_50_updates::<f32>,
            saturations_in_50_updates::<f64>,
            saturations_in_50_updates::<Fixed>,
        ] {
            prop_assert_eq!(count(Tank(limit, None), flow), 50u32.saturating_sub(within));
            prop_assert_eq!(count(Tank(limit, Some(0.999)), flow), 0);
        }
    }
}
