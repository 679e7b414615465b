//! The AS5600 magnetic angle sensor, read without waiting.
//!
//! A reading takes 140 µs at 400 kHz, and a stuck bus takes for ever. So each tick collects the
//! transfer that the last one began, and the angle is a tick old. Nothing here can write a register,
//! which matters: one of them burns settings in for good.

use core::task::Poll;
use pendulo_link::Fault;

const ADDRESS: u8 = 0x36;
/// The raw angle's two bytes come next.
const STATUS: u8 = 0x0b;
const MAGNET_DETECTED: u8 = 1 << 5;
/// A magnet cannot be both, so this is a data line that has stayed high.
const TOO_WEAK_AND_TOO_STRONG: u8 = 0b11 << 3;
/// A tick that comes late leaves the next little time, so one unfinished transfer is not a hang.
const MOST_TICKS_UNFINISHED: u8 = 2;

/// A transfer that was not acknowledged, or lost the bus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BusError;

/// An I2C controller that works by itself between two calls.
pub trait SplitRead {
    /// Abandons any transfer, and begins to read three bytes from a register.
    fn start(&mut self, address: u8, register: u8);

    /// The bytes, once all have come.
    fn finish(&mut self) -> Poll<Result<[u8; 3], BusError>>;
}

/// An AS5600 on a bus of its own.
pub struct As5600<Bus> {
    bus: Bus,
    last: Result<i32, Fault>,
    ticks_unfinished: u8,
}

impl<Bus: SplitRead> As5600<Bus> {
    /// Begins the first transfer.
    pub fn new(mut bus: Bus) -> Self {
        bus.start(ADDRESS, STATUS);
        Self {
            bus,
            last: Err(Fault::BusHang),
            ticks_unfinished: 0,
        }
    }

    /// The newest count, from 0 to 4095. Call it once in each tick.
    pub fn read(&mut self) -> Result<i32, Fault> {
        self.last = match self.bus.finish() {
            Poll::Pending if self.ticks_unfinished < MOST_TICKS_UNFINISHED => {
                self.ticks_unfinished += 1;
                return self.last;
            }
            Poll::Pending => Err(Fault::BusHang),
            Poll::Ready(Err(BusError)) => Err(Fault::BusError),
            Poll::Ready(Ok([status, ..])) if !status & TOO_WEAK_AND_TOO_STRONG == 0 => {
                Err(Fault::BusError)
            }
            Poll::Ready(Ok([status, ..])) if status & MAGNET_DETECTED == 0 => Err(Fault::NoMagnet),
            Poll::Ready(Ok([_, high, low])) => Ok(u16::from_be_bytes([high & 0x0f, low]).into()),
        };
        self.ticks_unfinished = 0;
        self.bus.start(ADDRESS, STATUS);
        self.last
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Scripted(std::vec::IntoIter<Poll<Result<[u8; 3], BusError>>>);

    impl SplitRead for Scripted {
        fn start(&mut self, address: u8, register: u8) {
            assert_eq!((address, register), (0x36, 0x0b));
        }

        fn finish(&mut self) -> Poll<Result<[u8; 3], BusError>> {
            self.0.next().unwrap()
        }
    }

    #[test]
    fn each_outcome_of_a_transfer_is_told_apart() {
        let (transfers, expected): (Vec<_>, Vec<_>) = [
            (Poll::Ready(Ok([0x20, 0x0a, 0xbc])), Ok(0xabc)),
            // A weak magnet still reads.
            (Poll::Ready(Ok([0x30, 0xf0, 0x01])), Ok(1)),
            (Poll::Pending, Ok(1)),
            (Poll::Pending, Ok(1)),
            (Poll::Pending, Err(Fault::BusHang)),
            (Poll::Ready(Ok([0x10, 0x01, 0x02])), Err(Fault::NoMagnet)),
            (Poll::Ready(Err(BusError)), Err(Fault::BusError)),
            (Poll::Ready(Ok([0xff; 3])), Err(Fault::BusError)),
        ]
        .into_iter()
        .unzip();
        let mut sensor = As5600::new(Scripted(transfers.into_iter()));
        expected
            .into_iter()
            .for_each(|reading| assert_eq!(sensor.read(), reading));
    }
}
