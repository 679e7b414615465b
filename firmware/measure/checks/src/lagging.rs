//! A profile whose limits change, into a filter so slow that its rounding is watched.

use crate::runs::Digest;
use core::hint::black_box;
use pendulo_core::Error;
use pendulo_core::control::{Controller, Memory, Profile, Sample};
use pendulo_core::number::{Number, Range};
use pendulo_core::signal::{Arithmetic, Sum};

const RANGE: Range = Range::within(4.0);

/// It takes this share of the gap in a step.
#[derive(Clone, Copy)]
struct Lag(f64);

impl Controller<1, 1, 1> for Lag {
    fn limits(&self) -> [f64; 1] {
        [RANGE.limit()]
    }

    fn outputs<A: Arithmetic>(&self, now: &mut Sample<A, 1, 1>) -> [Sum<A>; 1] {
        let x = now.input(0);
        [now.remember(RANGE.limit(), |y| y + self.0 * (x - y)).into()]
    }
}

pub fn run<N: Number>(step: f64) -> Result<Digest, Error> {
    // A Q format refuses a share that it cannot hold.
    let prepared = |share| black_box(Lag(share)).prepare::<N>(step, [RANGE]);
    let lag = prepared(1e-7).or_else(|_| prepared(0.01))?;
    let mut words = [0; 21];
    for (place, word) in words.iter_mut().zip(lag.words()) {
        *place = word;
    }
    lag.controller().check_words(black_box(&words))?;

    let profile =
        |speed, acceleration| Profile::<N>::new(black_box(speed), acceleration, step, RANGE);
    let (brisk, gentle) = (profile(8.0, 40.0)?, profile(1.0, 3.0)?);
    let (mut progress, target) = (brisk.start(N::ZERO), RANGE.encode("target", 2.9)?);
    let (mut memory, mut digest) = (Memory::new(), Digest::default());
    for tick in 0..300 {
        let profile = black_box(if tick < 15 { &brisk } else { &gentle });
        let point = profile.update(&mut progress, target);
        let [lagged] = black_box(&lag).update(&mut memory, [point.position]);
        for number in [point.position, point.velocity, lagged] {
            digest.add_number(number);
        }
    }
    digest.add_number(f64::from(memory.saturations()));
    Ok(digest)
}
