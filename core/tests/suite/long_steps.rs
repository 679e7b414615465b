//! `Fixed` takes any step at which the same method in `f64` is accurate.

use crate::{after, assert_near, seeded, spread};
use pendulo_core::integrate::{Method, Rk4};
use pendulo_core::model::*;
use pendulo_core::number::{Fixed, Number};
use pendulo_core::signal::{Arithmetic, Sum};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use std::cell::RefCell;
use std::fmt::Debug;

/// Two point masses, as a user would copy them from a textbook.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Textbook {
    /// The lower one's share of the mass.
    share: f64,
    lengths: [f64; 2],
}

const UNIT: Textbook = Textbook {
    share: 0.5,
    lengths: [1.0; 2],
};

impl Model<2> for Textbook {
    const AXES: [Axis; 2] = [Axis::Rotary; 2];

    fn acceleration<A: Arithmetic>(&self, now: &Motion<A, 2>) -> [Sum<A>; 2] {
        let (share, [upper, lower]) = (self.share, self.lengths);
        let (first, second) = (now.angle(0), now.angle(1));
        let (sin, cos) = ((first - second).sin(), (first - second).cos());
        let [spin1, spin2] = [0, 1].map(|axis| now.velocity(axis));
        let a = (-share * lower * spin2 * spin2 * sin - GRAVITY * first.sin()).signal();
        let b = (upper * spin1 * spin1 * sin - GRAVITY * second.sin()).signal();
        let felt = (1.0 - share * cos * cos).signal();
        [
            ((a - share * cos * b) / felt / upper).into(),
            ((b - cos * a) / felt / lower).into(),
        ]
    }
}

/// How a model is let go from rest, and stepped.
#[derive(Clone, Copy, Debug)]
struct Trial<M, const AXES: usize> {
    model: M,
    start: [f64; AXES],
    method: Method,
    step: f64,
    /// In s.
    duration: f64,
}

/// The positions and the velocities.
type Row<const AXES: usize> = [[f64; AXES]; 2];

impl<M: Copy, const AXES: usize> Trial<M, AXES> {
    /// A row for each step, which is taken in `parts`. Also the largest sizes, and the saturations.
    fn path<N: Number, const INPUTS: usize>(
        &self,
        method: Method,
        parts: u32,
        ranges: Ranges<AXES, INPUTS>,
    ) -> Result<(Vec<Row<AXES>>, Row<AXES>, u32), pendulo_core::Error>
    where
        M: Model<AXES, INPUTS>,
    {
        let model = (self.model).prepare::<N>(self.step / f64::from(parts), ranges)?;
        let mut state = model.state(self.start, [0.0; AXES])?;
        let (mut rows, mut largest) = (Vec::new(), [self.start.map(f64::abs), [0.0; AXES]]);
        for part in 1..=parts * (self.duration / self.step).ceil() as u32 {
            let _ = model.step(method, &mut state, [N::ZERO; INPUTS]);
            let row = [model.position(&state), model.velocity(&state)];
            for (most, value) in largest.iter_mut().flatten().zip(row.as_flattened()) {
                *most = most.max(value.abs());
            }
            rows.extend((part % parts == 0).then_some(row));
        }
        Ok((rows, largest, state.saturations()))
    }
}

const CASES: u32 = 1000;

