use crate::{STANDARD, seeded, swinging};
use pendulo_core::Error;
use pendulo_core::control::{Controller, Pid, PreparedController};
use pendulo_core::control::{Observer, Regulator, StateFeedback};
use pendulo_core::model::{Axis, Dry, Model, Motion, PreparedModel, Quadratic, Ranges, Viscous};
use pendulo_core::number::{Fixed, Range};
use pendulo_core::signal::{Arithmetic, Sum};
use proptest::prelude::*;

#[test]
fn words_rebuild_what_was_prepared() {
    let pendulum = STANDARD.with_friction(Dry(1.0));
    let swing = swinging::<_, Fixed>(pendulum);
    let words: Vec<u64> = swing.words().collect();
    assert_eq!(PreparedModel::from_words(pendulum, &words), Ok(swing));

    let pd = Pid::new(2.0, 0.1).with_filter(0.01);
    let servo = pd
        .prepare::<f64>(0.001, [Range::ANGLE, Range::within(2.0)])
        .unwrap();
    let words: Vec<u64> = servo.words().collect();
    assert_eq!(PreparedController::from_words(pd, &words), Ok(servo));
}

#[test]
fn damaged_or_foreign_words_are_refused() {
    let words: Vec<u64> = swinging::<_, Fixed>(STANDARD).words().collect();
    let rebuilt = |words: &[u64]| PreparedModel::<_, Fixed>::from_words(STANDARD, words).err();
    for index in 0..words.len() {
        assert_eq!(rebuilt(&words[..index]), Some(Error::DamagedWords));
        for bit in 0..64 {
            let mut damaged = words.clone();
            damaged[index] ^= 1 << bit;
            assert_eq!(rebuilt(&damaged), Some(Error::DamagedWords));
        }
    }
    let as_float = PreparedModel::<_, f32>::from_words(STANDARD, &words);
    assert_eq!(as_float.err(), Some(Error::ForeignWords));
    let with_input = PreparedModel::<_, Fixed, 1, 1>::from_words(STANDARD.with_torque(), &words);
    assert_eq!(with_input.err(), Some(Error::ForeignWords));
}

#[test]
fn the_words_of_a_built_in_type_with_other_terms_are_refused_on_loading() {
    const PD: Pid = Pid::new(1.0, 0.0).with_limit(12.0);
    let pid = PD
        .with_integral(2.0)
        .prepare::<Fixed>(0.001, [Range::ANGLE; 2]);
    let words = Vec::from_iter(pid.unwrap().words());
    fn load(pid: impl Controller<2, 1, 1> + Copy, words: &[u64]) -> Option<Error> {
        PreparedController::<_, Fixed, 2, 1, 1>::from_words(pid, words).err()
    }
    assert_eq!(load(PD.with_integral(9.0), &words), None);
    for refusal in [
        load(PD, &words),
        load(PD.with_integral(2.0).wrapping(), &words),
        load(PD.with_integral(2.0).with_gravity_torque(1.0), &words),
    ] {
        assert_eq!(refusal, Some(Error::ForeignWords));
    }

    let (viscous, quadratic) = (Viscous(0.1), Quadratic(0.2));
    let swing = swinging::<_, Fixed>(STANDARD.with_friction((viscous, quadratic)));
    let words = Vec::from_iter(swing.words());
    macro_rules! loaded {
        ($friction:expr) => {{
            let model = STANDARD.with_friction($friction);
            let loaded = PreparedModel::<_, Fixed>::from_words(model, &words);
            (loaded.is_ok(), model.check_words(&words).is_ok())
        }};
    }
    assert_eq!(loaded!((quadratic, viscous)), (false, false));
    assert_eq!(loaded!((viscous, quadratic, Dry(1.0))), (false, false));
    assert_eq!(loaded!((viscous, (), quadratic)), (true, true));
    // The type of an `Option` does not say whether its term is there.
    assert_eq!(loaded!((viscous, Some(quadratic))), (true, true));
    assert_eq!(loaded!((viscous, None::<Quadratic>)), (true, false));
}

/// Each way of writing it is an equation of its own.
#[derive(Clone, Copy)]
struct Written {
    way: usize,
    gain: f64,
}

impl Model for Written {
    const AXES: [Axis; 1] = [Axis::Linear];

    fn acceleration<A: Arithmetic>(&self, now: &Motion<A>) -> [Sum<A>; 1] {
        let (x, v, k) = (now.position(0), now.velocity(0), self.gain);
        [match self.way {
            0 => -k * x - v,
            1 => -v - k * x,
            2 => -k * x + -v,
            3 => -k * x - v * v.abs(),
            4 => -k * x - v * x.abs(),
            5 => -k * x.radians().sin() - v,
            6 => -k * x.radians().cos() - v,
            7 => -k * x - v - 1.0,
            _ => {
                let damping = Sum::from(v);
                -k * x - damping
            }
        }]
    }
}

#[test]
fn checking_refuses_any_other_equation_and_takes_other_parameters() {
    let ranges = Ranges::new().with_position([1.0]).with_velocity([1.0]);
    for made in 0..9 {
        let model = Written {
            way: made,
            gain: 4.0,
        }
        .prepare::<Fixed>(0.001, ranges);
        let words = Vec::from_iter(model.unwrap().words());
        for way in 0..9 {
            let expected = if way == made {
                Ok(())
            } else {
                Err(Error::ForeignWords)
            };
            assert_eq!(
                Written { way, gain: 0.0 }.check_words(&words),
                expected,
                "{made} in {way}"
            );
        }
    }

    let observer = Observer::new([[1.0]], [1.0], [[0.5]], [4.0]);
    let plain = Regulator::new(observer, StateFeedback::new([1.0], 2.0), 1.0);
    let led = plain.with_lead_limit(0, 1.0);
    let words = Vec::from_iter(
        led.prepare::<f32>(0.01, [Range::UNBOUNDED; 2])
            .unwrap()
            .words(),
    );
    assert_eq!(led.check_words(&words), Ok(()));
    assert_eq!(plain.check_words(&words), Err(Error::ForeignWords));
    assert_eq!(led.check_words(&words[1..]), Err(Error::DamagedWords));
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn an_integrals_words_are_refused_without_one_whatever_the_gains(
        (kp, ki, kd) in (0.1..30.0, 0.1..30.0, 0.0..1.0),
        (limit, step) in (1.0..48.0, 0.0005..0.02),
    ) {
        let pd = Pid::new(kp, kd).with_limit(limit);
        let pid = pd.with_integral(ki).prepare::<Fixed>(step, [Range::ANGLE; 2]).unwrap();
        let words = Vec::from_iter(pid.words());
        let loaded = PreparedController::<_, Fixed, 2, 1, 1>::from_words(pd, &words);
        prop_assert_eq!(loaded.err(), Some(Error::ForeignWords));
        prop_assert_eq!(pd.check_words(&words), Err(Error::ForeignWords));
        prop_assert_eq!(Pid::new(1.0, 0.0).with_integral(1.0).check_words(&words), Ok(()));
    }
}
