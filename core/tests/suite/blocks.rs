//! The blocks that limit, and what holds for every block.

use crate::chain::{Bench, NUMBERS, Runner, alone, gap, largest};
use crate::{assert_near, seeded, spread};
use pendulo_core::number::{Fixed, Q8_24};
use proptest::prelude::*;

/// For a step of 1 ms.
pub const BLOCKS: [(&str, &[f64]); 10] = [
    ("low_pass", &[60.0]),
    ("lead_lag", &[30.0, 200.0]),
    ("notch", &[300.0, 2.0]),
    ("biquad", &[0.1, 0.3, -0.2, 1.0, -1.2, 0.5]),
    ("complementary", &[0.05, 1.0]),
    ("delay", &[3.0]),
    ("integral", &[20.0, -0.5, 0.5]),
    ("slew", &[15.0]),
    ("profile", &[4.0, 50.0]),
    ("pid", &[0.8, 30.0, 0.002, 0.003, -1.0, 1.0]),
];

fn wandering() -> Vec<[f64; 2]> {
    let at = |k: f64| [0.9 * (0.02 * k + 1.0).sin(), 0.4 * (0.13 * k).cos()];
    (0..1000).map(|k| at(k.into())).collect()
}

#[test]
fn negating_the_inputs_negates_each_block_exactly() {
    let negated = Vec::from_iter(wandering().iter().map(|pair| pair.map(|it| -it)));
    for block in BLOCKS {
        let bench = Bench::new(&[block], 1e-3, 1.0, 8.0);
        for (number, runner) in NUMBERS {
            let [up, down] = [&wandering(), &negated].map(|it| bench.cleanly(runner, it).first);
            assert!(largest(up.clone()) > 0.1);
            let sums = up.iter().zip(down).map(|(a, b)| a + b);
            assert_eq!(largest(sums), 0.0, "{} in {number}", block.0);
        }
    }
}

#[test]
fn an_input_that_is_not_finite_is_a_fault_and_leaves_no_trace() {
    for (block, (number, runner)) in BLOCKS
        .into_iter()
        .flat_map(|it| [0, 1].map(|i| (it, NUMBERS[i])))
    {
        // A later block must not hide it, or keep its own change.
        let chain = [block, ("clamp", &[-2.0, 2.0]), ("low_pass", &[900.0])];
        let bench = Bench::new(&chain, 1e-3, 1.0, 8.0);
        let clean = bench.cleanly(runner, &wandering()).first;
        for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
            let mut inputs = wandering();
            inputs.insert(40, [bad, 0.1]);
            inputs.insert(0, [bad, 0.1]);
            let mut run = runner(&bench, &inputs).unwrap();
            assert_eq!(run.faults, 2, "{bad} to {} in {number}", block.0);
            assert_eq!(
                [run.first.remove(0), run.first.remove(40)],
                [0.0, clean[39]]
            );
            assert_eq!(run.first, clean);
        }
    }
}

#[test]
fn an_overflow_on_the_way_into_a_block_is_counted_in_a_q_format() {
    for block in BLOCKS {
        let chain = [("plus", &[100.0][..]), ("times", &[0.01]), block];
        let run = Bench::new(&chain, 1e-3, 1.0, 1.0).run::<Q8_24>(&alone([0.0, 100.0]));
        assert_ne!(run.unwrap().saturations, 0, "{}", block.0);
    }
}

#[test]
fn a_delay_starts_on_its_first_input() {
    for (steps, (_, runner)) in [0usize, 1, 24, 2, 7].into_iter().zip(NUMBERS) {
        let bench = Bench::new(
            &[("times", &[-2.0]), ("delay", &[steps as f64])],
            1e-3,
            1.0,
            2.0,
        );
        let run = bench.cleanly(runner, &wandering());
        let late = (0..1000usize).map(|k| -2.0 * run.inputs[k.saturating_sub(steps)][0]);
        assert_near(gap(&run.first, &Vec::from_iter(late)), 0.0, 1e-8);
    }
}

