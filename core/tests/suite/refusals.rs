//! What cannot work is refused, with a message that names the cause.

use crate::STANDARD;
use pendulo_core::Error;
use pendulo_core::control::{Controller, Pid, Sample};
use pendulo_core::integrate::FirstOrder;
use pendulo_core::model::*;
use pendulo_core::number::{Fixed, Number, Q, Q8_8, Q8_24, Q16_16, Range};
use pendulo_core::signal::{Arithmetic, Sum};

#[track_caller]
fn assert_refused<T>(result: Result<T, Error>, cause: &str) {
    let message = result.err().expect("it was accepted").to_string();
    assert!(message.contains(cause), "{message:?} lacks {cause:?}");
}

fn prepared<N: Number>(model: impl Model) -> Result<(), Error> {
    let ranges = Ranges::new().with_position([1.0]).with_velocity([15.0]);
    model.prepare::<N>(0.001, ranges).map(drop)
}

fn servo<N: Number>(pd: impl Controller<2, 1, 1>) -> Result<(), Error> {
    pd.prepare::<N>(0.001, [Range::within(1.0); 2]).map(drop)
}

#[test]
fn each_parameter_out_of_range_is_named() {
    for bad in [-1.0, f64::NAN, f64::INFINITY] {
        let rows = [
            ("mass", prepared::<f64>(Pendulum::point_mass(bad, 1.0))),
            ("length", prepared::<Fixed>(Pendulum::rod(1.0, bad))),
            ("inertia", prepared::<f32>(Pendulum::rigid(1.0, 1.0, bad))),
            ("gravity", prepared::<f64>(STANDARD.with_gravity(bad))),
            (
                "damping",
                prepared::<f64>(STANDARD.with_friction(Viscous(bad))),
            ),
            (
                "dry_friction",
                prepared::<f64>(STANDARD.with_friction(Some(Dry(bad)))),
            ),
            (
                "quadratic_friction",
                prepared::<f64>(STANDARD.with_friction(((), (), Quadratic(bad)))),
            ),
            ("mass", prepared::<f64>(Spring::new(bad, 1.0, 0.0))),
            ("stiffness", prepared::<f64>(Spring::new(1.0, bad, 0.0))),
            ("damping", prepared::<f64>(Spring::new(1.0, 1.0, bad))),
            (
                "drive_frequency",
                prepared::<f64>(Spring::new(1.0, 1.0, 0.0).with_drive(1.0, bad)),
            ),
            ("kp", servo::<f64>(Pid::new(bad, 0.0))),
            ("kd", servo::<f64>(Pid::new(0.0, bad))),
            (
                "filter_time",
                servo::<f64>(Pid::new(1.0, 1.0).with_filter(bad)),
            ),
        ];
        for (name, result) in rows {
            assert_refused(result, &format!("{name} must be"));
        }
    }
    assert_refused(
        prepared::<f64>(Pendulum::point_mass(1.0, 0.0)),
        "length must be",
    );
    assert_refused(
        prepared::<f64>(Pendulum::rigid(1.0, 1.0, 0.5)),
        "about the pivot",
    );
    for bad in [0.0, -1.0, f64::NAN] {
        assert_refused(
            servo::<f32>(Pid::new(1.0, 0.0).with_limit(bad)),
            "output limit must be",
        );
        assert_refused(
            servo::<Fixed>(Pid::new(1.0, 0.0).with_limit(bad)),
            "output limit must be",
        );
    }
}

#[test]
fn a_step_that_is_not_above_zero_is_refused() {
    for step in [0.0, -0.001, f64::NAN, f64::INFINITY] {
        assert_refused(STANDARD.prepare::<f64>(step, Ranges::new()), "step must be");
        assert_refused(
            Pid::new(1.0, 1.0).prepare::<f32>(step, [Range::UNBOUNDED; 2]),
            "step must be",
        );
        assert_refused(FirstOrder::new(step, |_, y: [Q16_16; 1]| y), "step must be");
    }
}