/// Wherever `f64` is within 1 %, `Fixed` prepares for the true ranges, does not saturate, and is within
/// `tolerance` of `f64`. Both are shares of each position's and velocity's largest size.
fn follows<M, const AXES: usize, const INPUTS: usize>(
    trials: impl Strategy<Value = Trial<M, AXES>>,
    tolerance: f64,
) where
    M: Model<AXES, INPUTS> + Copy + Debug,
{
    let errors = RefCell::new(Vec::new());
    let outcome = TestRunner::new(seeded(CASES)).run(&trials, |trial| {
        let (truth, largest, _) = trial.path::<f64, _>(Method::Rk4, 16, Ranges::new())?;
        let gap = |a: &[Row<AXES>], b: &[Row<AXES>]| {
            let pairs = a
                .iter()
                .flatten()
                .flatten()
                .zip(b.iter().flatten().flatten());
            let sized = pairs.zip(largest.as_flattened().iter().cycle());
            let shares = sized.map(|((a, b), size)| ((a - b) / size).abs());
            shares.max_by(f64::total_cmp).unwrap()
        };
        let (float, ..) = trial.path::<f64, _>(trial.method, 1, Ranges::new())?;
        if gap(&float, &truth) < 0.01 {
            let [reach, speed] = largest.map(|sizes| sizes.map(|most| 1.05 * most));
            let ranges = Ranges::new().with_position(reach).with_velocity(speed);
            let ranges = ranges.with_input([1e-3; INPUTS]);
            let (fixed, _, saturations) = trial.path::<Fixed, _>(trial.method, 1, ranges)?;
            let error = gap(&fixed, &float);
            prop_assert_eq!(saturations, 0);
            prop_assert!(error < tolerance, "{error:e}");
            errors.borrow_mut().push(error);
        }
        Ok(())
    });
    outcome.unwrap();
    let mut errors = errors.into_inner();
    errors.sort_by(f64::total_cmp);
    let count = errors.len();
    let (median, worst) = (errors[count / 2], errors[count - 1]);
    println!(
        "{count} are accurate in f64. Fixed's median is {median:.1e}, and its worst {worst:.1e}"
    );
    assert!(count > CASES as usize / 4);
}

/// `models` gives each with its start, and its natural rate in 1/s. A run lasts about one swing.
/// A step is at most half a radian of that, since an angle's kick cannot hold much more.
fn trials<M: Debug, const AXES: usize>(
    models: impl Strategy<Value = (M, [f64; AXES], f64)>,
) -> impl Strategy<Value = Trial<M, AXES>> {
    let methods = [
        Method::Rk4,
        Method::Rk4,
        Method::Verlet,
        Method::Midpoint,
        Method::SemiImplicitEuler,
    ];
    (
        models,
        prop::sample::select(methods.to_vec()),
        spread(0.005, 0.5),
    )
        .prop_map(|((model, start, rate), method, turn)| Trial {
            model,
            start,
            method,
            step: turn / rate,
            duration: 6.0 / rate,
        })
}

/// A length in m, and the natural rate of a pendulum that long.
fn length() -> impl Strategy<Value = (f64, f64)> {
    spread(0.05, 3.0).prop_map(|length| (length, (GRAVITY / length).sqrt()))
}

#[test]
fn a_users_double_pendulum_does() {
    let parts = (length(), spread(0.2, 5.0), 0.05..0.9, 0.1..2.5, -2.5..2.5);
    let models = parts.prop_map(|((upper, rate), ratio, share, first, second)| {
        let lengths = [upper, upper * ratio];
        (Textbook { share, lengths }, [first, second], rate)
    });
    follows(trials(models), 1e-2);
}

#[test]
fn the_cart_pole_and_furutas_pendulum_do() {
    let parts = || (length(), spread(0.1, 30.0), 0.1..3.0);
    let carts = parts().prop_map(|((length, rate), mass, angle)| {
        (
            CartPole::new(mass, Pendulum::rod(1.0, length)),
            [0.0, angle],
            rate,
        )
    });
    follows(trials(carts), 2e-3);
    let arms = parts().prop_map(|((length, rate), mass, angle)| {
        let pole = Pendulum::rod(1.0, length);
        (
            Furuta::new(length, mass * length * length, pole),
            [0.0, angle],
            rate,
        )
    });
    follows(trials(arms), 2e-3);
}

