//! Each fault, injected into the flashable image and judged at its pins.

use crate::desk::Desk;
use object::{Object, ObjectSymbol};
use pendulo_app::Picture;
use pendulo_device::link::{Notice, Session};
use pendulo_link::{Actuator, Fault, Mode, Refusal, Report, Request, Values};
use pendulo_tests::FIRMWARE;
use xtask::board::{Command, Event, MILLISECOND, Port, Trouble};

const SERVO_RIG: &str = "anti-sway";
const MOTOR_RIG: &str = "motor-servo sensor=as5600";

fn running(line: &str) -> Desk {
    let desk = Desk::new(line);
    desk.run(700);
    assert!(desk.is_driving());
    desk
}

/// The outputs must go off within 20 ms of a detection that takes up to `detection` ms, and stay off.
fn assert_safe(desk: &Desk, fault: Fault, detection: u64) {
    let injected = desk.now();
    desk.run(detection + 100);
    let delay = desk.last_drive().saturating_sub(injected);
    println!(
        "{fault:?}: off {:.1} ms after it was injected",
        delay as f64 / 1e6
    );
    assert!(
        delay <= (detection + 20) * MILLISECOND,
        "{fault:?}: {delay} ns"
    );

    // With the cause gone, and after a short press.
    desk.send(Command::Trouble(None));
    desk.rig().wiring.miscount = 0;
    desk.press(100);
    desk.run(600);
    assert!(
        desk.last_drive().saturating_sub(injected) == delay,
        "{fault:?} did not stay"
    );
    let shown = pick!(desk.record().events, Event::Frame(frame) => frame.rows);
    assert_eq!(shown.last(), Some(&Picture::Fault(fault).large()));
    let status = desk.connect(Port::Uart).status().unwrap();
    assert_eq!(status.fault, Some(fault));
}

/// A function of no arguments that panics.
fn panicking_function() -> u64 {
    let file = object::File::parse(&*FIRMWARE.elf).unwrap();
    let symbol =
        (file.symbols()).find(|symbol| symbol.name().unwrap().contains("defmt_default_panic"));
    symbol.expect("a way to panic").address() & !1
}

#[test]
#[ignore = "needs Node and the thumbv6m target: run `cargo xtask test`"]
fn each_fault_turns_the_servo_and_the_motor_off_until_it_is_cleared() {
    let stall = |milliseconds: u64| Command::Stall {
        nanos: milliseconds * MILLISECOND,
    };
    let injections = [
        (
            Command::Trouble(Some(Trouble::NoMagnet)),
            Fault::NoMagnet,
            0,
        ),
        (
            Command::Trouble(Some(Trouble::Unplugged)),
            Fault::BusError,
            0,
        ),
        (Command::Trouble(Some(Trouble::StuckBus)), Fault::BusHang, 4),
        (stall(3), Fault::Overrun, 3),
        (
            Command::Jump {
                address: panicking_function(),
            },
            Fault::Panic,
            0,
        ),
        (Command::HardFault, Fault::HardFault, 0),
        (stall(1000), Fault::Watchdog, 20),
    ];
    for (command, fault, detection) in injections {
        for line in [SERVO_RIG, MOTOR_RIG] {
            let desk = running(line);
            desk.send(command.clone());
            assert_safe(&desk, fault, detection);
            if line == SERVO_RIG {
                desk.press(2100);
            } else {
                desk.connect(Port::Usb)
                    .command(pendulo_link::Command::Clear)
                    .unwrap();
            }
            desk.run(550);
            assert!(desk.is_driving(), "{fault:?} was not cleared");
        }
    }
}

#[test]
#[ignore = "needs Node and the thumbv6m target: run `cargo xtask test`"]
fn a_reading_that_cannot_be_right_is_a_fault_on_every_sensor() {
    for (line, miscount, fault) in [
        (SERVO_RIG, 300, Fault::Jump),
        (MOTOR_RIG, -2000, Fault::Jump),
        ("anti-sway sensor=potentiometer", 400, Fault::Jump),
        ("anti-sway sensor=potentiometer", -5000, Fault::OutOfRange),
        ("motor-servo", 150, Fault::Jump),
    ] {
        let desk = running(line);
        desk.rig().wiring.miscount = miscount;
        assert_safe(&desk, fault, 2);
    }
    let desk = running("motor-servo");
    desk.send(Command::SkipEdge);
    assert_safe(&desk, Fault::Jump, 0);
}