#[test]
fn what_the_number_type_cannot_hold_is_refused() {
    assert_refused(
        prepared::<Q8_24>(Pendulum::point_mass(1.0, 0.01)),
        "at most ±128",
    );
    assert_refused(
        prepared::<Q8_8>(STANDARD.with_friction(Viscous(0.001))),
        "at least 0.0039",
    );
    assert_refused(prepared::<Q<fixed::types::I2F30>>(STANDARD), "half a turn");
    let swing = crate::swinging::<_, Fixed>(STANDARD);
    assert_refused(swing.state([0.0], [30.0]), "velocity is 30");
    assert_refused(swing.state([1e11], [0.0]), "angle is");
    assert_refused(swing.state([f64::NAN], [0.0]), "angle must be finite");
    assert_refused(swing.adaptive(1e-9), "tolerance is");
    assert_refused(
        crate::swinging::<_, f32>(STANDARD).adaptive(1e-9),
        "tolerance is",
    );
}

#[test]
fn fixed_asks_for_the_ranges_that_it_needs() {
    assert_refused(
        STANDARD.prepare::<Fixed>(0.001, Ranges::new()),
        "range for velocity",
    );
    let ranges = Ranges::new().with_velocity([1.0]);
    assert_refused(
        Spring::new(1.0, 1.0, 0.0).prepare::<Fixed>(0.001, ranges),
        "range for position",
    );
    assert_refused(
        servo::<Fixed>(Pid::new(1.0, 0.0)),
        "range for the output limit",
    );
    assert_refused(
        servo::<Fixed>(Pid::new(1e9, 0.0).with_limit(1.0)),
        "needs at least",
    );
    assert_refused(servo::<f64>(Pid::new(1.0, 0.0).wrapping()), "Range::ANGLE");
}

#[test]
fn a_step_that_is_too_long_comes_with_one_that_works() {
    let ranges = Ranges::new().with_position([1.0]).with_velocity([1.0]);
    for spring in [
        Spring::new(1.0, 1e7, 0.0).with_drive(0.0, 0.0),
        Spring::new(1.0, 1.0, 1e4).with_drive(0.0, 0.0),
        Spring::new(1.0, 1.0, 0.0).with_drive(1.0, 1e4),
    ] {
        let Err(Error::StepTooLong { workable, .. }) = spring.prepare::<Fixed>(0.001, ranges)
        else {
            panic!("{spring:?} was not refused for its step");
        };
        assert!(spring.prepare::<Fixed>(workable, ranges).is_ok());
    }
}

struct Mistake(u8);

impl Model<1, 0, 4> for Mistake {
    const AXES: [Axis; 1] = [Axis::Linear];

    fn acceleration<A: Arithmetic>(&self, now: &Motion<A>) -> [Sum<A>; 1] {
        let (x, v) = (now.position(0), now.velocity(0));
        [match self.0 {
            0 => x + v + x + v + x,
            1 => now.velocity(1).into(),
            2 => now.oscillation(1.0).sin().into(),
            3 => (v / x).into(),
            4 => x.minus(v).into(),
            5 => (x + v).clamp(1.0, -1.0).into(),
            _ => x / 0.0 + v,
        }]
    }
}

impl Controller<1> for Mistake {
    fn limits(&self) -> [f64; 1] {
        [1.0]
    }

    fn outputs<A: Arithmetic>(&self, now: &mut Sample<A, 1>) -> [Sum<A>; 1] {
        [now.rate(now.input(0), 0.0).into()]
    }
}

#[test]
fn mistakes_in_an_equation_are_explained() {
    let ranges = Ranges::new().with_position([1.0]).with_velocity([1.0]);
    let causes = [
        "needs 5 slots, but has 4; raise its SLOTS",
        "does not have",
        "TIMED",
        "clamp the divisor",
        "same range",
        "lower one first",
        "must be finite",
    ];
    for (mistake, cause) in (0..).zip(causes) {
        assert_refused(
            Model::prepare::<Fixed>(Mistake(mistake), 0.001, ranges),
            cause,
        );
    }
    assert_refused(
        Controller::prepare::<f32>(Mistake(0), 0.001, [Range::UNBOUNDED]),
        "raise its MEMORY",
    );
}