#[test]
fn an_integral_keeps_a_faint_rate_and_leaves_a_limit_at_once() {
    // Each faint step adds 5e-11 of the limit, which is under a last place in both.
    let rates = (0..400_000).map(|k| match k {
        ..60_000 => -1.0,
        60_000..70_000 => 1.0,
        70_000..270_000 => 1e-6,
        _ => 1.0,
    });
    let (bench, rates) = (
        Bench::new(&[("integral", &[1.0, -0.25, 1.0])], 5e-5, 1.0, 1.0),
        alone(rates),
    );
    for (_, runner) in &NUMBERS[..3] {
        let found = bench.cleanly(*runner, &rates).first;
        assert_near(found[59_999], -0.25, 1e-8);
        assert_near(found[69_999], 0.25, 1e-7);
        assert_near(found[269_999] - found[69_999], 1e-5, 1e-7);
        assert_near(found[399_999], 1.0, 1e-8);
    }
}

/// A last place of a position within `range`, with room for a few roundings.
fn grain(number: &str, range: f64) -> f64 {
    range
        * match number {
            "f64" => 1e-15,
            "f32" => 2.4e-7,
            _ => 3e-8,
        }
}

/// A move out, and one back past zero, each of which has time to end.
fn moves(targets: [f64; 2], steps: f64) -> Vec<[f64; 2]> {
    alone(targets.into_iter().flat_map(|it| vec![it; steps as usize]))
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_slew_is_a_ramp_that_ends_on_its_target(
        [step, range] in [spread(5e-5, 0.02), spread(1e-3, 1e4)],
        steps in spread(0.01, 2e4),
        [out, back] in [0.0..1.0, -1.0..0.0f64],
    ) {
        let (most, inputs) = (range / steps, moves([out * range, back * range], 2.0 * steps + 9.0));
        let bench = Bench::new(&[("slew", &[most / step])], step, range, range);
        for (number, runner) in &NUMBERS[..3] {
            let run = bench.cleanly(*runner, &inputs);
            let (length, mut from) = (inputs.len() / 2, 0.0);
            for (found, target) in run.first.chunks(length).zip([out * range, back * range]) {
                let ramp = (1..=length).map(|k| most * k as f64);
                let ramp = Vec::from_iter(ramp.map(|way| from + (target - from).clamp(-way, way)));
                let error = gap(found, &ramp) / grain(number, range);
                prop_assert!(error < 2.0, "{number} {error}");
                // A float may be left on a tie, between two last places.
                prop_assert!(*number != "Fixed" || found[length - 1] == found[length - 2]);
                from = target;
            }
        }
    }

    #[test]
    fn a_profile_keeps_its_limits_and_lands_on_time(
        [step, range] in [spread(5e-5, 0.02), spread(1e-3, 1e4)],
        [cruising, speeding] in [spread(3.0, 2e4), spread(0.3, 2e4)],
        (out, back) in (spread(1e-4, 1.0), -1.0..0.0f64),
    ) {
        let speed = range / (cruising * step);
        let limits = [speed, speed / (speeding * step)];
        for (number, runner) in &NUMBERS[..3] {
            println!("in {number}");
            let grains = [grain(number, range), grain(number, speed)];
            lands(*runner, step, range, limits, [out * range, back * range], grains);
        }
    }

    #[test]
    fn a_profile_stays_in_range_whatever_its_target_does(
        [cruising, speeding] in [spread(0.1, 1e3), spread(0.1, 1e3)],
        jumps in prop::collection::vec((prop::sample::select(&[-1.0, -0.9, 0.0, 0.3, 1.0]), 1..400usize), 30),
    ) {
        let (speed, acceleration) = (1e3 / cruising, 1e6 / cruising / speeding);
        let mut bench = Bench::new(&[("profile", &[speed, acceleration])], 1e-3, 1.0, 2.0);
        bench.chain.limits[1] = 2.0 * speed;
        let inputs = alone(jumps.into_iter().flat_map(|(target, steps)| vec![target; steps]));
        let [exact, found] = [0, 2].map(|i| bench.cleanly(NUMBERS[i].1, &inputs).first);
        prop_assert!(largest(exact.clone()) <= 1.0 + 1e-12);
        prop_assert!(gap(&found, &exact) < 1e-5, "{}", gap(&found, &exact));
    }
}

