//! Seeded random systems from text. A plant must have the hash that `pendulo run` gives it.

use crate::runs::{Digest, Report, STEPS};
use core::array::from_fn;
use core::hash::Hasher;
use core::hint::black_box;
use fnv::FnvHasher;
use pendulo_core::Error;
use pendulo_core::control::Memory;
use pendulo_core::integrate::Method;
use pendulo_core::internal::hash_bits;
use pendulo_core::number::Number;
use pendulo_core::program::{ControllerProgram, ModelProgram};

/// A name and the words. A plant also has each axis's position and velocity, and its hash on the desktop.
pub type Text = (
    &'static str,
    &'static [u64],
    Option<(&'static [[f64; 2]], u64)>,
);

include!(concat!(env!("OUT_DIR"), "/texts.rs"));

pub fn run_in<N: Number>(texts: &[Text], report: Report) -> Result<(), Error> {
    for &(case, words, start) in black_box(texts) {
        let mut digest = Digest::of_words(words.iter().copied());
        match start {
            Some((start, hash)) if plant::<N>(words, start, &mut digest)? != hash => {
                return Err(Error::ForeignWords);
            }
            Some(_) => {}
            None => controller::<N>(words, &mut digest)?,
        }
        report(case, Method::Rk4, digest);
    }
    Ok(())
}

fn plant<N: Number>(words: &[u64], start: &[[f64; 2]], digest: &mut Digest) -> Result<u64, Error> {
    let mut program = ModelProgram::<N, 4, 0, 400, 512>::from_words(words)?;
    let part = |part: fn(&[f64; 2]) -> f64| from_fn(|axis| start.get(axis).map_or(0.0, part));
    let mut state = program.state(part(|it| it[0]), part(|it| it[1]))?;
    let mut hasher = FnvHasher::default();
    for _ in 0..=STEPS {
        for numbers in [state.position(), state.velocity()] {
            hash_bits(numbers.get(..start.len()).unwrap_or_default(), &mut hasher);
        }
        for turns in state.turns().into_iter().take(start.len()) {
            hasher.write(&turns.to_le_bytes());
        }
        let status = program.step(Method::Rk4, &mut state, []);
        digest.add(&state, status);
    }
    Ok(hasher.finish())
}

fn controller<N: Number>(words: &[u64], digest: &mut Digest) -> Result<(), Error> {
    let mut program = ControllerProgram::<N, 2, 1, 16, 200>::from_words(words)?;
    let mut memory = Memory::new();
    for tick in 0..STEPS {
        let share = f64::from(tick % 50) / 200.0;
        let mut ranges = program.input_ranges().iter();
        let inputs = [0.1, share].map(|share| {
            let encode = |range: &pendulo_core::number::Range| {
                range.encode_saturating(share * range.limit().min(1.0))
            };
            ranges.next().map_or(N::ZERO, encode)
        });
        let [output] = program.update(&mut memory, inputs);
        digest.add_number(output);
    }
    Ok(())
}
