//! Pins, links and servos, against closed forms and `tests/reference/joints.py`.

use crate::vectors::assert_close;
use crate::{assert_near, for_numbers};
use pendulo_core::integrate::{Integrator, Method, Rk4, Status, Verlet};
use pendulo_core::linkage::{Body, Linkage, Servo};
use pendulo_core::number::{Q8_8, Real};
use pendulo_core::{Error, Scaled, Units};
use std::f64::consts::{FRAC_PI_2, TAU};

pub const SI: Units = Units::SI;

/// Room for three bodies.
pub type Small<T = f64> = Linkage<T, 9, 4>;
type Chain<T> = Linkage<T, 30>;

pub fn small() -> Small {
    Small::new(9.81, 0.001, SI).unwrap()
}

/// Pins rods end to end from the origin. Each is a mass, a length and an angle.
pub fn hang<T: Real, const AXES: usize, const STOPS: usize>(
    linkage: &mut Linkage<T, AXES, STOPS>,
    rods: &[[f64; 3]],
) {
    let mut end = [0.0; 2];
    for (index, &[mass, length, angle]) in rods.iter().enumerate() {
        linkage.add(Body::rod(mass, length, end, angle)).unwrap();
        linkage.add_pin(index.checked_sub(1), index, end).unwrap();
        end = [end[0] + length * angle.sin(), end[1] - length * angle.cos()];
    }
}

#[track_caller]
pub fn run<T: Real, const AXES: usize, const STOPS: usize>(
    linkage: &mut Linkage<T, AXES, STOPS>,
    method: impl Integrator,
    steps: u32,
) {
    for step in 0..steps {
        assert_eq!(linkage.step(method), Status::Converged, "step {step}");
    }
    assert_eq!(linkage.saturations(), 0);
}

#[track_caller]
pub fn assert_refused<T>(result: Result<T, Error>, words: &str) {
    let message = result.err().expect("it was accepted").to_string();
    assert!(message.contains(words), "no `{words}` in `{message}`");
}

/// The worse angle's error at 3 s.
fn two_rods_error(method: Method, steps: u32) -> f64 {
    let mut rods = Small::<f64>::new(9.81, 3.0 / f64::from(steps), SI).unwrap();
    hang(&mut rods, &[[1.0, 1.0, 2.0], [1.0, 1.0, 1.0]]);
    run(&mut rods, method, steps);
    let errors = rods.iter().zip([1.6638260225, 1.2748718014]);
    errors.fold(0.0, |worst, (rod, angle)| {
        worst.max((rod.angle - angle).abs())
    })
}

#[test]
fn two_rods_converge_at_the_order_of_the_method() {
    for (method, steps, finest) in [(Method::Verlet, 1500, 1e-4), (Method::Rk4, 375, 1e-7)] {
        let errors = [1, 2, 4].map(|times| two_rods_error(method, times * steps));
        println!("{method:?} from {steps} steps: {errors:?}");
        for pair in errors.windows(2) {
            assert_near((pair[0] / pair[1]).log2(), method.order().into(), 0.4);
        }
        assert!(errors[2] < finest);
    }
}

#[test]
fn two_masses_on_links_follow_the_double_pendulum() {
    let first = [2f64.sin(), -2f64.cos()];
    let second = [first[0] + 1f64.sin(), first[1] - 1f64.cos()];
    let mut masses = small();
    for (index, points) in [[[0.0; 2], first], [first, second]].into_iter().enumerate() {
        masses.add(Body::point(1.0, points[1])).unwrap();
        masses
            .add_link(index.checked_sub(1), index, points)
            .unwrap();
    }
    run(&mut masses, Rk4, 3000);
    let [[x1, y1], [x2, y2]] = [0, 1].map(|index| masses.get(index).unwrap().position);
    let angles = [x1.atan2(-y1), (x2 - x1).atan2(y1 - y2)];
    assert_close(angles, [1.971061857, 0.919742848], 1e-8);
}

fn level_chain<T: Real>(units: Units) -> Chain<T> {
    let mut chain = Chain::new(9.81, 0.001, units).unwrap();
    hang(&mut chain, &[[0.1, 0.1, FRAC_PI_2]; 10]);
    chain
}