/// `grains` are the rounding that is allowed in a position and in a velocity.
fn lands(
    runner: Runner,
    step: f64,
    range: f64,
    limits: [f64; 2],
    targets: [f64; 2],
    grains: [f64; 2],
) {
    let ([speed, acceleration], [grain, speed_grain]) = (limits, grains);
    // The least time, in steps.
    let least = |way: f64| match way * acceleration > speed * speed {
        true => (way / speed + speed / acceleration) / step,
        false => 2.0 * (way / acceleration).sqrt() / step,
    };
    let mut bench = Bench::new(&[("profile", &limits)], step, range, 2.0 * range);
    bench.chain.limits[1] = 2.0 * speed;
    let inputs = moves(targets, 1.3 * least(2.0 * range) + 200.0);
    let (run, length, mut from) = (bench.cleanly(runner, &inputs), inputs.len() / 2, 0.0);
    assert!(run.still > length / 10, "it hunts");
    assert!(largest(run.second.clone()) <= speed + speed_grain);
    let hardest = largest(run.second.windows(2).map(|pair| pair[1] - pair[0]));
    assert!(
        hardest <= acceleration * step * (1.0 + 1e-6) + speed_grain,
        "{hardest}"
    );
    let moves = run.first.chunks(length).zip(run.second.chunks(length));
    for ((positions, velocities), target) in moves.zip(targets) {
        let beyond = |position: &f64| (position - target) * (target - from).signum();
        let overshoot = positions.iter().map(beyond).fold(0.0, f64::max);
        assert!(
            overshoot <= grain,
            "it overshoots by {} grains",
            overshoot / grain
        );
        let arrival = positions
            .iter()
            .position(|it| beyond(it) >= -grain)
            .unwrap() as f64;
        let least = least((target - from).abs());
        assert!(
            arrival <= 1.001 * least + 3.0,
            "{arrival} steps for {least}"
        );
        let end = positions[length - 1];
        assert_near(velocities[length - 1], 0.0, speed_grain);
        assert_near(end, target, grain);
        from = target;
    }
}

#[test]
fn a_slew_may_be_slower_than_a_last_place_in_a_step() {
    // 1 K an hour, within 1,000 K and at 1 kHz.
    let bench = Bench::new(&[("slew", &[1.0 / 3600.0])], 1e-3, 1e3, 1e3);
    let run = bench.cleanly(Bench::run::<Fixed>, &alone(vec![900.0; 360_000]));
    assert_near(run.first[359_999], 0.1, 3e-5);
}

#[test]
fn a_profile_keeps_no_last_place_of_its_velocity() {
    // It takes about four steps to reach its top speed, which leaves that the fewest bits.
    for k in (0..300).map(f64::from) {
        let (limits, targets) = ([1.0, 230.0 + 0.2 * k], [1e-4 * (k + 1.0), -0.01]);
        lands(
            Bench::run::<Fixed>,
            1e-3,
            0.1,
            limits,
            targets,
            [3e-9, 3e-8],
        );
    }
}

#[test]
fn a_profile_with_no_real_limit_on_its_acceleration_is_a_ramp() {
    let mut bench = Bench::new(&[("profile", &[2e-3, 1e15])], 1e-3, 2e-4, 4e-4);
    bench.chain.limits[1] = 4e-3;
    let found = bench
        .cleanly(Bench::run::<Fixed>, &alone([1.01e-4; 80]))
        .first;
    let ramp = Vec::from_iter((1..=80).map(|k| (2e-6 * f64::from(k)).min(1.01e-4)));
    assert!(gap(&found, &ramp) < 1e-8, "{}", gap(&found, &ramp));
}

