//! What must not disturb the tick or the servo.

use crate::desk::{Desk, settings};
use crate::{MICROSECOND, MOST_CYCLES};
use pendulo_device::link::Notice;
use pendulo_link::{Command as Order, Request, frame};
use xtask::board::{Command, Event, MILLISECOND, Port};

/// Each pulse's start and width.
fn pulses(desk: &Desk) -> Vec<[u64; 2]> {
    pick!(desk.record().events, Event::Pulse(pulse) => [pulse.start, pulse.width])
}

/// `desk` must have done what `calm` does in the same time.
fn assert_undisturbed(desk: &Desk, calm: &Desk) {
    calm.run(desk.now() / MILLISECOND);
    let (timing, pulses) = (desk.timing(), [desk, calm].map(pulses));
    assert!(pulses[1].len() > 10);
    assert_eq!(pulses[0].len(), pulses[1].len(), "{timing:?}");
    // Half a tick after a tick, so that no delay decides which tick a pulse comes from.
    let first_tick = pick!(calm.record().events, Event::Tick(tick) => tick.start)[0];
    assert!(
        ((pulses[1][0][0] - first_tick) % (20 * MILLISECOND)).abs_diff(19_500 * MICROSECOND)
            < 5 * MICROSECOND
    );
    let pairs = pulses[0]
        .as_flattened()
        .iter()
        .zip(pulses[1].as_flattened());
    let error = pairs.map(|(a, b)| a.abs_diff(*b)).max().unwrap();
    println!("pulses within {error} ns; {timing:?}");
    assert!(error <= MICROSECOND);
    assert_eq!(
        (timing.late_ticks, timing.resets, timing.flash_reads),
        (0, 0, 0)
    );
    assert!(timing.worst_cycles < MOST_CYCLES);
}

#[test]
#[ignore = "needs Node and the thumbv6m target: run `cargo xtask test`"]
fn a_flood_on_both_ports_changes_nothing() {
    let desk = Desk::new("anti-sway");
    let mut session = desk.connect(Port::Usb);
    session.command(Order::Stream { every: 1 }).unwrap();
    desk.run(460);
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..300 {
        // As much as each wire carries. Now and then it is all good requests, which cost the most.
        for (port, length) in [(Port::Usb, 1100), (Port::Uart, 11)] {
            let requests = (0..=255)
                .cycle()
                .flat_map(|number| frame::encode(number, &Request::Status).unwrap());
            let bytes = match round % 10 {
                0 => requests.take(length).collect(),
                _ => (0..length).map(|_| random.u8(..)).collect(),
            };
            desk.send(Command::Serial { port, bytes });
        }
        desk.run(1);
    }
    assert_undisturbed(&desk, &Desk::new("anti-sway"));
}

#[test]
#[ignore = "needs Node and the thumbv6m target: run `cargo xtask test`"]
fn a_stream_that_nobody_reads_loses_only_samples() {
    let desk = Desk::with(None, 0);
    let mut session = desk.connect(Port::Usb);
    session.command(Order::Stream { every: 1 }).unwrap();
    let mut notices = desk.notices(&mut session, 300);
    desk.send(Command::Usb { reading: false });
    desk.run(2000);
    desk.send(Command::Usb { reading: true });
    notices.extend(desk.notices(&mut session, 300));

    let ticks = pick!(notices, Notice::Sample(sample) => sample.tick);
    let gaps: Vec<_> = ticks
        .windows(2)
        .map(|pair| pair[1] - pair[0])
        .filter(|&gap| gap != 1)
        .collect();
    assert!(matches!(gaps[..], [1900..=2000]), "{gaps:?}");
    assert!(
        notices
            .iter()
            .any(|notice| matches!(notice, Notice::Log(_)))
    );
    assert_undisturbed(&desk, &Desk::with(None, 0));
}

#[test]
#[ignore = "needs Node and the thumbv6m target: run `cargo xtask test`"]
fn the_timers_wrap_changes_nothing() {
    let settings = settings("anti-sway");
    // The wrap falls in each quarter of the time between two ticks.
    for micros in [600_000, 600_250, 600_500, 600_750] {
        let desk = Desk::with(Some(&settings), u32::MAX - micros);
        desk.run(800);
        assert_undisturbed(&desk, &Desk::new("anti-sway"));
    }
}

#[test]
#[ignore = "needs Node and the thumbv6m target: run `cargo xtask test`"]
fn the_walker_loses_no_step_while_it_is_shoved_and_monitored() {
    let desk = Desk::new("biped");
    let mut session = desk.connect(Port::Usb);
    desk.run(1000);
    desk.press(50);
    session.command(Order::Stream { every: 5 }).unwrap();
    let notices = desk.notices(&mut session, 1000);
    let samples = pick!(notices, Notice::Sample(it) => [it.values[0], it.values[1]]);
    assert!(samples.len() > 40);
    let is_well = |&[lit, lost_steps]: &[i32; 2]| lit > 6 && lost_steps == 0;
    assert!(samples.iter().all(is_well), "{samples:?}");
}
