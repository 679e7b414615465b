//! Models as users would write them, against SciPy.

use crate::{after, assert_near, for_numbers, seeded};
use pendulo_core::integrate::{Euler, Rk4};
use pendulo_core::model::{Axis, Model, Motion, PreparedModel, Ranges};
use pendulo_core::number::{Fixed, Number, Q8_24, Q16_16};
use pendulo_core::signal::{Arithmetic, Sum};
use proptest::prelude::*;

/// A weight in a plane, on a spring with a rest length of 0.5 m.
struct Elastic;

impl Model<2> for Elastic {
    const AXES: [Axis; 2] = [Axis::Linear; 2];

    fn acceleration<A: Arithmetic>(&self, now: &Motion<A, 2>) -> [Sum<A>; 2] {
        let (x, y) = (now.position(0), now.position(1));
        let length = (x * x + y * y).sqrt().clamp(0.05, 3.0);
        let pull = (-40.0 * (1.0 - 0.5 / length)).signal();
        [(pull * x).into(), pull * y - 9.81]
    }
}

fn elastic<N: Number>(tolerance: f64) {
    let ranges = Ranges::new()
        .with_position([1.5; 2])
        .with_velocity([5.0; 2]);
    let rig = Elastic.prepare::<N>(0.001, ranges).unwrap();
    let end = after(&rig, Rk4, rig.state([0.4, -0.6], [0.0; 2]).unwrap(), 2000);
    assert_near(rig.position(&end)[0], 0.0645779013, tolerance);
    assert_near(rig.position(&end)[1], -0.5819284724, tolerance);
}

#[test]
fn a_spring_in_a_plane_runs_in_every_kind_of_number() {
    for_numbers!(elastic: f64 => (1e-9), f32 => (1e-5), Fixed => (2e-5), Q8_24 => (2e-5), Q16_16 => (3e-3));
}

/// x″ = v / (1 + x), with the divisor kept between these.
#[derive(Clone, Copy)]
struct Quotient([f64; 2]);

impl Model<1, 0, 8> for Quotient {
    const AXES: [Axis; 1] = [Axis::Linear];

    fn acceleration<A: Arithmetic>(&self, now: &Motion<A>) -> [Sum<A>; 1] {
        [(now.velocity(0) / (1.0 + now.position(0)).clamp(self.0[0], self.0[1])).into()]
    }
}

/// Takes a step of 10 ms from these shares of the stored ranges, which may be beyond the stated ones.
fn divides(rig: &PreparedModel<Quotient, Fixed, 1, 0, 8>, shares: [f64; 2]) {
    let ([low, high], top) = (rig.model().0, rig.velocity_ranges()[0].limit());
    let (x, v) = (
        shares[0] * rig.position_ranges()[0].limit(),
        shares[1] * top,
    );
    let end = after(rig, Euler, rig.state([x], [v]).unwrap(), 1);
    let expected = v + 0.01 * v / (1.0 + x).clamp(low, high);
    assert_near(rig.velocity(&end)[0], expected, 1e-8 * top);
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_quotient_is_right_over_any_range_of_its_divisor(
        (low, ratio) in (0.2..2.0f64, (0.01..5.0).prop_map(f64::exp)),
        is_negative: bool,
        reach in 0.1..10.0,
        shares in [-0.99..0.99, -0.45..0.45],
    ) {
        let bounds = if is_negative { [-low * ratio, -low] } else { [low, low * ratio] };
        let ranges = Ranges::new().with_position([reach]).with_velocity([1.0]);
        divides(&Quotient(bounds).prepare(0.01, ranges).unwrap(), shares);
    }
}

#[test]
fn words_from_before_the_quick_quotient_still_divide() {
    const WORDS: &[u64] = &[
        0x802a0c8c06fffbdc,
        0x300000004,
        0x600000020,
        0x0,
        0x10000000,
        0x4000,
        0x8000000,
        0x120000000,
        0x1c,
        0xffffc28f000028f6,
        0x0,
        0x0,
        0x4000000000000000,
        0x4009000000000000,
        0x3f847ae147ae147b,
        0xc10438e8,
        0xc8c79ea96eab9855,
    ];
    let rig = PreparedModel::from_words(Quotient([0.5, 2.0]), WORDS).unwrap();
    for shares in [[-0.9, 0.4], [0.1, -0.3], [0.9, 0.2]] {
        divides(&rig, shares);
    }
}
