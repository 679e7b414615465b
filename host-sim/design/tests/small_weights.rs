//! `lqr` and `regulator`, with commands that are nearly free and sensors that are nearly perfect.
//!
//! `mimo.rs` holds `lqr_gain` and `kalman_gain` to SciPy's gains.

use pendulo_core::model::{CartPole, Pendulum};
use pendulo_design::{Continuous, Cost, Error, Noise};
use std::f64::consts::PI;

#[test]
fn no_gain_loses_its_digits() -> Result<(), Error> {
    let cart = CartPole::new(1.0, Pendulum::point_mass(0.1, 0.5));
    for period in [1e-3, 1e-2, 0.1] {
        let plant = Continuous::of(cart, [0.0, PI])?.sampled(period)?;
        for slight in (0..=24).map(|digits| 10f64.powi(-digits)) {
            let (cost, noise) = (
                Cost::new(&[1.0; 4], slight),
                Noise::new(&[1.0; 4], [slight; 2]),
            );
            let regulator = plant.regulator::<4, 2>(&cost, &noise, 0, 1.0, [1.0; 4])?;
            let observer = regulator.observer();
            let found = [
                &plant.lqr::<4>(&cost)?[..],
                &regulator.feedback().gains(),
                observer.gain.as_flattened(),
            ];
            let (lqr, kalman) = (
                plant.lqr_gain(&cost)?,
                plant.kalman_gain(&[1.0; 4], &[slight; 2])?,
            );
            let expected = [lqr.clone(), lqr, kalman].concat().concat();
            for (found, expected) in found.concat().into_iter().zip(expected) {
                let allowed = 2e-6 * expected.abs() + 1e-10;
                assert!(
                    (found - expected).abs() <= allowed,
                    "{period} {slight}: {found} {expected}"
                );
            }
        }
    }
    Ok(())
}
