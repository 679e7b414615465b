//! The LED shows: on the images that users flash, and on the desktop.

mod biped;
mod desktop;
#[cfg(unix)]
mod microbit;
#[cfg(unix)]
#[path = "../microbit/run.rs"]
#[allow(dead_code)] // The rest is for the micro:bit's own tests.
mod run;

use desktop::{Film, slot};
use pendulo_app::config::Plant;
use pendulo_app::demos::{Large, Play};
use pendulo_app::{Frame, Setup};
use pendulo_sim::board::Screen;
use pendulo_tests::{FIRMWARE, FIRMWARE_2};
use std::collections::BTreeSet;
use xtask::board::{Board, Command, Event, MILLISECOND, Timing};

/// A tenth of a tick.
const MOST_CYCLES: u64 = 12_500;

fn frames(events: &[Event]) -> Vec<(usize, Frame)> {
    let frames = events.iter().filter_map(|event| match event {
        Event::Frame(frame) => Some(((frame.at / MILLISECOND) as usize, frame.rows)),
        _ => None,
    });
    frames.collect()
}

#[test]
#[ignore = "needs Node and the thumbv6m target: run `cargo xtask test`"]
fn on_the_picos_each_show_is_the_desktops_and_no_tick_is_late() {
    for (firmware, line, millis, pictures) in [
        (&FIRMWARE, "balls count=16", 2000, 80),
        (&FIRMWARE, "cloth", 1000, 10),
        (&FIRMWARE, "wave ends=joined damping=0.2", 1000, 10),
        (&FIRMWARE, "cloth columns=5", 600, 5),
        (&FIRMWARE_2, "balls", 600, 10),
        (&FIRMWARE_2, "cloth", 600, 5),
        (&FIRMWARE_2, "wave", 600, 5),
    ] {
        let slot = slot(line, Screen::Large).unwrap();
        let mut board = Board::boot(&firmware.with_slot(&slot.bytes).unwrap()).unwrap();
        let events = board.run_until(millis as u64 * MILLISECOND).unwrap();
        let (film, seen) = (Film::of(&slot, 8, millis), frames(&events));
        film.assert_moves(&seen, pictures);
        assert!(film.matches(&seen), "{line}");

        let timing = Timing::of(&events);
        println!("{line}: {timing:?}");
        assert_eq!(
            (timing.late_ticks, timing.resets, timing.flash_reads),
            (0, 0, 0)
        );
        assert!(timing.worst_cycles < MOST_CYCLES);
        assert!(!events.iter().any(|event| matches!(event, Event::Pulse(_))));
    }
}

#[test]
#[ignore = "needs Node and the thumbv6m target: run `cargo xtask test`"]
fn the_button_kicks_a_show() {
    let slot = slot("balls", Screen::Large).unwrap();
    let film = Film::of(&slot, 8, 600);
    let mut board = Board::boot(&FIRMWARE.with_slot(&slot.bytes).unwrap()).unwrap();
    let mut events = board.run_until(300 * MILLISECOND).unwrap();
    assert!(film.matches(&frames(&events)));
    board.send(Command::Button { pressed: true }).unwrap();
    events.extend(board.run_until(600 * MILLISECOND).unwrap());
    assert!(!film.matches(&frames(&events)));
    film.assert_moves(&frames(&events)[20..], 5);
}

/// The board's player, and how many steps it takes in a second.
fn player(line: &str) -> (Large, usize) {
    let slot = slot(line, Screen::Large).unwrap();
    let Plant::Demo(recipe) = Setup::read(&slot.bytes).unwrap().plant else {
        panic!("{line} is not a show");
    };
    let mut place = None;
    Large::load(&mut place, &recipe).unwrap();
    (place.unwrap(), (1.0 / recipe.step) as usize)
}

#[test]
fn a_show_that_comes_to_rest_kicks_itself() {
    for line in [
        "cloth",
        "cloth angle=0",
        "wave damping=3 ends=free",
        "balls restitution=0.3 friction=1",
    ] {
        let (mut player, second) = player(line);
        for _ in 0..6 {
            let step = |_| {
                player.step(false);
                player.frame()
            };
            let pictures: BTreeSet<_> = (0..5 * second).map(step).collect();
            assert!(pictures.len() >= 5, "{line}: {} pictures", pictures.len());
        }
    }
}

#[test]
fn no_number_of_kicks_saturates_a_show() {
    for line in [
        "balls count=16",
        "cloth",
        "cloth columns=1 rows=30",
        "wave shape=square",
    ] {
        let (mut player, second) = player(line);
        (0..20 * second).for_each(|step| player.step(step % (second / 5) == 0));
        assert_eq!(player.saturations(), 0, "{line}");
    }
}

#[test]
fn what_a_board_cannot_play_is_refused_by_name() {
    use Screen::{Large, Small};
    for (line, screen, reason) in [
        (
            "balls count=17",
            Large,
            "count must be a whole number from 1 to 16",
        ),
        (
            "balls count=5",
            Small,
            "count must be a whole number from 1 to 4",
        ),
        ("cloth columns=8 rows=8", Large, "at most 40, but is 8 × 8"),
        (
            "cloth rows=9",
            Small,
            "rows must be a whole number from 1 to 8",
        ),
        ("cloth stiffness=1e5", Large, "less stiffness"),
        (
            "wave points=22",
            Small,
            "points must be a whole number from 1 to 21",
        ),
        ("wave speed=100", Large, "a lower speed"),
        ("wave amplitude=0", Large, "amplitude"),
        ("balls dt=2.5ms", Large, "a whole number of ms"),
        ("balls radius=0.4", Large, "balls in the box"),
        ("balls method=rk4", Large, "--method verlet"),
        ("balls numeric=f32", Small, "--numeric fixed"),
    ] {
        let refusal = slot(line, screen).map(drop).expect_err(line);
        assert!(refusal.to_string().contains(reason), "{line}: {refusal}");
        assert_eq!(refusal.exit_status(), 2, "{line}: {refusal}");
    }
}
