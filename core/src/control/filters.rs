//! Linear filters. Each starts at rest on its first input, so a sensor's first reading gives no spike.
//!
//! Each remembers a value that follows its input, and adds up what the gap between them brings. So the
//! gain at rest is exact however low the frequency is, where a direct form would lose it to rounding.

use super::Sample;
use crate::Error;
use crate::signal::interval::floor_log2;
use crate::signal::{Angle, Arithmetic, Operand, Signal, Sum, planned};
use core::f64::consts::PI;

/// A second-order section, as changes in a step:
///
/// - gap = input − level
/// - level gains share × band
/// - band gains stiffness × gap − damping × band
#[derive(Default)]
struct Section {
    /// A power of two near the frequency, so that the band is about as large as the input.
    share: f64,
    stiffness: f64,
    damping: f64,
    /// What the input, the band and the gap add to the output.
    weights: [f64; 3],
    /// The most that the band and the level can reach, over the largest input.
    peaks: [f64; 2],
}

impl Section {
    fn new(coefficients: [f64; 6]) -> Result<Self, Error> {
        let [b0, b1, b2, _, a1, a2] = coefficients.map(|entry| entry / coefficients[3]);
        for entry in [b0, b1, b2, a1, a2] {
            Error::check_finite("a biquad's coefficient over a0", entry)?;
        }
        let square = 1.0 + a1 + a2;
        if !(a2 < 1.0 && square > 0.0 && a1 < 1.0 + a2) {
            let cause = "a biquad must be stable, with both poles inside the unit circle";
            return Err(Error::Equation { cause });
        }
        let share = libm::ldexp(1.0, floor_log2(2.0 * libm::sqrt(square)).min(0));
        let (stiffness, at_rest) = (square / share, (b0 + b1 + b2) / square);

        // Each bounds the sum of the magnitudes of an impulse response, one pole at a time.
        let discriminant = a1 * a1 / 4.0 - a2;
        let spread = libm::sqrt(discriminant.abs());
        let [band, level] = if discriminant < 0.0 {
            let decay = 1.0 - libm::sqrt(a2);
            let (frequency, ringing) = (libm::sqrt(square), 1.0 / (spread * decay));
            let band = (1.0 + frequency / decay) / decay;
            [
                band.min(frequency * ringing),
                ringing.min(1.0 / (decay * decay)),
            ]
        } else {
            let (slow, fast) = (spread - a1 / 2.0, -spread - a1 / 2.0);
            let [slow_decay, fast_decay] = [slow, fast].map(|pole| 1.0 - pole.abs());
            let band = (1.0 + (1.0 - slow) / slow_decay) / fast_decay;
            [band, 1.0 / (slow_decay * fast_decay)]
        };
        let weights = [at_rest, (b1 - b0 * a1) / stiffness, b0 - at_rest];
        let largest = weights
            .iter()
            .fold(0.0, |most, weight| weight.abs().max(most));
        Ok(Self {
            share,
            stiffness,
            damping: 2.0 + a1,
            // What is left of a zero after rounding would be refused by a Q format.
            weights: weights.map(|weight| {
                if weight.abs() < 1e-12 * largest {
                    0.0
                } else {
                    weight
                }
            }),
            // The margin is for rounding.
            peaks: [stiffness * band, square * level].map(|peak| 1.02 * peak),
        })
    }
}

impl<A: Arithmetic, const INPUTS: usize, const MEMORY: usize> Sample<A, INPUTS, MEMORY> {
    /// A first-order low-pass filter with its corner at `frequency` rad/s. It takes two cells.
    ///
    /// The output gains (1 − exp(−`frequency` × step)) × (`signal` − output), so it never overshoots.
    #[inline(always)]
    pub fn low_pass(&mut self, signal: impl Operand<A>, frequency: f64) -> Signal<A> {
        let share = planned(self.backend, || {
            Error::check_positive("a low-pass filter's frequency", frequency)?;
            Ok(-libm::expm1(-frequency * self.step))
        });
        let signal = signal.into_signal(self.backend);
        let (_, last, gap) = self.following(signal, 1.0, None);
        self.move_on(last, (gap * share).into()) * signal.factor
    }

    /// (1 + s / `zero`) / (1 + s / `pole`), both in rad/s, by the bilinear transform. It leads if the
    /// zero is the lower, and otherwise lags. It takes two cells.
    #[inline(always)]
    pub fn lead_lag(&mut self, signal: impl Operand<A>, zero: f64, pole: f64) -> Sum<A> {
        let [share, lead, peak] = planned(self.backend, || {
            Error::check_positive("a lead-lag filter's zero", zero)?;
            Error::check_positive("a lead-lag filter's pole", pole)?;
            let half = pole * self.step / 2.0;
            let lead = (pole / zero - 1.0) / (1.0 + half);
            Ok([2.0 * half / (1.0 + half), lead, 1.02 * half.max(1.0)])
        });
        let signal = signal.into_signal(self.backend);
        let (input, last, gap) = self.following(signal, peak, Some(peak));
        let _ = self.move_on(last, (gap * share).into());
        (input + lead * gap) * signal.factor
    }

