//! Dormand and Prince's adaptive method, with a bound on its work.

/// Each stage's share of the step, and its weights for the slopes before it. The last is the result.
#[rustfmt::skip]
const STAGES: [(f64, &[f64]); 6] = [
    (1. / 5., &[1. / 5.]),
    (3. / 10., &[3. / 40., 9. / 40.]),
    (4. / 5., &[44. / 45., -56. / 15., 32. / 9.]),
    (8. / 9., &[19372. / 6561., -25360. / 2187., 64448. / 6561., -212. / 729.]),
    (1., &[9017. / 3168., -355. / 33., 46732. / 5247., 49. / 176., -5103. / 18656.]),
    (1., &[35. / 384., 0., 500. / 1113., 125. / 192., -2187. / 6784., 11. / 84.]),
];
#[rustfmt::skip]
const ERROR: [f64; 7] =
    [71. / 57600., 0., -71. / 16695., 71. / 1920., -17253. / 339200., 22. / 525., -1. / 40.];

/// Tries that may be saved up, to resolve a jump in the rates.
const MOST_CREDIT: f64 = 200.0;

#[derive(Clone, Copy)]
pub(super) struct Accuracy {
    /// Of each step, as a share of the largest that each state has been.
    pub(super) tolerance: f64,
    /// In s. On average no step is shorter, so that dry friction at rest cannot stall it.
    pub(super) least_step: f64,
}

#[derive(Clone)]
pub(super) struct Stepper {
    pub(super) state: Vec<f64>,
    /// The largest size of each state so far.
    pub(super) peaks: Vec<f64>,
    accuracy: Accuracy,
    step: f64,
    credit: f64,
    /// Seven for each state.
    slopes: Vec<[f64; 7]>,
    trial: Vec<f64>,
}

impl Stepper {
    pub(super) fn new(state: Vec<f64>, accuracy: Accuracy) -> Self {
        Self {
            peaks: state.iter().map(|value| value.abs()).collect(),
            accuracy,
            step: f64::MAX,
            credit: MOST_CREDIT,
            slopes: vec![[0.0; 7]; state.len()],
            trial: state.clone(),
            state,
        }
    }

    /// `rates` takes the time from now, a state and a stage, and fills in that stage's slopes. `None`
    /// if the state stops being finite.
    pub(super) fn advance(
        &mut self,
        duration: f64,
        mut rates: impl FnMut(f64, &[f64], usize, &mut [[f64; 7]]),
    ) -> Option<()> {
        let (mut done, least) = (0.0, self.accuracy.least_step);
        rates(done, &self.state, 0, &mut self.slopes);
        loop {
            let is_forced = self.credit < 0.0;
            let wanted = if is_forced { least } else { self.step };
            let is_last = duration - done <= 1.01 * wanted;
            let step = if is_last { duration - done } else { wanted };
            for (stage, (share, weights)) in STAGES.into_iter().enumerate() {
                let states = self.trial.iter_mut().zip(&self.state);
                for ((trial, value), slopes) in states.zip(&self.slopes) {
                    *trial = value + step * dot(weights, slopes);
                }
                rates(
                    done + share * step,
                    &self.trial,
                    stage + 1,
                    &mut self.slopes,
                );
            }
            let error = self.error(step);
            if is_forced && error.is_infinite() {
                return None;
            }
            if error > 1.0 || !is_last {
                self.step = step * (0.9 * libm::pow(error, -0.2)).clamp(0.1, 5.0);
            } else if error < 0.02 {
                self.step = self.step.max(2.0 * step);
            }
            self.credit -= f64::from(!is_forced);
            if error <= 1.0 || is_forced {
                self.credit =
                    MOST_CREDIT.min(self.credit + if is_forced { 0.25 } else { step / least });
                std::mem::swap(&mut self.state, &mut self.trial);
                for ((peak, value), slopes) in
                    self.peaks.iter_mut().zip(&self.state).zip(&mut self.slopes)
                {
                    (*peak, slopes[0]) = (peak.max(value.abs()), slopes[6]);
                }
                if is_last {
                    return Some(());
                }
                done += step;
            }
        }
    }

    /// Of the trial, in tolerances.
    fn error(&self, step: f64) -> f64 {
        let mut worst = 0.0f64;
        for ((slopes, peak), value) in self.slopes.iter().zip(&self.peaks).zip(&self.trial) {
            let allowed = self.accuracy.tolerance * peak.max(value.abs()) + f64::MIN_POSITIVE;
            let error = (step * dot(&ERROR, slopes)).abs() / allowed;
            if !(error.is_finite() && value.abs() < 1e100) {
                return f64::INFINITY;
            }
            worst = worst.max(error);
        }
        worst
    }
}

fn dot(weights: &[f64], slopes: &[f64]) -> f64 {
    weights.iter().zip(slopes).map(|(a, b)| a * b).sum()
}
