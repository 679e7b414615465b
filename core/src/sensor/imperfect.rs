//! A model of a sensor: offset, noise, quantisation and delay.

use crate::Error;
use crate::number::{Fixed, Number, Range};
use crate::random::Random;
use heapless::Deque;

/// A sensor that adds an offset and noise, rounds to a count, and reports that late.
///
/// An angle wraps, and any other reading is held within its range.
///
/// ```
/// use pendulo_core::number::{Fixed, Range};
/// use pendulo_core::sensor::Sensor;
///
/// let mut sensor = Sensor::new(Range::ANGLE).with_counts(4096).prepare::<1>()?;
/// assert_eq!(sensor.read(Fixed::from_radians(1.0)), Fixed::from_bits(652 << 20));
/// # Ok::<(), pendulo_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Sensor {
    range: Range,
    counts: u32,
    offset: f64,
    noise: f64,
    seed: u64,
    delay: usize,
}

impl Sensor {
    /// A sensor with no faults, which resolves 2⁻³¹ of its `range`.
    pub const fn new(range: Range) -> Self {
        Self {
            range,
            counts: 0,
            offset: 0.0,
            noise: 0.0,
            seed: 0,
            delay: 0,
        }
    }

    /// Rounds to this many counts in a turn, or from one end of the range to the other. Zero
    /// means no rounding.
    pub const fn with_counts(self, counts: u32) -> Self {
        Self { counts, ..self }
    }

    /// Reads too high by `offset`, in SI units.
    pub const fn with_offset(self, offset: f64) -> Self {
        Self { offset, ..self }
    }

    /// Adds nearly Gaussian white `noise` of this standard deviation, in SI units. One `seed` gives
    /// one sequence, on every processor.
    pub const fn with_noise(mut self, noise: f64, seed: u64) -> Self {
        (self.noise, self.seed) = (noise, seed);
        self
    }

    /// Reports each reading this many samples late. Until then it repeats its first.
    pub const fn with_delay(self, delay: usize) -> Self {
        Self { delay, ..self }
    }

    /// Checks the parameters, and makes room for a delay of up to `DELAY` − 1 samples.
    pub fn prepare<const DELAY: usize>(self) -> Result<PreparedSensor<DELAY>, Error> {
        self.range.check::<Fixed>("the sensor's range")?;
        let (limit, counts) = (self.range.limit(), self.counts);
        let allowed = "within the sensor's range";
        Error::check(self.offset.abs() <= limit, "offset", self.offset, allowed)?;
        Error::check_not_negative("noise", self.noise)?;
        Error::check(self.noise <= limit, "noise", self.noise, allowed)?;
        let fits = counts != 1 && counts <= 1 << 30;
        Error::check(fits, "counts", counts.into(), "zero, or from 2 to 2³⁰")?;
        let allowed = "fewer samples than the DELAY parameter";
        Error::check(self.delay < DELAY, "delay", self.delay as f64, allowed)?;
        let bits = |value: f64| i64::from(Fixed::from_fraction(value / limit).to_bits());
        let (ends, origin, span) = match self.range.stored_ends() {
            Some(ends @ [low, high]) => (ends, low, u64::from(high.abs_diff(low))),
            None => ([-i32::MAX, i32::MAX], 0, 1 << 32),
        };
        // As many bits as fit, so that a wide range with few counts rounds as well as any.
        let (counts, shift) = (u64::from(counts), counts.leading_zeros().wrapping_add(30));
        Ok(PreparedSensor {
            range: self.range,
            ends,
            origin: origin.into(),
            density: counts.wrapping_shl(shift).checked_div(span).unwrap_or(0) as i64,
            shift,
            count_size: (span << 30).checked_div(counts).unwrap_or(0) as i64,
            offset: bits(self.offset),
            noise: bits(self.noise),
            random: Random(self.seed),
            delay: self.delay,
            waiting: Deque::new(),
        })
    }
}

/// A [`Sensor`] at work. It works in integers, and reads any number type.
#[derive(Clone, Debug)]
pub struct PreparedSensor<const DELAY: usize = 1> {
    range: Range,
    // In the bits of a `Fixed`. Counts start from the origin.
    ends: [i32; 2],
    origin: i64,
    /// The counts in one of those bits, with `shift` bits below the point. Zero means no rounding.
    density: i64,
    shift: u32,
    /// In the bits of a `Fixed`, with 30 more below them.
    count_size: i64,
    // In the bits of a `Fixed`.
    offset: i64,
    noise: i64,
    random: Random,
    delay: usize,
    waiting: Deque<i32, DELAY>,
}

impl<const DELAY: usize> PreparedSensor<DELAY> {
    /// Takes one sample of the `truth`. In `Fixed`, both are fractions of the sensor's range.
    pub fn read<N: Number>(&mut self, truth: N) -> N {
        let mut bits = i64::from(self.range.fraction_of(truth).to_bits()).wrapping_add(self.offset);
        if self.noise != 0 {
            bits = bits.wrapping_add(self.noise.wrapping_mul(self.gaussian()) >> 16);
        }
        let mut bits = self.held(bits);
        if self.density != 0 {
            let along = self
                .density
                .wrapping_mul(i64::from(bits).wrapping_sub(self.origin));
            let count = along
                .wrapping_shr(self.shift.wrapping_sub(1))
                .wrapping_add(1)
                >> 1;
            let along = count.wrapping_mul(self.count_size).wrapping_add(1 << 29) >> 30;
            bits = self.held(along.wrapping_add(self.origin));
        }
        // Preparing bounds the delay, so there is room.
        let _ = self.waiting.push_back(bits);
        let late = match self.waiting.len() > self.delay {
            true => self.waiting.pop_front(),
            false => self.waiting.front().copied(),
        };
        self.range.number_at(Fixed::from_bits(late.unwrap_or(bits)))
    }

    fn held(&self, bits: i64) -> i32 {
        match self.range.wraps() {
            true => bits as i32,
            false => bits.max(self.ends[0].into()).min(self.ends[1].into()) as i32,
        }
    }

    /// The sum of twelve uniform values, whose standard deviation is 2¹⁶. It ends at six of those.
    fn gaussian(&mut self) -> i64 {
        let mut sum = -6 * i64::from(u16::MAX);
        for _ in 0..3 {
            let word = self.random.word();
            for shift in [0, 16, 32, 48] {
                sum = sum.wrapping_add((word.wrapping_shr(shift) as u16).into());
            }
        }
        sum
    }
}
