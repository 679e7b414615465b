//! One-sided limits, and a PID inside another controller.

use crate::{assert_near, for_numbers, seeded, spread};
use pendulo_core::Error;
use pendulo_core::control::{Controller, Memory, Pid, PreparedController, Sample};
use pendulo_core::number::{Fixed, Number, Q16_16, Range};
use pendulo_core::signal::{Arithmetic, Sum};
use proptest::prelude::*;

type Full<const WRAPS: bool = false> = Pid<WRAPS, false, true, 3, true>;

/// The same PID twice, and an integral of the controller's own that neither must disturb.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Nested<const WRAPS: bool = false>(Full<WRAPS>);

impl<const WRAPS: bool> Controller<3, 3, 8, 64> for Nested<WRAPS> {
    fn limits(&self) -> [f64; 3] {
        [1e3, self.0.limits()[0], self.0.limits()[0]]
    }

    fn lower_limits(&self) -> Option<[f64; 3]> {
        self.0.lower_limits().map(|[low]| [0.0, low, low])
    }

    fn outputs<A: Arithmetic>(&self, now: &mut Sample<A, 3, 8>) -> [Sum<A>; 3] {
        let inputs = [0, 1, 2].map(|index| now.input(index));
        now.integrate(0.0 * inputs[2] + 1.0);
        let [first, second] = [now.pid(&self.0, inputs), now.pid(&self.0, inputs)];
        [0.0 * first, first, second].map(Sum::from)
    }
}

/// Takes and gives SI values.
fn in_si<C, N: Number, const O: usize, const M: usize, const S: usize>(
    controller: C,
    step: f64,
    ranges: [Range; 3],
) -> impl FnMut([f64; 3]) -> [f64; O]
where
    C: Controller<3, O, M, S>,
{
    let (prepared, mut memory) = (
        controller.prepare::<N>(step, ranges).unwrap(),
        Memory::new(),
    );
    move |inputs| {
        let stored = [0, 1, 2].map(|i| ranges[i].encode_saturating(inputs[i]));
        let outputs = prepared.update(&mut memory, stored);
        assert_eq!((memory.saturations(), memory.faults()), (0, 0));
        std::array::from_fn(|i| prepared.output_ranges()[i].decode(outputs[i]))
    }
}

/// An oven at 20 °C is asked for 0 °C for half an hour, and then for 60 °C. This gives the time in s
/// for which its heater then stays off.
fn time_off(mut thermostat: impl FnMut([f64; 3]) -> f64) -> f64 {
    let (mut warmth, mut off) = (20.0, 0.0);
    for step in -18_000..30_000 {
        let power = thermostat([60.0 * f64::from(step >= 0), warmth, 0.0]).max(0.0);
        warmth += 0.1 * (300.0 * power - (warmth - 20.0)) / 200.0;
        off += 0.1 * f64::from(step >= 0 && power == 0.0);
    }
    assert_near(warmth, 60.0, 0.01);
    off
}

fn heats<N: Number>() {
    let pid = Pid::new(0.004, 0.0)
        .with_integral(4e-5)
        .with_feed_forward(0.0);
    let (pid, ranges) = (pid.with_limits(0.0, 1.0), [Range::between(0.0, 400.0); 3]);
    let mut symmetric = in_si::<_, N, _, _, _>(pid.with_limit(1.0), 0.1, ranges);
    let mut alone = in_si::<_, N, _, _, _>(pid, 0.1, ranges);
    let mut nested = in_si::<_, N, _, _, _>(Nested(pid), 0.1, ranges);
    // Between ±1 its integral falls to −0.92, and has to rise to −0.16 at 0.0016 a second.
    assert_near(time_off(|it| symmetric(it)[0]), 475.0, 0.3);
    assert_eq!(time_off(|it| alone(it)[0]), 0.0);
    assert_eq!(time_off(|it| nested(it)[1]), 0.0);
}

#[test]
fn a_heater_does_not_wind_up_below_zero() {
    for_numbers!(heats: f64 => (), f32 => (), Fixed => ());
}