#[test]
fn ten_rods_fall_as_lagrange_says() {
    let mut chain = level_chain::<f64>(SI);
    run(&mut chain, Rk4, 500);
    let angles = [0, 4, 9].map(|index| chain.get(index).unwrap().angle);
    assert_close(angles, [0.0431693868, -0.1932545430, -1.3162074418], 1e-5);
}

/// The widest gap between the ends that a pin joins, in m.
fn widest_gap<T: Real>(chain: &Chain<T>) -> f64 {
    let (mut end, mut widest) = ([0.0; 2], 0f64);
    for rod in chain.iter() {
        let ([x, y], half) = (
            rod.position,
            [0.05 * rod.angle.sin(), -0.05 * rod.angle.cos()],
        );
        widest = widest.max((x - half[0] - end[0]).hypot(y - half[1] - end[1]));
        end = [x + half[0], y + half[1]];
    }
    widest
}

fn whip<T: Real>(units: Units) {
    /// From level to hanging, in J.
    const SWING: f64 = 4.905;
    let mut chain = level_chain::<T>(units);
    let (mut gap, mut gained, mut iterations) = (0f64, 0f64, 0);
    for _ in 0..60_000 {
        run(&mut chain, Rk4, 1);
        gap = gap.max(widest_gap(&chain));
        gained = gained.max(chain.energy());
        iterations = iterations.max(chain.iterations());
    }
    let lost = -chain.energy() / SWING;
    println!("gap {gap:e} m, gained {gained:e} J, lost {lost}, {iterations} iterations");
    assert!(gap < 1e-4 && gained < 1e-3 * SWING && lost < 0.05 && iterations <= 3);
}

#[test]
fn ten_rods_keep_their_joints_and_their_swing_for_a_minute() {
    let fitted = Units::fitting(1.0, 14.0, 23_500.0).with_mass(0.1);
    for_numbers!(whip: f64 => (SI), f32 => (SI), Scaled => (fitted));
}

#[test]
fn the_energy_cap_holds_even_under_eulers_method() {
    for is_capped in [false, true] {
        let mut rod = small();
        hang(&mut rod, &[[1.0, 1.0, FRAC_PI_2]]);
        if is_capped {
            rod.cap_energy();
        }
        run(&mut rod, Method::Euler, 480);
        // The cap must let it fall: a quarter of its period is 0.483 s.
        assert_near(rod.get(0).unwrap().angle, 0.0, 0.05);
        run(&mut rod, Method::Euler, 1120);
        assert_eq!(rod.energy() < 1e-12, is_capped, "{}", rod.energy());
    }
}

#[test]
fn the_energy_cap_tells_what_it_took() {
    // It is what the same fall gains with no cap.
    let mut rod = small();
    hang(&mut rod, &[[1.0, 1.0, FRAC_PI_2]]);
    let mut capped = rod.clone();
    capped.cap_energy();
    let mut taken = 0.0;
    for _ in 0..400 {
        run(&mut capped, Method::Euler, 1);
        taken += capped.energy_taken();
    }
    run(&mut rod, Method::Euler, 400);
    assert!(rod.energy() > 0.01);
    assert_near(taken, rod.energy(), 0.02 * rod.energy());
}

#[test]
fn a_free_pair_keeps_its_momentum_while_a_servo_folds_it() {
    let mut pair = Small::<f64>::new(0.0, 0.001, SI).unwrap();
    for (mass, from) in [(1.0, [0.0, 1.0]), (3.0, [0.0, 0.0])] {
        pair.add(Body::rod(mass, 1.0, from, 0.0).with_velocity([2.0, 0.0]))
            .unwrap();
    }
    let joint = pair.add_pin(Some(0), 1, [0.0; 2]).unwrap();
    pair.set_servo(joint, Servo::new(1.0, 10.0, 2.0)).unwrap();
    run(&mut pair, Rk4, 4000);
    let momenta = pair.iter().fold([0.0; 3], |sum, body| {
        let ([x, y], [u, v]) = (body.position, body.velocity.map(|part| part * body.mass));
        [
            sum[0] + u,
            sum[1] + v,
            sum[2] + x * v - y * u + body.inertia * body.spin,
        ]
    });
    assert_close(momenta, [8.0, 0.0, 2.0], 1e-8);
    assert_near(
        pair.get(1).unwrap().angle - pair.get(0).unwrap().angle,
        1.0,
        1e-6,
    );
}

