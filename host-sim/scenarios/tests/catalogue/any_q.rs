//! A Q format that is chosen at run time.

use fixed::types::{I8F8, I8F24, I16F16};
use fnv::FnvHasher;
use pendulo_core::integrate::{Integrator, Method};
use pendulo_core::number::{Format, Q, Real};
use pendulo_scenarios::{BUILT_IN, PendulumScenario, Servo, SpringScenario};
use pendulo_sim::scenario::{Entry, Scenario};
use pendulo_sim::settings::Key;
use pendulo_sim::simulation::{Column, Simulation, Started};
use pendulo_sim::{Error, Run, Settings};
use std::hash::Hasher;

fn pair<S: Scenario, F: Format>(method: &str, extra: (&str, &str)) -> [Box<dyn Simulation>; 2] {
    let (integer, fraction) = (F::LAYOUT.integer_bits(), F::LAYOUT.fraction_bits());
    let mut settings = Settings::named(S::NAME, BUILT_IN).unwrap();
    settings
        .set("numeric", &format!("q{integer}.{fraction}"))
        .unwrap();
    settings.set("method", method).unwrap();
    settings.set(extra.0, extra.1).unwrap();
    [
        (settings.scenario().start)(&settings),
        S::start::<Q<F>>(&settings),
    ]
    .map(Result::unwrap)
}

/// The formats take turns on one thread, so a layout left in force would show.
fn assert_same_bits<S: Scenario>(extra: (&str, &str)) {
    for method in Method::FIXED_STEP
        .iter()
        .map(|method| method.name())
        .chain(["adaptive"])
    {
        let mut pairs = [
            pair::<S, I16F16>(method, extra),
            pair::<S, I8F24>(method, extra),
            pair::<S, I8F8>(method, extra),
        ];
        let columns = S::columns(&Settings::named(S::NAME, BUILT_IN).unwrap()).len();
        for step in 0..1000 {
            for pair in &mut pairs {
                let [chosen, real] = pair.each_mut().map(|simulation| {
                    let health = simulation.step();
                    let (mut hasher, mut row) = (FnvHasher::default(), vec![0.0; columns]);
                    simulation.hash(&mut hasher);
                    simulation.read(&mut row);
                    (health, hasher.finish(), row, simulation.figures(1.0))
                });
                assert_eq!(chosen, real, "{} by {method}, step {step}", S::NAME);
            }
        }
    }
}

/// Starting it checks its number type's arithmetic against `F`'s.
struct Wrapping<F>(F);

impl<F: fixed::traits::Fixed> Scenario for Wrapping<F> {
    const NAME: &str = "wrapping";
    const ABOUT: &str = "";
    const KEYS: &[&[Key]] = &[];

    fn columns(_: &Settings) -> Vec<Column> {
        Vec::new()
    }

    fn start<N: Real + 'static>(_: &Settings) -> Started {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..10_000 {
            let [a, b] =
                [(); 2].map(|()| F::from_num((random.f64() - 0.5) * F::MAX.to_num::<f64>() * 1.99));
            let [x, y] = [a, b].map(|value| N::from_f64(value.to_num()));
            let theirs = [a.wrapping_add(b), a.wrapping_sub(b), a.wrapping_mul(b)];
            assert_eq!(
                [x + y, x - y, x * y].map(N::to_f64),
                theirs.map(F::to_num::<f64>),
                "{a} and {b}"
            );
        }
        Err(Error::Failed("checked".into()))
    }
}

#[test]
fn with_every_mistake_sums_and_products_are_the_fixed_crates_wrapping_ones() {
    for (entry, format) in [
        (Entry::of::<Wrapping<I16F16>>(), "q16.16+truncate+wrap"),
        (Entry::of::<Wrapping<I8F8>>(), "q8.8+wrap+truncate"),
    ] {
        let settings = Settings::new(entry.definition())
            .unwrap()
            .with("numeric", format)
            .unwrap();
        assert_eq!(
            Run::start(&settings).err(),
            Some(Error::Failed("checked".into()))
        );
    }
}

#[test]
fn a_layout_chosen_at_run_time_equals_the_fixed_crate_type() {
    // These wrap, read the time and saturate, in that order.
    assert_same_bits::<PendulumScenario>(("velocity", "20"));
    assert_same_bits::<SpringScenario>(("drive_force", "1"));
    assert_same_bits::<Servo>(("target", "10"));
}