/// The largest gap between a PID alone in `f64` and nested in `N`, as a share of its limit.
fn gap<N: Number, const WRAPS: bool>(pid: Full<WRAPS>, step: f64, range: Range) -> f64 {
    let mut alone = in_si::<_, f64, _, _, _>(pid, step, [range; 3]);
    let mut nested = in_si::<_, N, _, _, _>(Nested(pid), step, [range; 3]);
    let ([low], [high]) = (pid.lower_limits().unwrap(), pid.limits());
    let gaps = (1..=2000).map(|k| {
        // The error and the measurement's jumps span twice the range.
        let (time, side) = (f64::from(k), [0.999, -0.999][k as usize / 300 % 2]);
        let inputs = [(0.01 * time).sin(), side, 0.3].map(|it| it * range.limit());
        let ([expected], [elapsed, first, second]) = (alone(inputs), nested(inputs));
        assert_near(elapsed, time * step, 1e-4 * time * step + 1e-5);
        assert!(first == second && (first - low).min(high - first) > -1e-6 * (high - low));
        (first - expected).abs() / high.max(-low)
    });
    gaps.fold(0.0, f64::max)
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_nested_pid_is_the_same_as_one_alone(
        [step, range, limit] in [spread(5e-5, 0.02), spread(1e-3, 1e4), spread(1e-3, 1e4)],
        [kp, ki, kd, slew] in [spread(0.1, 10.0), spread(1e-4, 0.1), spread(0.1, 10.0), spread(1e-2, 1.0)],
        (low, high) in prop::sample::select(&[(0.0, 1.0), (-1.0, 0.0), (-0.3, 1.0), (0.2, 1.0), (-1.0, -0.5)]),
    ) {
        let pid = |range: f64| {
            let gain = limit / range;
            let pid = Pid::new(kp * gain, kd * gain * step).with_integral(ki * gain / step);
            let pid = pid.with_filter(3.0 * step).with_feed_forward(gain);
            pid.with_slew_limit(slew * limit / step).with_limits(low * limit, high * limit)
        };
        let (weighted, wrapping) = (pid(range).with_target_weight(0.7), pid(3.0).wrapping());
        prop_assert_eq!(gap::<f64, _>(weighted, step, Range::within(range)), 0.0);
        let gaps = [
            gap::<Fixed, _>(weighted, step, Range::within(range)),
            gap::<Fixed, _>(wrapping, step, Range::ANGLE),
        ];
        prop_assert!(gaps[0].max(gaps[1]) < 1e-6, "{gaps:?}");
    }
}

fn leaves_its_limit_at_once<N: Number>(tolerance: f64) {
    let pid = Pid::new(0.25, 0.0)
        .with_integral(1.0)
        .with_feed_forward(0.0);
    let ranges = [Range::within(4.0); 3];
    let mut nested = in_si::<_, N, _, _, _>(Nested(pid.with_limits(0.0, 1.0)), 0.125, ranges);
    let mut hold = |error, steps| {
        (0..steps)
            .map(|_| nested([error, 0.0, 0.0])[1])
            .fold(0.0, |_, it| it)
    };
    assert_eq!(hold(-2.0, 100), 0.0);
    assert_near(hold(0.5, 1), 0.125 + 0.0625, tolerance);
    // The integral stops at 0.5, where one more step would pass the limit.
    assert_near(hold(1.75, 100), 1.0, tolerance);
    assert_near(hold(0.0, 1), 0.5, tolerance);
}

#[test]
fn a_nested_integral_stands_still_at_both_limits() {
    for_numbers!(leaves_its_limit_at_once: f32 => (0.0), Fixed => (1e-7), Q16_16 => (0.0));
}

#[test]
fn a_controllers_words_keep_its_ranges_and_its_lower_limit() {
    let pid = Pid::new(1.0, 0.0).with_integral(1.0).with_feed_forward(1.0);
    let (heater, ranges) = (pid.with_limits(0.0, 1.0), [Range::between(1.0, 4.0); 3]);
    let prepared = Nested(heater).prepare::<Fixed>(0.01, ranges).unwrap();
    let words = Vec::from_iter(prepared.words());
    assert_eq!(
        PreparedController::from_words(Nested(heater), &words),
        Ok(prepared)
    );
    assert_eq!(Nested(heater).check_words(&words), Ok(()));
    assert_eq!(
        Nested(heater.wrapping()).check_words(&words),
        Err(Error::ForeignWords)
    );

    // Each input under its range is seen as 1, and counted.
    let (mut below, mut at) = (Memory::new(), Memory::new());
    let outputs = prepared.update(&mut below, [-0.5, 0.25, 0.0].map(Fixed::from_fraction));
    assert_eq!(
        outputs,
        prepared.update(&mut at, [Fixed::from_fraction(0.25); 3])
    );
    assert_eq!([below.saturations(), at.saturations()], [2, 0]);

    let words = Vec::from_iter(heater.prepare::<Fixed>(0.01, ranges).unwrap().words());
    let symmetric = PreparedController::<_, Fixed, 3, 1, 1>::from_words(pid, &words);
    assert_eq!(symmetric, Err(Error::ForeignWords));
}
