//! A law whose ranges are not symmetric.

use pendulo_core::control::{Controller, Sample};
use pendulo_core::number::{Fixed, Range};
use pendulo_core::signal::{Arithmetic, Sum};
use pendulo_sim::rig::Law;
use pendulo_sim::settings::Unit;
use pendulo_sim::simulation::Health;

/// Gives its input less 5, between these limits.
struct Offset([f64; 2]);

impl Controller<1> for Offset {
    fn limits(&self) -> [f64; 1] {
        [self.0[1]]
    }

    fn lower_limits(&self) -> Option<[f64; 1]> {
        Some([self.0[0]])
    }

    fn outputs<A: Arithmetic>(&self, now: &mut Sample<A, 1>) -> [Sum<A>; 1] {
        [now.input(0) - 5.0]
    }
}

fn law(limits: [f64; 2]) -> Law {
    let prepared = Offset(limits).prepare::<Fixed>(0.01, [Range::between(2.0, 8.0)]);
    let none = Unit::default();
    Law::new(
        prepared.unwrap(),
        "offset",
        [("supply", none)],
        ("drive", none),
    )
}

#[test]
fn an_input_beyond_its_near_end_is_named_and_counted_once() {
    let (mut law, mut health) = (law([-4.0, 4.0]), Health::default());
    assert!((law.update(&[1.0])[0] + 3.0).abs() < 1e-6);
    law.report(&mut health);
    assert_eq!(
        (health.saturations, health.clipped, health.saturated),
        (1, 1, "supply")
    );
}

#[test]
fn an_output_is_at_its_limit_in_either_direction() {
    for (limits, expected) in [
        ([-2.0, 0.25], [true, false, true]),
        ([-0.25, 2.0], [true, false, true]),
        ([0.0, 2.0], [false, false, true]),
    ] {
        let mut law = law(limits);
        let found = [2.0, 5.1, 8.0].map(|input| {
            law.update(&[input]);
            law.at_limit()
        });
        assert_eq!(found, expected, "{limits:?}");
    }
}