#[test]
#[ignore = "needs Node and the thumbv6m target: run `cargo xtask test`"]
fn a_kick_past_a_travel_limit_is_a_fault() {
    for (line, kick, limit) in [
        (
            "anti-sway lowest_angle=-60deg sensor_reversed=true",
            -20.0,
            60f64,
        ),
        ("motor-servo highest_angle=140deg", 20.0, 140.0),
    ] {
        let desk = running(line);
        desk.rig().bench.as_mut().unwrap().kick(kick);
        while desk.record().rows.last().unwrap()[0].abs() < limit.to_radians() {
            assert!(desk.is_driving());
            desk.run(1);
        }
        assert_safe(&desk, Fault::Travel, 2);
    }
}

#[test]
#[ignore = "needs Node and the thumbv6m target: run `cargo xtask test`"]
fn outputs_are_off_from_reset_until_the_sensor_reads_well() {
    for line in [SERVO_RIG, MOTOR_RIG] {
        let desk = Desk::new(line);
        desk.send(Command::Trouble(Some(Trouble::NoMagnet)));
        desk.run(900);
        let status = desk.connect(Port::Uart).status().unwrap();
        assert_eq!(
            (status.mode, status.fault),
            (Mode::Waiting, Some(Fault::NoMagnet))
        );
        desk.send(Command::Trouble(None));
        desk.run(490);
        assert_eq!(desk.last_drive(), 0);
        desk.run(50);
        assert!(desk.is_driving());
    }
}

#[test]
#[ignore = "needs Node and the thumbv6m target: run `cargo xtask test`"]
fn a_data_line_that_is_held_low_is_clocked_free() {
    let desk = Desk::new(SERVO_RIG);
    for _ in 0..2 {
        desk.send(Command::Trouble(Some(Trouble::OutOfStep)));
        desk.run(700);
        desk.connect(Port::Uart)
            .command(pendulo_link::Command::Clear)
            .unwrap();
        desk.run(550);
        assert!(desk.is_driving() && desk.timing().worst_cycles < crate::MOST_CYCLES);
    }
}

#[test]
#[ignore = "needs Node and the thumbv6m target: run `cargo xtask test`"]
fn a_motor_is_not_left_to_run_away_from_a_dead_encoder() {
    let desk = Desk::new("motor-servo");
    desk.rig().bench = None;
    desk.run(900);
    assert!(desk.is_driving());
    assert_safe(&desk, Fault::Stalled, 100);
}

#[test]
#[ignore = "needs Node and the thumbv6m target: run `cargo xtask test`"]
fn a_press_stops_a_rig_however_long_it_is_held() {
    let desk = running(MOTOR_RIG);
    let pressed = desk.now();
    desk.press(3000);
    desk.run(600);
    // A second stab, which is held, and the same at power-up.
    let another = Desk::new(MOTOR_RIG);
    for desk in [&desk, &another] {
        desk.send(Command::Button { pressed: true });
        desk.run(3000);
    }
    assert!(desk.last_drive() < pressed + 13 * MILLISECOND && another.last_drive() == 0);
}

fn step(session: &mut Session) -> Option<Refusal> {
    let inputs = Values::from_array([1 << 28, 0]);
    match session.try_ask(&Request::Step { inputs }).unwrap() {
        Report::Refused(refusal) => Some(refusal),
        _ => None,
    }
}

#[test]
#[ignore = "needs Node and the thumbv6m target: run `cargo xtask test`"]
fn the_desktop_drives_the_actuator_only_if_it_asks_and_only_while_it_is_heard() {
    let servo = Actuator::Servo {
        pulse_low: 1000,
        pulse_high: 2000,
        travel: 3.0,
    };
    let bridge = Actuator::Bridge { full_duty: 1 << 27 };
    for (line, actuator) in [(SERVO_RIG, servo), (MOTOR_RIG, bridge)] {
        let desk = running(line);
        let mut session = desk.connect(Port::Usb);
        session
            .command(pendulo_link::Command::Stream { every: 100 })
            .unwrap();
        for actuator in [None, Some(actuator)] {
            session.ask(&Request::Begin { kind: "", actuator }).unwrap();
            for _ in 0..10 {
                desk.run(30);
                assert_eq!(step(&mut session), None);
            }
            assert_eq!(desk.is_driving(), actuator.is_some());
        }
        let notices = desk.notices(&mut session, 110);
        let told = pick!(notices, Notice::Status(status) => status.fault);
        assert_eq!(told.last(), Some(&Some(Fault::LostHost)));
        assert_eq!(step(&mut session), Some(Refusal::Faulted(Fault::LostHost)));
        assert_safe(&desk, Fault::LostHost, 0);
    }
}
