//! A virtual micro:bit with a record of all that it has done, and what the desktop expects of it.

use object::{Object, ObjectSymbol};
use pendulo_app::{Frame, Picture, Setup, Supervisor};
use pendulo_link::frame::{self, Decoder};
use pendulo_link::{Command, Drive, Report, Request, Status, VERSION};
use std::sync::{LazyLock, mpsc};
use xtask::image::Image;
use xtask::microbit::{Board, Event};
use xtask::target;
use xtask_scenario::emulate::{Machine, Socket, serve};

pub static V1: LazyLock<Image> =
    LazyLock::new(|| Image::firmware(target::Board::MicrobitV1).unwrap());

/// In µs. The timer counts whole ones, and a hobby servo's dead band is about 5.
const PULSE_TOLERANCE: u64 = 2;

/// The column and row that one sees for each row line (pins 13 to 15) and column line (pins 4 to 12).
const WIRING: [&str; 3] = [
    "00 20 40 43 33 23 13 03 12",
    "42 02 22 10 30 34 14",
    "24 44 04 01 11 21 31 41 32",
];

/// The address and size of each symbol whose name holds `name`. The compiler may split a static.
pub fn symbols(name: &str) -> Vec<(u32, usize)> {
    let file = object::File::parse(&*V1.elf).unwrap();
    let found = (file.symbols()).filter(|symbol| symbol.name().unwrap().contains(name));
    (found.map(|symbol| (symbol.address() as u32, symbol.size() as usize))).collect()
}

pub fn address(name: &str) -> u32 {
    symbols(name)[0].0
}

/// The pulse that is asked for and the picture, after each tick. `presses` are ticks.
pub fn desktop(setup: &Setup<'_>, ticks: usize, presses: &[usize]) -> Vec<(u64, Picture)> {
    let mut supervisor = Supervisor::new();
    supervisor.load(setup).unwrap();
    let tick = |tick| {
        if presses.contains(&tick) {
            supervisor.press();
        }
        let Drive::Pulse(width) = supervisor.tick(|| unreachable!()) else {
            panic!("a simulation always drives the servo");
        };
        (width.into(), supervisor.picture())
    };
    (0..ticks).map(tick).collect()
}

/// The start and width of each.
pub fn pulses(events: &[Event]) -> Vec<(u64, u64)> {
    let pulses = events.iter().filter_map(|event| match *event {
        Event::Pulse { start, width } => Some((start, width)),
        _ => None,
    });
    pulses.collect()
}

/// The end of each, and the pins then.
pub fn ticks(events: &[Event]) -> Vec<(u64, u32)> {
    let ticks = events.iter().filter_map(|event| match *event {
        Event::Tick { end, pins } => Some((end, pins)),
        _ => None,
    });
    ticks.collect()
}

/// What the eye makes of these ticks.
pub fn seen(ticks: &[(u64, u32)]) -> Frame {
    let mut frame = Frame::default();
    for &(_, pins) in ticks {
        for (row, places) in WIRING.iter().enumerate() {
            for (column, place) in places.split(' ').map(str::as_bytes).enumerate() {
                if pins >> (13 + row) & 1 == 1 && pins >> (4 + column) & 1 == 0 {
                    frame[usize::from(place[1] - b'0')] |= 0x80 >> (place[0] - b'0');
                }
            }
        }
    }
    frame
}

pub struct Run {
    pub board: Board,
    pub events: Vec<Event>,
    number: u8,
}

impl Machine for Run {
    fn tick(&mut self, input: Vec<u8>) -> anyhow::Result<Vec<u8>> {
        let mut sent = Vec::new();
        for event in self.board.tick(&input)? {
            if let Event::Serial(bytes) = &event {
                sent.extend(bytes);
            }
            self.events.push(event);
        }
        Ok(sent)
    }

    fn obey(&mut self, _: &str) -> anyhow::Result<()> {
        unreachable!("nothing is typed")
    }
}

impl Run {
    pub fn start(image: &Image) -> Self {
        let mut run = Self {
            board: Board::boot(image).unwrap(),
            events: Vec::new(),
            number: 0,
        };
        run.wait(1);
        run
    }

    pub fn wait(&mut self, millis: usize) {
        (0..millis).for_each(|_| drop(self.tick(Vec::new()).unwrap()));
    }