    /// Takes out `frequency` rad/s, over a band that is `frequency` / `q` wide at half power. It is
    /// SciPy's `iirnotch`, and takes four cells.
    #[inline(always)]
    pub fn notch(&mut self, signal: impl Operand<A>, frequency: f64, q: f64) -> Sum<A> {
        let section = planned(self.backend, || {
            let (centre, name) = (frequency * self.step, "a notch's frequency");
            let allowed = "above zero, and under π over the step";
            Error::check(centre > 0.0 && centre < PI, name, frequency, allowed)?;
            let allowed = "above the frequency times the step, over π";
            Error::check(q > centre / PI, "a notch's q", q, allowed)?;
            let gain = 1.0 / (1.0 + libm::tan(centre / q / 2.0));
            let middle = -2.0 * gain * libm::cos(centre);
            Section::new([gain, middle, gain, 1.0, middle, 2.0 * gain - 1.0])
        });
        self.section(signal, &section)
    }

    /// (b0 + b1/z + b2/z²) / (a0 + a1/z + a2/z²), from `[b0, b1, b2, a0, a1, a2]`, which is a row of
    /// SciPy's `sos`. It must be stable, and takes four cells.
    #[inline(always)]
    pub fn biquad(&mut self, signal: impl Operand<A>, coefficients: [f64; 6]) -> Sum<A> {
        let section = planned(self.backend, || Section::new(coefficients));
        self.section(signal, &section)
    }

    /// A complementary filter: it follows `rate` in rad/s, as from a gyroscope, and is drawn to `angle`,
    /// as from an accelerometer, with a `time_constant` in s. It goes the short way round, and takes two
    /// cells.
    #[inline(always)]
    pub fn complementary(
        &mut self,
        angle: Angle<A>,
        rate: impl Operand<A>,
        time_constant: f64,
    ) -> Angle<A> {
        let (backend, name) = (self.backend, "a complementary filter's time constant");
        planned(backend, || Error::check_not_negative(name, time_constant));
        let share = self.step / (time_constant + self.step);
        let rate = rate.into_signal(backend).masked(self.started);

        let last = Angle::new(
            backend,
            backend.start(self.cell(0), angle.value, self.started),
        );
        let change = share * ((angle - last).signal() + time_constant * rate);
        let [sum, remainder] = backend.accumulate([last.value, self.cell(1)], change.total, true);
        let value = backend.wrap(backend.add_angles(sum, backend.zero()));
        self.put([value, remainder]);
        Angle::new(backend, value)
    }

    #[inline(always)]
    fn section(&mut self, signal: impl Operand<A>, section: &Section) -> Sum<A> {
        let (backend, [band_peak, level_peak]) = (self.backend, section.peaks);
        let signal = signal.into_signal(backend);
        let (input, level, gap) =
            self.following(signal, level_peak.max(band_peak), Some(level_peak));
        let band = Signal::new(backend, backend.claim(self.cell(2), input.value, band_peak));

        self.put(backend.drift([level.value, self.cell(1)], section.share, band.value));
        let _ = self.move_on(band, section.stiffness * gap - section.damping * band);
        let [of_input, of_band, of_gap] = section.weights;
        (of_band * band + of_gap * gap + of_input * input) * signal.factor
    }

    /// On one scale, and without its factor: `signal`, the value in the next cell, and how far that is
    /// behind. The scale holds a swing from end to end of `room` times the signal. The value reaches `peak`
    /// times the signal, or with `None` stays in its range.
    #[inline(always)]
    fn following(
        &self,
        signal: Signal<A>,
        room: f64,
        peak: Option<f64>,
    ) -> (Signal<A>, Signal<A>, Signal<A>) {
        let backend = self.backend;
        let input = backend.make_room(signal.value, 2.0 * room);
        let mut last = backend.start(self.cell(0), input, self.started);
        if let Some(peak) = peak {
            last = backend.claim(last, input, peak);
        }
        let gap = backend.approach(input, last);
        let gap = backend.claim(gap, input, 1.0 + peak.unwrap_or(1.0));
        (
            Signal::new(backend, input),
            Signal::new(backend, last),
            Signal::new(backend, gap),
        )
    }
}