fn hold<T: Real>(units: Units, tolerance: f64) {
    // The upper arm is level, and the forearm 30° from hanging.
    let (upper, lower) = (FRAC_PI_2, TAU / 12.0);
    let elbow = 0.8 * 9.81 * 0.125 * 0.5;
    let statics = [9.81 * (0.15 + 0.8 * 0.3) + elbow, elbow];
    // The servos are not told the torques: each aims past its angle by what its spring needs.
    let targets = [upper + statics[0] / 20.0, lower - upper + statics[1] / 20.0];
    let mut arm = Small::<T>::new(9.81, 0.001, units).unwrap();
    hang(&mut arm, &[[1.0, 0.3, 0.0], [0.8, 0.25, 0.0]]);
    for (joint, target) in targets.into_iter().enumerate() {
        arm.set_servo(joint, Servo::new(target, 20.0, 2.5)).unwrap();
    }
    run(&mut arm, Verlet, 4000);
    assert_close(
        [0, 1].map(|index| arm.get(index).unwrap().angle),
        [upper, lower],
        tolerance,
    );
    assert_close(
        [0, 1].map(|joint| arm.torque(joint).unwrap()),
        statics,
        20.0 * tolerance,
    );
}

#[test]
fn an_arm_holds_a_pose_on_the_torques_of_statics() {
    let fitted = Units::fitting(0.55, 0.0, 50_000.0).with_mass(0.8);
    for_numbers!(hold: f64 => (SI, 1e-6), f32 => (SI, 1e-4), Scaled => (fitted, 1e-3));
}

#[test]
fn a_weak_servo_lifts_only_what_its_limit_carries() {
    let mut rod = small();
    hang(&mut rod, &[[1.0, 1.0, TAU / 12.0]]);
    rod.set_servo(0, Servo::new(2.0, 50.0, 0.0).with_limit(9.81 / 4.0))
        .unwrap();
    run(&mut rod, Verlet, 1000);
    assert_near(rod.get(0).unwrap().angle, TAU / 12.0, 1e-9);
}

#[test]
fn whole_turns_are_counted() {
    let mut wheel = small();
    wheel
        .add(
            Body::new(1.0, 1.0, [0.0; 2])
                .with_angle(20.0)
                .with_spin(-50.0),
        )
        .unwrap();
    wheel.add_pin(None, 0, [0.0; 2]).unwrap();
    run(&mut wheel, Verlet, 2000);
    assert_near(wheel.get(0).unwrap().angle, -80.0, 1e-9);
}

fn redundant<T: Real>(units: Units, tolerance: f64) {
    // A bar on three parallel links of 1 m swings as a pendulum, whose period from 0.1 rad is known.
    let mut bar = Small::<T>::new(9.81, 2.007321191 / 2000.0, units).unwrap();
    let [x, y] = [0.1f64.sin(), -0.1f64.cos()];
    bar.add(Body::new(1.0, 0.1, [x, y])).unwrap();
    for offset in [-0.5, 0.0, 0.5] {
        bar.add_link(None, 0, [[offset, 0.0], [x + offset, y]])
            .unwrap();
    }
    run(&mut bar, Rk4, 1500);
    let body = bar.get(0).unwrap();
    assert_close(
        [body.position[0], body.position[1], body.angle],
        [0.0, -1.0, 0.0],
        tolerance,
    );
}

#[test]
fn a_redundant_joint_changes_nothing() {
    let fitted = Units::fitting(1.5, 1.0, 9.81);
    for_numbers!(redundant: f64 => (SI, 1e-8), f32 => (SI, 1e-4), Scaled => (fitted, 1e-4));
}

fn taut<T: Real>(units: Units) {
    // No finite tension holds a weight on a level line.
    for method in [Method::Verlet, Method::Rk4] {
        let mut line = Small::<T>::new(9.81, 0.001, units).unwrap();
        line.add(Body::point(1.0, [0.0; 2])).unwrap();
        for end in [-1.0, 1.0] {
            line.add_link(None, 0, [[end, 0.0], [0.0; 2]]).unwrap();
        }
        for step in 0..5000 {
            let _ = line.step(method);
            let [x, y] = line.get(0).unwrap().position;
            assert!(x.hypot(y) < 0.02, "at {x}, {y} in step {step}");
        }
    }
}

