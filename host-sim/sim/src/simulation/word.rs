//! The numbers of a state, bit by bit.

use crate::settings::Unit;
use pendulo_core::internal::{extremes, from_word, is_scaled, to_word};
use pendulo_core::number::{Number, Range};

/// One stored number of a state, as a chip holds it.
#[derive(Clone, Debug, PartialEq)]
pub struct Word {
    /// In snake_case.
    pub name: String,
    /// That of `step` and `value`.
    pub unit: Unit,
    /// In the low `width` bits: two's complement for an integer, and IEEE 754 for a float.
    pub bits: u64,
    /// How many bits it has.
    pub width: u32,
    /// The worth of an integer's lowest bit. A float has none.
    pub step: Option<f64>,
    /// What it stands for. A stored angle has no whole turns.
    pub value: f64,
}

impl Word {
    /// `scale` is the SI value of a stored 1.
    fn of<N: Number>(name: &str, unit: Unit, scale: f64, number: N) -> Self {
        Self::new(name, unit, scale, to_word(number), extremes::<N>())
    }

    fn new(name: &str, unit: Unit, scale: f64, bits: u64, [least, most]: [f64; 2]) -> Self {
        let width = width([least, most]);
        let (step, value) = match width {
            64 => (None, f64::from_bits(bits)),
            _ if most == f64::from(f32::MAX) => (None, f32::from_bits(bits as u32).into()),
            _ => (Some(least * scale), f64::from(bits as i32) * least),
        };
        Self {
            name: name.into(),
            unit,
            bits: bits & (u64::MAX >> (64 - width)),
            width,
            step,
            value: value * scale,
        }
    }

    /// The nearest to an SI `value`, with its `bit` inverted if there is one.
    pub(crate) fn nearest<N: Number>(
        (name, unit, range): (&str, Unit, Range),
        value: f64,
        bit: Option<u32>,
    ) -> Option<Self> {
        let number: N = range.encode_saturating(value);
        let number = bit.map_or(Some(number), |bit| flipped(number, bit))?;
        Some(Self::of(name, unit, scale::<N>(range), number))
    }
}

/// [`Word::nearest`], with its number type hidden.
pub(crate) type Nearest = fn((&str, Unit, Range), f64, Option<u32>) -> Option<Word>;

/// The bits of a type with this least and largest number. An integer has at most 32.
fn width([least, most]: [f64; 2]) -> u32 {
    match most == f64::MAX {
        true => 64,
        false => 33 - ((most / least) as i32).leading_zeros(),
    }
}

fn flipped<N: Number>(number: N, bit: u32) -> Option<N> {
    let width = width(extremes::<N>());
    // A narrow integer's sign fills the bits above it.
    let mask = if bit == width - 1 { u64::MAX } else { 1 };
    (bit < width).then(|| from_word(to_word(number) ^ (mask << bit)))
}

/// The SI value of a stored 1 in this `range`.
pub fn scale<N: Number>(range: Range) -> f64 {
    if is_scaled::<N>() { range.limit() } else { 1.0 }
}

/// Which of a state's positions and velocities are its words, and what each means.
#[derive(Clone, Debug, Default)]
pub struct Slots(Vec<Slot>);

#[derive(Clone, Debug)]
struct Slot {
    name: String,
    unit: Unit,
    scale: f64,
    part: usize,
    index: usize,
}

impl Slots {
    /// The part of a state that has its positions.
    pub const POSITION: usize = 0;
    /// The part that has its velocities. The core's `FirstOrder` keeps its values there.
    pub const VELOCITY: usize = 1;

    /// Adds the number at an `index` of a `part`. `scale` is the SI value of a stored 1.
    #[must_use]
    pub fn with(mut self, [part, index]: [usize; 2], name: &str, unit: Unit, scale: f64) -> Self {
        self.0.push(Slot {
            name: name.into(),
            unit,
            scale,
            part,
            index,
        });
        self
    }

    /// The words among these `numbers`.
    pub fn words<N: Number>(&self, numbers: [&[N]; 2]) -> Vec<Word> {
        let word = |it: &Slot| Word::of(&it.name, it.unit, it.scale, numbers[it.part][it.index]);
        self.0.iter().map(word).collect()
    }

    /// Inverts a bit of one of them, or returns `false` if there is no such bit.
    pub fn flip<N: Number>(&self, numbers: [&mut [N]; 2], word: usize, bit: u32) -> bool {
        let Some(slot) = self.0.get(word) else {
            return false;
        };
        let number = &mut numbers[slot.part][slot.index];
        flipped(*number, bit).map(|it| *number = it).is_some()
    }
}
