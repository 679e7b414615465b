//! Frames and the server, against bytes made in Python from the specification with `zlib.crc32`.

use pendulo_link::frame::{self, Damaged, Decoder};
use pendulo_link::{
    Actuator, Device, Identity, Port, Refusal, Report, Request, Server, Stepped, VERSION, Values,
    Wire,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::cell::RefCell;
use std::collections::VecDeque;

fn step(inputs: &[i32]) -> Request<'static> {
    Request::Step {
        inputs: Values::from_slice(inputs).unwrap(),
    }
}

/// The number and bytes of each frame, or `Damaged`.
fn frames(bytes: &[u8]) -> Vec<Result<(u8, Vec<u8>), Damaged>> {
    let mut decoder = Decoder::new();
    let owned = |byte| {
        Some(
            decoder
                .push(byte)?
                .map(|frame| (frame.number, frame.bytes.to_vec())),
        )
    };
    bytes.iter().copied().filter_map(owned).collect()
}

#[test]
fn the_specifications_examples_are_what_is_sent() {
    let hex = |number, request| {
        let wire = frame::encode(number, &request).unwrap();
        wire.iter()
            .map(|byte| format!("{byte:02x}"))
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(
        hex(1, Request::Hello { version: 1 }),
        "00 02 01 06 01 b3 83 84 89 00"
    );
    assert_eq!(
        hex(2, step(&[0, -300])),
        "00 04 02 07 02 07 d7 04 f2 83 37 2d 00"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_frame_is_found_after_any_junk(junk in vec(any::<u8>(), 0..400), number: u8, inputs in vec(any::<i32>(), 0..=8)) {
        let wire = frame::encode(number, &step(&inputs)).unwrap();
        let (found, bytes) = frames(&[&junk, &wire[..]].concat()).pop().unwrap().unwrap();
        prop_assert_eq!((found, frame::Frame { number, bytes: &bytes }.message()), (number, Some(step(&inputs))));
    }

    #[test]
    fn a_changed_or_lost_byte_is_never_taken_for_a_frame(inputs in vec(any::<i32>(), 0..=8), place: prop::sample::Index, change: u8) {
        let mut wire = frame::encode(1, &step(&inputs)).unwrap().to_vec();
        let place = 1 + place.index(wire.len() - 2);
        match change {
            0 => drop(wire.drain(place..=place)),
            _ => wire[place] ^= change,
        }
        prop_assert!(frames(&wire).iter().all(Result::is_err));
    }
}

/// Its output is how many steps it has taken.
struct Counter(i32);

impl Device for Counter {
    fn identity(&self) -> Identity<'_> {
        Identity::new("counter", "1")
    }

    fn begin(&mut self, _: &str, _: &[u64], _: Option<Actuator>) -> Result<(), Refusal> {
        Ok(())
    }

    fn step(&mut self, _: &[i32]) -> Result<Stepped, Refusal> {
        self.0 += 1;
        Ok(stepped(self.0))
    }
}

fn stepped(output: i32) -> Stepped {
    Stepped::new(Values::from_array([output]))
}

#[derive(Default)]
struct Cable([RefCell<VecDeque<u8>>; 2]);

impl Wire for &Cable {
    const BYTES_PER_SECOND: u32 = 100;

    fn read(&mut self, bytes: &mut [u8]) -> usize {
        std::io::Read::read(&mut *self.0[0].borrow_mut(), bytes).unwrap()
    }

    /// A byte at a time, as a slow port does.
    fn write(&mut self, bytes: &[u8]) -> usize {
        self.0[1].borrow_mut().push_back(bytes[0]);
        1
    }
}

#[test]
fn a_request_is_carried_out_once_and_only_for_the_last_to_say_hello() {
    let cables = [Cable::default(), Cable::default()];
    let mut ports = cables.each_ref().map(Port::new);
    let (mut server, mut device) = (Server::new(), Counter(0));
    let mut exchange = |port: usize, bytes: &[u8]| {
        cables[port].0[0].borrow_mut().extend(bytes);
        while server.serve(&mut ports[port], &mut device) {}
        Vec::from(cables[port].0[1].take())
    };
    let sent = |number, request| frame::encode(number, &request).unwrap().to_vec();
    let answer = |number, report: Report<'_>| frame::encode(number, &report).unwrap().to_vec();
    let (hello, no_hello) = (
        sent(9, Request::Hello { version: VERSION }),
        Report::Refused(Refusal::NoHello),
    );

    assert_eq!(
        exchange(0, &sent(1, step(&[]))),
        answer(1, no_hello.clone())
    );
    exchange(
        0,
        &sent(
            1,
            Request::Hello {
                version: VERSION + 1,
            },
        ),
    );
    assert_eq!(
        exchange(0, &sent(2, step(&[]))),
        answer(2, no_hello.clone())
    );

    exchange(0, &hello);
    for (number, count) in [(1, 1), (1, 1), (2, 2), (2, 2), (1, 3)] {
        assert_eq!(
            exchange(0, &sent(number, step(&[]))),
            answer(number, Report::Stepped(stepped(count)))
        );
    }
    assert_eq!(exchange(0, b"junk\0"), answer(0, Report::Damaged));
    let unknown = frame::encode(5, &200u8).unwrap();
    assert_eq!(
        exchange(0, &unknown),
        answer(5, Report::Refused(Refusal::Unsupported))
    );
    let past_the_end = Request::Write {
        offset: 1,
        words: Default::default(),
    };
    assert_eq!(
        exchange(0, &sent(6, past_the_end)),
        answer(6, Report::Refused(Refusal::OutOfRange))
    );

    exchange(1, &hello);
    assert_eq!(exchange(0, &sent(7, step(&[]))), answer(7, no_hello));
    assert_eq!(
        exchange(1, &sent(6, step(&[]))),
        answer(6, Report::Stepped(stepped(4)))
    );
}

#[test]
fn a_law_refuses_the_words_of_another_equation() {
    use pendulo_core::control::{Controller, Observer, Regulator, StateFeedback};
    use pendulo_core::number::Range;

    let observer = Observer::new([[1.0]], [1.0], [[0.5]], [4.0]);
    let plain = Regulator::new(observer, StateFeedback::new([1.0], 2.0), 1.0);
    let led = plain.with_lead_limit(0, 1.0);
    let prepared = led.prepare::<f32>(0.01, [Range::UNBOUNDED; 2]).unwrap();
    let words = Vec::from_iter(prepared.words());
    let refusal = |law| pendulo_link::Law::<_, f32, 2, 1, 86>::new(law, &words).err();
    assert_eq!([led, plain].map(refusal), [None, Some(Refusal::BadWords)]);
}