#[test]
fn an_impossible_load_gives_a_bounded_result() {
    for_numbers!(taut: f64 => (SI), f32 => (SI), Scaled => (Units::fitting(1.0, 1.0, 9.81)));
}

fn bridge<T: Real>(units: Units) {
    // Three rods in a level line, pinned to the world at both ends.
    for method in [Method::Verlet, Method::Rk4] {
        let mut rods = Small::<T>::new(9.81, 0.001, units).unwrap();
        hang(&mut rods, &[[1.0, 1.0, FRAC_PI_2]; 3]);
        rods.add_pin(None, 2, [3.0, 0.0]).unwrap();
        for step in 0..2000 {
            let _ = rods.step(method);
            assert_close(rods.get(1).unwrap().position, [1.5, 0.0], 0.02);
            assert!(rods.energy() < 0.5, "{} J in step {step}", rods.energy());
        }
    }
}

#[test]
fn a_chain_pulled_straight_stays_bounded() {
    let fitted = Units::fitting(3.0, 5.0, 100.0);
    for_numbers!(bridge: f64 => (SI), f32 => (SI), Scaled => (fitted));
}

#[test]
fn a_closed_loop_swings_through_its_flat_poses() {
    // A parallelogram of three rods lies flat twice in each swing from 2 rad. It is a pendulum of
    // 5/6 m, and its period follows from that of 1 m.
    let period = 2.665870943 * (5f64 / 6.0).sqrt();
    let mut rods = Small::<f64>::new(9.81, period / 2500.0, SI).unwrap();
    hang(
        &mut rods,
        &[2.0, FRAC_PI_2, 2.0 + TAU / 2.0].map(|angle| [1.0, 1.0, angle]),
    );
    rods.add_pin(None, 2, [1.0, 0.0]).unwrap();
    run(&mut rods, Rk4, 2500);
    let angles = [0, 1].map(|index| rods.get(index).unwrap().angle);
    assert_close(angles, [2.0, FRAC_PI_2], 1e-5);
}

#[test]
fn a_velocity_that_a_pin_forbids_is_taken_as_a_blow() {
    // Angular momentum about the pin is kept: m v l / 2 = (m l² / 3) ω.
    let mut rod = Small::<f64>::new(0.0, 1e-6, SI).unwrap();
    rod.add(Body::rod(1.0, 1.0, [0.0; 2], 0.0).with_velocity([1.0, 0.0]))
        .unwrap();
    rod.add_pin(None, 0, [0.0; 2]).unwrap();
    run(&mut rod, Verlet, 1);
    assert_near(rod.get(0).unwrap().spin, 1.5, 1e-5);
}

#[test]
fn bad_bodies_and_joints_are_refused_by_name() {
    assert_refused(Small::<f64>::new(9.81, 0.0, SI), "step");
    assert_refused(Small::<f64>::new(f64::NAN, 0.001, SI), "gravity");
    assert_refused(Small::<Q8_8>::new(9.81, 0.001, SI), "16 bits");
    let (mut world, origin) = (small(), [0.0; 2]);
    for bad in [0.0, -1.0, f64::NAN] {
        assert_refused(world.add(Body::new(bad, 1.0, origin)), "mass");
        assert_refused(world.add(Body::new(1.0, bad, origin)), "inertia");
    }
    assert_refused(world.add(Body::point(f64::INFINITY, origin)), "mass");
    assert_refused(world.add(Body::point(1.0, [f64::NAN, 0.0])), "place");
    assert_refused(world.add_pin(None, 0, origin), "no body 0");
    hang(&mut world, &[[1.0, 1.0, 0.0]; 3]);
    assert_refused(world.add(Body::point(1.0, origin)), "only 3 bodies");
    assert_refused(world.add_pin(Some(1), 1, origin), "other than its first");
    assert_refused(world.add_link(None, 0, [origin; 2]), "length");
    assert_refused(world.set_servo(3, Servo::new(0.0, 1.0, 1.0)), "no joint 3");
    assert_refused(world.set_servo(0, Servo::new(0.0, -1.0, 1.0)), "kp");
    world.add_pin(None, 0, origin).unwrap();
    assert_refused(world.add_pin(None, 0, origin), "only 9 constraints");
    // The refusals left it hanging as it was.
    run(&mut world, Verlet, 100);
    assert_close(world.get(2).unwrap().position, [0.0, -2.5], 1e-12);
}