#[test]
fn a_profile_lands_in_a_q_format() {
    for (step, limits) in [
        (1e-2, [2.0, 4.0]),
        (1e-3, [2.0, 4.0]),
        (1e-3, [10.0, 100.0]),
    ] {
        for (runner, grains) in [(NUMBERS[3].1, [1e-6, 1e-3]), (NUMBERS[4].1, [4e-3, 1e-2])] {
            lands(runner, step, 10.0, limits, [3.0, -7.1], grains);
        }
    }
}

#[test]
fn a_bad_parameter_is_refused_by_name() {
    let (nan, infinite) = (f64::NAN, f64::INFINITY);
    let refusals: [(&str, &[f64], &str); 22] = [
        ("low_pass", &[0.0], "a low-pass filter's frequency"),
        ("low_pass", &[nan], "a low-pass filter's frequency"),
        ("lead_lag", &[-1.0, 2.0], "a lead-lag filter's zero"),
        ("lead_lag", &[1.0, infinite], "a lead-lag filter's pole"),
        ("notch", &[3200.0, 2.0], "a notch's frequency"),
        ("notch", &[100.0, 0.0], "a notch's q"),
        ("biquad", &[1.0, 0.0, 0.0, 0.0, 0.0, 0.0], "over a0"),
        ("biquad", &[1.0, 0.0, 0.0, 1.0, -1.0, 0.0], "must be stable"),
        ("biquad", &[1.0, 0.0, 0.0, 1.0, 2.1, 0.9], "must be stable"),
        ("biquad", &[1.0, 0.0, 0.0, 1.0, 0.0, -1.1], "must be stable"),
        ("complementary", &[-1.0, 1.0], "filter's time constant"),
        ("delay", &[25.0], "needs 25 cells"),
        ("delay", &[infinite], "raise its MEMORY"),
        ("integral", &[1.0, 1.0, 1.0], "an integral's lower limit"),
        (
            "integral",
            &[1.0, 0.0, infinite],
            "an integral's upper limit",
        ),
        ("slew", &[0.0], "a slew rate"),
        ("profile", &[nan, 1.0], "top_speed"),
        ("profile", &[1.0, -1.0], "acceleration"),
        ("pid", &[-1.0, 0.0, 0.0, 0.0, 0.0, 1.0], "kp"),
        ("pid", &[1.0, 0.0, 0.0, 0.0, 1.0, 1.0], "a lower limit"),
        ("pid", &[1.0, 0.0, 0.0, 0.0, 1.0, 0.0], "a lower limit"),
        ("pid", &[1.0, 0.0, 0.0, 0.0, nan, 1.0], "a lower limit"),
    ];
    for (name, parameters, cause) in refusals {
        for (number, runner) in NUMBERS {
            let refusal = runner(&Bench::new(&[(name, parameters)], 1e-3, 1.0, 1.0), &[]);
            let message = refusal.unwrap_err().to_string();
            assert!(message.contains(cause), "{name} in {number}: {message}");
        }
    }
}

#[test]
fn no_parameter_makes_a_block_or_a_function_panic() {
    let extremes = [
        0.0,
        5e-324,
        1e-30,
        1e-9,
        1e9,
        1e30,
        f64::MAX,
        f64::INFINITY,
        f64::NAN,
    ];
    let functions = ["exp", "ln", "tanh", "tan", "powi"].map(|name| (name, &[3.0][..]));
    let (inputs, mut prepared) = (alone([1.0, -1.0, 0.0, 1e9, -1e9, 1.0]), 0);
    for (name, parameters) in BLOCKS.into_iter().chain(functions) {
        for value in extremes.into_iter().flat_map(|it| [it, -it]) {
            // The last two places are the step and the range.
            for place in 0..parameters.len() + 2 {
                let mut all = [parameters, &[1e-3, 1.0]].concat();
                all[place] = value;
                let (parameters, &[step, range]) = all.split_last_chunk().unwrap();
                let bench = Bench::new(&[(name, parameters)], step, range, 10.0 * range);
                prepared += NUMBERS
                    .iter()
                    .filter(|it| it.1(&bench, &inputs).is_ok())
                    .count();
            }
        }
    }
    assert!(prepared > 500, "{prepared}");
}
