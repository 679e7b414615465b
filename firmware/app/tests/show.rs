//! The show against physics that is worked out here, without the core.

use pendulo_app::{Picture, Setup, Supervisor};
use pendulo_core::number::{Fixed, Range};

struct Show(Supervisor);

impl Show {
    fn step(&mut self) {
        self.0.tick(|| unreachable!("the show has no sensor"));
    }

    fn arm(&self) -> (Fixed, Fixed) {
        match self.0.picture() {
            Picture::Arm { angle, effort } => (angle, effort),
            other => panic!("{other:?}"),
        }
    }

    fn angle(&self) -> Fixed {
        self.arm().0
    }

    fn torque(&self) -> Fixed {
        self.arm().1
    }
}

fn radians(angle: Fixed) -> f64 {
    Range::ANGLE.decode(angle)
}

fn after(ticks: u32) -> Show {
    let mut show = Show(Supervisor::new());
    show.0.load(&Setup::show()).unwrap();
    for _ in 0..ticks {
        show.step();
    }
    show
}

/// In rad/s, over the next tick.
fn speed(show: &mut Show) -> f64 {
    let before = show.angle();
    show.step();
    radians(Fixed::from_bits(
        show.angle().to_bits().wrapping_sub(before.to_bits()),
    )) * 1000.0
}

#[test]
fn it_falls_as_a_damped_pendulum_at_the_start_and_when_let_go() {
    for start in [0, 9000] {
        let mut show = after(start);
        let (mut angle, mut velocity) = (90f64.to_radians(), 0.0);
        for _ in 0..3000 {
            for _ in 0..1000 {
                velocity += 1e-6 * (-9.81 / 0.5 * angle.sin() - 0.3 * velocity);
                angle += 1e-6 * velocity;
            }
            show.step();
            assert!((radians(show.angle()) - angle).abs() < 5e-4);
        }
    }
}

#[test]
fn each_target_is_reached_and_held_against_gravity() {
    for lap in [0, 12_000] {
        for (end, target) in [(4500, 0f64), (6000, 45.0), (7500, -70.0), (9000, 90.0)] {
            let show = after(lap + end);
            assert!((radians(show.angle()).to_degrees() - target).abs() < 0.05);
            let weight = 0.1 * 9.81 * 0.5 * target.to_radians().sin();
            assert!((Range::within(1.0).decode(show.torque()) - weight).abs() < 2e-3);
        }
    }
}

#[test]
fn the_second_catch_does_not_remember_the_last_hold() {
    let show = after(15_000);
    let angle = radians(show.angle());
    // With no rate yet, only the spring and the weight are left.
    let expected = (-1.6 * angle + 0.4905 * angle.sin()).clamp(-1.0, 1.0);
    let torque = Range::within(1.0).decode(after(15_001).torque());
    assert!((torque - expected).abs() < 1e-3, "{torque} for {expected}");
}

#[test]
fn a_kick_adds_speed_in_the_direction_of_travel() {
    for (tick, change) in [(400, -3.0), (1200, 3.0)] {
        let mut show = after(tick);
        show.0.press();
        assert!((speed(&mut show) - speed(&mut after(tick)) - change).abs() < 0.01);
    }
}

#[test]
fn endless_kicks_saturate_and_the_show_recovers() {
    let mut show = after(0);
    for _ in 0..100 {
        show.0.press();
        show.step();
    }
    assert!(show.0.status().saturations > 0 && speed(&mut show) >= 19.9);
    for _ in 101..21_000 {
        show.step();
    }
    assert!((radians(show.angle()).to_degrees() - 90.0).abs() < 0.05);
}

#[path = "../examples/prepare_show.rs"]
#[allow(dead_code)] // Its `main`.
mod prepare_show;

#[test]
fn the_stored_words_are_those_of_the_show_s_physics() {
    let stored = std::fs::read_to_string(prepare_show::FILE)
        .unwrap()
        .replace("\r\n", "\n");
    let advice = "run `cargo run -p pendulo-app --example prepare_show`";
    assert!(stored == prepare_show::source().unwrap(), "{advice}");
}
