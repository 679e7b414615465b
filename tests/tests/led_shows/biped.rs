//! The walker, which only the Picos play.

use crate::desktop::{Film, slot};
use crate::{MOST_CYCLES, frames, player};
use pendulo::scenario::BUILT_IN;
use pendulo::{Run, Settings};
use pendulo_app::Setup;
use pendulo_app::config::Plant;
use pendulo_app::demos::{Play, Small};
use pendulo_sim::board::Screen;
use pendulo_tests::{FIRMWARE, FIRMWARE_2};
use std::f64::consts::PI;
use xtask::board::{Board, Command, Event, MILLISECOND, Timing};

/// The pulse in µs for the knee of `pendulo run`, before each step.
fn pulses(changes: &str) -> Vec<f64> {
    let mut settings = Settings::load("biped", BUILT_IN).unwrap();
    settings.set("numeric", "fixed").unwrap();
    settings.set_changes(changes).unwrap();
    let (mut run, mut pulses) = (Run::start(&settings).unwrap(), Vec::new());
    loop {
        let knee = run.now().column("knee");
        pulses.push((1500.0 + 1000.0 * knee / PI).max(1000.0));
        if !run.step().unwrap() {
            return pulses;
        }
    }
}

#[test]
#[ignore = "needs Node and the thumb targets: run `cargo xtask test`"]
fn the_leds_and_the_servo_follow_the_desktop_until_the_button_is_pressed() {
    const MILLIS: usize = 1500;
    let changes = "slope=0.03 push=-300 push_time=0.4";
    let slot = slot(&format!("biped {changes}"), Screen::Large).unwrap();
    let (film, expected) = (Film::of(&slot, 8, MILLIS + 500), pulses(changes));
    for firmware in [&FIRMWARE, &FIRMWARE_2] {
        let mut board = Board::boot(&firmware.with_slot(&slot.bytes).unwrap()).unwrap();
        let mut events = board.run_until(MILLIS as u64 * MILLISECOND).unwrap();
        film.assert_moves(&frames(&events), 15);
        assert!(film.matches(&frames(&events)));

        let seen = Vec::from_iter(events.iter().filter_map(|event| match event {
            Event::Pulse(it) => Some(((it.start / MILLISECOND) as usize, it.width as f64 / 1e3)),
            _ => None,
        }));
        assert!(seen.len() > 60 && seen.iter().any(|it| it.1 < 1300.0));
        let follows = |start: usize| {
            seen.iter().all(|&(millis, width)| {
                let step = millis.saturating_sub(start) / 4;
                let near = &expected[step.saturating_sub(1)..=step];
                step == 0 || near.iter().any(|pulse| (pulse - width).abs() <= 1.0)
            })
        };
        assert!((0..300).any(follows), "{seen:?}");

        board.send(Command::Button { pressed: true }).unwrap();
        events.extend(
            board
                .run_until((MILLIS as u64 + 500) * MILLISECOND)
                .unwrap(),
        );
        assert!(!film.matches(&frames(&events)));
        let timing = Timing::of(&events);
        println!("{timing:?}");
        assert_eq!(
            (timing.late_ticks, timing.resets, timing.flash_reads),
            (0, 0, 0)
        );
        assert!(timing.worst_cycles < MOST_CYCLES);
    }
}

#[test]
#[ignore = "needs Node and the thumbv6m target: run `cargo xtask test`"]
fn a_second_after_a_fall_it_starts_again() {
    let slot = slot("biped push=8000 push_time=0.5", Screen::Large).unwrap();
    let fall = slot.warnings[0].split_once("fell at t = ").unwrap().1;
    let fall: f64 = fall.split_once(' ').unwrap().0.parse().unwrap();
    let again = (1000.0 * fall) as usize + 1000;
    let mut board = Board::boot(&FIRMWARE.with_slot(&slot.bytes).unwrap()).unwrap();
    let events = board.run_until((again as u64 + 1000) * MILLISECOND);
    let seen = frames(&events.unwrap()).into_iter();
    let later = seen
        .filter(|it| it.0 > again + 300)
        .map(|it| (it.0 - again, it.1));
    assert!(Film::of(&slot, 8, 1000).matches(&Vec::from_iter(later)));
}

#[test]
fn kicks_by_turns_do_not_fell_it() {
    let (mut player, second) = player("biped");
    for step in 1..30 * second {
        player.step(step % (3 * second) == 0);
        assert_ne!(player.frame()[..3], [0; 3], "at step {step}");
    }
    assert_eq!(player.saturations(), 0);
}

#[test]
fn a_microbit_refuses_it_and_so_does_its_firmware() {
    let refusal = slot("biped", Screen::Small).map(drop).unwrap_err();
    assert!(refusal.to_string().contains("no room for biped"));
    let slot = slot("biped", Screen::Large).unwrap();
    let Plant::Demo(recipe) = Setup::read(&slot.bytes).unwrap().plant else {
        panic!("it is not a show");
    };
    assert!(Small::load(&mut None, &recipe).is_err());
}
