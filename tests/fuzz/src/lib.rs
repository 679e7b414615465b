//! What must hold for any bytes. Each function panics if it does not.

mod data;
mod equations;

pub use data::data;
pub use equations::{loader, parser};

use pendulo_app::config::{BLANK, SLOT_BYTES};
use pendulo_app::{Board, LinkService, PULSE_LIMITS, Supervisor, boot};
use pendulo_link::frame::{self, Decoder};
use pendulo_link::{Drive, Port, Report, Request, VERSION, Wire};
use rtic_core::Exclusive;
use serde::ser::{Serialize, SerializeTuple, Serializer};
use std::cell::RefCell;
use std::collections::VecDeque;

#[derive(Default)]
struct Cable {
    to_board: RefCell<VecDeque<u8>>,
    from_board: RefCell<Vec<u8>>,
}

impl Wire for &Cable {
    const BYTES_PER_SECOND: u32 = 1;

    fn read(&mut self, bytes: &mut [u8]) -> usize {
        std::io::Read::read(&mut *self.to_board.borrow_mut(), bytes).unwrap()
    }

    fn write(&mut self, bytes: &[u8]) -> usize {
        self.from_board.borrow_mut().extend(bytes);
        bytes.len()
    }
}

/// Any bytes as a message, so that a fuzzer need not guess checksums.
struct Verbatim<'a>(&'a [u8]);

impl Serialize for Verbatim<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut tuple = serializer.serialize_tuple(self.0.len())?;
        self.0
            .iter()
            .try_for_each(|byte| tuple.serialize_element(byte))?;
        tuple.end()
    }
}

struct Bench<'a> {
    cable: &'a Cable,
    port: Port<&'a Cable>,
    supervisor: Supervisor,
    link_service: LinkService<'static>,
}

impl Bench<'_> {
    /// Returns whether a welcome came back.
    fn send(&mut self, bytes: &[u8]) -> bool {
        self.cable.to_board.borrow_mut().extend(bytes);
        while (self.link_service).serve(&mut self.port, &mut Exclusive(&mut self.supervisor)) {}
        match self.supervisor.tick(|| Ok(0)) {
            Drive::Off => {}
            Drive::Pulse(width) if !PULSE_LIMITS.contains(&width) => {
                panic!("a pulse of {width} µs")
            }
            _ => assert_eq!(self.supervisor.latched_fault(), None),
        }
        let (mut decoder, mut welcomed) = (Decoder::new(), false);
        for byte in self.cable.from_board.take() {
            if let Some(frame) = decoder.push(byte) {
                let report = frame
                    .expect("a whole frame")
                    .message()
                    .expect("a known message");
                welcomed |= matches!(report, Report::Welcome(_));
            }
        }
        welcomed
    }
}

/// Gives `bytes` to a board as they are, and then in pieces with right checksums. It must send only
/// good frames, keep its outputs safe, and still shake hands.
pub fn link(bytes: &[u8]) {
    static SLOT: [u8; SLOT_BYTES] = [BLANK; SLOT_BYTES];
    let board = Board {
        name: "fuzzed",
        runs_rigs: true,
    };
    let (cable, mut supervisor) = (Cable::default(), Supervisor::new());
    let mut bench = Bench {
        link_service: boot(board, &SLOT, None, &mut supervisor),
        port: Port::new(&cable),
        cable: &cable,
        supervisor,
    };
    let hello = frame::encode(0, &Request::Hello { version: VERSION }).unwrap();
    bench.send(bytes);
    assert!(bench.send(&hello));

    let (mut rest, mut number) = (bytes, 0u8);
    while let Some((&length, tail)) = rest.split_first() {
        let message;
        (message, rest) = tail.split_at(usize::from(length & 0x7f).min(tail.len()));
        number = number.wrapping_add(u8::from(length < 0x80));
        let Some(wire) = frame::encode(number, &Verbatim(message)) else {
            assert!(message.len() > frame::LONGEST_MESSAGE);
            continue;
        };
        let mut decoder = Decoder::new();
        let (last, start) = wire.split_last().unwrap();
        assert!(start.iter().all(|&byte| decoder.push(byte).is_none()));
        let frame = decoder.push(*last).unwrap().unwrap();
        assert_eq!((frame.number, frame.bytes), (number, message));
        // The desktop decodes the same bytes as a report.
        frame.message::<Report<'_>>();
        bench.send(&wire);
    }
    assert!(bench.send(&hello));
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    /// Short pieces of small numbers, which are often whole requests.
    fn requests() -> impl Strategy<Value = Vec<u8>> {
        let piece = vec(prop_oneof![4 => 0..9u8, 1 => any::<u8>()], 0..8);
        let framed = piece.prop_map(|piece| [vec![piece.len() as u8], piece].concat());
        vec(framed, 0..200).prop_map(|pieces| pieces.concat())
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_board_survives_any_bytes(bytes in prop_oneof![vec(any::<u8>(), 0..600), requests()]) {
            super::link(&bytes);
        }
    }
}
