//! Q formats against 128-bit integers.

use crate::seeded;
use fixed::traits::Fixed;
use fixed::types::{I0F32, I1F15, I1F31, I8F8, I8F24, I16F0, I16F16, I32F0};
use pendulo_core::Vector;
use pendulo_core::integrate::{Euler, FirstOrder, Rk4};
use pendulo_core::number::{Format, Q, Q16_16, Real};
use proptest::prelude::*;

/// The quotient to nearest, with ties away from zero.
fn nearest(dividend: i128, divisor: i128) -> i128 {
    (2 * dividend.abs() + divisor.abs()) / (2 * divisor.abs())
        * dividend.signum()
        * divisor.signum()
}

/// A word of any size, often an extreme one. Narrow formats take its top bits.
fn word() -> impl Strategy<Value = i32> {
    let extremes = prop::sample::select(vec![i32::MIN, i32::MIN + 1, -1, 0, 1 << 30, i32::MAX]);
    (
        prop_oneof![extremes, any::<i32>()],
        prop_oneof![Just(0), 0..32],
    )
        .prop_map(|(x, s)| x >> s)
}

fn agrees<F>(a: i32, b: i32)
where
    F: Fixed + Format + From<Q<F>> + Into<Q<F>>,
    F::Bits: Into<i128> + TryFrom<i32>,
{
    let narrow = |word: i32| word >> (32 - F::INT_NBITS - F::FRAC_NBITS);
    let [x, y] = [a, b].map(|word| F::from_bits(narrow(word).try_into().ok().unwrap()));
    assert_eq!(F::from(x.into()), x);

    let (a, b): (i128, i128) = (x.to_bits().into(), y.to_bits().into());
    let (x, y): (Q<F>, Q<F>) = (x.into(), y.into());
    let (one, largest): (i128, i128) = (1 << F::FRAC_NBITS, F::MAX.to_bits().into());
    let check = |found: Q<F>, exact: i128| {
        assert_eq!(
            F::from(found).to_bits().into(),
            exact.clamp(-largest, largest)
        );
        assert_eq!(found.is_saturated(), exact.abs() > largest);
    };
    check(x + y, a + b);
    check(x - y, a - b);
    check(-x, -a);
    check(x.abs(), a.abs());
    check(x * y, nearest(a * b, one));
    if b != 0 {
        check(x / y, nearest(a * one, b));
    }
    if a >= 0 {
        check(x.sqrt(), ((4 * a * one).isqrt() + 1) / 2);
    }
}

fn dot_agrees<F, const D: usize>(a: [i32; 6], b: [i32; 6])
where
    F: Fixed<Bits = i32> + Format + From<Q<F>> + Into<Q<F>>,
{
    let vector =
        |words: [i32; 6]| Vector::<Q<F>, D>(std::array::from_fn(|i| F::from_bits(words[i]).into()));
    let sum = (0..D).map(|i| i128::from(a[i]) * i128::from(b[i])).sum();
    let (found, exact, largest) = (
        vector(a).dot(vector(b)),
        nearest(sum, 1 << F::FRAC_NBITS),
        i32::MAX.into(),
    );
    assert_eq!(
        i128::from(F::from(found).to_bits()),
        exact.min(largest).max(-largest)
    );
    assert_eq!(found.is_saturated(), exact.abs() > largest);
}

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn results_are_rounded_to_nearest_and_saturated(a in word(), b in word()) {
        agrees::<I16F16>(a, b);
        agrees::<I8F24>(a, b);
        agrees::<I1F31>(a, b);
        agrees::<I32F0>(a, b);
        agrees::<I8F8>(a, b);
        agrees::<I1F15>(a, b);
        agrees::<I16F0>(a, b);
    }

    #[test]
    fn a_dot_product_is_rounded_once_and_saturated(a in [(); 6].map(|()| word()), b in [(); 6].map(|()| word())) {
        for b in [a, b] {
            dot_agrees::<I16F16, 3>(a, b);
            dot_agrees::<I16F16, 4>(a, b);
            dot_agrees::<I0F32, 4>(a, b);
            dot_agrees::<I8F24, 6>(a, b);
        }
    }

    #[test]
    fn a_float_becomes_the_nearest_value(bits in word(), quarters in -2..=2, exponent in prop_oneof![Just(0), -1100..1100]) {
        let places = (f64::from(bits) + f64::from(quarters) / 4.0) * 2f64.powi(exponent);
        let (found, largest) = (Q16_16::from_f64(places / 65_536.0), f64::from(i32::MAX));
        prop_assert_eq!(I16F16::from(found).to_bits(), places.round().clamp(-largest, largest) as i32);
        prop_assert_eq!(found.is_saturated(), places.is_nan() || places.round().abs() > largest);
    }

    #[test]
    fn rk4_rounds_the_exact_mean_of_its_rates(rates in [(); 3].map(|()| word())) {
        let rate = |time: f64, _| [Q16_16::from(I16F16::from_bits(rates[(2.0 * time) as usize]))];
        let (curve, [start, middle, end]) = (FirstOrder::new(1.0, rate).unwrap(), rates.map(i128::from));
        let mut state = curve.state([Q16_16::from_f64(0.0)]);
        curve.step(Rk4, &mut state);
        let found = I16F16::from(curve.value(&state)[0]).to_bits();
        prop_assert_eq!(i128::from(found), nearest(start + 4 * middle + end, 6).max((-i32::MAX).into()));
    }

    #[test]
    fn a_step_rounds_the_exact_change(rate in word(), mantissa in 1..1i32 << 20, shift in 20..33) {
        let slope = Q16_16::from(I16F16::from_bits(rate));
        let step = f64::from(mantissa) / 2f64.powi(shift);
        let ramp = FirstOrder::new(step, |_, _| [slope]).unwrap();
        let mut state = ramp.state([Q16_16::from_f64(0.0)]);
        ramp.step(Euler, &mut state);
        let found = I16F16::from(ramp.value(&state)[0]).to_bits();
        prop_assert_eq!(i128::from(found), nearest(i128::from(rate) * i128::from(mantissa), 1 << shift));
    }
}

#[test]
fn results_that_do_not_exist_are_marked() {
    let [zero, one] = [0.0, 1.0].map(Q16_16::from_f64);
    assert_eq!(I16F16::from(one / zero), I16F16::MAX);
    assert_eq!(I16F16::from(-one / zero), -I16F16::MAX);
    for nothing in [zero / zero, (-one).sqrt(), Q16_16::from_f64(f64::NAN)] {
        assert!(nothing == zero && nothing.is_saturated());
        assert!((nothing * one + one).sin().is_saturated());
    }
}