#[test]
fn a_stiff_or_heavily_damped_spring_does() {
    let parts = (spread(0.1, 1e4), spread(0.01, 30.0), spread(1e-3, 1e3));
    let models = parts.prop_map(|(rate, damping, start)| {
        // So ω dt goes up to 1.25.
        (
            Spring::new(1.0, rate * rate, damping * rate),
            [start],
            rate / 2.5,
        )
    });
    follows(trials(models), 1e-5);
}

#[test]
fn a_pendulum_with_heavy_drag_and_dry_friction_does() {
    let parts = (length(), spread(0.1, 30.0), 0.0..0.3, 0.5..2.5);
    let models = parts.prop_map(|((length, rate), drag, dry, angle)| {
        let friction = ((), Dry(dry * rate * rate), Quadratic(drag));
        (
            Pendulum::point_mass(1.0, length).with_friction(friction),
            [angle],
            rate,
        )
    });
    follows(trials(models), 1e-3);
}

#[test]
fn the_unit_double_pendulum_follows_scipy_at_any_fair_top_speed() {
    for (steps, top_speed, tolerance) in [
        (3000, 12.4, 5e-5),
        (3000, 24.0, 5e-5),
        // A top speed of ten times the need leaves few bits for the squares of the speeds.
        (3000, 100.0, 1e-2),
        (300, 12.4, 1e-4),
        (150, 12.4, 2e-4),
    ] {
        let ranges = Ranges::new().with_velocity([top_speed; 2]);
        let model = UNIT.prepare::<Fixed>(3.0 / steps as f64, ranges).unwrap();
        let state = after(
            &model,
            Rk4,
            model.state([2.0, 1.0], [0.0; 2]).unwrap(),
            steps,
        );
        assert_near(model.position(&state)[0], 1.971061857, tolerance);
        assert_near(model.position(&state)[1], 0.919742848, tolerance);
        assert_eq!(state.saturations(), 0);
    }
}

#[test]
fn words_with_gains_load_but_have_a_tag_that_earlier_versions_refuse() {
    let tags = [5.0, 100.0].map(|top_speed| {
        let ranges = Ranges::new().with_velocity([top_speed; 2]);
        let model = UNIT.prepare::<Fixed>(0.001, ranges).unwrap();
        let words = Vec::from_iter(model.words());
        assert_eq!(PreparedModel::from_words(UNIT, &words), Ok(model));
        assert_eq!(UNIT.check_words(&words), Ok(()));
        let as_float = PreparedModel::<_, f32, 2>::from_words(UNIT, &words);
        assert_eq!(as_float, Err(pendulo_core::Error::ForeignWords));
        words[0]
    });
    assert_ne!(tags[0], tags[1]);
}

proptest! {
    #![proptest_config(seeded(2000))]

    /// At any state that can be stored, far beyond the stated ranges.
    #[test]
    fn an_acceleration_is_right_or_is_counted_and_keeps_its_sign(
        angles in prop::array::uniform2(-3.0..3.0),
        shares in prop::array::uniform2(-0.35..0.35),
    ) {
        let ranges = Ranges::new().with_velocity([12.0; 2]);
        let fixed = UNIT.prepare::<Fixed>(0.02, ranges).unwrap();
        let float = UNIT.prepare::<f64>(0.02, ranges).unwrap();
        let limits = fixed.velocity_ranges().map(|range| range.limit());
        let spins = [0, 1].map(|i| shares[i] * limits[i]);
        let ours = after(&fixed, Method::Euler, fixed.state(angles, spins).unwrap(), 1);
        let right = after(&float, Method::Euler, float.state(angles, spins).unwrap(), 1);
        for i in 0..2 {
            let (found, wanted) = (fixed.velocity(&ours)[i], float.velocity(&right)[i]);
            let most = limits[i] / 6.0;
            let held = spins[i] + (wanted - spins[i]).clamp(-most, most);
            assert_near(found, held.clamp(-3.0 * most, 3.0 * most), 5e-3);
            prop_assert!((found - wanted).abs() < 5e-3 || ours.saturations() > 0);
        }
    }
}