    /// Serves a port, as `cargo xtask emulate` does, for as long as `client` runs.
    pub fn serve<T: Send>(&mut self, client: impl FnOnce(&str) -> T + Send) -> T {
        let mut socket = Socket::listen(0).unwrap();
        let port = socket.address();
        std::thread::scope(|scope| {
            let client = scope.spawn(|| client(&port));
            let go_on = || !client.is_finished();
            serve(self, &mut socket, &mpsc::channel().1, go_on).unwrap();
            client.join().unwrap()
        })
    }

    /// Sends a request once, so it fails if a byte is lost. It waits in the board's time.
    pub fn ask<T>(&mut self, request: &Request<'_>, read: impl FnOnce(Report<'_>) -> T) -> T {
        self.number += 1;
        let mut wire = frame::encode(self.number, request).unwrap().to_vec();
        let mut decoder = Decoder::new();
        for _ in 0..1000 {
            for byte in self.tick(std::mem::take(&mut wire)).unwrap() {
                if let Some(Ok(frame)) = decoder.push(byte)
                    && let Some(report) = frame.message::<Report<'_>>()
                    && !report.is_notice()
                {
                    assert_eq!(frame.number, self.number);
                    return read(report);
                }
            }
        }
        panic!("no answer to {request:?}");
    }

    /// Opens a session, and returns the names of the board and its scenario.
    pub fn hello(&mut self) -> String {
        self.ask(&Request::Hello { version: VERSION }, |reply| match reply {
            Report::Welcome(welcome) => format!("{} {}", welcome.board, welcome.scenario),
            _ => panic!("{reply:?}"),
        })
    }

    pub fn command(&mut self, command: Command<'_>) {
        self.ask(&Request::Command(command), |reply| {
            assert!(matches!(reply, Report::Done { .. }), "{reply:?}");
        });
    }

    pub fn status(&mut self) -> Status {
        self.hello();
        self.ask(&Request::Status, |reply| match reply {
            Report::Status(status) => status,
            _ => panic!("{reply:?}"),
        })
    }

    /// The LEDs just now, as rows with a space between.
    pub fn leds(&self) -> String {
        let ticks = ticks(&self.events);
        let rows = seen(&ticks[ticks.len() - 3..]).map(|row| format!("{:05b}", row >> 3));
        rows[..5].join(" ").replace('0', ".").replace('1', "#")
    }

    /// What it has done since it last came out of reset.
    pub fn this_life(&self) -> &[Event] {
        let mut lives = self.events.rsplit(|event| *event == Event::Start);
        lives.next().unwrap()
    }

    /// Every tick must be on time, and every pulse and frame that of the desktop.
    pub fn check_pins(&self, setup: &Setup<'_>, presses: &[usize]) -> Result<(), String> {
        let (ticks, pulses) = (ticks(&self.events), pulses(&self.events));
        let desktop = desktop(setup, ticks.len(), presses);
        let check = |holds: bool, what: String| holds.then_some(()).ok_or(what);
        let mut longest_tick = 0;
        for (&(end, _), due) in ticks.iter().zip((500..).step_by(1000)) {
            check((due..due + 1000).contains(&end), format!("tick at {end}"))?;
            longest_tick = longest_tick.max(end - due);
        }
        for (ticks, desktop) in ticks.chunks_exact(3).zip(desktop.chunks(3)) {
            let is_right = seen(ticks) == desktop[0].1.small();
            check(is_right, format!("frame at {}", ticks[0].0))?;
        }

        // The first period has no pulse, and the last pulse may not have ended.
        let (count, last) = (pulses.len(), ticks.len() - 1);
        let is_all = ((last - 3) / 20..=last / 20).contains(&count);
        check(is_all, format!("{count} pulses"))?;
        // A period's pulse has the width that the last tick of the period before asked for.
        let asked = desktop.iter().skip(19).step_by(20);
        let starts = (pulses[0].0..).step_by(20_000);
        let (mut worst_start, mut worst_width) = (0, 0);
        for ((&(start, width), &(asked, _)), due) in pulses.iter().zip(asked).zip(starts) {
            worst_start = worst_start.max(start.abs_diff(due));
            worst_width = worst_width.max(width.abs_diff(asked));
            let is_right = worst_start.max(worst_width) <= PULSE_TOLERANCE;
            check(
                is_right,
                format!("{width} µs at {start}, not {asked} at {due}"),
            )?;
        }
        println!(
            "In µs: tick {longest_tick}, start error {worst_start}, width error {worst_width}"
        );
        Ok(())
    }
}
